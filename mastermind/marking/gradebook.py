"""Fill in a copy of the teacher's own Canvas or Moodle export."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from mastermind.marking import sheets
from mastermind.marking.handins import HandIn
from mastermind.marking.marks import Mark
from mastermind.marking.sheets import Sheet, read_number
from mastermind.marking.text import tidy

_PARTICIPANT = re.compile(r"\D+?(\d+)")
_CANVAS_PEOPLE = {"student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id", "section"}
_CANVAS_TOTALS = re.compile(r"(current|final|override) (score|points|grade|status)$|^notes$|^root account$")
_GRADE = {"grade", "bewertung", "note", "calificación", "cijfer", "valutazione", "nota", "ocena", "betyg", "karakter"}


@dataclass
class Gradebook:
    sheet: Sheet
    system: str
    students: list[tuple[str, str, list[str]]]  # The id, the name, and the row itself.
    column: int
    maximum: str
    comments: int | None = None

    def fill(self, marks: Sequence[Mark]) -> tuple[list[Mark], list[str]]:
        """Write in every settled mark. Returns those that went in, and a note on each student left out."""
        by_row: dict[int, list[Mark]] = defaultdict(list)
        notes = [] if self.maximum else ["The gradebook gives no maximum, so the marks are out of 100."]
        for mark in marks:
            if (place := self._place_of(mark.hand_in)) is None:
                notes.append(f"Not found in the gradebook: {mark.hand_in.owner.name} ({mark.hand_in.file}).")
            else:
                by_row[place].append(mark)
        written = []
        for place, (_, name, row) in enumerate(self.students):
            settled = [mark for mark in by_row[place] if mark.settled]
            if len({mark.mark for mark in settled}) == 1:
                self._write(row, settled[0])
                written.append(settled[0])
            elif by_row[place]:
                why = "two different marks" if settled else by_row[place][0].status
                notes.append(f"Left out of the gradebook ({why}): {name}.")
            elif name != "Student, Test":  # Canvas's own stand-in.
                notes.append(f"No hand-in matches the gradebook's {name}.")
        return written, notes

    def name_of(self, hand_in: HandIn) -> str:
        place = self._place_of(hand_in)
        return self.students[place][1] if place is not None and self.system == "canvas" else ""

    def _place_of(self, hand_in: HandIn) -> int | None:
        """By id where the download gives one. Otherwise by name, if only one student has it."""
        owner = hand_in.owner
        if owner.system == self.system:
            places = [at for at, (number, _, _) in enumerate(self.students) if number == owner.id]
        else:
            places = [at for at, (_, name, _) in enumerate(self.students) if _words(name) == _words(owner.name) != []]
        return places[0] if len(places) == 1 else None

    def _write(self, row: list[str], mark: Mark) -> None:
        scaled = sheets.write_number((mark.mark or 0) * (read_number(self.maximum) or 100) / 100)
        row[self.column] = scaled.replace(".", ",") if "," in self.maximum else scaled
        if self.comments is not None and mark.comment:  # Moodle shows this column as HTML.
            row[self.comments] = sheets.as_text(escape(mark.comment, quote=False).replace("\n", "<br>"))


def _words(name: str) -> list[str]:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return sorted(re.findall(r"[^\W_]+", letters))


def read_gradebook(path: Path, assignment: str | None = None) -> Gradebook:
    sheet = sheets.read_sheet(path)
    headings = sheet.headings
    if "id" in headings and {"student", "lastname"} & set(headings):
        return _canvas(sheet, path, assignment)
    ids = headings.index("identifier") if "identifier" in headings else 0
    if sheet.rows[1:] and all(_PARTICIPANT.fullmatch(row[ids].strip()) for row in sheet.rows[1:]):
        return _moodle(sheet, path, ids)
    raise ValueError(f"{path} is not a Canvas gradebook export or a Moodle grading worksheet with students in it.")


def _canvas(sheet: Sheet, path: Path, assignment: str | None) -> Gradebook:
    headings, ids = sheet.headings, sheet.headings.index("id")
    above = [row for row in sheet.rows[1:] if not row[ids].strip()]  # Canvas translates the name of the points' row.
    named = [row for row in above if "points possible" in tidy(" ".join(row)).casefold()]
    points = next(iter(named + [row for row in above if any(map(read_number, row))]), [""] * len(headings))
    columns = [at for at, name in enumerate(headings) if name and name not in _CANVAS_PEOPLE]
    columns = [at for at in columns if "read only" not in points[at] and not _CANVAS_TOTALS.search(headings[at])]
    wanted = (assignment or "mastermind").casefold()
    chosen = [at for at in columns if re.sub(r" \(\d+\)$", "", headings[at]) == wanted and assignment]
    chosen = chosen or [at for at in columns if wanted in headings[at]] or ([] if assignment else columns)
    if len(chosen) != 1:
        names = "; ".join(sheet.rows[0][at] for at in columns) or "none"
        raise ValueError(f"Say which column of {path} to fill, with --assignment NAME. Its assignments are: {names}.")
    maximum = points[chosen[0]].strip()
    _check_maximum(maximum, path)
    names_at = [at for at, name in enumerate(headings) if name in ("student", "lastname", "firstname")]
    rows = [row for row in sheet.rows[1:] if row[ids].strip()]
    students = [(re.sub(r"[.,]0+$", "", row[ids].strip()), " ".join(row[at] for at in names_at), row) for row in rows]
    return Gradebook(sheet, "canvas", students, chosen[0], maximum)


def _check_maximum(maximum: str, path: Path) -> None:
    if maximum and not read_number(maximum):
        raise ValueError(f"{path} gives this assignment {maximum} points, so the marks cannot be scaled.")


def _moodle(sheet: Sheet, path: Path, ids: int) -> Gradebook:
    """Moodle translates its headings but keeps their order: the maximum follows the grade, and comments come last."""
    headings, rows = sheet.headings, sheet.rows[1:]
    constant = [
        at for at in range(len(headings)) if all(read_number(row[at]) and row[at] == rows[0][at] for row in rows)
    ]
    column = next((at for at, name in enumerate(headings) if name in _GRADE), constant[-1] - 1 if constant else None)
    if column is None or "scale" in headings:
        raise ValueError(f"{path} has no column for a grade in points. In Moodle, set the grade type to Point.")
    top = _place_of_heading(headings, "maximum grade", next((at for at in constant if at > column), None))
    maximum = "" if top is None else next((row[top].strip() for row in rows if row[top].strip()), "")
    _check_maximum(maximum, path)
    dated = [at for at, name in enumerate(headings) if re.search("[(\uff08]", name) and at > column]
    last = dated[-1] + 1 if dated and any(headings[dated[-1] + 1 :]) else None
    comments = _place_of_heading(headings, "feedback comments", last)
    name = _place_of_heading(headings, "full name", 1 if column > 1 else 0) or 0
    students = [(re.findall(r"\d+", row[ids])[0], row[name], row) for row in rows]
    return Gradebook(sheet, "moodle", students, column, maximum, comments)


def _place_of_heading(headings: list[str], english: str, otherwise: int | None) -> int | None:
    return headings.index(english) if english in headings else otherwise
