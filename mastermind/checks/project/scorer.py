"""Call a student's scorer just as their game does."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from mastermind.checks.project.answers import Answer, Answers
from mastermind.checks.project.pairs import Pair
from mastermind.checks.project.readers import read_words
from mastermind.checks.project.reading import FAILED, Reader, Reading, as_text
from mastermind.checks.running.guard import MOST_STEPS, Guard, Run
from mastermind.checks.running.tracer import Tracer

_DEEPEST = 4  # Lists inside lists.
Conversion = Callable[[str], object]  # Turns a code into what a program wants, such as a list of whole numbers.


class Role(Enum):
    SECRET = auto()
    GUESS = auto()
    CONSTANT = auto()


class Argument(NamedTuple):
    """One value that a scorer is given."""

    role: Role
    convert: Conversion = str
    constant: object = None

    def value(self, pair: Pair) -> object:
        """A list is a fresh one each time, since many scorers cross digits out."""
        if self.role is Role.CONSTANT:
            return self.constant[:] if isinstance(self.constant, list) else self.constant
        return self.convert(pair.secret if self.role is Role.SECRET else pair.guess)


class SharedArgument(NamedTuple):
    """A value that the game keeps in a global or an attribute, for the scorer to read."""

    argument: Argument
    put: Callable[[object], None]


class Part(NamedTuple):
    """One function of a scorer, and how to call it."""

    function: Callable[..., object]
    arguments: tuple[Argument, ...] = (Argument(Role.SECRET), Argument(Role.GUESS))
    shared: tuple[SharedArgument, ...] = ()

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "your function")

    def call(self, pair: Pair) -> object:
        for argument, put in self.shared:
            put(argument.value(pair))
        value = self.function(*[argument.value(pair) for argument in self.arguments])
        return list(value) if isinstance(value, Iterator) else value


@dataclass
class Scorer:
    parts: tuple[Part, ...]  # One function, or one for the greens and one for the yellows.
    prints: bool = False  # Its answer is what it prints, and not what it returns.
    read: Reader = read_words
    read_value: Callable[[object], Reading] | None = None  # Takes the place of `read`, where the value's type matters.

    @property
    def name(self) -> str:
        return " and ".join(part.name for part in self.parts)

    def call(self, pair: Pair) -> object:
        """Call it with no guard."""
        if len(self.parts) == 1:
            return self.parts[0].call(pair)
        return tuple(part.call(pair) for part in self.parts)

    def run(self, pair: Pair, tracer: Tracer | None = None) -> Run:
        guard = tracer.guard(None, MOST_STEPS) if tracer else Guard()
        return guard.call(self.call, pair)

    def runs(self, some: Iterable[Pair]) -> dict[Pair, Run]:
        """Run it on each pair, up to the first on which it never finishes."""
        runs = {}
        for pair in some:
            runs[pair] = self.run(pair)
            if runs[pair].stuck_at:
                break
        return runs

    def text(self, run: Run) -> str:
        return run.printed if self.prints else as_text(frozen(run.value))

    def reading(self, run: Run) -> Reading:
        if run.failed:
            return FAILED
        return self.read_value(run.value) if self.read_value else self.read(self.text(run))

    def answer(self, run: Run) -> Answer:
        values = run.value if len(self.parts) > 1 and not run.failed else [run.value]
        shown = run.printed if self.prints else " and ".join(map(show, values))
        return Answer(self.reading(run), shown, run)

    def answers(self, runs: dict[Pair, Run]) -> Answers:
        return Answers.of({pair: self.answer(run) for pair, run in runs.items()}, self.name)


def frozen(value: Any, depth: int = 0) -> object:
    """A returned value in a form that can be a dictionary's key, and that reads the same."""
    if value is None or type(value) in (str, int):
        return value
    if isinstance(value, list | tuple | Iterator) and depth < _DEEPEST:
        return tuple([frozen(item, depth + 1) for item in value])
    kind: Any = type(value)
    if isinstance(value, Hashable) and kind.__hash__ is not object.__hash__:
        return value
    has_no_text = kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__
    return as_text(getattr(value, "__dict__", "") if has_no_text else value)


def show(value: object) -> str:
    return "nothing (None)" if value is None else repr(value)
