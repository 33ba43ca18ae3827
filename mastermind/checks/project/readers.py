"""The ways to read greens and yellows out of whatever a program returns or prints.

Programs give their clues as words, counts, symbols or bare numbers, among legends, remarks and debug lines.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from mastermind.checks.project.reading import NOTHING, Form, Reader, Reading, as_text, plain, words

_COLOUR = "(?:greens?|yellows?|reds?)"
_ROW_OF_COLOURS = re.compile(rf"(?<![a-z]){_COLOUR}(?:(?:[ ,'\"/|]|and )*{_COLOUR})*(?![a-z])")
_DENIAL = re.compile(r"\bno[t ]+(?:greens?|yellows?)(?:,? (?:or|and|nor) (?:no )?(?:greens?|yellows?))?")
_NUMBER_WORDS = {"no": "0", "zero": "0", "one": "1", "two": "2", "three": "3"}
_SYMBOLS = str.maketrans("🟢🟩💚🟡🟨💛🔴🟥", "gggyyyrr")
_ROW_OF_LETTERS = re.compile(r"(?<![a-z/'])[gyr]+(?![a-z/])|(?<=')[gyr](?=')")
COUNT_BEFORE = r"(?<!\d)(-?\d)[ x\u00d7*\"'(]*(?:(?:is|are|digits?|numbers?|pegs?|\(s\)) +)*{}"  # 2 are green
COUNT_AFTER = r"{}[a-z _()]{{0,24}}?[\s:='\"x\u00d7*,(>-]*?(-?\d)(?!\d)"  # green pegs: 2
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_MOST_SETTINGS = 12


class _Setting(NamedTuple):
    """The words around some colours. In "Clue: green, try again" they are "clue" and "try"."""

    before: str
    after: str


class _Mention(NamedTuple):
    """A row of colour words, somewhere in a reply."""

    line: int
    letters: str
    setting: _Setting


_Picker = Callable[[list[_Mention]], list[_Mention]]  # Picks the clue out from all of a reply's mentions.


def mentions_in(text: str) -> list[_Mention]:
    return _find_mentions(plain(text).lower().translate(_DIGITS_TO_ZERO))  # Most replies then share a cached result.


@lru_cache(maxsize=4096)
def _find_mentions(text: str) -> list[_Mention]:
    found = []
    for number, line in enumerate(_DENIAL.sub("", text).splitlines()):
        gaps = _ROW_OF_COLOURS.split(line)
        for row, before, after in zip(_ROW_OF_COLOURS.findall(line), gaps, gaps[1:], strict=False):
            letters = "".join(word[0] for word in re.findall("green|yellow|red", row)).upper()
            next_word = re.findall(r"^[ !:=,.-]*([a-z]*)", after)[0]
            found.append(_Mention(number, letters, _Setting(" ".join(words(before)), next_word)))
    return found


def _from_letters(letters: str, form: Form = Form.WORDS) -> Reading:
    return Reading(letters.count("G"), letters.count("Y"), letters, form) if letters else NOTHING


def _read_mentions(pick: _Picker, text: str) -> Reading:
    return _from_letters("".join(mention.letters for mention in pick(mentions_in(text))))


def read_words(text: str) -> Reading:
    """Take every colour word for part of the clue."""
    return _read_mentions(list, text)


def read_exactly(value: object) -> Reading:
    """A returned value is untidy unless it is just the colours, joined by a comma and a space."""
    answer = read_words(as_text(value))
    return answer if value == ", ".join(answer.colours) else answer._replace(form=Form.UNTIDY)


def _without(unwanted: set[_Setting], mentions: list[_Mention]) -> list[_Mention]:
    return [mention for mention in mentions if mention.setting not in unwanted]


def word_readers(texts: Sequence[str]) -> list[Reader]:
    """Ways to pick the clue out from among legends, remarks and debug lines. The first is the usual one.

        Clue: green, yellow. Green means the right place.
        Clue: red. Sorry, that is red! Green means the right place.

    The colours after "Clue" vary, so they are the clue. "Sorry, that is red" always has the same colour in the same
    words, so it is a sentence. "Green means" is a sentence that is in every reply, which makes it a legend.
    """
    replies = [Counter((mention.letters, mention.setting) for mention in mentions_in(text)) for text in texts]
    phrases = {phrase for reply in replies for phrase in reply}
    variants = Counter(setting for _, setting in phrases)
    sentences = {setting for setting, count in variants.items() if count == 1 and any(setting)}
    unchanging = {setting for letters, setting in phrases if len({reply[letters, setting] for reply in replies}) == 1}
    always_the_same_clue = unchanging == variants.keys() and len(unchanging) <= 1
    legend = set() if always_the_same_clue else sentences & unchanging

    def clue(mentions: list[_Mention]) -> list[_Mention]:
        familiar = [mention for mention in mentions if mention.setting in variants or not any(mention.setting)]
        return _without(sentences, familiar) or _without(legend, mentions)

    def one_line_of_clue(which: int, mentions: list[_Mention]) -> list[_Mention]:
        found = clue(mentions)
        return [mention for mention in found if mention.line == found[which].line]

    pickers: list[_Picker] = [clue, partial(_without, legend)]
    pickers += [partial(one_line_of_clue, which) for which in (-1, 0)]
    pickers += [partial(_without, sentences | {setting}) for setting in sorted(variants)[:_MOST_SETTINGS]]
    pickers += [partial(_without, legend | {setting}) for setting in sorted(sentences)[:_MOST_SETTINGS]]
    return [partial(_read_mentions, picker) for picker in pickers]


def read_symbols(text: str) -> Reading:
    rows = _ROW_OF_LETTERS.findall(plain(text).lower().translate(_SYMBOLS))
    return _from_letters("".join(rows).upper(), Form.SYMBOLS)


def _counts_in(pattern: str, text: str) -> list[list[str]]:
    """Every number that is given for green, and every one for yellow."""
    in_figures = re.sub(r"[a-z]+", lambda word: _NUMBER_WORDS.get(word[0], word[0]), plain(text).lower())
    return [re.findall(pattern.format(colour), in_figures) for colour in ("green", "yellow")]


def likeliest_patterns(texts: Sequence[str]) -> list[str]:
    """In "green 1 yellow 2" the counts come after the colours, since only that gives both of them one."""
    found = {}
    for pattern in (COUNT_BEFORE, COUNT_AFTER):
        found[pattern] = sum(bool(numbers) for text in texts for numbers in _counts_in(pattern, text))
    return [pattern for pattern, count in found.items() if count == max(found.values())]


def read_counts(pattern: str, which: int, otherwise: Reader, text: str) -> Reading:
    """Read the first counts in the text, or the last."""
    found = _counts_in(pattern, text)
    if not any(found):
        return otherwise(text)
    greens, yellows = (int(numbers[which]) if numbers else 0 for numbers in found)
    return Reading(greens, yellows, form=Form.COUNTS)


def _read_numbers(greens_at: int, yellows_at: int, text: str) -> Reading:
    numbers = re.findall(r"(?<!\d)-?\d(?!\d)", plain(text))
    try:
        return Reading(int(numbers[greens_at]), int(numbers[yellows_at]), form=Form.NUMBERS)
    except IndexError:
        return read_words(text)


def number_readers() -> Iterator[Reader]:
    """Two single digits side by side, in either order, near the start or the end of the reply."""
    for first in (0, -2, 1, -3, -4):
        yield partial(_read_numbers, first, first + 1)
        yield partial(_read_numbers, first + 1, first)
