"""Exercises in which the student writes the test, and we bring the bugs."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mastermind import rules
from mastermind.checks.exercises.attempt import Attempt, wrong
from mastermind.checks.messages import errors
from mastermind.checks.messages.result import Advice, Result
from mastermind.checks.messages.steps import as_call, as_python
from mastermind.checks.project import wrong_scorers

Version = Callable[..., object]


@dataclass
class Subject:
    """The function to be tested: its name, a right version, and buggy ones by what each does wrong."""

    name: str
    right: Version
    bugs: dict[str, Version]

    def examine(self, attempt: Attempt, most_calls: int | None = None) -> Result:
        calls = self._try_the_right_one(attempt)
        caught, escaped = [], []
        for bug, version in self.bugs.items():
            made: list[str] = []
            if attempt.run(self._spy(version, made)).failed:
                caught.append(f"✓ Caught: the one that {bug}." + (f" It said that {made[-1]}." if made else ""))
            else:
                escaped.append(f"✗ Escaped: the one that {bug}.")
        attempt.last = None  # A bug that escapes has no failing call to draw.
        if escaped:
            lines = [one for node in attempt.live.reached[:1] for one in ast.walk(node)]
            values = [one.value for one in lines if isinstance(one, ast.Expr | ast.Return)]
            idle = "".join([ast.unparse(value) for value in values if isinstance(value, ast.Compare)][:1])
            kind = "no_assert" if idle else "bugs_escaped" if caught else "none_caught"
            raise wrong(kind, *escaped, *caught, caught=len(caught), bugs=len(self.bugs), idle=idle, name=self.name)
        if most_calls and len(calls) > most_calls:
            raise wrong("too_many_calls", *caught, count=len(calls), most=most_calls)
        summary = f"{attempt.name} passes the right version, and catches all {len(self.bugs)} buggy ones."
        return Result(summary, True, Advice("What it caught:", caught))

    def _try_the_right_one(self, attempt: Attempt) -> list[str]:
        calls: list[str] = []
        run = attempt.run(self._spy(self.right, calls))
        if calls and isinstance(run.error, AssertionError):
            where = errors.point_at(errors.failing_line(run.error))
            raise wrong("test_is_wrong", *where, f"By the rules, {calls[-1]}.", name=self.name)
        if run.failed and not isinstance(run.error, AssertionError):
            raise wrong("test_breaks", *errors.explain(run), name=self.name)
        if not calls:
            raise wrong("tests_nothing")
        return calls

    def _spy(self, version: Version, calls: list[str]) -> Version:
        def spy(*arguments: object, **named: object) -> object:
            self.right(*arguments, **named)  # A call that makes no sense is refused in the same way by every version.
            value = version(*arguments, **named)
            calls.append(f"`{as_call(self.name, (*arguments, *named.values()))}` is `{as_python(value)}`")
            return value

        spy.__name__ = self.name
        return spy


def is_teenager(age: int) -> bool:
    if not isinstance(age, int | float):
        raise TypeError(f"The age must be a number with no quotes, such as 15, but it is {age!r}.")
    return 13 <= age < 20


def count_greens(target: str, guess: str) -> int:
    return evaluate_guess(target, guess).count("green")


def evaluate_guess(target: str, guess: str) -> str:
    words = rules.evaluate_guess(target, guess)
    if len(target) != 3:
        raise ValueError(f"The target and the guess must have three digits, but the target is {target!r}.")
    return words


def _in_words(count: wrong_scorers.Counting) -> Version:
    return lambda target, guess: ", ".join(rules.colour_words(*count(target, guess)))


def _in_digit_order(target: str, guess: str) -> str:
    claimed = sorted(rules.claims(target, guess).items())
    return ", ".join("green" if place == other else "yellow" for place, other in claimed) or "red"


_TEENAGER: dict[str, Callable[[Any], bool]] = {
    "lets in a child who is one year too young": lambda age: 12 <= age < 20,
    "leaves out the youngest teenagers": lambda age: 14 <= age < 20,
    "leaves out the oldest teenagers": lambda age: 13 <= age < 19,
    "lets in an adult who is one year too old": lambda age: 13 <= age < 21,
}
_GREENS: dict[str, Version] = {
    "skips the first position": lambda target, guess: rules.count_pegs(target[1:], guess[1:])[0],
    "skips the last position": lambda target, guess: rules.count_pegs(target[:2], guess[:2])[0],
    "stops counting at the first green": lambda target, guess: min(count_greens(target, guess), 1),
    "also counts digits that are in the wrong place": lambda target, guess: sum(rules.count_pegs(target, guess)),
}
_SCORERS: dict[str, Version] = {
    "never says red": lambda target, guess: evaluate_guess(target, guess).replace("red", ""),
    "never gives a yellow": _in_words(wrong_scorers.never_yellow),
    "ignores the guess's last digit": _in_words(lambda target, guess: rules.count_pegs(target, guess[:2])),
    "lists the colours in the order of the guess's digits, and not greens first": _in_digit_order,
    "gives a yellow for any digit that the secret has, even a claimed one": _in_words(wrong_scorers.anywhere),
    "lets one digit of the secret give two yellows": _in_words(wrong_scorers.two_yellows),
    "lets a yellow claim a digit that belongs to a later green": _in_words(wrong_scorers.one_pass_keeping_the_green),
    "misses a yellow when both numbers repeat the same digit": _in_words(wrong_scorers.once_each),
}
_SCORER = Subject("evaluate_guess", evaluate_guess, _SCORERS)

TESTS: dict[str, Callable[[Attempt], Result]] = {
    "test_is_teenager": Subject("is_teenager", is_teenager, dict(_TEENAGER)).examine,
    "test_count_greens": Subject("count_greens", count_greens, _GREENS).examine,
    "test_scorer": _SCORER.examine,
    "test_scorer_briefly": lambda attempt: _SCORER.examine(attempt, most_calls=4),
}
