"""Check what a teacher types, at the desk or in overrides.csv, and store it in the record."""

import re
from collections.abc import Mapping
from dataclasses import replace

from mastermind.checks.project.schemes import Scheme
from mastermind.marking import outputs
from mastermind.marking.gradebooks.sheets import read_number, write_number
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.hand_ins.names import tidy
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.hand_ins.versions import Versions
from mastermind.marking.record import Entry, Record, Student

MARK, COMMENT, ADJUSTMENT, COUNTS, OWNER = "mark", "comment", "adjustment", "counts", "owner"
NEW, NOBODY = "new", "nobody"  # Under owner, these keep a student apart, and remove one.


def boxes(scheme: Scheme) -> dict[str, float | None]:
    """Everything that can be typed, with what each number is out of."""
    return {MARK: scheme.total, COMMENT: None, ADJUSTMENT: scheme.total, **scheme.by_hand, COUNTS: None, OWNER: None}


def entries_of(record: Record, student: Student) -> dict[str, Entry]:
    """What is typed for one member of a group replaces what is typed for the group."""
    shared = record.students[student.group].entries if student.group in record.students else {}
    return shared | student.entries


def versions_of(record: Record, student: Student) -> Versions:
    own = record.work_of(student, Unit.PROJECT)
    if not own and student.group in record.students:
        own = record.work_of(record.students[student.group], Unit.PROJECT)
    picked = entries_of(record, student).get(COUNTS)
    return Versions(own, picked.value if picked else "")


def fits(box: str, entry: Entry, scheme: Scheme) -> bool:
    """Is the entry's number out of what that box is out of now? One that is not is never used, and never rescaled."""
    return entry.out_of == boxes(scheme).get(box, 0)


def read_points(written: str, out_of: float, signed: bool = False) -> float:
    """17, 17/20 or 85%."""
    text = tidy(written).removeprefix("'").replace("\u2212", "-").replace("\u2013", "-")
    found = re.fullmatch(r"(?P<sign>[+-]?) ?(?P<number>.+?) ?(?:(?P<percent>%)|(?:/|out of) ?(?P<whole>.+))?", text)
    if found and (signed or found["sign"] != "-"):
        number = read_number(found["number"])
        whole = read_number(found["whole"]) if found["whole"] else 100 if found["percent"] else out_of
        if number is not None and whole and number <= whole:
            points = round(number * out_of / whole, 2)
            return -points if found["sign"] == "-" else points
    most = write_number(out_of)
    raise ValueError(f"Give a number from {f'-{most}' if signed else 0} to {most}, a fraction or a percentage.")


def problem_with(box: str, written: str, scheme: Scheme) -> str:
    """Why this cannot be used. Empty if it can."""
    out_of = boxes(scheme)[box]
    if not out_of or not written:
        return ""
    try:
        read_points(written, out_of, signed=box == ADJUSTMENT)
    except ValueError as problem:
        if written.casefold() in ("ex", "excused"):
            return f"The {box} is {written!r}. To excuse a student, type EX in the gradebook before you export it."
        is_a_date = re.search(r"\d-\w+$|^\w+-\d|/\d+/", written)
        return f"The {box} is {written!r}. {problem}" + (" A spreadsheet turns 8/10 into a date." if is_a_date else "")
    return ""


def enter(record: Record, student: Student, typed: Mapping[str, str], scheme: Scheme) -> None:
    """Store some boxes, which have been checked. An empty one takes its entry away."""
    for box in sorted(typed, key=lambda box: box != COUNTS):  # The rest are about the hand-in that is picked.
        value, out_of = typed[box], boxes(scheme)[box]
        if not value:
            student.entries.pop(box, None)
            continue
        entry = Entry(value, _about(box, versions_of(record, student)), scheme.key, out_of=out_of)
        if out_of:
            entry.points = read_points(value, out_of, signed=box == ADJUSTMENT)
        student.entries[box] = entry


def _about(box: str, versions: Versions) -> str:
    if box == COUNTS:
        return outputs.digest(sorted(one.program for one in versions.latest))
    unread = "".join(one.id for one in versions.newer_but_unread())
    return versions.counted.program + unread + versions.counted.unseen_change


