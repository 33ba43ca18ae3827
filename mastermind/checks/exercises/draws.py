"""Exercises that pick at random. Each has a set of values that it must be able to give, and nothing else."""

from collections.abc import Sequence

from mastermind.checks.exercises import differences
from mastermind.checks.exercises.attempt import Attempt, Wrong, wrong
from mastermind.checks.messages import wording
from mastermind.checks.messages.result import Result
from mastermind.checks.messages.steps import as_python
from mastermind.checks.project.judge_play import judge_secrets
from mastermind.checks.project.pairs import repeats
from mastermind.checks.running.chance import FIRST_FAIR_SEED, draw_every_secret
from mastermind.game import CODES, plural

_CALLS = 300
_JOIN = 'Three digits should be joined, as text. `str(4) + str(2)` is `"42"`, but `str(4 + 2)` is `"6"`.'


def _draw(attempt: Attempt, seed: int, possible: Sequence[object], wanted: str, hint: str) -> str:
    attempt.seed = seed
    value = attempt.value()
    if type(value) is type(possible[0]) and value in possible:
        return str(value)
    details = differences.in_text(value, possible[0]) or differences.in_kind(value, possible[0])
    if not details and isinstance(value, str) and value.isdigit() and len(value) != 3:
        details = [f"That is {plural(len(value), 'digit')}."]
    raise wrong("impossible_draw", *details, wanted=wanted, actual=as_python(value), hint=hint)


def _draws(attempt: Attempt, possible: Sequence[object], wanted: str, hint: str) -> set[str]:
    values = {_draw(attempt, FIRST_FAIR_SEED + call, possible, wanted, hint) for call in range(_CALLS)}
    if len(values) == 1:
        raise wrong("always_the_same", value=min(values), calls=_CALLS)
    return values


def _every_number(attempt: Attempt, lowest: int, highest: int, hint: str) -> Result:
    possible, span = range(lowest, highest + 1), f"from {lowest} to {highest}"
    values = _draws(attempt, possible, f"a whole number {span}", hint)
    if missing := [number for number in map(str, possible) if number not in values]:
        raise wrong("never_drawn", span=span, calls=_CALLS, missing=" or ".join(missing), hint=hint)
    what = "digit" if highest == 9 else "number"
    return Result(f"In {_CALLS} calls, {attempt.name} gave every {what} {span}, and nothing else.", True)


def random_digit(attempt: Attempt) -> Result:
    return _every_number(attempt, 0, 9, "`random.randint(a, b)` gives a whole number. It can be a, b, or any between.")


def roll_two_dice(attempt: Attempt) -> Result:
    return _every_number(attempt, 2, 12, "Two dice need two separate calls of `roll_die()`. Add the two answers.")


def make_secret(attempt: Attempt) -> Result:
    wanted = 'three digits as text, such as `"042"`'
    attempt.seed = 42
    if attempt.value() == "42":  # The usual ways to draw give a low seed's own digits.
        raise Wrong(wording.about("leading zero lost", 'It gave `"42"`, which should be `"042"`.'))
    some = _draws(attempt, CODES, wanted, _JOIN)
    if all(len(set(secret)) == 1 for secret in some):
        raise wrong("one_draw_for_three", value=max(some))
    if problems := judge_secrets(*draw_every_secret(lambda seed: _draw(attempt, seed, CODES, wanted, _JOIN))):
        raise Wrong(wording.advise(problems[0]), [found.mistake for found in problems])
    return Result(f"{attempt.name} can give every secret from 000 to 999.", True)


def make_easy_secret(attempt: Attempt) -> Result:
    hint = "Keep picking until there are three. Test every new digit against all of the digits so far."
    wanted = 'three different digits as text, such as `"042"`'
    secrets = _draws(attempt, [code for code in CODES if not repeats(code)], wanted, hint)
    for place, ordinal in enumerate(("first", "second", "third")):
        if missing := sorted(set("0123456789") - {secret[place] for secret in secrets}):
            raise wrong("never_in_its_place", calls=_CALLS, ordinal=ordinal, digit=missing[0])
    return Result(f"In {_CALLS} calls, {attempt.name} always gave three different digits.", True)
