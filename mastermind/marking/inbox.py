"""Read entries from overrides.csv. A cell that differs from when it was last read is a new entry."""

from dataclasses import replace

from mastermind.checks.project.schemes import Scheme
from mastermind.marking import entries, outputs, transfers
from mastermind.marking.entries import COMMENT, COUNTS, MARK, OWNER
from mastermind.marking.gradebooks import sheets
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.overrides import Overrides, Row, named_in
from mastermind.marking.record import Entry, Record, Student


class Inbox:
    """`problems` are the cells that cannot be read, and `clashes` those that the teacher must look at again."""

    def __init__(self, file: Overrides, record: Record, scheme: Scheme, owners: Owners, maximum: float | None) -> None:
        self.file = file
        self._record, self._scheme, self._owners = record, scheme, owners
        self._maximum = maximum  # Of the gradebook's column.
        self.problems: list[str] = []
        self.clashes: dict[str, str] = {}  # By student.

    def read(self) -> bool:
        """Store each cell that has changed as an entry. Returns whether any owner was changed."""
        # Two students may be swapping files, so all is taken before any is given.
        moves = [move for id, rows in self.file.rows.items() for row in rows if (move := self._take_file(id, row))]
        for move in moves:
            transfers.give_away(self._record, *move)
        if moves:
            return True
        new_owners: dict[Student, str] = {}
        boxes = [box for box in entries.boxes(self._scheme) if box in self.file.columns and box != OWNER]
        for id, rows in self.file.rows.items():
            student = self._record.students[id]
            if typed := {box: value for box in boxes if (value := self._news(student, rows, box)) is not None}:
                self._enter(student, rows, typed)
            if not self.problems:
                self._confirm_if_typed_again(student, rows)
            if owner := self._new_owner(student, rows):
                new_owners[student] = owner
        transfers.set_owners(self._record, self._owners, new_owners)
        cells = {row.owner_cell for rows in self.file.rows.values() for row in rows}
        self._record.owners_read = [cell for cell in self._record.owners_read if cell in cells]
        return bool(new_owners)

    def _new_owner(self, student: Student, rows: list[Row]) -> str:
        """What is newly typed under owner, if it can be used."""
        new = [row for row in rows if self._has_a_new_owner(row)]
        if len({row.typed[OWNER] for row in new}) > 1:
            self._ask_which(student, new, OWNER)
            return ""
        try:
            for row in new:
                transfers.owner_meant(self._owners, row.typed[OWNER])
        except ValueError as problem:
            self.file.notes.append(f"{new[0]}: {problem}")
            return ""
        self._record.owners_read += [row.owner_cell for row in new]
        return new[0].typed[OWNER] if new else ""

    def _has_a_new_owner(self, row: Row) -> bool:
        return OWNER in row.typed and row.owner_cell not in self._record.owners_read

    def _ask_which(self, student: Student, rows: list[Row], box: str) -> None:
        lines = " and ".join(str(row.line) for row in rows)
        self.clashes[student.id] = f"Rows {lines} of {outputs.OVERRIDES} differ under {box}. Rub one out."

    def _confirm_if_typed_again(self, student: Student, rows: list[Row]) -> None:
        """The same mark, copied into the row of newer work, changes no value but shows that the teacher has looked."""
        versions = entries.versions_of(self._record, student)
        filled = [row for row in rows if row.typed]
        for row in filled:
            is_new = row.file not in student.filled_rows and OWNER not in row.typed
            if is_new and named_in(row, versions) is versions.latest[-1]:
                entries.confirm_for_new_work(self._record, student)
        student.filled_rows = [row.file for row in filled]

    def _take_file(self, id: str, row: Row) -> tuple[HandIn, Student, dict[str, Entry]] | None:
        """If the row says that its file is somebody else's: the file, its owner, and what was typed about it."""
        record, written = self._record, row.typed.get(OWNER, "")
        student = record.students[id]
        if not self._has_a_new_owner(row) or written.casefold() == transfers.NOBODY:
            return None
        hand_in = named_in(row, entries.versions_of(record, student))
        is_confirmed = written.casefold() == transfers.NEW and transfers.is_for_all_work(record, student)
        if not hand_in or is_confirmed or transfers.is_another_name(record, student):
            return None
        try:
            owner = transfers.owner_meant(self._owners, written) or record.new_student(hand_in.origin.name)
        except ValueError:
            return None
        if owner is student:
            return None
        record.rows[row.label] = owner.id
        record.owners_read.append(row.owner_cell)
        owner.last_read.setdefault(COUNTS, []).append(hand_in.id)  # An x there only said which file was meant.
        return hand_in, owner, self._take_entries(student, row, hand_in, owner)

    def _take_entries(self, student: Student, row: Row, hand_in: HandIn, owner: Student) -> dict[str, Entry]:
        """Those typed in this row, or at the desk about its file. They are moved, to keep what they were out of."""
        at_the_desk = [box for box in transfers.boxes_about(hand_in, student) if not student.last_read.get(box)]
        taken = {box: student.entries.pop(box) for box in at_the_desk}
        for box in row.typed.keys() - {COUNTS, OWNER}:
            value, entry = self._value(student, row, box), student.entries.get(box)
            if entry and value in student.last_read.get(box, []):
                student.last_read[box].remove(value)
                owner.last_read.setdefault(box, []).append(value)
                if (rest := _without(entry.value, value)) != entry.value:
                    taken[box] = replace(student.entries.pop(box), value=value)
                    if rest:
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
            self.file.notes.append(f"{cells[new[0]]}: {question}")
            return None
        reasons = {value: entries.problem_with(box, value, self._scheme) for value in new}
        if problems := [f"{cells[value]}: {reason}" for value, reason in reasons.items() if reason]:
            self.problems += problems
            return None
        if len(new) > 1 and box != COMMENT:
            self._ask_which(student, [cells[value] for value in new], box)
            return None
        if box == MARK:
            student.unclear = {}
        if cells or box in student.last_read:
            student.last_read[box] = list(cells)
        entry = student.entries.get(box)
        if entry and new and box == COMMENT:  # One that is still in another row stays, unless that work was replaced.
            kept = [value for value, row in cells.items() if value in entry.value and self._is_current(student, row)]
            new = [value for value in cells if value in new or value in kept]
        old = entries.entries_of(self._record, student).get(box)
        if new and old and old.value not in new and box != COUNTS:
            whose, now = "the" if old is entry else "their group's", "\n".join(new)
            self._record.notes.append(f"{student}: {whose} {box} {old.value!r} is now {now!r}.")
        if entry and not new:
            rest = entry.value
            for value in [value for value in before if value not in cells and _without(rest, value) != rest]:
                rest = _without(rest, value)
                what = f"x under {box}" if box == COUNTS else f"{box} {value!r}"
                self._record.notes.append(
                    f"{student}: the {what} is rubbed out in {outputs.OVERRIDES}. That does not undo an upload."
                )
            return None if rest == entry.value else rest
        return "\n".join(new) if new else None

    def _is_current(self, student: Student, row: Row) -> bool:
        versions = entries.versions_of(self._record, student)
        hand_in = named_in(row, versions)
        return not hand_in or hand_in.program in [one.program for one in (*versions.latest, versions.counted)]

    def _value(self, student: Student, row: Row, box: str) -> str:
        """A cell in a form that stays the same when a spreadsheet saves it again: 17.0 as 17, or 85.00% as 85%."""
        cell = row.typed[box]
        if box == COUNTS:
            versions = entries.versions_of(self._record, student)
            return (named_in(row, versions) or versions.counted).id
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
            if (hand_in := named_in(row, versions)) and hand_in in versions.latest:
                typed.setdefault(COUNTS, hand_in.id)
        before = {box: entry.value for box, entry in student.entries.items()}
        entries.enter(self._record, student, typed, self._scheme)
        if self.file.files_without_a_row(versions, rows) and any(named_in(row, versions) for row in rows):
            for box in typed.keys() & student.entries.keys():
                student.entries[box].about = ""  # It was typed in a copy of the file from before the newer work.
        # A comment's accents may only have been read in another encoding, which is no sign that the teacher looked.
        elif any(_in_ascii(value) != _in_ascii(before.get(box, "")) for box, value in typed.items()):
            entries.confirm_for_new_work(self._record, student)


def _without(entry: str, cell: str) -> str:
    """Comments from several rows are joined, each on lines of its own."""
    return f"\n{entry}\n".replace(f"\n{cell}\n", "\n").strip("\n")


def _in_ascii(text: str) -> bytes:
    return text.encode("ascii", "ignore")
