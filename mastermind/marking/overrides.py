"""The rows of overrides.csv, and whose each is. The kit adds a row for new work, and never changes a cell."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from mastermind.checks.project.schemes import Scheme
from mastermind.marking import entries, outputs
from mastermind.marking.entries import COMMENT, COUNTS, MARK, OWNER
from mastermind.marking.gradebooks import sheets
from mastermind.marking.hand_ins import names
from mastermind.marking.hand_ins.hand_in import HandIn
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.hand_ins.versions import Versions
from mastermind.marking.record import Record, Student

_FIRST_HEADINGS = ("student", "file", "mark", "comment")
_OTHER_HEADINGS = {"students": "student", "name": "student", "files": "file", "marks": MARK, "comments": COMMENT}
_FORMULA_ERRORS = ("#NAME?", "#VALUE!", "#ERROR!")


class Row(NamedTuple):
    line: int  # As a spreadsheet numbers it.
    student: str
    file: str
    id: str
    typed: dict[str, str]  # By box, without the empty cells.

    def __str__(self) -> str:
        return f"Row {self.line} of {outputs.OVERRIDES} ({self.student or self.file or self.id or 'no name'})"

    @property
    def label(self) -> str:
        return "\n".join([self.student, self.file, self.id])

    @property
    def owner_cell(self) -> str:
        """Different for each row, since one owner may be typed beside several files."""
        return "\n".join([self.file or self.student, self.id, self.typed.get(OWNER, "")])


class Overrides:
    """The file as it is now, with warnings about it in `notes`."""

    def __init__(self, folder: Path, record: Record, scheme: Scheme, owners: Owners) -> None:
        self._path = folder / outputs.OVERRIDES
        self._record, self._scheme, self._owners = record, scheme, owners
        self._sheet = sheets.parse("", self._path)
        if self._path.exists():
            self._sheet = sheets.read_sheet(self._path, record.encodings.get(self._checksum(), ""))
        self.columns = self._find_columns()
        self.notes = self._sheet.encoding_note(outputs.OVERRIDES)
        for path in folder.glob("overrides.[xon]*"):
            self.notes.append(f"{path.name} is not read. Save it as {outputs.OVERRIDES}.")
        for place, heading in enumerate(self._sheet.rows[0]):
            if place not in self.columns.values() and any(row[place].strip() for row in self._sheet.rows[1:]):
                self.notes.append(f"Column {place + 1} of {outputs.OVERRIDES} ({heading or 'no heading'}) is not read.")
        self.rows: dict[str, list[Row]] = defaultdict(list)  # By student.
        for line, cells in zip(self._sheet.lines[1:], self._sheet.rows[1:], strict=True):
            self._place(self._read_row(line, cells))

    def _checksum(self) -> str:
        return hashlib.sha256(self._path.read_bytes()).hexdigest()

    def _find_columns(self) -> dict[str, int]:
        known = {names.tidy(box).casefold(): box for box in ("student", "file", "id", *entries.boxes(self._scheme))}
        columns: dict[str, int] = {}
        for place, heading in enumerate(map(sheets.from_text, self._sheet.headings)):
            if box := known.get(heading) or _OTHER_HEADINGS.get(heading):
                columns.setdefault(box, place)
        if self._sheet.headings and (MARK not in columns or not {"student", "file", "id"} & columns.keys()):
            raise ValueError(f"The first row of {self._path} must have the headings {', '.join(_FIRST_HEADINGS)}.")
        return columns

    def _read_row(self, line: int, cells: list[str]) -> Row:
        last = len(self._sheet.headings) - 1
        if self.columns.get(COMMENT) == last:  # In a text editor, people put no quotation marks around commas.
            cells = [*cells[:last], self._sheet.delimiter.join([cells[last], *filter(None, cells[last + 1 :])])]
        values = {box: sheets.from_text(cells[place].strip()) for box, place in self.columns.items()}
        student, file, id = (names.tidy(values.pop(box, "")) for box in ("student", "file", "id"))
        row = Row(line, student, file, id, {box: value for box, value in values.items() if value})
        if any(cells[len(self._sheet.headings) :]):
            self.notes.append(f"{row} has more cells than headings. Put quotation marks around a comment with commas.")
        if row.typed.get(COMMENT) in _FORMULA_ERRORS:
            self.notes.append(
                f"{row}: a spreadsheet took the comment for a formula. Type it again after an apostrophe."
            )
            del row.typed[COMMENT]
        return row

    def _place(self, row: Row) -> None:
        """Whose a row is is decided once, like a hand-in."""
        record = self._record
        try:
            if row.label not in record.rows:
                record.rows[row.label] = self._student_of(row).id
            id = record.student_in_row(row.label)
            self.rows[id].append(row)
            if row.typed and not row.id and not row.file:
                self._owners.ask_if_namesakes_fit(row.student, record.students[id])
        except ValueError as problem:
            if row.typed or sheets.read_number(row.file) is not None:
                self.notes.append(f"{row} was not used. {problem}")

    def _student_of(self, row: Row) -> Student:
        """Everything that the row says must point to the same student."""
        record = self._record
        if sheets.read_number(row.file) is not None:
            raise ValueError("It has a number under file. Leave that cell empty, and put the number under mark.")
        if not row.typed and not row.id and not row.file:
            raise ValueError("It is empty.")
        by_file = (
            {one.student for one in record.hand_ins if _is_named(one, row.file)} if row.file and not row.id else ()
        )
        if row.id:
            student = self._owners.meant_by(record.merged.get(row.id.upper(), row.id))
        elif len(by_file) == 1:
            student = record.students[min(by_file)]
        else:
            student = self._owners.meant_by(row.student or row.file)
            if by_file and student.id not in by_file:
                raise ValueError("Its name and its file are not the same student's.")
        # A spreadsheet may have turned the name's letters into question marks.
        if row.student and "?" not in row.student and not self._owners.answers_to(student, row.student):
            raise ValueError(f"Its {'id' if row.id else 'file'} is that of {student.name}.")
        return student

    def offer_rows(self, students: dict[str, str]) -> None:
        """Add a row for each of these students who has none, and for each program that counts or could be picked."""
        wanted: list[dict[str, str]] = []
        headings = [*self._scheme.by_hand]
        for id, name in students.items():
            student = self._record.students[id]
            versions = entries.versions_of(self._record, student)
            typed = {} if self.rows[id] else self._put_back(student)
            files = self.files_without_a_row(versions, self.rows[id])
            student.filled_rows += files if typed else []
            wanted += [{"student": name, "file": file, "id": id, **typed} for file in files]
            headings += ["file", COUNTS] if versions.undecided else []
            headings += [OWNER] if student.question else []
        if len({self._record.students[id].name for id in students}) < len(students):
            headings += ["file", "id"]  # Nothing else tells namesakes apart.
        if not self.columns:
            headings = [*_FIRST_HEADINGS, *entries.boxes(self._scheme), "id"]
        self._append([heading for heading in dict.fromkeys(headings) if heading not in self.columns], wanted)

    def files_without_a_row(self, versions: Versions, rows: list[Row]) -> list[str]:
        """What is typed may be about the file in its row, so a newer program needs a row too."""
        if rows and not (versions.undecided or (versions.counted.work and "file" in self.columns)):
            return []
        listed = {one.program for row in rows if (one := named_in(row, versions))}
        return [one.label for one in versions.latest if one.program not in listed]

    def _put_back(self, student: Student) -> dict[str, str]:
        """The cells of a row that has gone. Deleting a row takes nothing away, so the new one must show what counts."""
        typed = {
            box: entry.value
            for box, entry in student.entries.items()
            if box != COUNTS and entry.value in student.last_read.get(box, [])
        }
        student.last_read = {box: [value] for box, value in typed.items()}
        if typed and self.columns:
            self.notes.append(f"The row of {student.name} is back in {outputs.OVERRIDES}, with what you typed in it.")
            if not self._record.work_of(student) and not student.group:  # The row may have had the wrong name.
                student.question = (
                    "Their row had gone. If the mark is theirs, type new under owner; if not, rub it out."
                )
        return typed

    def _append(self, headings: list[str], rows: list[dict[str, str]]) -> None:
        columns = self.columns | {box: place for place, box in enumerate(headings, len(self._sheet.headings))}
        by_place = {place: box for box, place in columns.items()}
        width = len(self._sheet.headings) + len(headings)
        table = [[row.get(by_place.get(place, ""), "") for place in range(width)] for row in rows]
        try:
            sheets.append(self._path, self._sheet, headings, table)
        except outputs.InUse:
            missing = ", ".join(dict.fromkeys([*(row["student"] for row in rows), *headings]))
            self.notes.append(
                f"{outputs.OVERRIDES} is open in another program. Close it and run again to add: {missing}."
            )
            return
        if self.columns and not self._sheet.encoding.startswith(("utf", "ascii")):
            self._record.encodings = {self._checksum(): self._sheet.encoding}
        for row in rows:
            label = "\n".join(row[box] if box in columns else "" for box in ("student", "file", "id"))
            self._record.rows[label] = row["id"]


def named_in(row: Row, versions: Versions) -> HandIn | None:
    labelled = [one for one in versions.all if one.label == row.file]
    return next(iter(labelled + [one for one in versions.all if _is_named(one, row.file)]), None)


def _is_named(hand_in: HandIn, written: str) -> bool:
    """A download may have been moved into a folder, or out of one."""
    file, written = "/" + hand_in.file.casefold(), "/" + written.casefold().replace("\\", "/")
    return len(written) > 1 and len(file) > 1 and (file.endswith(written) or written.endswith(file))
