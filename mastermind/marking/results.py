"""Make the project's results from the record: every mark, page, sheet and upload. None of them is ever read back."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from mastermind.checks.messages.findings import Findings
from mastermind.marking import entries, outputs, worksheet
from mastermind.marking.classroom import Classroom
from mastermind.marking.gradebooks import sheets, upload
from mastermind.marking.gradebooks.gradebook import Column, Gradebook, Person
from mastermind.marking.hand_ins.hand_in import Platform, Unit
from mastermind.marking.hand_ins.versions import Versions
from mastermind.marking.inbox import Inbox
from mastermind.marking.marks import Mark
from mastermind.marking.pages import alike, question_sheets, reports
from mastermind.marking.partners import Partners
from mastermind.marking.record import Student
from mastermind.marking.running import examinations, marking_notebook
from mastermind.marking.running.sandbox import Request

_MOST_NAMES = 10


class _Drawn(NamedTuple):
    """One student's part of each result. It is kept, so that an entry at the desk redraws only that student."""

    mark: Mark
    article: str
    page: str
    summary: str
    cells: list[str]


class Results:
    def __init__(self, room: Classroom, inbox: Inbox, jobs: int | None = None) -> None:
        self.room = room
        self._inbox = inbox
        self._jobs = jobs
        self._column = room.column(Unit.PROJECT)
        self._has_drafts = bool(room.book and any(person.draft for person in room.book.people.values()))
        self._examined: dict[str, Findings] = {}
        self._drawn: dict[str, _Drawn] = {}
        self.notes: list[str] = []
        self.settle_all()

    def settle_all(self) -> None:
        """Work out every mark, examining any hand-in that has not been examined."""
        record = self.room.record
        self._names = self.room.names(Unit.PROJECT)
        versions = {id: entries.versions_of(record, record.students[id]) for id in self._names}
        wanted = [one for own in versions.values() for one in own.worth_examining if one.id not in self._examined]
        if wanted:
            self._examined |= examinations.of_projects(wanted, self.room.folder, self._jobs)
        counted = {id: own.counted for id, own in versions.items() if not record.students[id].group}
        works = {id: one.work for id, one in counted.items() if one.work and not one.lesson and not one.is_blank}
        self._partners = Partners(self.room, counted)
        self._alike = [ids for ids in alike.groups(works) if not set(ids[1:]) <= set(self._partners.of(ids[0]))]
        self._alike_to = {id: group for group in self._alike for id in group}
        self.marks = {id: self._mark(record.students[id]) for id in self._names}
        self._code_pages_written = False

    def settle(self, student: Student) -> None:
        """Work one mark out again after an entry, and those of any members who share it."""
        if entries.versions_of(self.room.record, student).counted.id != self.marks[student.id].hand_in.id:
            self.settle_all()
        self._inbox.clashes.pop(student.id, None)
        for id, mark in self.marks.items():
            if student.id in (id, mark.student.group, *self._partners.of(id)):
                self.marks[id] = self._mark(mark.student)

    def _mark(self, student: Student) -> Mark:
        room = self.room
        versions = entries.versions_of(room.record, student)
        typed = entries.entries_of(room.record, student)
        mark = Mark(
            student,
            self._names[student.id],
            room.people_of(student),
            versions,
            typed,
            room.scheme,
            self._examined,
            self._inbox.clashes.get(student.id, ""),
            self._partners.doubt(student) or self._moodles_doubt(versions),
        )
        others = [id for id in self._alike_to.get(student.id, [])[: _MOST_NAMES + 1] if id != student.id]
        mark.alike = [self._names[id] for id in others[:_MOST_NAMES]]
        mark.only_lessons = bool(
            mark.hand_in.work and not mark.hand_in.lesson and alike.only_lesson_answers(mark.hand_in.work)
        )
        return mark

    def _moodles_doubt(self, versions: Versions) -> str:
        copies = [one for one in [*versions.all, versions.counted] if one.program == versions.counted.program]
        hand_in = next((one for one in reversed(copies) if one.origin.platform == Platform.MOODLE), None)
        if not hand_in or not hand_in.work:
            return ""
        room = self.room
        student = room.record.students[hand_in.student]
        work = room.record.work_of(student, Unit.PROJECT)
        rows = room.people_of(student)
        if self._has_drafts and worksheet.came_after(hand_in, work, rows):
            return "It came after the worksheet, and may be a draft. Give a new one with --gradebook."
        return worksheet.doubt(hand_in, work, rows, late_matters=bool(room.scheme.late))

    def publish(self) -> list[str]:
        """Write everything out. Returns the steps for uploading, and leaves the warnings in `notes`."""
        room, folder = self.room, self.room.folder
        drawn = [self._draw(mark) for mark in self.marks.values()]
        marks = list(self.marks.values())
        groups = [[self.marks[id] for id in group] for group in self._alike]
        if not self._code_pages_written:
            outputs.write(folder / outputs.ALIKE, reports.render("alike.html", groups=groups))
            question_sheets.write(folder, marks, room.record)
            self._delete_old_pages()
            self._code_pages_written = True
        filled = self._upload(room.book, self._column) if room.book and self._column else upload.Upload()
        filled.write(folder, (outputs.UPLOAD, outputs.SECOND_UPLOAD, outputs.FEEDBACK_ZIP))
        self.notes = [
            *room.record.notes,
            *self._inbox.problems,
            *self._inbox.file.notes,
            *filled.notes,
            *room.removed_note(),
        ]
        summaries = [one.summary for one in drawn]
        outputs.write(
            folder / outputs.INDEX, reports.class_page(marks, summaries, room.scheme, self.notes, filled.steps, groups)
        )
        outputs.write(
            folder / outputs.EVERY_PAGE, reports.page_of([one.article for one in drawn], "every student's page")
        )
        outputs.write(folder / outputs.MARKS, sheets.new_sheet([reports.COLUMNS, *(one.cells for one in drawn)]))
        return filled.steps

    def _draw(self, mark: Mark) -> _Drawn:
        id, folder = mark.student.id, self.room.folder
        if id not in self._drawn or self._drawn[id].mark is not mark:
            article = reports.article(mark, self._uploaded(mark))
            page = reports.page_of([article], mark.name)
            outputs.write(folder / outputs.PAGES / f"{mark.stem}.html", page)
            if mark.hand_in.work:
                outputs.write(
                    folder / outputs.NOTEBOOKS / f"{mark.stem}.ipynb",
                    marking_notebook.build(Request(mark.hand_in.work.cells, mark.hand_in.work.beside), mark.scheme),
                )
            self._drawn[id] = _Drawn(mark, article, page, reports.summary_row(mark, article), reports.cells(mark))
        return self._drawn[id]

    def _uploaded(self, mark: Mark) -> str:
        """What the gradebook gets, such as "18 of 20", where that is on another scale."""
        book, column = self.room.book, self._column
        if not (book and column and column.maximum and mark.in_force) or column.maximum == mark.scheme.total:
            return ""
        if not any(upload.can_be_changed(book, column, person) for person in mark.people):
            return ""
        return f"{sheets.write_number(upload.scaled(mark.mark or 0, mark.scheme.total, column))} of {column.maximum:g}"

    def _delete_old_pages(self) -> None:
        stems = {mark.stem for mark in self.marks.values()}
        for folder in (outputs.PAGES, outputs.NOTEBOOKS):
            for path in (self.room.folder / folder).glob("*"):
                if path.stem not in stems and outputs.OWN_FILE.fullmatch(path.name):
                    with suppress(PermissionError):
                        path.unlink()

    def _upload(self, book: Gradebook, column: Column) -> upload.Upload:
        total = self.room.scheme.total
        placed, left_out = self._place_marks(book)
        grades = {
            person: upload.Grade(upload.scaled(mark.mark or 0, total, column), mark.comment)
            for person, mark in placed.items()
        }
        filled = upload.fill(book, column, grades, outputs.UPLOAD)
        settings = self.room.record.settings
        unsaid = "" if column.maximum else " It gives no maximum: name one with --maximum."
        given = f"{settings.gradebook_name}, which was saved on {settings.gradebook_date}"
        filled.steps.insert(0, f'Filled in "{column.heading}", out of {column.maximum or total:g}, in {given}.{unsaid}')
        if book.platform == Platform.MOODLE:
            with_pages = [
                mark for person, mark in placed.items() if not person.locked and self._is_everyones(mark, placed)
            ]
            origins = {
                mark: [one.origin for one in mark.versions.all if one.origin.platform == Platform.MOODLE]
                for mark in with_pages
            }
            pages = {own[-1]: self._drawn[mark.student.id].page for mark, own in origins.items() if own}
            upload.add_feedback_zip(filled, book, pages)
        filled.notes += [f"{why} {'; '.join(names)}." for why, names in left_out.items()]
        return filled

    def _is_everyones(self, mark: Mark, placed: dict[Person, Mark]) -> bool:
        """A group's folder reaches all its members, so no page goes in it unless it is the page of them all."""
        return not mark.student.group and all(placed.get(person) is mark for person in mark.people)

    def _place_marks(self, book: Gradebook) -> tuple[dict[Person, Mark], dict[str, list[str]]]:
        """The mark for each person, and the names of those to tell the teacher about, by the reason why."""
        by_person: dict[Person, list[Mark]] = defaultdict(list)
        left_out: dict[str, list[str]] = defaultdict(list)
        for mark in self.marks.values():
            for person in mark.people:
                by_person[person].append(mark)
            if not mark.people:
                why = (
                    "Several rows of the gradebook fit"
                    if len(book.find(mark.hand_in)) > 1
                    else "Not found in the gradebook"
                )
                left_out[f"{why}:"].append(f"{mark.name} ({mark.hand_in.file or 'no file'})")
            elif not mark.in_force:
                left_out[f"Left out of the gradebook ({mark.status}):"].append(mark.name)
            elif not mark.settled:
                left_out["For review, but the mark that you typed is in the upload:"].append(mark.name)
            elif worksheet.came_after(mark.hand_in, mark.versions.all, mark.people) and not mark.overridden:
                left_out["In the upload, but only a new worksheet can say that it is not a draft:"].append(mark.name)
        placed = {}
        removed = {key for student in self.room.record.students.values() if student.removed for key in student.people}
        for person in book.people.values():
            marks = [mark for mark in by_person[person] if mark.student.group] or by_person[person]
            if not marks and person.key in removed:
                continue
            if not marks:
                left_out["No hand-in matches the gradebook's"].append(book.label(person))
            elif len({mark.mark for mark in marks}) > 1:
                left_out["Left out of the gradebook (their group's mark and their own differ):"].append(
                    book.label(person)
                )
            elif all(mark.in_force for mark in marks):
                placed[person] = marks[0]
        return placed, left_out
