"""Call a student's scorer the way it expects to be called, on one pair or on all of them."""

import builtins
import io
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from mastermind.feedback import errors, pairs
from mastermind.feedback.answers import Answers
from mastermind.feedback.guard import Run, Watch, ignore, replaced
from mastermind.feedback.reading import FAILED, NOTHING, WIN, Reader, Reading, as_text, plain, read_words
from mastermind.game import CODES

Form = Callable[[str], object]
Freeze = Callable[[object], object]
FORMS: dict[str, Form] = {
    "text": str,
    "list of text": list,
    "list of numbers": lambda code: list(map(int, code)),
    "number": int,
    "tuple of text": tuple,
    "tuple of numbers": lambda code: tuple(map(int, code)),
}
DIGIT_FORMS: dict[type, list[Form]] = {
    str: [lambda code: code[0], lambda code: code[1], lambda code: code[2]],
    int: [lambda code: int(code[0]), lambda code: int(code[1]), lambda code: int(code[2])],
}


class Argument(NamedTuple):
    role: str  # secret, guess or constant
    form: Any  # How a code is turned into the value, or the constant itself.

    def value(self, secret: str, guess: str) -> object:
        return self.form if self.role == "constant" else self.form(secret if self.role == "secret" else guess)

    def row(self, secret: str) -> Iterable[object]:
        """Its value for each guess in turn. Lists are fresh each time, since many scorers cross digits out."""
        first = self.value(secret, CODES[0])
        values: Iterable[Any] = _every(self.form) if self.role == "guess" else repeat(first)
        return map(list.copy, values) if isinstance(first, list) else values


@cache
def _every(form: Form) -> list[object]:
    return [form(code) for code in CODES]


class Part(NamedTuple):
    function: Callable[..., object]
    arguments: tuple[Argument, ...] = (Argument("secret", str), Argument("guess", str))


class Interrupted(Exception):
    """The student pressed Stop while this pair was being scored."""

    def __init__(self, pair: int, line: list[str]) -> None:
        self.pair, self.line = pair, line


