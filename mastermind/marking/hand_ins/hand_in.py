"""One program, or one other file, as it was handed in."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from mastermind.checks.exercises.exercise import Lesson, lessons
from mastermind.marking import outputs
from mastermind.marking.hand_ins import names
from mastermind.marking.hand_ins.work import Problem, Work

Parts = tuple[str, ...]  # A path inside a download.
# The handout has these lines, and a copy of the program in another file may not.
_SUPPLIED = re.compile(r"import random|from mastermind import check_project|check_project\(.*\)|play\(\)")


class Platform(StrEnum):
    NONE = ""
    CANVAS = auto()
    ANONYMOUS_CANVAS = auto()
    MOODLE = auto()
    BLACKBOARD = auto()
    BRIGHTSPACE = auto()
    SCHOOLOGY = auto()
    TEAMS = auto()


class Unit(StrEnum):
    """What a hand-in was collected for."""

    PROJECT = auto()
    LESSONS = auto()


@dataclass(frozen=True)
class Origin:
    """What a file's path says about whose it is, and when it came."""

    name: str
    platform: Platform = Platform.NONE
    id: str = ""
    late: bool = False
    order: int | None = None  # Higher is later.
    submitted: bool = True
    folder: str = ""  # Moodle's own, which its feedback zip must repeat; the assignment in Teams; otherwise the class.
    saved_as: Parts = ()  # The path that the student gave it.

    @property
    def claim(self) -> str:
        """The same for two files only if their paths name the same person."""
        return f"{self.platform}:{self.id}:{names.key(self.name)}" if self.id else names.key(self.name)


@dataclass(eq=False)
class HandIn:
    file: str
    origin: Origin
    work: Work | None = None
    problem: Problem | None = None  # Why there is no work.
    text: str = ""  # What was typed into a platform's hand-in box.
    checksum: str = ""  # Of a file that holds no work.
    download: str = ""  # The zip or folder that it came in.
    saved_at: float = 0
    unit: Unit = Unit.PROJECT
    first_downloaded_at: float = 0  # The dates of the oldest and the newest Moodle download that held it.
    downloaded_at: float = 0
    # The rest is decided when it joins the record.
    id: str = ""
    number: int = 1  # Among the class's hand-ins with this path.
    student: str = ""
    reassigned: bool = False  # The teacher said, unasked, that it is not the work of whoever its path names.
    listed: dict[str, bool] = field(default_factory=dict)  # By each date in Moodle's worksheets, was it on time?
    unseen_change: str = ""  # The worksheet says that it was withdrawn, or gives a date that no download covers.
    replaced_by: list[str] = field(default_factory=list)

    @cached_property
    def content(self) -> str:
        """The same only for the same upload, however the download is named."""
        work = self.work and (self.work.cells, self.work.beside, self.work.notes)
        return outputs.digest([self.unit, work, self.checksum, self.origin.order, self.origin.late])

    @cached_property
    def program(self) -> str:
        """The same for every copy of a program, whatever its comments, and as a notebook or as an export."""
        return fingerprint([*self.work.cells, *self.work.modules.values()]) if self.work else self.checksum

    def take_content_of(self, other: "HandIn") -> None:
        self.work, self.problem, self.text = other.work, other.problem, other.text
        vars(self).pop("program", None)
        vars(self).pop("content", None)

    @property
    def name(self) -> str:
        return self.file.rpartition("/")[2]

    @property
    def label(self) -> str:
        """Its path, with a number if an earlier hand-in had that path too. It stays the same if its owner changes."""
        return f"{self.file} (hand-in {self.number})" if self.number > 1 else self.file

    @property
    def lesson(self) -> str:
        return self.work.lesson if self.work else ""

    def lesson_among(self, added: Sequence[Lesson]) -> Lesson | None:
        """The lesson that it is: the one whose exercises it has most of, and then by its title or its name.

        `added` are the teacher's own. One with the name of a lesson of the course takes its place.
        """
        if not self.work or self.is_handout:
            return None
        known = lessons() | {lesson.file: lesson for lesson in added}
        code = "\n".join(self.work.cells)
        checked = set(re.findall(r"""\bcheck\(\s*["']?(\w+)""", code))
        defined = set(re.findall(r"(?m)^def (\w+)", code))

        def likeness(lesson: Lesson) -> int:
            is_named = bool(lesson.title and self.work and lesson.title == self.work.title)
            is_named |= lesson.file.removesuffix(".ipynb").casefold() in self.name.casefold()
            # A project defines functions with the names of the course's exercises, so only checks count for those.
            found = checked | defined if lesson in added else checked
            shared = sum(one.name in found for one in lesson.exercises)
            return 4 * (is_named or lesson.file == self.lesson) + shared * (2 if lesson in added else 1)

        best = max(known.values(), key=likeness)
        is_another_lesson = self.lesson and best.file != self.lesson and best not in added
        return best if likeness(best) > 1 and not is_another_lesson else None

    @property
    def is_blank(self) -> bool:
        return self.work is not None and self.work.is_blank

    @property
    def is_handout(self) -> bool:
        return self.work is not None and self.work.is_handout

    @property
    def is_damaged(self) -> bool:
        """Does its name promise code, though none could be read?"""
        promises_code = self.file.lower().endswith((".ipynb", ".py", ".zip"))
        return promises_code and self.work is None and self.problem != Problem.EMPTY


def fingerprint(sources: Iterable[str]) -> str:
    lines = [line.rstrip() for source in sources for line in source.splitlines()]
    code = [line for line in lines if line and not line.lstrip().startswith("#") and not _SUPPLIED.fullmatch(line)]
    return hashlib.sha256("\n".join(code).encode()).hexdigest()[:16]
