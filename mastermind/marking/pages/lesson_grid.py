"""Credit for lessons: the grid of students against exercises."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mastermind.checks.exercises import solved
from mastermind.checks.exercises.exercise import Lesson, lessons
from mastermind.checks.exercises.handed_in import NOT_ATTEMPTED, NOT_YET, PASSED, Checked
from mastermind.checks.messages.findings import Findings
from mastermind.checks.running.cells import last_definition
from mastermind.checks.running.outline import checksum, is_placeholder
from mastermind.game import plural
from mastermind.marking import outputs
from mastermind.marking.classroom import Classroom
from mastermind.marking.gradebooks import sheets, upload
from mastermind.marking.gradebooks.gradebook import Person
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.hand_ins.names import LESSON
from mastermind.marking.pages import reports
from mastermind.marking.running import examinations
from mastermind.marking.running.sandbox import Request

_BEST_LAST = [NOT_ATTEMPTED, NOT_YET, PASSED]
_NOTHING: Checked = (NOT_ATTEMPTED, "", "", "")


class GridColumn(NamedTuple):
    lesson: str  # Its file's name.
    name: str
    stretch: bool
    heading: str

    @property
    def number(self) -> str:
        return _short_name(self.lesson)


@dataclass
class GridRow:
    name: str
    cells: dict[GridColumn, Checked]
    notes: list[str] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)  # Empty where the total must not go in the gradebook.

    @property
    def total(self) -> int:
        return sum(cell[0] == PASSED for cell in self.cells.values())


class ToReteach(NamedTuple):
    name: str
    example: str  # What the check said to the first student who made it.
    hint: str
    students: set[str]
    exercises: set[str]


def read_added(path: Path) -> Lesson:
    found = solved.read(path)
    if not found.lesson.exercises or not found.had_solutions:
        raise ValueError(f"{path} has no solved exercise with a check. Give your own copy, and not the students'.")
    return found.lesson


def require_lessons(hand_ins: Sequence[HandIn], added: Sequence[Lesson]) -> None:
    if not any(one.lesson_among(added) for one in hand_ins):
        raise ValueError(
            "None of these files is a lesson with exercises. For a lesson of your own, give its solved notebook "
            "with --add. To mark projects, leave out --lessons."
        )


def publish(room: Classroom, notes: list[str], jobs: int | None) -> list[str]:
    """Write the sheet, the page and any upload. Returns what to tell the teacher."""
    record, folder, added = room.record, room.folder, room.record.added_lessons
    names = room.names(Unit.LESSONS)
    work = {id: record.work_of(record.students[id], Unit.LESSONS) for id in names}
    lesson_of = {one: lesson for own in work.values() for one in own if (lesson := one.lesson_among(added))}
    begun = {
        one.id: Request(one.work.cells, one.work.beside, tuple(exercise.as_text() for exercise in lesson.exercises))
        for one, lesson in lesson_of.items()
        if one.work and not one.is_blank
    }
    findings = examinations.examine(begun, folder, jobs)
    columns = _columns(lessons() | {lesson.file: lesson for lesson in added})
    rows = []
    for id, name in names.items():
        student, row = record.students[id], _row(name, work[id], columns, lesson_of, findings)
        row.notes += [f"{name}: {student.question}"] if student.question else []
        row.people = [] if row.notes else room.people_of(student)
        rows.append(row)
    if room.book:
        present = {key for id in names for key in record.students[id].people}
        for name in [room.book.label(person) for key, person in room.book.people.items() if key not in present]:
            note = f"{name} is in the gradebook, and no hand-in matches."
            rows.append(GridRow(name, dict.fromkeys(columns, _NOTHING), [note]))
    set_so_far = {column.lesson for row in rows for column, cell in row.cells.items() if cell[0] != NOT_ATTEMPTED}
    shown = [column for column in columns if column.lesson in (set_so_far or {one.file for one in lesson_of.values()})]
    notes = [*record.notes, *notes, *(note for row in rows for note in row.notes), *_upload(room, rows, shown)]
    page = reports.render("lessons.html", rows=rows, columns=shown, notes=notes, mistakes=_to_reteach(rows))
    table = [[row.name, *(cell[0] for cell in row.cells.values()), str(row.total)] for row in rows]
    headings = ["student", *(one.heading for one in columns), "total"]
    outputs.write(folder / outputs.LESSONS, sheets.new_sheet([headings, *table]))
    outputs.write(folder / outputs.LESSONS_PAGE, page)
    counts = Counter(cell[0] for row in rows for cell in row.cells.values())
    summary = f"{plural(len(rows), 'student')}: {plural(counts[PASSED], 'exercise')} passed, {counts[NOT_YET]} not yet."
    return [*notes, summary, f"Open {folder / outputs.LESSONS_PAGE}"]


def _short_name(file: str) -> str:
    return file[1:].partition("_")[0] if file in lessons() else file.removesuffix(".ipynb")


def _columns(by_file: Mapping[str, Lesson]) -> list[GridColumn]:
    uses = Counter(["student", "total", *(one.name for lesson in by_file.values() for one in lesson.exercises)])
    return [
        GridColumn(
            file, one.name, one.stretch, f"{one.name} (lesson {_short_name(file)})" if uses[one.name] > 1 else one.name
        )
        for file, lesson in by_file.items()
        for one in lesson.exercises
    ]


def _row(
    name: str,
    work: list[HandIn],
    columns: list[GridColumn],
    lesson_of: Mapping[HandIn, Lesson],
    findings: Mapping[str, Findings],
) -> GridRow:
    """Of several copies of a lesson, each exercise gets the best."""
    row = GridRow(name, dict.fromkeys(columns, _NOTHING))
    readable = {lesson_of[one].file for one in work if one in lesson_of and one.work}
    for hand_in in work:
        found = findings.get(hand_in.id, Findings())
        problems = [reason for reason, _ in found.review]
        named = LESSON.search(hand_in.name)
        is_the_only_copy = named and f"{named[0]}.ipynb" in lessons().keys() - readable
        if hand_in.problem and (hand_in.is_damaged or is_the_only_copy):
            problems.append(hand_in.problem.value)
        row.notes += [f"{row.name}, {hand_in.name}: {problem} None of it was checked." for problem in problems]
        for column in columns:
            if hand_in in lesson_of and column.lesson == lesson_of[hand_in].file:
                cells = row.cells[column], _cell(column.name, hand_in, lesson_of[hand_in], found)
                row.cells[column] = max(cells, key=lambda cell: _BEST_LAST.index(cell[0]))
    if not row.notes and not any(one in lesson_of for one in work):
        row.notes.append(f"{row.name}: no lesson with exercises in {'; '.join(one.file for one in work)}.")
    return row


def _cell(name: str, hand_in: HandIn, lesson: Lesson, found: Findings) -> Checked:
    """Where the whole notebook failed, every function that the student has written is not yet passed."""
    if not (found.review and hand_in.work):
        return found.exercises.get(name, _NOTHING)
    written = last_definition(name, hand_in.work.cells)
    starters = {one.starter for one in lesson.exercises}
    is_begun = written and not is_placeholder(written) and checksum(written) not in starters
    return (NOT_YET, "", found.review[0].reason, "") if is_begun else _NOTHING


def _upload(room: Classroom, rows: Sequence[GridRow], columns: Sequence[GridColumn]) -> list[str]:
    """Fill in each total, if the teacher has named a column. A stretch can make up for another exercise."""
    column = room.column(Unit.LESSONS) if Unit.LESSONS in room.record.settings.columns else None
    out_of = sum(not one.stretch for one in columns)
    if not (room.book and column):
        return ["To put the totals in the gradebook, name its column with --assignment."] if room.book else []
    if not out_of:
        return []
    grades = {
        person: upload.Grade(upload.scaled(min(row.total, out_of), out_of, column), "")
        for row in rows
        for person in row.people
    }
    filled = upload.fill(room.book, column, grades, outputs.LESSONS_UPLOAD)
    outputs.write(room.folder / outputs.LESSONS_UPLOAD, filled.files[outputs.LESSONS_UPLOAD])
    which = ", ".join(dict.fromkeys(one.number for one in columns))
    return [
        *filled.notes,
        f'Upload {outputs.LESSONS_UPLOAD}. In "{column.heading}", {column.maximum or out_of:g} stands for '
        f"{plural(out_of, 'exercise')} passed, from lesson {which}. Work that could not be checked is not filled in.",
    ]


def _to_reteach(rows: Sequence[GridRow]) -> list[ToReteach]:
    """The commonest comes first."""
    found: dict[str, ToReteach] = {}
    for row in rows:
        for column, (status, name, headline, hint) in row.cells.items():
            if status == NOT_YET and name:
                mistake = found.setdefault(name, ToReteach(name, headline, hint, set(), set()))
                mistake.students.add(row.name)
                mistake.exercises.add(f"lesson {column.number}'s {column.name}")
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))
