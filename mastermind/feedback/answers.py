"""What a program answered on each pair that it was tried on."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress

from mastermind.feedback import pairs
from mastermind.feedback.reading import Reading

Test = Callable[[int, Reading], bool]  # Given a pair's kind, and what the program answered.


class Answers:
    """A million answers take a byte each: `ids[n]` is the place in `readings` of the answer to `tried[n]`."""

    def __init__(self, tried: Sequence[int], ids: bytes, readings: Sequence[Reading]) -> None:
        self.tried, self.ids, self.readings = tried, ids, readings
        self._found: dict[Test, list[int]] = {}  # Several faults ask for the same pairs.

    @classmethod
    def of(cls, answers: dict[int, Reading]) -> "Answers":
        readings = list(dict.fromkeys(answers.values()))[:256]
        places = {reading: place for place, reading in enumerate(readings)}
        return cls(list(answers), bytes(places.get(reading, 255) for reading in answers.values()), readings)

    @property
    def complete(self) -> bool:
        return len(self.tried) == len(pairs.EVERY_PAIR)

    def __getitem__(self, pair: int) -> Reading:
        return self.readings[self.ids[pair if self.complete else self.tried.index(pair)]]

    def items(self) -> Iterator[tuple[int, Reading]]:
        return zip(self.tried, map(self.readings.__getitem__, self.ids), strict=True)

    def pick(self, table: bytes) -> bytes:
        """From a byte for every pair, those for the pairs tried."""
        return table if self.complete else bytes(table[pair] for pair in self.tried)

    def beside(self, other: bytes) -> Sequence[int]:
        """Each answer and the matching byte as one number, id * 256 + byte, so that C can do the comparing."""
        both = bytearray(2 * len(self.ids))
        both[::2], both[1::2] = (other, self.ids) if sys.byteorder == "little" else (self.ids, other)
        return memoryview(both).cast("H")

    @cached_property
    def _cases(self) -> Sequence[int]:
        return self.beside(self.pick(pairs.kinds()))

    @cached_property
    def _distinct(self) -> set[int]:
        return set(self._cases)

    def _matching(self, test: Test) -> set[int]:
        return {case for case in self._distinct if test(case % 256, self.readings[case // 256])}

    def any(self, test: Test) -> bool:
        return bool(self._matching(test))

    def where(self, test: Test) -> list[int]:
        if test not in self._found and (matching := self._matching(test)):
            self._found[test] = list(compress(self.tried, map(matching.__contains__, self._cases)))
        return self._found.get(test, [])

    def simplest(self, test: Test) -> int:
        kinds = pairs.kinds()
        if self.complete:
            for pair in pairs.sample():
                if test(kinds[pair], self[pair]):
                    return pair
            found = self.where(test)
            return next((pair for pair in found if not kinds[pair] & pairs.ZERO), found[0])
        return self.where(test)[0]
