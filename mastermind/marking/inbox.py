"""overrides.csv: a way to type entries in a spreadsheet.

The kit adds a row for each new student, and never changes a cell. A cell that differs from when it was last read is a
new entry.
"""

import hashlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mastermind.checks.project.schemes import Scheme
from mastermind.marking import entries, outputs
from mastermind.marking.entries import COMMENT, COUNTS, MARK, OWNER
from mastermind.marking.gradebooks import sheets
from mastermind.marking.hand_ins import names
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.hand_ins.versions import Versions
from mastermind.marking.record import Entry, Record, Student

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


class Inbox:
    """The file as it is now. `notes` are warnings about it, and `problems` are the cells that cannot be read."""

    def __init__(
        self, folder: Path, record: Record, scheme: Scheme, owners: Owners, maximum: float | None = None
    ) -> None:
        self._maximum = maximum  # Of the gradebook's column.
        self._path = folder / outputs.OVERRIDES
        self._record, self._scheme, self._owners = record, scheme, owners
        self._sheet = sheets.parse("", self._path)
        if self._path.exists():
            self._sheet = sheets.read_sheet(self._path, record.encodings.get(self._checksum(), ""))
        self._columns = self._find_columns()
        self.problems: list[str] = []
        self.clashes: dict[str, str] = {}  # By student.
        self.notes = self._sheet.encoding_note(outputs.OVERRIDES)
        for path in folder.glob("overrides.[xon]*"):
            self.notes.append(f"{path.name} is not read. Save it as {outputs.OVERRIDES}.")
        for place, heading in enumerate(self._sheet.rows[0]):
            if place not in self._columns.values() and any(row[place].strip() for row in self._sheet.rows[1:]):
                self.notes.append(f"Column {place + 1} of {outputs.OVERRIDES} ({heading or 'no heading'}) is not read.")
        self._rows: dict[str, list[Row]] = defaultdict(list)  # By student.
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
        if self._columns.get(COMMENT) == last:  # In a text editor, people put no quotation marks around commas.
            cells = [*cells[:last], self._sheet.delimiter.join([cells[last], *filter(None, cells[last + 1 :])])]
        values = {box: sheets.from_text(cells[place].strip()) for box, place in self._columns.items()}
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
            first_id = record.rows[row.label]
            id = record.merged.get(first_id, first_id)
            self._rows[id].append(row)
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

    def read(self) -> bool:
        """Store each cell that has changed as an entry. Returns whether any owner was changed."""
        has_moved_a_file = False
        for id, rows in self._rows.items():
            for row in rows:
                has_moved_a_file |= self._gives_its_file_away(id, row)
        if has_moved_a_file:
            return True
        new_owners: dict[Student, str] = {}
        boxes = [box for box in entries.boxes(self._scheme) if box in self._columns]
        for id, rows in self._rows.items():
            student = self._record.students[self._record.merged.get(id, id)]
            typed = {box: value for box in boxes if (value := self._news(student, rows, box)) is not None}
            owner = typed.pop(OWNER, "")
            if typed:
                self._enter(student, rows, typed)
            if owner:
                try:
                    entries.owner_meant(self._owners, owner)
                    new_owners[student] = owner
                except ValueError as problem:
                    student.last_read.pop(OWNER)
                    self.notes.append(f"{rows[0]}: {problem}")
        entries.set_owners(self._record, self._owners, new_owners)
        return bool(new_owners)

    def _gives_its_file_away(self, id: str, row: Row) -> bool:
        """One of several files is somebody else's. Its row becomes theirs, with everything that is typed in it."""
        record, written = self._record, row.typed.get(OWNER, "")
        student = record.students[record.merged.get(id, id)]
        if written.casefold() in ("", entries.NOBODY) or written in student.last_read.get(OWNER, []):
            return False
        versions = entries.versions_of(record, student)
        hand_in = _named_in(row, versions)
        if not hand_in or hand_in not in versions.latest or len(versions.latest) == 1:
            return False
        try:
            owner = entries.owner_meant(self._owners, written) or record.new_student(hand_in.origin.name)
        except ValueError:
            return False
        if owner is not student:
            entries.give_away(record, hand_in, owner, self._take_entries(student, row, owner))
            record.rows[row.label] = owner.id
            owner.last_read.setdefault(OWNER, []).append(written)
            owner.last_read.setdefault(COUNTS, []).append(hand_in.id)  # An x there only said which file was meant.
        return owner is not student

    def _take_entries(self, student: Student, row: Row, owner: Student) -> dict[str, Entry]:
        """The entries that were read from this row. They keep what they were out of, so they are not read again."""
        taken = {}
        for box in row.typed.keys() - {COUNTS, OWNER}:
            value, entry = self._value(student, row, box), student.entries.get(box)
            if entry and value in student.last_read.get(box, []):
                student.last_read[box].remove(value)
                owner.last_read.setdefault(box, []).append(value)
                if f"\n{value}\n" in f"\n{entry.value}\n":  # Comments from several rows are joined.
                    taken[box] = replace(student.entries.pop(box), value=value)
                    if rest := f"\n{entry.value}\n".replace(f"\n{value}\n", "\n").strip():
                        student.entries[box] = replace(entry, value=rest)
        return taken

    def _news(self, student: Student, rows: list[Row], box: str) -> str | None:
        """A newly typed value; or "" if the entry was typed here and has been rubbed out; or None for no change."""
        before = student.last_read.get(box, [])
        cells = {self._value(student, row, box): row for row in rows if box in row.typed}
        new = [value for value in cells if value not in before]
        # The question stays until the cell is changed, even under a scheme in which that number would fit.
        if box == MARK and new and (question := student.unclear.get(new[0]) or self._doubt_about(new[0])):
            self.clashes[student.id] = student.unclear[new[0]] = question
            self.notes.append(f"{cells[new[0]]}: {question}")
            return None
        reasons = {value: entries.problem_with(box, value, self._scheme) for value in new}
        if problems := [f"{cells[value]}: {reason}" for value, reason in reasons.items() if reason]:
            self.problems += problems
            return None
        if len(new) > 1 and box != COMMENT:
            lines = " and ".join(str(cells[value].line) for value in new)
            self.clashes[student.id] = f"Rows {lines} of {outputs.OVERRIDES} differ under {box}. Rub one out."
            return None
        if box == MARK:
            student.unclear = {}
        if cells or box in student.last_read:
            student.last_read[box] = list(cells)
        entry = student.entries.get(box)
        if entry and new and box == COMMENT:  # One that is still in another row stays.
            new = [value for value in cells if value in new or value in entry.value]
        elif new and (old := entries.entries_of(self._record, student).get(box)) and old.value != new[0]:
            whose = "the" if old is entry else "their group's"
            if box != COUNTS:
                self._record.notes.append(f"{student.name}: {whose} {box} {old.value!r} is now {new[0]!r}.")
        if entry and not new and entry.value in before and entry.value not in cells:
            what = f"x under {box}" if box == COUNTS else f"{box} {entry.value!r}"
            self._record.notes.append(f"{student.name}: the {what} is rubbed out in {outputs.OVERRIDES}.")
            return ""
        return "\n".join(new) if new else None

    def _value(self, student: Student, row: Row, box: str) -> str:
        """A cell in a form that stays the same when a spreadsheet saves it again: 17.0 as 17, or 85.00% as 85%."""
        cell = row.typed[box]
        if box == COUNTS:
            versions = entries.versions_of(self._record, student)
            return (_named_in(row, versions) or versions.counted).id
        digits = cell.strip("+-% ")
        if entries.boxes(self._scheme)[box] and (number := sheets.read_number(digits)) is not None:
            return cell.replace(digits, sheets.write_number(number)).removeprefix("+")
        return cell

    def _doubt_about(self, value: str) -> str:
        """A mark may be meant for lessons, be out of the gradebook's maximum, or be 85% as a spreadsheet saves it."""
        hand_ins = self._record.hand_ins
        if hand_ins and all(one.unit == Unit.LESSONS for one in hand_ins):
            return f"Your mark {value} is not used: marks are for the project, and this folder held only lessons."
        number, total = sheets.read_number(value) or 0, self._scheme.total
        scale = 1 if number < 1 and total >= 10 else self._maximum or 0
        if not 0 < number <= scale < total / 3:
            return ""
        meant = sheets.write_number(number / scale * 100)
        return f"Your mark {value} is not used: it is very low out of {total:g}. Type {meant}%, or {value}/{total:g}."

    def _enter(self, student: Student, rows: list[Row], typed: dict[str, str]) -> None:
        versions = entries.versions_of(self._record, student)
        if versions.undecided and typed.get(MARK):  # A mark beside one of several files also picks that file.
            (row, *_) = [row for row in rows if MARK in row.typed and self._value(student, row, MARK) == typed[MARK]]
            if (hand_in := _named_in(row, versions)) and hand_in in versions.latest:
                typed.setdefault(COUNTS, hand_in.id)
        before = {box: entry.value for box, entry in student.entries.items()}
        entries.enter(self._record, student, typed, self._scheme)
        # A comment's accents may only have been read in another encoding, which is no sign that the teacher looked.
        if any(_in_ascii(value) != _in_ascii(before.get(box, "")) for box, value in typed.items()):
            entries.confirm_for_new_work(self._record, student)
        picked, newest = entries.versions_of(self._record, student).picked, versions.latest[-1]
        has_no_row = versions.label(newest) not in {row.file for row in rows}
        if COUNTS in typed and picked and picked is not newest and picked.file == newest.file and has_no_row:
            student.entries[COUNTS].about = ""  # The x may be meant for the newer file of that name, so it is reviewed.

    def offer_rows(self, students: dict[str, str]) -> None:
        """Add a row for each of these students who has none, and one for each file that is there to be picked."""
        wanted: list[dict[str, str]] = []
        headings = [*self._scheme.by_hand]
        for id, name in students.items():
            student = self._record.students[id]
            versions = entries.versions_of(self._record, student)
            listed = {row.file for row in self._rows[id]}
            to_pick = versions.latest if versions.undecided or versions.picked else []
            files = [versions.label(one) for one in to_pick if versions.label(one) not in listed]
            typed = {}
            if not files and not self._rows[id]:
                files = [versions.label(versions.counted)]
                typed = self._put_back(student)
            wanted += [{"student": name, "file": file, "id": id, **typed} for file in files]
            headings += ["file", COUNTS] if versions.undecided else []
            headings += [OWNER] if student.question else []
        if len({self._record.students[id].name for id in students}) < len(students):
            headings += ["file", "id"]  # Nothing else tells namesakes apart.
        if not self._columns:
            headings = [*_FIRST_HEADINGS, *entries.boxes(self._scheme), "id"]
        self._append([heading for heading in dict.fromkeys(headings) if heading not in self._columns], wanted)

    def _put_back(self, student: Student) -> dict[str, str]:
        """The cells of a row that has gone. Deleting a row takes nothing away, so the new one must show what counts."""
        typed = {
            box: entry.value
            for box, entry in student.entries.items()
            if box != COUNTS and entry.value in student.last_read.get(box, [])
        }
        student.last_read = {box: [value] for box, value in typed.items()}
        if typed and self._columns:
            self.notes.append(f"The row of {student.name} is back in {outputs.OVERRIDES}, with what you typed in it.")
            if not self._record.work_of(student) and not student.group:  # The row may have had the wrong name.
                student.question = "Their row had gone. Under owner, type nobody, or type new to keep the mark."
        return typed

    def _append(self, headings: list[str], rows: list[dict[str, str]]) -> None:
        columns = self._columns | {box: place for place, box in enumerate(headings, len(self._sheet.headings))}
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
        if self._columns and not self._sheet.encoding.startswith(("utf", "ascii")):
            self._record.encodings = {self._checksum(): self._sheet.encoding}
        for row in rows:
            label = "\n".join(row[box] if box in columns else "" for box in ("student", "file", "id"))
            self._record.rows[label] = row["id"]


def _in_ascii(text: str) -> bytes:
    return text.encode("ascii", "ignore")


def _named_in(row: Row, versions: Versions) -> HandIn | None:
    labelled = [one for one in versions.all if versions.label(one) == row.file]
    return next(iter(labelled + [one for one in versions.all if _is_named(one, row.file)]), None)


def _is_named(hand_in: HandIn, written: str) -> bool:
    """A download may have been moved into a folder, or out of one."""
    file, written = "/" + hand_in.file.casefold(), "/" + written.casefold().replace("\\", "/")
    return len(written) > 1 and len(file) > 1 and (file.endswith(written) or written.endswith(file))
