"""What a program's reply can say: its greens and yellows, a win, or a colour under another name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from mastermind.checks.project.pairs import Counts

WORDS = {"G": "green", "Y": "yellow", "R": "red"}


class Form(StrEnum):
    """How a program gave its clue."""

    WORDS = auto()  # green, yellow
    UNTIDY = auto()  # Words, but not in the exact form that an exercise asks for.
    SYMBOLS = auto()  # GY
    COUNTS = auto()  # 1 green, 1 yellow
    NUMBERS = auto()  # 1 1
    WIN = auto()  # You win!
    FAILED = auto()  # It crashed, or refused the guess.


class Reading(NamedTuple):
    greens: int
    yellows: int
    letters: str = ""  # The colours in the order shown, such as "YGR".
    form: Form = Form.WORDS

    @property
    def counts(self) -> Counts:
        return self.greens, self.yellows

    @property
    def colours(self) -> list[str]:
        return [WORDS[letter] for letter in self.letters]


NOTHING = Reading(0, 0)
WIN = Reading(3, 0, form=Form.WIN)
FAILED = Reading(-1, -1, form=Form.FAILED)
Reader = Callable[[str], Reading]

_ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-9;?]*)?[A-Za-z]")
_ANY_COLOUR = re.compile("green|yellow|(?<![a-z])red|[🟢🟩💚🟡🟨💛🔴🟥]")
_WIN_WORDS = re.compile(r"\b(win|winner|won|congrat\w*|well done|(?<!not )correct|cracked|(got|guessed|found) it)\b")
_DEEPEST = 4  # Lists inside lists.


def as_text(value: object, depth: int = 0) -> str:
    """A returned value as text, whatever holds it."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, dict) and depth < _DEEPEST:
        return ", ".join(f"{key}: {as_text(item, depth + 1)}" for key, item in value.items())
    if isinstance(value, list | tuple) and depth < _DEEPEST:
        return ", ".join(as_text(item, depth + 1) for item in value)
    if isinstance(value, set):
        return ", ".join(sorted(map(str, value)))
    return "" if value is None else str(value)


def plain(text: str) -> str:
    """The text without a terminal's colour codes."""
    return _ESCAPE_CODE.sub("", text) if "\x1b" in text else text


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", plain(text).lower())


def mentions_a_colour(text: str) -> bool:
    return bool(_ANY_COLOUR.search(plain(text).lower()))


def sounds_more_like_a_win(reply: str, other: str) -> bool:
    """Compare two replies of one game. Alone, a reply proves nothing: it may say "guess again to win"."""
    return _signs_of_a_win(reply) > _signs_of_a_win(other)


def _signs_of_a_win(reply: str) -> int:
    text = plain(reply).lower()
    three_greens = text.count("green") >= 3 or re.search(r"3 green|greens?\W*3", text)
    return len(_WIN_WORDS.findall(text)) + (1 if three_greens else 0)


class Misnamed(NamedTuple):
    colour: str
    word: str


def misnamed_colour(texts: Sequence[str], expected: Sequence[Counts]) -> Misnamed | None:
    """A colour that is never named, if some other word appears just as often as it should: a misspelling, say."""
    word_counts = [Counter(re.findall("[a-z]{3,}", plain(text).lower())) for text in texts]
    for place, colour in enumerate(("green", "yellow")):
        wanted = [counts[place] for counts in expected]
        if max(wanted, default=0) < 2 or any(colour in text.lower() for text in texts):
            continue
        for word in word_counts[wanted.index(max(wanted))]:
            if [counts[word] for counts in word_counts] == wanted:
                return Misnamed(colour, word)
    return None
