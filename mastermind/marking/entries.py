"""Check what a teacher types, at the desk or in overrides.csv, and store it in the record."""

import re
from collections.abc import Mapping
from dataclasses import replace

from mastermind.checks.project.schemes import Scheme
from mastermind.marking import outputs
from mastermind.marking.gradebooks.sheets import read_number, write_number
from mastermind.marking.hand_ins.hand_in import Unit
from mastermind.marking.hand_ins.names import tidy
from mastermind.marking.hand_ins.versions import Versions
from mastermind.marking.record import Entry, Record, Student

MARK, COMMENT, ADJUSTMENT, COUNTS, OWNER = "mark", "comment", "adjustment", "counts", "owner"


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
        entry = Entry(value, about(box, versions_of(record, student)), scheme.key, out_of=out_of)
        if out_of:
            entry.points = read_points(value, out_of, signed=box == ADJUSTMENT)
        student.entries[box] = entry


def about(box: str, versions: Versions) -> str:
    """What an entry that is typed now is about. It changes when newer work comes."""
    if box == COUNTS:
        return outputs.digest(sorted(one.program for one in versions.latest))
    unread = "".join(one.id for one in versions.newer_but_unread())
    return versions.counted.program + unread + versions.counted.unseen_change


def is_about_older_work(box: str, entry: Entry, versions: Versions) -> bool:
    now = about(box, versions)
    # A change that the teacher had seen may since have turned out to be none.
    return box != COMMENT and not (entry.about == now or (now and entry.about.startswith(now)))


def confirm(record: Record, student: Student, scheme: Scheme) -> None:
    """The teacher has looked again. Entries that fit the scheme are kept, as if typed now, and the rest go."""
    versions = versions_of(record, student)
    entries = {
        box: entry for box, entry in entries_of(record, student).items() if not entry.out_of or fits(box, entry, scheme)
    }
    student.entries = {
        box: replace(entry, about=about(box, versions), scheme=scheme.key) for box, entry in entries.items()
    }


def confirm_for_new_work(record: Record, student: Student) -> None:
    """The teacher has changed the student's row since the newer work was reported, so their entries are about it."""
    versions = versions_of(record, student)
    for box, entry in student.entries.items():
        entry.about = about(box, versions)