def is_about_older_work(box: str, entry: Entry, versions: Versions) -> bool:
    now = _about(box, versions)
    # A change that the teacher had seen may since have turned out to be none.
    return box != COMMENT and not (entry.about == now or (now and entry.about.startswith(now)))


def confirm(record: Record, student: Student, scheme: Scheme) -> None:
    """The teacher has looked again. Entries that fit the scheme are kept, as if typed now, and the rest go."""
    versions = versions_of(record, student)
    entries = {
        box: entry for box, entry in entries_of(record, student).items() if not entry.out_of or fits(box, entry, scheme)
    }
    student.entries = {
        box: replace(entry, about=_about(box, versions), scheme=scheme.key) for box, entry in entries.items()
    }


def confirm_for_new_work(record: Record, student: Student) -> None:
    """The teacher has changed the student's row since the newer work was reported, so their entries are about it."""
    versions = versions_of(record, student)
    for box, entry in student.entries.items():
        entry.about = _about(box, versions)


def owner_meant(owners: Owners, written: str) -> Student | None:
    """None for the words new and nobody. Raises ValueError unless it names exactly one student."""
    return None if written.casefold() in (NEW, NOBODY) else owners.meant_by(written)


def set_owners(record: Record, owners: Owners, typed: Mapping[Student, str]) -> None:
    """Act on the teacher's word about whose work each student's is. Two students may be swapping theirs."""
    meant = {student: owner_meant(owners, written) for student, written in typed.items()}
    leaving = [student for student, owner in meant.items() if owner not in (None, student) and _is_all(record, student)]
    successors = {student: owners.successor_to(student) for student in leaving if student in meant.values()}
    for student, owner in meant.items():
        if typed[student].casefold() == NOBODY:
            student.removed = True
            continue
        if owner is None:
            name = versions_of(record, student).counted.origin.name
            owner = student if _is_all(record, student) else record.new_student(name)
        owner = successors.get(owner, owner)
        if student in leaving:
            _merge(record, student, owner)
        elif owner is not student:
            _move_counted_work(record, student, owner)
        owner.question, owner.confirmed, owner.removed = "", True, False


def _is_all(record: Record, student: Student) -> bool:
    """Is an owner meant for all of the student's work? If not, it is for the one of several that counts."""
    versions = versions_of(record, student)
    return len(versions.worth_examining) <= 1 or (bool(student.question) and len(versions.latest) == 1)


def _move_counted_work(record: Record, student: Student, owner: Student) -> None:
    """What was typed about that work goes with it."""
    hand_in = versions_of(record, student).counted
    about_it = [box for box, entry in student.entries.items() if entry.about.startswith(hand_in.program)]
    give_away(record, hand_in, owner, {box: student.entries.pop(box) for box in about_it if box != COUNTS})


def give_away(record: Record, hand_in: HandIn, owner: Student, typed: dict[str, Entry]) -> None:
    """Move one of a student's hand-ins to its real owner, with these entries."""
    student = record.students[hand_in.student]
    hand_in.replaced_by = []
    record.move([hand_in], owner)
    student.entries |= {box: entry.displaced for box, entry in typed.items() if entry.displaced}
    _hand_over(record, typed, owner)
    owner.question, owner.confirmed, owner.removed = "", True, False
    pick = student.entries.pop(COUNTS, None)
    if pick and pick.value != hand_in.id:
        student.entries[COUNTS] = replace(pick, about=_about(COUNTS, versions_of(record, student)))


def _hand_over(record: Record, typed: dict[str, Entry], owner: Student) -> None:
    for box in typed.keys() & owner.entries.keys():
        new, old = typed[box].value, owner.entries[box].value
        record.notes.append(f"{owner.name}: the {box} {new!r}, which came with their work, replaces {old!r}.")
    owner.entries |= {box: replace(entry, displaced=owner.entries.get(box)) for box, entry in typed.items()}


def _merge(record: Record, student: Student, owner: Student) -> None:
    record.move(record.work_of(student), owner)
    _hand_over(record, student.entries, owner)
    for box, values in student.last_read.items():
        owner.last_read[box] = owner.last_read.get(box, []) + values
    del record.students[student.id]
    record.merged = {old: owner.id if new == student.id else new for old, new in record.merged.items()}
    record.merged[student.id] = owner.id
