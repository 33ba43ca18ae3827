"""Turn one finding into advice for the student, and a reason for the teacher."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mastermind.checks.messages import errors
from mastermind.checks.messages.result import Advice, Example, shorten
from mastermind.checks.project.every_pair import Interrupted
from mastermind.checks.project.pairs import Pair
from mastermind.checks.project.reading import FAILED
from mastermind.checks.project.verdict import Counterexample, Finding
from mastermind.rules import colour_words

_MOST_PEGS = 9


@dataclass(frozen=True)
class Mistake:
    """An entry of mistakes.toml."""

    name: str
    lesson: int
    explanation: str
    hints: list[str]
    about: str = ""  # What it gets wrong: counts, order or reds. Empty for anything else.


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


MISTAKES = {name: Mistake(name, **entry) for name, entry in _read("mistakes.toml").items()}
_WORDS = _read("wording.toml")
_EXERCISES = _read("exercises.toml")
FACTS: dict[str, str] = _WORDS["facts"]


def about(mistake: str, *details: str) -> Advice:
    """The usual advice for a known mistake."""
    return Advice(MISTAKES[mistake].explanation, list(details), hints=list(MISTAKES[mistake].hints), mistake=mistake)


def on_an_exercise(kind: str, *details: str, **values: object) -> Advice:
    """The entry of exercises.toml with its gaps filled in. `details` come after its own."""
    entry = _EXERCISES[kind]
    own, hints = ([text.format_map(values) for text in entry.get(key, [])] for key in ("details", "hints"))
    headline = entry["headline"].format_map(values)
    return Advice(headline, [*own, *details], hints=list(filter(None, hints)), mistake=entry.get("mistake", ""))


def advise(found: Finding) -> Advice:
    entry, values = _WORDS["findings"][found.kind], _values(found)
    advice = about(found.mistake) if found.mistake else Advice(entry["headline"], hints=list(entry.get("hints", [])))
    advice.headline = advice.headline.format_map(values)
    advice.is_my_limit = entry.get("my_limit", False)
    advice.details = [detail.format_map(values) for detail in entry.get("details", [])]
    if found.evidence.get("at_menus"):
        at_menus = values["at_menus"]
        advice.details.append(f"It asked other questions before what I took for the first guess. I typed {at_menus}.")
    if found.run:
        advice.details += errors.explain(found.run)
        advice.unknown_name = found.run.error.name or "" if isinstance(found.run.error, NameError) else ""
    advice.details += errors.point_at(found.line)
    if found.example:
        _add_example(advice, found.example)
    return advice


def reason(found: Finding) -> str:
    return str(_WORDS["findings"][found.kind]["reason"]).format_map(_values(found))


def _values(found: Finding) -> dict[str, str]:
    """What goes in the gaps of a finding's sentences."""
    values = {name: _as_words(value) for name, value in found.evidence.items()}
    if found.run:
        values["error"] = " ".join(sentence.rstrip(".") + "." for sentence in errors.explain(found.run)[:2])
    if found.example:
        values["digit"] = _key_digit(found.example.pair)
    return values


def _key_digit(pair: Pair) -> str:
    """The guessed digit that an example turns on: one that the secret has, the most repeated, a green if possible."""
    greens = [digit for digit, other in zip(pair.guess, pair.secret, strict=True) if digit == other]
    both = pair.secret + pair.guess
    return max(pair.guess, key=lambda digit: (digit in pair.secret, both.count(digit), digit in greens))


def _as_words(value: object) -> str:
    if isinstance(value, SyntaxError):
        return f"Python says: {value.msg}, at line {value.lineno}: `{shorten(value.text or '')}`"
    if isinstance(value, list):
        return ", ".join(value) or "nothing"
    return f"{value:,}" if isinstance(value, int) else shorten(str(value), 200)


def _add_example(advice: Advice, example: Counterexample) -> None:
    answers, pair = example.answers, example.pair
    answer = example.answer
    function = "" if example.played else answers.function
    actual = "no answer" if answer.run.failed and function else shorten(answer.shown)
    heading = f"{function} gave" if function else "Your game showed"
    expected = colour_words(*pair.right_counts)
    advice.example = Example(pair.secret, pair.guess, expected, actual, answer.reading.colours[:_MOST_PEGS], heading)
    if answer.reading == FAILED:
        advice.details += errors.explain(answer.run)
    how_many = f"{example.failing:,} of the {answers.tried:,}"
    what, who = "this" if example.of_format else "wrong or missing colours", answers.function or "your game"
    advice.details.append(f"I found {what} on {how_many} pairs of a secret and a guess that I gave to {who}.")
    if example.out_of_reach:
        advice.details.append(f"To see it, fix the secret at {pair.secret}. I gave {function} what your game gives it.")
    if example.shared:
        features = " and ".join(_WORDS["shared"][name] for name in example.shared)
        advice.details.append(f"In every one of them, {features}.")
    if example.right:
        right = ", and ".join(_WORDS["right"][name] for name in example.right)
        advice.details.append(f"Already right: {right}, in the answers that I got from {who}.")


def stopped(stop: BaseException) -> Advice:
    """The advice after Stop is pressed. Nothing says whether the code was stuck or only busy."""
    advice = Advice("Run the check again, and let it finish. It can take a few seconds.")
    if isinstance(stop, Interrupted):
        where = f"It had got to secret {stop.pair.secret} and guess {stop.pair.guess}."
        advice.details = [f"{where} If it stops there every time, look for a loop that never ends for that pair."]
    return advice


def restart(name: str) -> Advice:
    return Advice(
        "In the Kernel menu, choose Restart Kernel and Run All Cells.",
        [f"Your game uses `{name}`, which seems to come from an old version of a cell, or a cell further down."],
        hints=[f"If you have just restarted, put `{name}` in the same cell as the code that uses it, above that code."],
    )
