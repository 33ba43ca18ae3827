"""Find what a game shows for a pair, by playing a game of one guess."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mastermind.checks.project import pairs
from mastermind.checks.project.answers import Answer, Answers
from mastermind.checks.project.find_reader import choose_reader
from mastermind.checks.project.pairs import Pair
from mastermind.checks.project.playing import SECRET, StudentsGame, Transcript, far_miss, near_miss
from mastermind.checks.project.reading import (
    FAILED,
    NOTHING,
    WIN,
    Reader,
    Reading,
    misnamed_colour,
    sounds_more_like_a_win,
    words,
)
from mastermind.game import CODES

_MOST_STUCK = 6  # Games that never finish, before no more are played.
_ENOUGH_STEPS = 3_000_000  # Lines run in all. After that, a slow game is played only on each pattern of digits.


@dataclass
class Manner:
    """How one game behaves on a win and on a miss, and how to read its clues. It interprets any other transcript."""

    win: Transcript
    miss: Transcript
    read: Reader

    @property
    def stops(self) -> bool:
        """Does a win lead somewhere else than a miss does?"""
        return self.miss.waiting_at not in (None, self.win.waiting_at)

    def ended(self, game: Transcript) -> bool:
        """Is it over, or at the question that follows a win, such as "Play again?"."""
        now, after_a_win, after_a_miss = game.waiting_at, self.win.waiting_at, self.miss.waiting_at
        if now is None:
            return True
        if not (self.stops and after_a_win and after_a_miss):
            return False
        # The same line may be reached through other calls, unless that line also asks for the guesses.
        return now == after_a_win or (now.line == after_a_win.line and now.line != after_a_miss.line)

    def won(self, game: Transcript) -> bool:
        """Did it go as a win does?"""
        if not game.exchanges or game.crashed != self.win.crashed:
            return False
        said = words(game.reply)
        in_a_wins_words = said == words(self.win.reply) and said != words(self.miss.reply)
        if self.stops:
            return self.ended(game) and (in_a_wins_words or self.read(game.reply) != NOTHING)
        return in_a_wins_words and sounds_more_like_a_win(game.reply, self.miss.reply)


class ShortGames:
    """Plays each pair at most once. `gives_clues` is False for a game that is known to give none."""

    def __init__(self, game: StudentsGame, gives_clues: bool = True) -> None:
        self.game = game
        self.played: dict[Pair, Transcript] = {}
        self._stuck = self._steps = 0
        self.secret = secret = _plainest_secret(game)
        win = self.play(Pair(secret, secret))
        miss = self.play(Pair(secret, far_miss(secret)))

        a, b, c = list(secret)
        colourful = [Pair(secret, guess) for guess in (near_miss(secret), b + a + c, b + c + a)]
        ordinary = [pair for pair in self.within_reach([*pairs.few(), *colourful]) if pair.is_ordinary]
        answered = [pair for pair in ordinary if not self._gave_up and not self.play(pair).crashed]
        replies = [self.played[pair].reply for pair in answered]
        right_counts = [pair.right_counts for pair in answered]
        read, agreement = choose_reader(replies, right_counts)
        self.misnamed = misnamed_colour(replies, right_counts) if agreement < 1 else None
        # An echo of the guess, or a list of the rules, must not be read as a clue.
        self.manner = Manner(win, miss, read if gives_clues else lambda _reply: NOTHING)

    @property
    def _gave_up(self) -> bool:
        return self._stuck > _MOST_STUCK

    def within_reach(self, some: Iterable[Pair]) -> list[Pair]:
        return [pair for pair in some if self.game.can_have(pair.secret)]

    def every_guess(self) -> Iterator[Pair]:
        """Pairs in which each guess comes once. The secrets are plain, so that a failure is down to the guess."""
        plain = [code for code in CODES if code[0] != "0" and not pairs.repeats(code) and self.game.can_have(code)]
        secrets = plain or [self.secret]
        for number, guess in enumerate(CODES):
            yield Pair(secrets[(7 * number + 13) % len(secrets)], guess)  # Any stride that mixes them will do.

    def play(self, pair: Pair) -> Transcript:
        if pair not in self.played:
            self.played[pair] = self.game.play(pair.secret, [pair.guess])
            self._steps += self.played[pair].run.steps
            if self.played[pair].run.stuck_at:
                self._stuck += 1
        return self.played[pair]

    def answers(self, wanted: Iterable[Pair]) -> Answers:
        """The answers to these pairs, or to those that were played before the game proved too slow or got stuck."""
        needed = {*pairs.few(), *pairs.small_sample()}

        def is_played(pair: Pair) -> bool:
            return pair in self.played or (not self._gave_up and (pair in needed or self._steps < _ENOUGH_STEPS))

        return Answers.of({pair: self.answer(pair) for pair in wanted if is_played(pair)})

    def answer(self, pair: Pair) -> Answer:
        game = self.play(pair)
        return Answer(self.reading(pair), self._new_on_screen(game), game.run)

    def _new_on_screen(self, game: Transcript) -> str:
        """The reply, without any board or heading that was there before the guess."""
        before = game.opening.splitlines()
        new = "\n".join(line for line in game.reply.splitlines() if line.strip() and line not in before)
        return new if new and self.manner.read(new) == self.manner.read(game.reply) else game.reply

    def reading(self, pair: Pair) -> Reading:
        game, manner = self.play(pair), self.manner
        reading = manner.read(game.reply)
        if pair.is_win:
            if manner.won(game) or (manner.stops and manner.ended(game) and not game.crashed):
                return WIN if reading.greens < 3 else Reading(3, 0, "GGG" if reading.letters else "", reading.form)
            if manner.stops and reading.greens == 3:  # It shows three greens but plays on, so the guess has not won.
                return FAILED
        if game.crashed or not game.exchanges or (reading == NOTHING and self._refuses(pair.guess)):
            return FAILED
        return reading

    def _refuses(self, guess: str) -> bool:
        """Showing no colours is an answer, unless this guess gets none even when it is as close as a guess can be."""
        plain_guess = self.secret  # If even that gets no colours, the game is broken and refuses nothing.
        return self._silent_when_close(guess) and not self._silent_when_close(plain_guess)

    def _silent_when_close(self, guess: str) -> bool:
        closest = Pair(self._closest_secret(guess), guess)
        is_silent = self.manner.read(self.play(closest).reply) == NOTHING
        # Where no secret gives it a colour, silence is a refusal only in a game that says red to other misses.
        return is_silent and (closest.right_counts[0] > 0 or self.manner.read(self.manner.miss.reply) != NOTHING)

    def _closest_secret(self, guess: str) -> str:
        """A secret that the game can have, which gives this guess as many greens as a miss can get."""
        for place in (2, 1, 0):
            for digit in "745896321":
                secret = guess[:place] + digit + guess[place + 1 :]
                if digit not in guess and secret[0] != "0" and self.game.can_have(secret):
                    return secret

        def closeness(secret: str) -> tuple[bool, bool, int]:
            return secret[0] != "0", secret != guess, Pair(secret, guess).right_counts[0]

        return max(self.game.draws.seeds or CODES, key=closeness)


def _plainest_secret(game: StudentsGame) -> str:
    if game.can_have(SECRET):
        return SECRET
    return max(game.draws.seeds, key=lambda code: (len(set(code)), min(code)))