@dataclass
class Scorer:
    parts: tuple[Part, ...]  # One function, or one for the greens and one for the yellows.
    prints: bool = False
    read: Reader = read_words
    judge: Callable[[object], Reading] | None = None  # Reads the returned value itself, where its type matters.

    @property
    def name(self) -> str:
        return " and ".join(getattr(part.function, "__name__", "your function") for part in self.parts)

    def _raw(self, secret: str, guess: str) -> object:
        values = [part.function(*(argument.value(secret, guess) for argument in part.arguments)) for part in self.parts]
        return values[0] if len(values) == 1 else tuple(values)

    def _call(self, secret: str, guess: str) -> object:
        return _frozen(self._raw(secret, guess))

    def run(self, pair: int) -> Run:
        return Watch().call(self._call, *pairs.codes(pair))

    def guarded(self, some: Iterable[int]) -> dict[int, Run]:
        """It gives up after a call that never finishes."""
        runs = {}
        for pair in some:
            runs[pair] = self.run(pair)
            if runs[pair].stuck_at:
                break
        return runs

    def answers(self, some: Iterable[int]) -> Answers:
        return Answers.of({pair: self.reading(pair, run) for pair, run in self.guarded(some).items()})

    def text(self, run: Run) -> str:
        return run.printed if self.prints else as_text(run.value)

    def reading(self, pair: int, run: Run) -> Reading:
        if run.failed:
            return FAILED
        if self.judge:
            return self.judge(run.value)
        answer = self.read(self.text(run))
        announced = pair % 1001 == 0 and answer == NOTHING and (run.printed.strip() or run.value)
        return WIN if announced else answer

    def retry(self, pair: int) -> tuple[str, list[str]]:
        run = self.run(pair)
        if run.failed:
            return "no answer", errors.explain(run)
        return shorten(run.printed if self.prints else show(run.value)), []

    def sweep(self, progress: Callable[[float], object] = ignore) -> Answers:
        """Every pair, unguarded: tracing would make it five times slower."""
        ids = _Ids(self.judge or (lambda value: self.read(as_text(value))))
        screen = io.StringIO()
        found = bytearray()
        with (
            replaced(vars(sys), "stdout", screen),
            replaced(vars(sys), "stderr", screen),
            replaced(vars(builtins), "input", _no_input),
            replaced(vars(builtins), "print", print if self.prints else ignore),
        ):
            freeze = self._quickest_freeze()
            for row, secret in enumerate(CODES):
                progress(row / len(CODES))
                found += self._row(secret, ids, freeze, screen)
                _take(screen)
        for pair in range(0, len(found), 1001):  # A win may be announced in other words.
            if ids.readings[found[pair]] == NOTHING:
                found[pair] = ids.number(self.reading(pair, self.run(pair)))
        return Answers(pairs.EVERY_PAIR, bytes(found), ids.readings)

    def _quickest_freeze(self) -> Freeze | None:
        """How to make this scorer's answers fit to be looked up in a dictionary."""
        runs = [Watch().call(self._raw, *pairs.codes(pair)) for pair in pairs.WORKED]
        values = [run.value for run in runs if not run.failed]
        items = [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]
        if not all(isinstance(item, str | int | None) for item in items):
            return _frozen
        return _tuple_if_list if any(isinstance(value, list) for value in values) else None

    def _row(self, secret: str, ids: "_Ids", freeze: Freeze | None, screen: io.StringIO) -> bytearray:
        """Chained maps keep the loop in C, so that nearly all the time goes on the student's own code."""
        calls = [map(part.function, *(argument.row(secret) for argument in part.arguments)) for part in self.parts]
        values: Iterator[object] = calls[0] if len(calls) == 1 else zip(*calls, strict=False)
        if self.prints:
            values = map(lambda _: _take(screen), values)  # noqa: C417  A generator would not survive an exception.
        elif freeze:
            values = map(freeze, values)
        row: list[int] = []
        try:
            row.extend(map(ids.__getitem__, values))
        except KeyboardInterrupt as stop:
            raise Interrupted(int(secret) * 1000 + min(len(row), 999), errors.students_line(stop)) from None
        except (Exception, SystemExit):
            self._finish_slowly(secret, row, ids, screen)
        return bytearray(row)

    def _finish_slowly(self, secret: str, row: list[int], ids: "_Ids", screen: io.StringIO) -> None:
        failed = ids.number(FAILED)
        for guess in CODES[len(row) :]:
            _take(screen)
            try:
                value = self._call(secret, guess)
                row.append(ids[_take(screen) if self.prints else value])
            except KeyboardInterrupt as stop:
                raise Interrupted(int(secret + guess), errors.students_line(stop)) from None
            except (Exception, SystemExit):
                row.append(failed)


class _Ids(dict[Any, int]):
    """Numbers each different answer, and reads it only the first time that it is seen."""

    def __init__(self, read: Callable[[object], Reading]) -> None:
        self._read = read
        self.readings: list[Reading] = []

    def __missing__(self, value: object) -> int:
        if len(self) > 50_000:
            self.clear()
        self[value] = self.number(self._read(value))
        return self[value]

    def number(self, reading: Reading) -> int:
        if reading not in self.readings:
            if len(self.readings) > 250 and reading != FAILED:  # No right scorer has a twentieth as many.
                return self.number(FAILED)
            self.readings.append(reading)
        return self.readings.index(reading)


class _List(tuple[object, ...]):
    """A list as it was when returned."""

    def __repr__(self) -> str:
        return repr(list(self))


def _frozen(value: object, depth: int = 0) -> object:
    if isinstance(value, list | tuple) and depth < 4:
        return (_List if isinstance(value, list) else tuple)(_frozen(item, depth + 1) for item in value)
    if isinstance(value, Iterator):
        return _frozen(list(value), depth)
    return value if isinstance(value, Hashable) and type(value).__hash__ is not object.__hash__ else _described(value)


def _described(value: object) -> object:
    if value is None:
        return None
    bare = type(value).__repr__ is object.__repr__ and type(value).__str__ is object.__str__
    return as_text(getattr(value, "__dict__", "") if bare else value)


def _tuple_if_list(value: object) -> object:
    return tuple(value) if isinstance(value, list) else value


def _take(screen: io.StringIO) -> str:
    text = screen.getvalue()
    screen.seek(0)
    screen.truncate()
    return text


def _no_input(_prompt: object = "") -> str:
    raise EOFError("input() was called")


def show(value: object) -> str:
    return "nothing (None)" if value is None else repr(value)


def shorten(text: str) -> str:
    text = " ".join(plain(text).split()) or "nothing"
    return text if len(text) <= 120 else text[:120] + "…"
