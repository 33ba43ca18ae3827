"""One run of the marker: add the downloads to the class's record, and make the results again."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from mastermind.checks.exercises.exercise import Lesson
from mastermind.checks.project.schemes import read_scheme
from mastermind.marking import migration, outputs, record
from mastermind.marking.hand_ins.collect import collect
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.pages import lesson_grid, reports
from mastermind.marking.results import Results

AnyPath = str | os.PathLike[str]
_MOST_JOBS = 32
_SECONDS_TO_WAIT = 10  # For the desk, or another run, to finish writing.


def mark(
    *paths: AnyPath | list[AnyPath],
    out: AnyPath,
    scheme: AnyPath | None = None,
    jobs: int | None = None,
    gradebook: AnyPath | None = None,
    assignment: str | None = None,
    maximum: float | None = None,
    lessons: bool = False,
    add: AnyPath | list[AnyPath] | None = None,
) -> None:
    """Add notebooks, .py files, folders and zips to the class in the folder `out`, and mark them.

    An option that is left out stays as it was on the last run. Bad input raises ValueError or OSError.
    """
    folder = Path(out)
    unit = Unit.LESSONS if lessons else Unit.PROJECT
    new_scheme = read_scheme(scheme) if scheme else None
    _check_options(folder, jobs, gradebook, maximum)
    if not paths and not (folder / outputs.MARKS).exists() and not (folder / outputs.RECORD).exists():
        raise ValueError("Give the hand-ins to mark: files, folders, or zips as downloaded.")
    if add and not lessons:
        raise ValueError("--add gives a lesson of your own to mark by, so it needs --lessons too.")
    added = [lesson_grid.read_added(path) for path in _listed([add] if add else [])]
    stored = (record.load(folder) or record.Record()).added_lessons
    own_files = _listed([path for path in (out, gradebook, add) if path])
    arrivals = collect(_listed(paths), own_files, unit, [lesson.file for lesson in stored + added])
    if lessons and arrivals:
        lesson_grid.require_lessons(arrivals, stored + added)

    with record.locked(folder, _SECONDS_TO_WAIT):
        room = migration.open_class(folder, new_scheme)
        room.record.notes = []
        # What was typed since the last run is about the work, and out of the total, that the last run showed.
        room.read_inbox()
        if new_scheme:
            room.use_scheme(new_scheme)
        last_gradebook = room.record.settings.gradebook
        if gradebook and not room.use_gradebook(Path(gradebook)):
            gradebook = None
        for lesson in added:
            room.record.settings.lessons[lesson.file] = [lesson.title, *(one.as_text() for one in lesson.exercises)]
        room.note_given("scheme", scheme)
        room.note_given("gradebook", gradebook)
        if lessons and assignment and not room.book:
            raise ValueError("--assignment names a column of the gradebook, so it needs --gradebook too.")
        has_new_gradebook = room.record.settings.gradebook != last_gradebook
        if not lessons or assignment or has_new_gradebook:
            room.keep_moodles_assignments_apart(unit)
        if not lessons or assignment:
            room.column(unit, assignment or "", maximum)
        if not lessons and _are_all_lessons(arrivals, stored):
            room.record.notes.append("All of this work looks like lessons. To mark it as lessons, add --lessons.")
        room.add(arrivals, with_gradebook=has_new_gradebook)
        inbox = room.read_inbox()
        if inbox.problems:
            raise ValueError(
                "\n".join([*inbox.problems, "Nothing was added or changed. Correct that, and repeat this run."])
            )
        if (folder / outputs.RECORD).exists():
            outputs.write(folder / outputs.BACKUP, (folder / outputs.RECORD).read_bytes())
        room.save()  # The ids in overrides.csv must never get ahead of the record.
        inbox.file.offer_rows(room.names(Unit.LESSONS) | room.names(Unit.PROJECT))
        room.save()

        if lessons:
            lines = lesson_grid.publish(room, inbox.file.notes, jobs)
        else:
            results = Results(room, inbox, jobs)
            steps = results.publish()
            marks = list(results.marks.values())
            unread = [one for one in marks if one.hand_in.file and one.hand_in.problem and not one.settled]
            lines = [f"{one.hand_in.file}: {one.kits.reason}" for one in unread]
            lines += [*results.notes, reports.summary(marks), f"Open {folder / outputs.INDEX}", *steps]
    for line in lines:
        _say(line)


def _are_all_lessons(arrivals: list[HandIn], added: list[Lesson]) -> bool:
    with_code = [one for one in arrivals if one.work]
    return bool(with_code) and all(one.lesson or one.lesson_among(added) in added for one in with_code)


def _listed(paths: Sequence[AnyPath | list[AnyPath]]) -> list[Path]:
    return [Path(one) for path in paths for one in (path if isinstance(path, list) else [path])]


def _check_options(folder: Path, jobs: int | None, gradebook: AnyPath | None, maximum: float | None) -> None:
    if jobs is not None and not 1 <= jobs <= _MOST_JOBS:
        raise ValueError(f"The number of jobs must be from 1 to {_MOST_JOBS}.")
    if maximum is not None and not 0 < maximum < 1e6:
        raise ValueError("The maximum must be a number above 0.")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Give the name of a folder for the results.")
    is_ours = any((folder / name).exists() for name in (outputs.RECORD, outputs.BACKUP, outputs.CACHE, outputs.PAGES))
    for name in (outputs.MARKS, outputs.INDEX):
        if (folder / name).exists() and not is_ours:
            raise ValueError(f"{folder} has a {name} that the marker did not write. Choose another folder.")
    if gradebook and Path(gradebook).resolve() == (folder / outputs.UPLOAD).resolve():
        raise ValueError(f"{gradebook} is the marker's own copy. Give the export that you downloaded.")


def _say(line: str) -> None:
    """Print a line. A student's file name must neither steer the terminal nor upset one with few characters."""
    encoding = sys.stdout.encoding or "utf-8"
    safe = "".join(character if character.isprintable() else "?" for character in line)
    print(safe.encode(encoding, "replace").decode(encoding))
