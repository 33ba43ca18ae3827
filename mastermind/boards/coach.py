"""The solver's advice, in words. The solver is loaded on first use, so a plain board needs no NumPy."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mastermind.game import CODES, Turn
from mastermind.rules import count_pegs, evaluate_guess

if TYPE_CHECKING:
    from mastermind.solver import Solver


def still_possible(turns: Sequence[Turn]) -> int:
    return len(_possible(turns))


def conflict(guess: str, earlier: Sequence[Turn]) -> str:
    for attempt, turn in enumerate(earlier, 1):
        if not _fits(guess, turn):
            return (
                f"{guess} could not be the secret. In attempt {attempt}, {turn.guess} got {turn.evaluation}. "
                f"If the secret were {guess}, it would have got {evaluate_guess(guess, turn.guess)}."
            )
    return ""


def hint(turns: Sequence[Turn]) -> str:
    possible = _possible(turns)
    if len(possible) == 1:
        return f"Try {possible[0]}. It is the only secret that fits every clue."
    guess = next_guess(solver_after(turns))
    groups = Counter(count_pegs(secret, guess) for secret in possible)
    chance = "It could be the secret, and it" if guess in possible else "It cannot be the secret, but it"
    return (
        f"Try {guess}. {chance} splits the {len(possible):,} possible secrets into {len(groups)} groups. "
        f"Whatever colours you get, at most {max(groups.values())} will be left."
    )


def solver_after(turns: Sequence[Turn]) -> "Solver":
    from mastermind.solver import Solver

    solver = Solver()
    for turn in turns:
        solver.learn(turn.guess, turn.greens, turn.yellows)
    return solver


def next_guess(solver: "Solver") -> str:
    return "".join(map(str, solver.next_guess()))


def _fits(secret: str, turn: Turn) -> bool:
    return count_pegs(secret, turn.guess) == (turn.greens, turn.yellows)


def _possible(turns: Sequence[Turn]) -> list[str]:
    return [secret for secret in CODES if all(_fits(secret, turn) for turn in turns)]
