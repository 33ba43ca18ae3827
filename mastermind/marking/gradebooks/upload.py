"""Fill in a copy of the gradebook. It changes only the grades that are settled, and the comments that were typed."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import NamedTuple

from mastermind.marking import outputs
from mastermind.marking.gradebooks import sheets
from mastermind.marking.gradebooks.gradebook import Column, Gradebook, Person
from mastermind.marking.hand_ins.hand_in import Origin, Platform


class Grade(NamedTuple):
    points: float  # Out of the column's maximum.
    comment: str = ""


@dataclass
class Upload:
    """The files to upload, by name, with the steps to take and anything that the teacher should know first."""

    files: dict[str, bytes] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def write(self, folder: Path, possible: tuple[str, ...]) -> None:
        for name in possible:
            if name in self.files:
                outputs.write(folder / name, self.files[name])
            else:
                (folder / name).unlink(missing_ok=True)


def scaled(mark: float, total: float, column: Column) -> float:
    return round(mark / total * (column.maximum or total) + 1e-9, 2)  # Python would round 15.625 down.


def can_be_changed(book: Gradebook, column: Column, person: Person) -> bool:
    return not person.locked and book.sheet.rows[person.row][column.place].strip().casefold() not in ("ex", "excused")


def fill(book: Gradebook, column: Column, grades: Mapping[Person, Grade], name: str) -> Upload:
    upload = Upload(steps=[f"Upload {name}"])
    rows = [list(row) for row in book.sheet.rows]
    kept = book.kept_columns(column)
    for person in book.people.values():
        row = rows[person.row]
        for place in set(kept) - {column.place, book.comments}:
            row[place] = sheets.as_text(row[place])  # Students write some of these, such as their names.
        if person in grades:
            upload.notes += _fill_row(book, column, person, grades[person], row)

    def as_file(some: list[list[str]], places: list[int]) -> bytes:
        title = [] if book.platform else book.sheet.title  # Sakai needs its title row back.
        table = [*title, *([row[place] for place in places] for row in some)]
        return sheets.as_csv(table, book.sheet.delimiter).encode("utf-8-sig", "replace")

    if book.comments is None:
        upload.files[name] = as_file(rows, kept)
        return upload
    # Moodle exports a comment as plain text and imports it as HTML, so one that is sent back is spoiled.
    comments, original = book.comments, book.sheet.rows
    without_comments = [place for place in kept if place != comments]
    untouched = [
        at for at in range(1, len(rows)) if rows[at][comments].strip() and rows[at][comments] == original[at][comments]
    ]
    if untouched and all(row[comments] == before[comments] for row, before in zip(rows, original, strict=True)):
        upload.files[name] = as_file(rows, without_comments)
        return upload
    upload.files[name] = as_file([row for at, row in enumerate(rows) if at not in set(untouched)], kept)
    regraded = [
        rows[at]
        for at in untouched
        if _number(book, rows[at][column.place]) != _number(book, original[at][column.place])
    ]
    if regraded:
        upload.files[outputs.SECOND_UPLOAD] = as_file([rows[0], *regraded], without_comments)
        upload.steps.append(f"Then upload {outputs.SECOND_UPLOAD}, for those who have a comment in Moodle already.")
    return upload


def _number(book: Gradebook, cell: str) -> float | None:
    return sheets.read_number(cell, grouped=book.platform == Platform.CANVAS)


def _fill_row(book: Gradebook, column: Column, person: Person, grade: Grade, row: list[str]) -> list[str]:
    """Change the row. Returns a note on each grade or comment that is replaced or kept."""
    who, old = book.label(person), row[column.place].strip()
    if not can_be_changed(book, column, person):
        return [
            f"The grade of {who} is locked, so it stays as it is."
            if person.locked
            else f"Kept {old} for {who}, who is excused."
        ]
    notes = []
    new = sheets.write_number(grade.points)
    row[column.place] = new.replace(".", ",") if book.uses_decimal_commas(column) else new
    if any(map(str.isdigit, old)) and _number(book, old) != grade.points:
        notes.append(f"The upload replaces the grade of {who}: {old} becomes {row[column.place]}.")
    if book.comments is not None and grade.comment:
        before = row[book.comments]
        if "".join(before.split()) != "".join(grade.comment.split()):
            html = escape(grade.comment, quote=False).replace("\n", "<br>")
            row[book.comments] = html if sheets.as_text(html) == html else f"<p>{html}</p>"
            is_lost = before.strip() not in ("", row[book.comments])
            notes += [f"The upload replaces the comment for {who}, which was: {before}"] if is_lost else []
    return notes


def add_feedback_zip(upload: Upload, book: Gradebook, pages: Mapping[Origin, str]) -> None:
    """Add the students' pages, in the folders that Moodle gave their work."""
    numbers = {person.id: person for person in book.people.values()}
    packed = io.BytesIO()
    left_out = []
    with zipfile.ZipFile(packed, "w") as archive:
        for origin, page in pages.items():
            members = book.members(origin)
            # Some versions of Moodle read a group's number as a participant's, and give that person the page.
            if members and (not origin.id or numbers.get(origin.id, members[0]) not in members):
                left_out.append(origin.name)
            else:
                archive.writestr(zipfile.ZipInfo(f"{origin.folder}/feedback.html"), page)
    upload.files[outputs.FEEDBACK_ZIP] = packed.getvalue()
    upload.steps += [
        f"After that worksheet, not before, upload {outputs.FEEDBACK_ZIP} as feedback files.",
        "Before a second upload, download a fresh worksheet and mark with it: Moodle skips older rows.",
    ]
    if left_out:
        upload.notes.append(
            f"Moodle could give these groups' pages to somebody else, so they are not in {outputs.FEEDBACK_ZIP}. "
            f"Attach them yourself, from {outputs.PAGES}: {'; '.join(left_out)}."
        )
