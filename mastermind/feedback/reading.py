"""Read colours out of whatever a program returns or prints."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

WORDS = {"G": "green", "Y": "yellow", "R": "red"}


class Reading(NamedTuple):
    greens: int
    yellows: int
    letters: str = ""  # The colours in the order shown, such as "YGR".
    form: str = "words"  # Or: counts, symbols, win (announced in other words), untidy, failed.

    @property
    def counts(self) -> tuple[int, int]:
        return self.greens, self.yellows

    @property
    def colours(self) -> list[str]:
        return [WORDS[letter] for letter in self.letters]


NOTHING = Reading(0, 0)
WIN = Reading(3, 0, form="win")
FAILED = Reading(-1, -1, form="failed")
Reader = Callable[[str], Reading]

_ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_COLOUR_RUN = re.compile(r"(?<![a-z])(?:greens?|yellows?|reds?)+(?![a-z])")
_DENIAL = re.compile(r"\bno[t ]+(?:greens?|yellows?)(?:,? (?:or|and|nor) (?:no )?(?:greens?|yellows?))?")
_NUMBER_WORDS = {"no": "0", "zero": "0", "one": "1", "two": "2", "three": "3"}
_SYMBOLS = str.maketrans("🟢🟩💚🟡🟨💛🔴🟥", "gggyyyrr")
_COUNT_BEFORE = r"(?<!\d)(\d)[ x\u00d7*]*(?:(?:is|are) )?{}"
_COUNT_AFTER = r"{}[a-z _()]{{0,12}}?[\s:='\"x\u00d7*,(]*(\d)(?!\d)"


def as_text(value: object, depth: int = 0) -> str:
    """A returned value as text, whatever holds it."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, dict) and depth < 4:
        return ", ".join(f"{key}: {as_text(item, depth + 1)}" for key, item in value.items())
    if isinstance(value, list | tuple) and depth < 4:
        return ", ".join(as_text(item, depth + 1) for item in value)
    if isinstance(value, set):
        return ", ".join(sorted(map(str, value)))
    return "" if value is None else str(value)


def plain(text: str) -> str:
    return _ESCAPE_CODE.sub("", text)


def _from_letters(letters: str, form: str = "words") -> Reading:
    return Reading(letters.count("G"), letters.count("Y"), letters, form) if letters else NOTHING


def read_words(text: str) -> Reading:
    runs = "".join(_COLOUR_RUN.findall(_DENIAL.sub("", plain(text).lower())))
    return _from_letters("".join(word[0] for word in re.findall("green|yellow|red", runs)).upper())


def _read_symbols(text: str) -> Reading:
    runs = re.findall(r"(?<![a-z/'])[gyr]+(?![a-z/])|(?<=')[gyr](?=')", plain(text).lower().translate(_SYMBOLS))
    return _from_letters("".join(runs).upper(), "symbols")


def _read_counts(pattern: str, text: str) -> Reading:
    text = re.sub(r"[a-z]+", lambda word: _NUMBER_WORDS.get(word[0], word[0]), plain(text).lower())
    found = [re.findall(pattern.format(colour), text) for colour in ("green", "yellow")]
    if not any(found):
        return read_words(text)
    greens, yellows = (int(numbers[-1]) if numbers else 0 for numbers in found)
    return Reading(greens, yellows, form="counts")


def _read_numbers(green_at: int, yellow_at: int, text: str) -> Reading:
    numbers = re.findall(r"(?<!\d)-?\d(?!\d)", plain(text))
    try:
        return Reading(int(numbers[green_at]), int(numbers[yellow_at]), form="counts")
    except IndexError:
        return read_words(text)


_COUNTED: list[Reader] = [partial(_read_counts, pattern) for pattern in (_COUNT_BEFORE, _COUNT_AFTER)]
LABELLED: list[Reader] = [read_words, *_COUNTED, _read_symbols]
UNLABELLED: list[Reader] = [
    partial(_read_numbers, *places) for at in (0, -2, 1, -3, -4) for places in ((at, at + 1), (at + 1, at))
]


def coloured_lines(text: str) -> list[str]:
    return [line for line in plain(text).lower().splitlines() if _COLOUR_RUN.search(line)]


def _other_words(line: str) -> list[str]:
    return re.findall("[a-z]{2,}", _COLOUR_RUN.sub("", line))


def _views(texts: Sequence[str]) -> Iterator[Callable[[str], str]]:
    """Ways to pick the evaluation out from among banners, legends and debug lines."""
    lines = [set(coloured_lines(text)) for text in texts if text.strip()]
    legend = {line for line in set.intersection(*lines) if _other_words(line)} if lines else set()
    if all(some == legend for some in lines):
        legend = set()  # It is the evaluation itself that never changes.

    def kept(text: str) -> str:
        return "\n".join(line for line in plain(text).lower().splitlines() if line not in legend)

    yield kept
    yield lambda text: "".join(coloured_lines(kept(text))[-1:])
    yield lambda text: "\n".join(line for line in coloured_lines(text) if not _other_words(line))
    yield lambda text: "".join(coloured_lines(kept(text))[:1])
    yield lambda text: "\n".join(line.rpartition(":")[2] for line in coloured_lines(kept(text)))


class Choice(NamedTuple):
    read: Reader
    agreement: float  # The share of the texts whose counts were as expected.
    labelled: bool  # False when the counts were picked out of bare numbers.


def choose_reader(texts: Sequence[str], expected: Sequence[tuple[int, int]]) -> Choice:
    """The way of reading a program that makes the most sense of it. Among equals, the most direct."""
    best, best_rank = Choice(read_words, 0, True), (-1, False)
    views = list(_views(texts))
    listed = {view: _lists_its_colours([view(text) for text in texts]) for view in views}
    for reader in LABELLED + UNLABELLED:
        for view in views if reader in LABELLED else views[:1]:
            readings = [reader(view(text)) for text in texts]
            agreed = sum(reading.counts == counts for reading, counts in zip(readings, expected, strict=True))
            says_something = any(reading != NOTHING for reading in readings)
            # Colour words are taken at their word, unless another reading makes complete sense.
            if (best_rank[1] and best.labelled and reader in UNLABELLED) or (reader in _COUNTED and listed[view]):
                agreed *= agreed == len(texts)
            if (agreed * says_something, says_something) > best_rank:
                best_rank = (agreed * says_something, says_something)
                best = Choice(partial(_through, view, reader), agreed / max(len(texts), 1), reader in LABELLED)
            if best.agreement == 1 and says_something:
                return best
    return best


def _lists_its_colours(texts: Sequence[str]) -> bool:
    """A program that gives counts has no reason to say "yellow" twice for some guesses and not for others."""
    readings = [read_words(text) for text in texts]
    return any(len({min(max(reading.counts[at], 1), 3) for reading in readings}) > 1 for at in (0, 1))


def stand_in(texts: Sequence[str], expected: Sequence[tuple[int, int]]) -> tuple[str, str] | None:
    """A colour that is never named, and the word that appears just as often as it should: a misspelling, say."""
    words = [Counter(re.findall("[a-z]{3,}", plain(text).lower())) for text in texts]
    for colour, wanted in zip(("green", "yellow"), zip(*expected, strict=True), strict=False):
        if max(wanted) > 1 and not any(colour in text.lower() for text in texts):
            for word in words[wanted.index(max(wanted))]:
                if tuple(found[word] for found in words) == wanted:
                    return colour, word
    return None


def _through(view: Callable[[str], str], reader: Reader, text: str) -> Reading:
    return reader(view(text))
