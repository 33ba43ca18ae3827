"""What the server and the client agree on: statuses, headers, limits, and what counts as a name or a guess."""

import unicodedata
from typing import Any

Json = dict[str, Any]

WAITING, IN_PLAY, OVER = 0, 1, 2
CLASS_CODE, TOKEN, ROUND, TEACHER_KEY = "X-Class-Code", "X-Player-Token", "X-Round", "X-Teacher-Key"

SIZES = {"players": (1, 40, 2), "slots": (1, 12, 8), "colors": (1, 10, 8)}  # The least, the most and the default.
NAME_LENGTH = 32
BODY_BYTES = 16_384
MOST_ROUNDS = 1_000
MOST_UNFINISHED = 1_000
MOST_GAMES = 100_000
FINISHED_IN_LOBBY = 50

_JOINERS = "\u200c\u200d"  # Invisible, but Persian and several Indian scripts are spelled with them.


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def read_name(name: object) -> str:
    if isinstance(name, str) and len(name) <= NAME_LENGTH:
        kinds = [unicodedata.category(character) for character in name if character not in _JOINERS]
        if set(kinds) - {"Zs"} and not any(kind[0] == "C" or kind in ("Zl", "Zp") for kind in kinds):
            return name
    raise Refusal(400, f'The name ("user") must be 1 to {NAME_LENGTH} printable characters.')


def look_alike(name: str, other: str) -> bool:
    """Would the two names be drawn the same on a board?"""
    return unicodedata.normalize("NFC", name).split() == unicodedata.normalize("NFC", other).split()


def read_guess(guess: Any, slots: int, colors: int) -> list[int]:
    if not isinstance(guess, list) or not all(map(_is_whole, guess)):
        raise Refusal(400, f"The guess must be a list of {slots} whole numbers.")
    if len(guess) != slots:
        raise Refusal(400, f"The guess has the wrong length: it needs {slots} numbers, and has {len(guess)}.")
    if not all(0 <= number < colors for number in guess):
        raise Refusal(400, f"The guess is out of range: each number must be from 0 to {colors - 1}.")
    return [int(number) for number in guess]


def read_sizes(body: Json) -> dict[str, int]:
    sizes = {}
    for name, (least, most, default) in SIZES.items():
        size = body.get(name, default)
        if not (_is_whole(size) and least <= size <= most):
            raise Refusal(400, f'"{name}" must be a whole number from {least} to {most}.')
        sizes[name] = int(size)
    return sizes


def _is_whole(number: object) -> bool:
    return type(number) is int or (type(number) is float and number.is_integer())
