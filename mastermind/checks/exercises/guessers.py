"""Exercises in which the computer does the guessing."""

from statistics import mean

from mastermind.checks.exercises.attempt import Attempt, wrong
from mastermind.checks.messages.result import Result
from mastermind.checks.messages.steps import as_python
from mastermind.game import CODES
from mastermind.rules import count_pegs

_SECRETS = ("123", "242", "000", "007", "999", "586", "910", "455")
_MOST_GUESSES = 20


def solve(attempt: Attempt) -> Result:
    lengths = []
    for secret in _SECRETS:
        attempt.seed += 1
        guesses = attempt.value(secret)
        story = f"{attempt.written((secret,))} gave `{as_python(guesses)}`."
        if not isinstance(guesses, list) or guesses[-1:] != [secret] or not all(guess in CODES for guess in guesses):
            raise wrong("not_the_guesses", story)
        if len(guesses) > _MOST_GUESSES:
            raise wrong("too_many_guesses", story, count=len(guesses), most=_MOST_GUESSES)
        lengths.append(len(guesses))
    if mean(lengths) < 3:
        raise wrong("too_quick", story)
    return Result(f"{attempt.name} found all {len(_SECRETS)} secrets that I tried.", True)


def next_guess(attempt: Attempt) -> Result:
    for secret in _SECRETS:
        history: list[tuple[str, int, int]] = []
        while not history or history[-1][0] != secret:
            attempt.seed += 1
            guess = attempt.finish(list(history)).value if history else attempt.value([])
            if guess is None:
                raise wrong("no_guess_left", secret=secret, count=len(history))
            if guess not in CODES:
                raise wrong("not_a_guess", call=attempt.written((history,)), actual=as_python(guess))
            history.append((guess, *count_pegs(secret, guess)))
            if len(history) > _MOST_GUESSES:
                raise wrong("never_found", secret=secret, most=_MOST_GUESSES)
    return Result(f"{attempt.name} found all {len(_SECRETS)} secrets that I tried.", True)
