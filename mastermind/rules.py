"""The rules of Mastermind. A code is text, such as "007", so that a zero at the front is never lost."""

import random
from collections.abc import Sequence


def random_digit() -> int:
    """Return a whole number from 0 to 9, each as likely as the others."""
    return random.randint(0, 9)


def is_green(target: str, guess: str, position: int) -> bool:
    """Is the guessed digit at this position (0, 1 or 2) in the right place?"""
    _check_codes(target, guess)
    _check_position(guess, position)
    return guess[position] == target[position]


def is_yellow(target: str, guess: str, position: int) -> bool:
    """Does the guessed digit at this position claim a digit somewhere else in the target?"""
    _check_codes(target, guess)
    _check_position(guess, position)
    claimed = claims(target, guess)
    return position in claimed and claimed[position] != position


def evaluate_guess(target: str, guess: str) -> str:
    """Return the colours that a guess earns, such as "green, yellow"."""
    _check_codes(target, guess)
    greens, yellows = count_pegs(target, guess)
    return ", ".join(colour_words(greens, yellows))


def claims(target: Sequence[object], guess: Sequence[object]) -> dict[int, int]:
    """For each position in the guess that earns a colour, the position in the target that it claims."""
    claimed = {}
    for position in range(len(guess)):  # Greens claim first.
        if guess[position] == target[position]:
            claimed[position] = position
    for position in range(len(guess)):  # Then each other digit takes the first match that is still free.
        for other in range(len(target)):
            if guess[position] == target[other] and position not in claimed and other not in claimed.values():
                claimed[position] = other
    return claimed


def count_pegs(target: Sequence[object], guess: Sequence[object]) -> tuple[int, int]:
    """The number of greens and the number of yellows, for codes of any length."""
    greens = 0
    yellows = 0
    for position, other in claims(target, guess).items():
        if position == other:
            greens += 1
        else:
            yellows += 1
    return greens, yellows


def colour_words(greens: int, yellows: int) -> list[str]:
    """Greens come first, so that the order never tells which digit earned what."""
    if greens == 0 and yellows == 0:
        return ["red"]
    return ["green"] * greens + ["yellow"] * yellows


def check_code(code: object, name: str) -> None:
    """Raise an error that says what to change, unless the code is digits written as text."""
    if not isinstance(code, str):
        raise TypeError(f'The {name} must be text in quotes, such as "007", but it is {code!r}.')
    if not (code.isascii() and code.isdigit()):
        raise ValueError(f'The {name} must be digits and nothing else, such as "007", but it is {code!r}.')


def _check_codes(target: str, guess: str) -> None:
    check_code(target, "target")
    check_code(guess, "guess")
    if len(target) != len(guess):
        raise ValueError(f"The target {target!r} and the guess {guess!r} must have the same number of digits.")


def _check_position(guess: str, position: int) -> None:
    if not isinstance(position, int) or isinstance(position, bool):
        raise TypeError(f"The position must be a whole number with no quotes, such as 0, but it is {position!r}.")
    if not 0 <= position < len(guess):
        raise ValueError(f"Positions are counted from 0 to {len(guess) - 1}, so there is no position {position}.")
