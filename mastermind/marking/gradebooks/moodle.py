"""Moodle's offline grading worksheet. It translates its headings, but keeps their order."""

import re
import time
from contextlib import suppress
from datetime import datetime

from mastermind.marking.gradebooks.gradebook import Column, Gradebook, Person
from mastermind.marking.gradebooks.sheets import Sheet, read_number
from mastermind.marking.hand_ins import names
from mastermind.marking.hand_ins.hand_in import Origin, Platform

_PARTICIPANT = re.compile(r"[^\d@]+?(\d+)")
_DATED = re.compile("[(\uff08]")  # As in "Last modified (grade)".
_GRADE = {"grade", "bewertung", "note", "calificación", "cijfer", "valutazione", "nota", "ocena", "betyg", "karakter"}
_SCALE = {"scale", "skala", "barème", "escala", "schaal", "scala"}
_DRAFT = re.compile(r"(?i)(draft|entwurf|brouillon|borrador|concept|bozza|rascunho|utkast)\b.*\(")
_NO_WORK = re.compile(
    r"(?i)(no submission|reopened|keine abgabe|pas de travail|sin entrega|geen inzending|nessuna consegna)"
)
_LATE = re.compile(r"(?i) - .*\b(late|zu spät|verspätet|retard|retraso|te laat|ritardo|atrasad[oa])\b")
_NO = {"no", "nein", "non", "nee", "não", "nie", "nej", "nei"}


def is_moodle(sheet: Sheet) -> bool:
    if "identifier" in sheet.headings:
        return True
    numbered = [row for row in sheet.rows[1:] if _PARTICIPANT.fullmatch(row[0].strip())]
    has_its_columns = any(map(_DATED.search, sheet.headings)) or bool(_GRADE & set(sheet.headings))
    starts_like_a_roster = bool(sheet.headings) and re.search("name|student|mail|login", sheet.headings[0])
    return bool(numbered) and len(numbered) * 2 >= len(sheet.rows) - 1 and has_its_columns and not starts_like_a_roster


def read_date(written: str) -> float | None:
    """None for one that is not in English, or that has not come yet."""
    for form in ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p"):
        with suppress(ValueError, OSError):
            moment = datetime.strptime(written, form).timestamp()
            return moment if moment <= time.time() else None
    return None


class Moodle(Gradebook):
    platform = Platform.MOODLE

    def __init__(self, sheet: Sheet, name: str) -> None:
        self.sheet = sheet
        if len(sheet.rows) < 2:
            raise ValueError(f"{name} has no students in it.")
        ids = self._place("identifier", 0) or 0
        for line, row in zip(sheet.lines[1:], sheet.rows[1:], strict=True):
            if not _PARTICIPANT.fullmatch(row[ids].strip()):
                raise ValueError(f"Row {line} of {name} has {row[ids]!r} where Moodle writes a participant's number.")
        self._grade, self._maximum = self._grade_columns(name)
        dated = [
            place for place, heading in enumerate(sheet.headings) if _DATED.search(heading) and place > self._grade
        ]
        self._submitted = self._place("last modified (submission)", dated[0] if len(dated) > 1 else None)
        after_dates = dated[-1] + 1 if dated and any(sheet.headings[dated[-1] + 1 :]) else None
        self.comments = self._place("feedback comments", after_dates)
        super().__init__(sheet, name, [self._person(place, ids) for place in range(1, len(sheet.rows))])

    def _place(self, english: str, otherwise: int | None) -> int | None:
        headings = self.sheet.headings
        if english in headings:
            return headings.index(english)
        return None if "identifier" in headings else otherwise

    def _grade_columns(self, name: str) -> tuple[int, int | None]:
        """The grade's column, and the maximum's. A profile field may be called Grade too, and Moodle reads the last."""
        headings, rows = self.sheet.headings, self.sheet.rows[1:]
        numbers = [{read_number(row[place]) for row in rows} for place in range(len(headings))]
        constant = [place for place, found in enumerate(numbers) if len(found) == 1 and all(found)]
        grades = [place for place, heading in enumerate(headings) if heading in _GRADE] or [at - 1 for at in constant]
        if not grades or _SCALE & set(headings) or self._lists_a_scale(grades[-1] + 1):
            raise ValueError(f"{name} has no column for a grade in points. In Moodle, set the grade type to Point.")
        return grades[-1], self._place("maximum grade", next((at for at in constant if at > grades[-1]), None))

    def _lists_a_scale(self, place: int) -> bool:
        cells = {"".join(row[place : place + 1]).strip() for row in self.sheet.rows[1:]}
        return len(cells) == 1 and all(re.search("[\n,]", cell) and not re.search(r"\d[,:]\d", cell) for cell in cells)

    def _person(self, place: int, ids: int) -> Person:
        row = [names.tidy(cell) for cell in self.sheet.rows[place]]
        name_at = self._place("full name", 1 if self._grade > 1 else None)
        before = [cell for at, cell in enumerate(row[: self._grade]) if at not in (ids, name_at)]
        can_change = self._place("grade can be changed", self._grade + 2)
        return Person(
            place,
            name="" if name_at is None else row[name_at],
            id=re.findall(r"\d+", row[ids])[0],
            logins=[cell for cell in before if "@" in cell],
            groups=self.sheet.cells(row, ["group"]) if "identifier" in self.sheet.headings else before,
            draft=any(map(_DRAFT.match, before)),
            has_no_work=any(map(_NO_WORK.match, before)),
            submitted_at="" if self._submitted is None else row[self._submitted].strip("-"),
            late=any(map(_LATE.search, before)),
            locked=can_change is not None and "".join(row[can_change : can_change + 1]).casefold() in _NO,
        )

    def column(self, asked: str, remembered: str, maximum: float | None) -> Column:
        return Column(self._grade, self.sheet.rows[0][self._grade], maximum or read_number(self._stated_maximum()))

    def _stated_maximum(self) -> str:
        cells = [row[self._maximum].strip() for row in self.sheet.rows[1:]] if self._maximum is not None else []
        return next(filter(None, cells), "")

    def uses_decimal_commas(self, column: Column) -> bool:
        return "," in self._stated_maximum()

    def _by_account(self, origin: Origin, named: set[Person]) -> set[Person]:
        """Groups are numbered like people, so the name must agree too, unless marking is blind."""
        found = set()
        given = set(names.plain_words(origin.name))
        for person in self._with_id(origin.id):
            listed = set(names.plain_words(person.name))
            word_for_participant = names.plain_words(re.sub(r"\d", "", self.sheet.rows[person.row][0]))
            is_blind = "".join(word_for_participant) == "".join(names.plain_words(re.sub(r"\d", "", origin.name)))
            if is_blind or person in named or listed <= given or given <= listed:
                found.add(person)
        return found
