"""One entry in the catalogue of mistakes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Mistake:
    """Use one as a decorator on each short wrong implementation of it.

    In the explanation, {digit} is the digit that the example turns on. Where a program makes the same mistake from the
    other side, the words "secret" and "guess" are swapped, so use them only as nouns.
    """

    name: str
    about: str  # What its implementations work out: counts, order or reds. Empty when it has none.
    lesson: int
    explanation: str
    hints: tuple[str, ...]
    wrong: list[Callable[..., Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        CATALOGUE.setdefault(self.name, self)

    def __call__(self, wrong: Callable[..., Any]) -> "Mistake":
        self.wrong.append(wrong)
        return self


CATALOGUE: dict[str, Mistake] = {}
