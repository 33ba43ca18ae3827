"""Two exercises that call input(), and in which the screen counts as well as the answer."""

import ast
from itertools import zip_longest

from mastermind.checks.exercises.attempt import Attempt, wrong
from mastermind.checks.messages.result import Result
from mastermind.game import plural
from mastermind.rules import count_pegs

_MOST_LINES = 10


def ask_until_valid(attempt: Attempt) -> Result:
    hint = "Keep asking while the latest guess is bad, and return the first good one, as text."
    attempt.expect_all([((), typed, typed[-1]) for typed in (["134"], ["12", "134"], ["abc", "", "1234", "007"])], hint)
    once, twice = (attempt.run(typed=typed).printed.splitlines() for typed in (["134"], ["12", "134"]))
    if {line.removesuffix("12").removesuffix("134") for line in twice} <= {line.removesuffix("134") for line in once}:
        attempt.last = None
        raise wrong("refuses_silently", "I typed `12`, and it only asked the same question again.")
    return Result(f"{attempt.name} refuses bad guesses, and returns the first good one.", True)


def duel(attempt: Attempt) -> Result:
    for secret, *guesses in map(str.split, ("123 143 555", "123 312 124", "007 707 000", "586 586 581", "910 000 910")):
        _check_the_same_game(attempt, secret, guesses)
    helpers = sorted({code.co_name for code in attempt.answered if code.co_argcount} - {attempt.name, "<listcomp>"})
    lines = len(ast.unparse(attempt.live.definition).splitlines()) if attempt.live.definition else 0
    attempt.last = None
    if len(helpers) < 2:
        raise wrong("too_few_helpers", found=f"is only {helpers[0]}" if helpers else "are none")
    if lines > _MOST_LINES:
        raise wrong("too_long", name=attempt.name, lines=lines, most=_MOST_LINES)
    return Result(f"{attempt.name} plays as it did, and calls {plural(len(helpers), 'function')} of yours.", True)


def _check_the_same_game(attempt: Attempt, secret: str, guesses: list[str]) -> None:
    first, second = (count_pegs(secret, guess)[0] for guess in guesses)
    ending = "A draw" if first == second else f"Player {1 if first > second else 2} wins"
    before = [f"Player 1: {guesses[0]}", f"Greens: {first}", f"Player 2: {guesses[1]}", f"Greens: {second}", ending]
    screen = attempt.finish(secret, typed=guesses).printed
    now = [" ".join(line.split()) for line in screen.splitlines() if line.strip()]
    for number, (old, new) in enumerate(zip_longest(before, now, fillvalue=""), 1):
        if old.replace(" ", "") != new.replace(" ", ""):
            was, shown = (f"`{line}`" if line else "not there" for line in (old, new))
            raise wrong("game_changed", story=attempt.story(), number=number, was=was, shown=shown)
