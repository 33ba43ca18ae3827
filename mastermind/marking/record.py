"""class.json: everything that is known about one class. Every other result is made from it, and is safe to delete."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import filelock
from cattrs import BaseValidationError

from mastermind.checks.exercises.exercise import Exercise, Lesson
from mastermind.checks.project.schemes import SCHEMES, Scheme, parse_rubric
from mastermind.marking import outputs
from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.running.sandbox import JSON

VERSION = 3


@dataclass
class Entry:
    """One thing that the teacher typed for one student."""

    value: str
    about: str  # The work that was in front of them: see `entries.about`.
    scheme: str  # The `key` of the scheme at that time.
    points: float | None = None  # For a number.
    out_of: float | None = None
    displaced: "Entry | None" = None  # The student's own, if this one came with work that was said to be theirs.


@dataclass(eq=False)
class Student:
    id: str  # It never changes.
    name: str
    people: list[str] = field(default_factory=list)  # The keys of their rows in the gradebook. A group has several.
    group: str = ""  # The id of the group whose work this member shares.
    question: str = ""  # What the teacher must settle about who this is.
    confirmed: bool = False  # The teacher has said who it is.
    removed: bool = False
    entries: dict[str, Entry] = field(default_factory=dict)  # By box.
    last_read: dict[str, list[str]] = field(default_factory=dict)  # By box, what their rows of overrides.csv held.
    filled_rows: list[str] = field(default_factory=list)  # The file of each of those rows that had something typed.
    unclear: dict[str, str] = field(default_factory=dict)  # By value, the question about a mark there that is not used.

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"

    def confirm(self) -> None:
        """The teacher has said who it is."""
        self.question, self.confirmed, self.removed = "", True, False


@dataclass
class ColumnChoice:
    heading: str = ""
    maximum: float | None = None  # Only where the teacher had to name it.
    stated: float | None = None  # The maximum that the gradebook itself gave.


@dataclass
class Settings:
    scheme: str = "steps"
    rubric: str = ""  # The text of the teacher's own scheme.
    gradebook_name: str = ""
    gradebook: str = ""  # Its text.
    gradebook_date: str = ""
    columns: dict[Unit, ColumnChoice] = field(default_factory=dict)
    lessons: dict[str, list[str]] = field(default_factory=dict)  # The teacher's own: the title, then each exercise.
    given: dict[str, tuple[str, float]] = field(default_factory=dict)  # By option, its file and when that was saved.


@dataclass
class Record:
    version: int = VERSION
    settings: Settings = field(default_factory=Settings)
    students: dict[str, Student] = field(default_factory=dict)
    hand_ins: list[HandIn] = field(default_factory=list)
    merged: dict[str, str] = field(default_factory=dict)  # For each student who turned out to be another, that id.
    rows: dict[str, str] = field(default_factory=dict)  # Whose each row of overrides.csv is, by its first cells.
    owners_read: list[str] = field(default_factory=list)  # The cells under owner that have been acted on.
    # By checksum, the encoding that overrides.csv was taken to have. The kit's own rows must not change that guess.
    encodings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # What the last run announced.

    @property
    def scheme(self) -> Scheme:
        settings = self.settings
        return parse_rubric(settings.scheme, settings.rubric) if settings.rubric else SCHEMES[settings.scheme]

    @property
    def added_lessons(self) -> list[Lesson]:
        stored = self.settings.lessons.items()
        return [Lesson(file, title, list(map(Exercise.from_text, texts))) for file, (title, *texts) in stored]

    @cached_property
    def _work(self) -> dict[str, list[HandIn]]:
        work = defaultdict(list)
        for hand_in in self.hand_ins:
            work[hand_in.student].append(hand_in)
        return work

    @cached_property
    def _paths(self) -> Counter[tuple[Unit, str]]:
        return Counter((one.unit, one.file) for one in self.hand_ins)

    def work_of(self, student: Student, unit: Unit | None = None) -> list[HandIn]:
        """Their own hand-ins, in the order in which they came."""
        return [one for one in self._work[student.id] if unit in (None, one.unit)]

    def student_in_row(self, label: str) -> str:
        """The id that they have now, which is another if they were merged."""
        first_id = self.rows[label]
        return self.merged.get(first_id, first_id)

    def new_student(self, name: str) -> Student:
        student = Student(f"S{len(self.students) + len(self.merged) + 1}", name)
        self.students[student.id] = student
        return student

    def add(self, hand_in: HandIn, student: Student) -> None:
        hand_in.id = f"H{len(self.hand_ins) + 1}"
        self._paths[hand_in.unit, hand_in.file] += 1
        hand_in.number = self._paths[hand_in.unit, hand_in.file]
        hand_in.student = student.id
        self._work[student.id].append(hand_in)
        self.hand_ins.append(hand_in)

    def move(self, hand_ins: list[HandIn], student: Student) -> None:
        for hand_in in hand_ins:
            hand_in.student = student.id
        vars(self).pop("_work", None)


def load(folder: Path) -> Record | None:
    """None for a folder that has never had a record."""
    path, backup = folder / outputs.RECORD, folder / outputs.BACKUP
    if not path.exists() and not backup.exists():
        return None
    try:
        data = json.loads(path.read_bytes())
        if data["version"] > VERSION:
            raise OSError(f"{path} was written by a newer version of the kit. Upgrade the kit to open it.")
        record = JSON.structure(data, Record)
        for hand_in in record.hand_ins:
            record.students[hand_in.student]
        record.scheme  # noqa: B018 (This checks that it can be read.)
    except (FileNotFoundError, ValueError, LookupError, TypeError, BaseValidationError):
        remedy = f"Copy {outputs.BACKUP} over it, to go back to the start of the last run, or mark into a new folder."
        raise ValueError(f"{path} is missing or damaged, so nothing was changed. {remedy}") from None
    return record


def save(folder: Path, record: Record) -> None:
    outputs.write(folder / outputs.RECORD, JSON.dumps(record), durable=True)


@contextmanager
def locked(folder: Path, seconds: float) -> Iterator[None]:
    """Wait this long to be the only process that is changing the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(folder / outputs.LOCK, timeout=seconds):
            yield
    except filelock.Timeout:
        raise ValueError(f"Another run is marking into {folder}. Wait for it to finish, and try again.") from None
