"""How each kind of exercise is tried. Most are calls, with their cases in the notebook. These need code as well."""

from collections.abc import Callable

from mastermind.checks.exercises import dialogues, draws, games, guessers, scoring, testing
from mastermind.checks.exercises.attempt import Attempt
from mastermind.checks.messages.result import Result
from mastermind.game import plural


def _by_name(*checks: Callable[[Attempt], Result]) -> dict[str, Callable[[Attempt], Result]]:
    return {check.__name__: check for check in checks}


DRAWS = _by_name(draws.random_digit, draws.roll_two_dice, draws.make_secret, draws.make_easy_secret)
WITH_CODE_OF_THEIR_OWN = {
    **DRAWS,
    **_by_name(scoring.is_green, scoring.count_greens, scoring.is_yellow, scoring.evaluate_guess),
    **_by_name(dialogues.duel, dialogues.ask_until_valid, games.play_per_digit, games.play),
    **_by_name(guessers.solve, guessers.next_guess),
    **testing.TESTS,
}


def try_out(attempt: Attempt) -> Result:
    """Raises Wrong, unless the function passes."""
    exercise = attempt.exercise
    if not exercise.cases:
        return WITH_CODE_OF_THEIR_OWN[exercise.name](attempt)
    attempt.expect_all(exercise.tries(), exercise.hint)
    verb = "prints" if exercise.prints else "returns"
    return Result(f"{attempt.name} {verb} the right answer. I tried {plural(len(exercise.cases), 'call')}.", True)
