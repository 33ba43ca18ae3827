"""A class's record, opened for changes: with its scheme, its gradebook and its inbox."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from pathlib import Path

from mastermind.checks.project.schemes import Scheme
from mastermind.marking import record as records
from mastermind.marking import worksheet
from mastermind.marking.gradebooks import sheets
from mastermind.marking.gradebooks.gradebook import Column, Person
from mastermind.marking.gradebooks.reading import read_gradebook
from mastermind.marking.hand_ins import arrivals
from mastermind.marking.hand_ins.hand_in import HandIn, Platform, Unit
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.inbox import Inbox
from mastermind.marking.overrides import Overrides
from mastermind.marking.record import ColumnChoice, Record, Student


class Classroom:
    def __init__(self, folder: Path, record: Record) -> None:
        self.folder = folder
        self.record = record
        self.scheme = record.scheme
        settings = record.settings
        self.book = read_gradebook(settings.gradebook, settings.gradebook_name) if settings.gradebook else None

    def save(self) -> None:
        records.save(self.folder, self.record)

    def owners(self) -> Owners:
        return Owners(self.record, self.book)

    def add(self, hand_ins: list[HandIn], with_gradebook: bool) -> None:
        downloaded_again = arrivals.add(self.record, self.owners(), hand_ins)
        if self.book and self.book.platform == Platform.MOODLE:
            _, exported_at = self.record.settings.given.get("gradebook", ("", 0))
            for student in self.record.students.values():
                work = self.record.work_of(student, Unit.PROJECT)
                worksheet.store_rows(work, self.people_of(student), exported_at, with_gradebook, downloaded_again)

    def read_inbox(self) -> Inbox:
        """Store what is new in overrides.csv."""
        column = None
        if Unit.PROJECT in self.record.settings.columns:
            with suppress(ValueError):  # A gradebook that was given for the lessons may lack it.
                column = self.column(Unit.PROJECT)
        owners = self.owners()
        file = Overrides(self.folder, self.record, self.scheme, owners)
        inbox = Inbox(file, self.record, self.scheme, owners, column.maximum if column else None)
        if inbox.read():  # Work has changed hands, so the rows must be placed again.
            inbox = self.read_inbox()
            inbox.file.notes = list(dict.fromkeys(file.notes + inbox.file.notes))
        return inbox

    def use_scheme(self, scheme: Scheme) -> None:
        if scheme.key != self.scheme.key and self.record.hand_ins:
            new = "your edited copy" if scheme.name == self.scheme.name else scheme.name
            self.record.notes.append(
                f"The scheme has changed from {self.scheme.name} (out of {self.scheme.total:g}) to {new} "
                f"(out of {scheme.total:g}). Marks typed under another scheme are for review, and none was rescaled."
            )
        self.scheme = scheme
        self.record.settings.scheme = scheme.name
        self.record.settings.rubric = scheme.text

    def use_gradebook(self, path: Path) -> bool:
        """False if it is not used, because it would undo what a later worksheet said about late work."""
        settings, text = self.record.settings, sheets.read_text(path)
        book = read_gradebook(text, path.name)
        _, last_at = settings.given.get("gradebook", ("", 0))
        if self.book and worksheet.is_older(book, path.stat().st_mtime, self.book, last_at):
            self.record.notes.append(f"{path.name} is not used: it is older than the worksheet that you gave before.")
            return False
        self.book, settings.gradebook, settings.gradebook_name = book, text, path.name
        settings.gradebook_date = f"{date.fromtimestamp(path.stat().st_mtime):%d %B %Y}".lstrip("0")
        self.record.notes += sheets.read_sheet(path).encoding_note(path.name)
        self.owners().link_to_gradebook()
        return True

    def keep_moodles_assignments_apart(self, unit: Unit) -> None:
        """A worksheet has one assignment's numbers, dates and grades, so it cannot serve project and lessons."""
        has_the_project = any(one.unit == Unit.PROJECT for one in self.record.hand_ins)
        has_the_other = has_the_project if unit == Unit.LESSONS else Unit.LESSONS in self.record.settings.columns
        if self.book and self.book.platform == Platform.MOODLE and has_the_other:
            raise ValueError(
                f"A Moodle worksheet is for one assignment, and {self.folder} already holds another. Nothing was "
                "changed. Give the lessons and the project each a folder of their own, with --out."
            )

    def note_given(self, option: str, given: object) -> None:
        """The record keeps its own copy of a rubric or a gradebook, so say when the teacher's file has changed."""
        files = self.record.settings.given
        if given:
            path = Path(str(given)).resolve()
            files[option] = (str(path), path.stat().st_mtime) if path.is_file() else ("", 0)
        name, saved_at = files.get(option, ("", 0))
        if Path(name).is_file() and Path(name).stat().st_mtime != saved_at:
            self.record.notes.append(
                f"{Path(name).name} has been saved again since you gave it. To use it, give --{option} again."
            )

    def column(self, unit: Unit, asked: str = "", maximum: float | None = None) -> Column | None:
        """The gradebook's column for the project or the lessons. What the teacher names is remembered."""
        if not self.book:
            return None
        before = self.record.settings.columns.get(unit, ColumnChoice())
        stated = None
        with suppress(ValueError):
            stated = self.book.column(asked, before.heading, None).maximum
        named = before.maximum if stated in (None, before.stated) else None  # The assignment's points have changed.
        column = self.book.column(asked, before.heading, maximum or (None if asked else named))
        kept = named if column.heading == before.heading else None
        column.maximum = maximum or kept or column.maximum
        self.record.settings.columns[unit] = ColumnChoice(column.heading, maximum or kept, stated)
        return column

    def people_of(self, student: Student) -> list[Person]:
        return [self.book.people[key] for key in student.people if key in self.book.people] if self.book else []

    def names(self, unit: Unit) -> dict[str, str]:
        """By id, in the order of a register: each student who has work for this unit, under a name of their own."""
        names = {}
        for student in self.record.students.values():
            has_a_mark = unit == Unit.PROJECT and student.entries
            if not student.removed and (self.record.work_of(student, unit) or has_a_mark):
                names[student.id] = self._name(student)
        namesakes = defaultdict(list)
        for id, name in names.items():
            namesakes[name].append(self.record.students[id])
        for name, students in namesakes.items():
            if len(students) > 1:
                names |= {one.id: f"{name} ({tag})" for one, tag in zip(students, self._tags(students), strict=True)}
        return dict(sorted(names.items(), key=lambda item: item[1].casefold()))

    def _tags(self, namesakes: list[Student]) -> list[str]:
        """The first kind of label that is different for each of them."""
        from_files, logins = [], []
        for student in namesakes:
            origins = [one.origin for one in self.record.work_of(student)]
            tags = [tag for origin in origins for tag in (origin.id, origin.folder) if tag]
            from_files.append(tags[0] if tags else student.name if student.name != self._name(student) else "")
            logins.append(next((login for one in self.people_of(student) for login in one.logins), student.id))
        kinds = from_files, logins, [student.id for student in namesakes]
        return next(tags for tags in kinds if len(set(tags)) == len(tags) and all(tags))

    def _name(self, student: Student) -> str:
        people = self.people_of(student)
        if not people:
            return student.name
        if self.book and any(self.book.members(one.origin) for one in self.record.work_of(student)[:1]):
            return people[0].groups[0] if len(people[0].groups) == 1 else student.name
        return people[0].name or student.name

    def removed_note(self) -> list[str]:
        removed = [str(one) for one in self.record.students.values() if one.removed]
        return [f"You have removed: {'; '.join(removed)}."] if removed else []
