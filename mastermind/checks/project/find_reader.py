"""Find the way to read one program, by trying each reader on a few replies whose right colours are known."""

from collections.abc import Iterator, Sequence
from functools import partial

from mastermind.checks.project.pairs import Counts
from mastermind.checks.project.readers import (
    COUNT_AFTER,
    COUNT_BEFORE,
    likeliest_patterns,
    mentions_in,
    number_readers,
    read_counts,
    read_symbols,
    word_readers,
)
from mastermind.checks.project.reading import NOTHING, Form, Reader, Reading


class _Replies:
    """Some replies of one program, and the counts that each should give."""

    def __init__(self, texts: Sequence[str], expected: Sequence[Counts]) -> None:
        self.texts = texts
        self.expected = expected
        self.usual, *self._other_word_readers = word_readers(texts)

    def readers(self) -> Iterator[Reader]:
        """Every way of reading, the likeliest first."""
        by_counts: list[Reader] = [
            partial(read_counts, pattern, which, self.usual)
            for which in (-1, 0)
            for pattern in (COUNT_BEFORE, COUNT_AFTER)
        ]
        yield from [self.usual, *self._other_word_readers, *by_counts, read_symbols]
        # Numbers that have their colours beside them mean what they say, even if the two are swapped.
        if not any(map(self._finds_varied_counts, by_counts)):
            yield from number_readers()

    def _finds_varied_counts(self, reader: Reader) -> bool:
        readings = [reader(text) for text in self.texts]
        is_one_number = all(one.greens == one.yellows for one in readings)  # As under two headings.
        return (
            len({one.greens for one in readings}) > 2
            and len({one.yellows for one in readings}) > 2
            and not is_one_number
        )

    def plausible_readers(self) -> list[Reader]:
        """The ways of reading that may be used although they show the program to be wrong."""
        lists_colours = any(max(self.usual(text).counts) > 1 for text in self.texts)  # Counts name a colour only once.
        patterns = [] if lists_colours else likeliest_patterns(self.texts)
        plausible: list[Reader] = [self.usual, *(partial(read_counts, one, -1, self.usual) for one in patterns)]
        if not any(map(mentions_in, self.texts)):
            return [*plausible, read_symbols, *number_readers()]
        greens_vary = len({greens for greens, _ in self.expected}) > 2
        if greens_vary and not any(map(self._gets_every_green, plausible)):
            return list(filter(self._gets_every_green, self.readers())) or plausible
        return plausible

    def _compared(self, reader: Reader) -> list[tuple[Reading, Counts]]:
        return list(zip(map(reader, self.texts), self.expected, strict=True))

    def _gets_every_green(self, reader: Reader) -> bool:
        return all(reading.greens == greens for reading, (greens, _) in self._compared(reader))

    def agreement(self, reader: Reader) -> float:
        """The share of the replies that then give the expected counts. Reading nothing at all is no agreement."""
        compared = self._compared(reader)
        if all(reading == NOTHING for reading, _ in compared):
            return 0
        return sum(reading.counts == counts for reading, counts in compared) / len(compared)

    def merit(self, reader: Reader) -> tuple[bool, bool, bool, int]:
        """Sorts readers. Right counts come last, since labels that are read as a clue are sometimes right by luck."""
        compared = self._compared(reader)
        readings = {reading for reading, _ in compared}
        finds_something = bool(readings - {NOTHING})
        varies = len(readings) > 1
        all_labelled = all(reading.form == Form.COUNTS for reading in readings)
        right = sum((one.greens == greens) + (one.yellows == yellows) for one, (greens, yellows) in compared)
        return finds_something, varies, all_labelled, right


def choose_reader(texts: Sequence[str], expected: Sequence[Counts]) -> tuple[Reader, float]:
    """A way of reading a program, and the share of the texts whose counts are then as expected.

    An unusual way is taken only if it makes complete sense, of the greens at least. Otherwise one could always be
    found that hides a mistake.
    """
    replies = _Replies(texts, expected)
    for reader in replies.readers():
        if replies.agreement(reader) == 1:
            return reader, 1
    best = max(replies.plausible_readers(), key=replies.merit)
    return best, replies.agreement(best)
