"""Act on what the teacher types under owner: give work, and what was typed about it, to another student."""

from collections.abc import Mapping
from dataclasses import replace

from mastermind.marking.entries import COUNTS, about, versions_of
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.record import Entry, Record, Student

NEW, NOBODY = "new", "nobody"  # These keep a student apart, and remove one.


def owner_meant(owners: Owners, written: str) -> Student | None:
    """None for the words new and nobody. Raises ValueError unless it names exactly one student."""
    return None if written.casefold() in (NEW, NOBODY) else owners.meant_by(written)


def set_owners(record: Record, owners: Owners, typed: Mapping[Student, str]) -> None:
    """Act on the teacher's word about whose work each student's is. Two students may be swapping theirs."""
    meant = {student: owner_meant(owners, written) for student, written in typed.items()}
    leaving = [one for one, owner in meant.items() if owner not in (None, one) and is_another_name(record, one)]
    successors = {student: owners.successor_to(student) for student in leaving if student in meant.values()}
    for student, owner in meant.items():
        if typed[student].casefold() == NOBODY:
            student.removed = True
            continue
        if owner is None:
            name = versions_of(record, student).counted.origin.name
            owner = student if is_for_all_work(record, student) else record.new_student(name)
        owner = successors.get(owner, owner)
        if student in leaving:
            _merge(record, student, owner)
        elif owner is not student:
            _give_counted_work(record, student, owner)
        owner.confirm()


def is_for_all_work(record: Record, student: Student) -> bool:
    """Is an owner meant for all of the student's work? If not, it is for one of several programs."""
    versions = versions_of(record, student)
    return len(versions.worth_examining) <= 1 or (bool(student.question) and len(versions.latest) == 1)


def is_another_name(record: Record, student: Student) -> bool:
    """Is the student the same person as the owner? One in the gradebook is not: they only lose a program."""
    is_listed = len(student.people) == 1 and record.work_of(student, Unit.PROJECT)
    return is_for_all_work(record, student) and not is_listed


def _give_counted_work(record: Record, student: Student, owner: Student) -> None:
    """What was typed about it goes too, and must not be read from its row again."""
    counted = versions_of(record, student).counted
    typed = {box: student.entries.pop(box) for box in boxes_about(counted, student)}
    for box in student.last_read.keys() & {*typed, COUNTS}:
        owner.last_read[box] = owner.last_read.get(box, []) + student.last_read[box]
        if box in typed and typed[box].value in student.last_read[box]:
            student.last_read[box].remove(typed[box].value)
    give_away(record, counted, owner, typed)


def boxes_about(hand_in: HandIn, student: Student) -> list[str]:
    """Those that the teacher filled in with this hand-in in front of them."""
    return [box for box, entry in student.entries.items() if box != COUNTS and entry.about.startswith(hand_in.program)]


def give_away(record: Record, hand_in: HandIn, owner: Student, typed: dict[str, Entry]) -> None:
    """Move every copy of one program to its real owner, with its rows of overrides.csv and these entries."""
    student = record.students[hand_in.student]
    versions = versions_of(record, student)
    copies = [one for one in versions.all if one is hand_in or (one.work and one.program == hand_in.program)]
    files = [one.label for one in copies]
    for label in record.rows:
        if record.student_in_row(label) == student.id and label.split("\n")[1] in files:
            record.rows[label] = owner.id
    owner.filled_rows += files
    for copy in copies:
        copy.replaced_by = []
    student.entries = {box: entry.displaced for box, entry in typed.items() if entry.displaced} | student.entries
    _hand_over(record, student, owner, copies, typed)
    if not record.work_of(student):
        student.question = ""
    owner.confirm()
    pick = student.entries.pop(COUNTS, None)
    if pick and pick.value not in [one.id for one in copies]:
        student.entries[COUNTS] = replace(pick, about=about(COUNTS, versions_of(record, student)))


def _hand_over(record: Record, student: Student, owner: Student, work: list[HandIn], typed: dict[str, Entry]) -> None:
    for hand_in in work:
        hand_in.reassigned = not student.question
        record.notes.append(f"{hand_in.file} is now the work of {owner}.")
    if moved := [f"the {box} {entry.value!r}" for box, entry in typed.items() if box != COUNTS]:
        record.notes.append(f"What you typed has moved from {student} to {owner}: {'; '.join(moved)}.")
    record.move(work, owner)
    for box in typed.keys() & owner.entries.keys():
        new, old = typed[box].value, owner.entries[box].value
        record.notes.append(f"{owner}: the {box} {new!r}, which came with their work, replaces {old!r}.")
    owner.entries |= {box: replace(entry, displaced=owner.entries.get(box)) for box, entry in typed.items()}


def _merge(record: Record, student: Student, owner: Student) -> None:
    _hand_over(record, student, owner, record.work_of(student), student.entries)
    for box, values in student.last_read.items():
        owner.last_read[box] = owner.last_read.get(box, []) + values
    owner.filled_rows += student.filled_rows
    del record.students[student.id]
    record.merged = {old: owner.id if new == student.id else new for old, new in record.merged.items()}
    record.merged[student.id] = owner.id
