"""What an exercise and a lesson are: plain data, made from a solved notebook by solved.py."""

import ast
import json
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from mastermind import course

IN_A_CELL = "mastermind"  # The key under which a check's cell, in the course's own lessons, holds its exercise.


class Typing(tuple[str, ...]):
    """Lines to type, at the end of a case."""


def keyboard(*lines: object) -> Typing:
    """Put this at the end of a check's case, to say what is typed at each `input()`."""
    return Typing(map(str, lines))


@dataclass
class Exercise:
    """One with no cases has code of its own: see kinds.py."""

    name: str
    repeats: bool = True
    parameters: list[str] = field(default_factory=list)  # As they stand in the def line, with any default.
    cases: list[Any] = field(default_factory=list)  # Each is one argument, or a tuple of them.
    typed: list[list[str]] = field(default_factory=list)  # For each case, if any has lines to type.
    answers: list[Any] = field(default_factory=list)
    prints: bool = False  # The answers are what it prints, since it returns nothing.
    may_change: bool = False  # The solution changes a list that it is given.
    hint: str = ""
    calls: str = ""  # A helper that an answer must call.
    may_use: list[str] = field(default_factory=list)  # The kit's functions that the lesson imports.
    lines: list[str] = field(default_factory=list)  # The last hint: one answer, shuffled and not indented.
    needs: list[str] = field(default_factory=list)  # What those lines use from the lesson's other cells.
    starter: str = ""  # A checksum of any code that is handed out to be mended.
    stretch: bool = False
    among: list[str] = field(default_factory=list)  # The exercises of its lesson, in order.

    def tries(self) -> list[tuple[tuple[Any, ...], list[str], Any]]:
        """Each case's arguments, what is typed, and the answer."""
        arguments = [case if isinstance(case, tuple) else (case,) for case in self.cases]
        return list(zip(arguments, self.typed or [[]] * len(arguments), self.answers, strict=True))

    def beyond(self, other: "Exercise") -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value != getattr(other, key)}

    def as_text(self) -> str:
        return repr({"name": self.name, **self.beyond(Exercise(self.name))})

    @classmethod
    def from_text(cls, text: str) -> "Exercise":
        return cls(**ast.literal_eval(text))


class Lesson(NamedTuple):
    file: str
    title: str  # Its first heading.
    exercises: list[Exercise]


@cache
def lessons() -> dict[str, Lesson]:
    """The course's own lessons that have exercises, by file."""
    found = {}
    for path in sorted(course.NOTEBOOKS.glob("0*.ipynb")):
        cells = json.loads(path.read_bytes())["cells"]
        texts = [cell["metadata"][IN_A_CELL] for cell in cells if IN_A_CELL in cell["metadata"]]
        if texts:
            found[path.name] = Lesson(path.name, title_of(cells), list(map(Exercise.from_text, texts)))
    return found


def title_of(cells: list[dict[str, Any]]) -> str:
    lines = [line for cell in cells if cell["cell_type"] == "markdown" for line in "".join(cell["source"]).split("\n")]
    return next((line.removeprefix("# ").strip() for line in lines if line.startswith("# ")), "")


def of_the_course(repeats: bool = True) -> dict[str, Exercise]:
    """By name. Two lessons set evaluate_guess, and `repeats` says which is meant."""
    every = [exercise for lesson in lessons().values() for exercise in lesson.exercises]
    return {one.name: one for one in sorted(every, key=lambda one: one.repeats == repeats)}
