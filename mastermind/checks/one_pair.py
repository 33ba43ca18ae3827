"""Try a student's `evaluate_guess` on a single pair, as the board does."""

from collections.abc import Callable
from typing import NamedTuple

from mastermind.checks.messages import errors
from mastermind.checks.messages.result import shorten
from mastermind.checks.messages.wording import MISTAKES
from mastermind.checks.project.pairs import Pair
from mastermind.checks.project.readers import read_words
from mastermind.checks.project.reading import as_text
from mastermind.checks.project.scorer import Part, Scorer, show
from mastermind.checks.running import stand_ins
from mastermind.rules import evaluate_guess


class OwnColours(NamedTuple):
    colours: list[str]
    shown: str
    problem: str


def try_on_pair(function: Callable[..., object], secret: str, guess: str) -> OwnColours:
    with stand_ins.in_a_notebook(getattr(function, "__globals__", {})):
        run = Scorer((Part(function),)).run(Pair(secret, guess))
    if run.failed:
        return OwnColours([], "no answer", "\n".join(["Your function gave no answer.", *errors.explain(run)]))
    shown = shorten(show(run.value))
    if run.value is None and read_words(run.printed).letters:
        return OwnColours([], shown, MISTAKES["printed, not returned"].explanation)
    colours, expected = read_words(as_text(run.value)).colours[:9], evaluate_guess(secret, guess)
    problem = (
        ""
        if ", ".join(colours) == expected
        else f"For {guess}, your function gave {shown}. The rules give {expected!r}."
    )
    return OwnColours(colours, shown, problem)
