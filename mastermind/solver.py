"""A computer player. It keeps every code that is still possible, and picks the guess that splits them best.

A set of codes is an array with a row for each slot and a column for each code, lowest code first.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Contradiction", "Solver"]

Array = NDArray[Any]
Code = tuple[int, ...]
Clue = tuple[Code, int, int]
Strategy = Callable[[Array], Array]

MOST_CODES = 8**8
MOST_SLOTS = 24
EXACT_PAIRS = 12_000_000  # Past this many guess and secret pairs for one move, the search uses samples.
SAMPLE_PAIRS = 8_000_000
SAMPLE_SECRETS = 4_000
CHUNK = 250_000  # Pairs scored at a time: few enough to stay in the processor's cache.


# A strategy gives each guess a cost. `groups` has a row for each guess: how many secrets give each feedback.
def first(groups: Array) -> Array:
    return np.zeros(len(groups))  # Every guess ties, and a tie goes to the lowest code still possible.


def minimax(groups: Array) -> Array:
    return np.asarray(groups.max(axis=1))


def expected_size(groups: Array) -> Array:
    return np.asarray((groups**2).sum(axis=1))


def entropy(groups: Array) -> Array:
    # Rounded, so that the order of adding up cannot break a tie.
    return np.asarray((groups * np.log2(np.maximum(groups, 1))).sum(axis=1).round(6))


def most_parts(groups: Array) -> Array:
    return np.asarray(-(groups > 0).sum(axis=1))


STRATEGIES = {strategy.__name__: strategy for strategy in (first, minimax, expected_size, entropy, most_parts)}


class Contradiction(ValueError):
    """No code fits the feedback. `clues` are those in conflict, each as (guess, correct, misplaced)."""

    def __init__(self, clues: list[Clue]) -> None:
        self.clues = clues
        listed = "; ".join(f"{guess} gave {right} correct and {moved} misplaced" for guess, right, moved in clues)
        super().__init__(f"No code fits {'this clue' if len(clues) == 1 else 'these clues together'}: {listed}.")


class Solver:
    """Plays one game: ask for `next_guess()`, then tell it the feedback with `learn(...)`."""

    def __init__(self, slots: int = 3, colors: int = 10, strategy: str = "entropy") -> None:
        if not all(_is_whole(size) and size >= 1 for size in (slots, colors)):
            raise ValueError(
                f"Slots and colors must be whole numbers from 1 up, but they are {slots!r} and {colors!r}."
            )
        if slots > MOST_SLOTS or int(colors) ** int(slots) > MOST_CODES:
            raise ValueError(
                f"{slots} slots of {colors} colours is too big. "
                f"The limit is {MOST_CODES:,} codes (8 slots of 8 colours), in at most {MOST_SLOTS} slots."
            )
        if strategy not in STRATEGIES:
            raise ValueError(f"There is no strategy {strategy!r}. Choose from {', '.join(STRATEGIES)}.")
        self._slots, self._colors, self._strategy = int(slots), int(colors), STRATEGIES[strategy]
        self._possible = _all_codes(self._slots, self._colors)
        self._clues: list[Clue] = []

    @property
    def remaining(self) -> int:
        """How many codes are still possible."""
        return int(self._possible.shape[1])

    def next_guess(self) -> Code:
        if self.remaining <= 2 or self._strategy is first:  # With two left, no guess beats one of them.
            return tuple(self._possible[:, 0].tolist())
        moves = _known_moves(self._slots, self._colors, self._strategy)
        position = tuple(self._clues)
        if position not in moves:
            if len(moves) > 20_000:
                moves.clear()
            moves[position] = tuple(self._search().tolist())
        return moves[position]

    def learn(self, guess: Iterable[int] | str, correct: int, misplaced: int) -> None:
        """Cross out the codes that would not give this feedback. After an error, nothing has changed."""
        clue = (self._read(guess), correct, misplaced)
        if not all(_is_whole(count) and count >= 0 for count in (correct, misplaced)):
            raise ValueError(f"Feedback is two whole numbers from 0 up, but it is {correct!r} and {misplaced!r}.")
        possible = _keep(self._possible, clue)
        if not possible.size:
            raise Contradiction(self._in_conflict_with(clue))
        self._possible = possible
        self._clues.append(clue)

    def _read(self, guess: Any) -> Code:
        code = list(guess) if isinstance(guess, Iterable) else []
        code = [int(item) if isinstance(item, str) and item.isdecimal() else item for item in code]
        if len(code) != self._slots or not all(_is_whole(item) and 0 <= item < self._colors for item in code):
            raise ValueError(f"A guess is {self._slots} whole numbers from 0 to {self._colors - 1}, not {guess!r}.")
        return tuple(map(int, code))

    def _in_conflict_with(self, newest: Clue) -> list[Clue]:
        """Drop each earlier clue that the contradiction can do without."""
        start = _keep(_all_codes(self._slots, self._colors), newest)
        needed = list(self._clues)
        for clue in self._clues:
            needed.remove(clue)
            codes = start
            for other in needed:
                codes = _keep(codes, other)
            if codes.size:
                needed.append(clue)
        return [*needed, newest]

    def _search(self) -> Array:
        everything = _all_codes(self._slots, self._colors)
        if everything.shape[1] * self.remaining <= EXACT_PAIRS:
            return _ranked(everything, self._possible, self._strategy)[:, 0]
        # Start from codes that could win and codes at random, then keep changing a slot or two in the best so far.
        random = np.random.default_rng(self.remaining)  # The same position always gets the same move.
        secrets = _sample(self._possible, SAMPLE_SECRETS, random)
        batch = min(SAMPLE_PAIRS // secrets.shape[1] // 6, 2_000)
        guesses = np.hstack([_sample(secrets, batch, random), _sample(everything, batch, random)])
        for _ in range(4):
            best = _ranked(guesses, secrets, self._strategy)[:, :12]
            changed = best[:, random.integers(best.shape[1], size=batch)]
            changes = random.random(changed.shape) < 1.5 / self._slots
            changed[changes] = random.integers(self._colors, size=changes.sum())
            guesses = np.unique(np.hstack([best, changed]), axis=1)
        return _ranked(guesses, secrets, self._strategy)[:, 0]


def score(guesses: Array, secrets: Array) -> Array:
    """Feedback as one number, correct * (slots + 1) + misplaced: a row for each guess, a column for each secret."""
    slots = len(guesses)
    kind = np.min_scalar_type(slots * (slots + 1))
    result = np.zeros((guesses.shape[1], secrets.shape[1]), kind)
    for slot in range(slots):
        result += (guesses[slot, :, None] == secrets[slot]).view(np.uint8)
    result *= slots  # The colours in common, added next, count the correct ones once more.
    for colour in np.unique(guesses):
        in_guess = (guesses == colour).view(np.uint8).sum(axis=0, dtype=kind)
        in_secret = (secrets == colour).view(np.uint8).sum(axis=0, dtype=kind)
        result += np.minimum(in_guess[:, None], in_secret)
    return result


def _ranked(guesses: Array, secrets: Array, strategy: Strategy) -> Array:
    """The guesses, best first. A tie goes to one that could be the secret, then to the earlier."""
    slots = len(guesses)
    kinds = slots * (slots + 1) + 1  # The last kind of feedback is a win.
    costs, cannot_win = [], []
    for some in _pieces(guesses, CHUNK // max(secrets.shape[1], kinds)):
        count = some.shape[1]
        cells = score(some, secrets) + np.arange(count)[:, None] * kinds
        groups = np.bincount(cells.ravel(), minlength=count * kinds).reshape(count, kinds)
        costs.append(strategy(groups))
        cannot_win.append(groups[:, -1] == 0)
    return guesses[:, np.lexsort((np.concatenate(cannot_win), np.concatenate(costs)))]


def _keep(codes: Array, clue: Clue) -> Array:
    guess, correct, misplaced = clue
    if correct + misplaced > len(guess) or not codes.size:
        return codes[:, :0]
    column = np.array(guess, codes.dtype)[:, None]
    wanted = correct * (len(guess) + 1) + misplaced
    return np.hstack([some.compress(score(column, some)[0] == wanted, axis=1) for some in _pieces(codes, CHUNK // 2)])


def _pieces(codes: Array, size: int) -> list[Array]:
    return [codes[:, start : start + size] for start in range(0, codes.shape[1], size)]


def _sample(codes: Array, count: int, random: np.random.Generator) -> Array:
    if codes.shape[1] <= count:
        return codes
    return codes.take(random.choice(codes.shape[1], count, replace=False), axis=1)


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


@lru_cache(maxsize=1)
def _all_codes(slots: int, colors: int) -> Array:
    return np.indices((colors,) * slots, np.min_scalar_type(colors)).reshape(slots, -1)


@lru_cache(maxsize=16)
def _known_moves(slots: int, colors: int, strategy: Strategy) -> dict[tuple[Clue, ...], Code]:
    """Games of one kind begin alike, so they share the moves already worked out."""
    return {}
