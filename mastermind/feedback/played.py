"""Judge a game's scoring by playing it: one short game for each pair."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mastermind.feedback import errors, pairs
from mastermind.feedback.answers import Answers
from mastermind.feedback.player import Played, Route, play
from mastermind.feedback.program import Program
from mastermind.feedback.reading import FAILED, NOTHING, WIN, Choice, Reading, choose_reader, read_words, stand_in
from mastermind.feedback.result import Advice
from mastermind.feedback.scorer import shorten
from mastermind.rules import count_pegs

WIN_WORDS = re.compile(
    r"\b(win|winner|won|congrat\w*|well done|(?<!not )correct|cracked|got it|guessed it|found it|solved)\b", re.I
)
NO_COLOURS = Advice(
    "After a wrong guess, I cannot find any colours in what your game prints.",
    hints=["Is the evaluation printed inside the loop, as words such as green, yellow?"],
)
_USUAL_WIN = 586586


@dataclass
class GameReader:
    program: Program
    route: Route
    choice: Choice = field(default=Choice(read_words, 0, True))
    games: dict[int, Played] = field(default_factory=dict)
    stuck: int | None = None  # The pair on which the game never finished.
    agreement: float = 0

    def play(self, pair: int) -> Played:
        if pair not in self.games:
            secret, guess = pairs.codes(pair)
            self.games[pair] = play(self.program, self.route, secret, [guess])
            if self.games[pair].run.stuck_at:
                self.stuck = pair
        return self.games[pair]

    @property
    def usual_win(self) -> Played:
        return self.play(_USUAL_WIN)

    def answers(self, wanted: Sequence[int]) -> Answers:
        """It gives up after a game that never finishes."""
        return Answers.of({pair: self.reading(pair) for pair in wanted if self.stuck is None or pair in self.games})

    def reading(self, pair: int) -> Reading:
        played = self.play(pair)
        # Where every win crashes, whole_game.py reports it. That says nothing about the counting.
        excused = pair % 1001 == 0 and played.crashed and self.usual_win.crashed
        if (played.crashed and not excused) or not played.replies:
            return FAILED
        answer = self.choice.read(played.replies[0])
        if pair % 1001 == 0:
            return _winning(played, answer, self.usual_win)
        return FAILED if answer == NOTHING and self._refuses(pair % 1000) else answer

    def _refuses(self, guess: int) -> bool:
        """No colours is an answer, unless this guess cannot win, or gets none even when it is nearly right."""

        def silent_when_close(guess: int) -> bool:
            secret = guess // 10 * 10 + (guess + 1) % 10
            return self.choice.read("".join(self.play(secret * 1000 + guess).replies)) == NOTHING

        return self.reading(guess * 1001) == FAILED or (silent_when_close(guess) and not silent_when_close(586))

    def misnamed_colour(self) -> tuple[str, str] | None:
        replies = {pair: self.play(pair).replies for pair in pairs.few() if not pairs.kinds()[pair] & ~pairs.COUNTS}
        lost = [pair for pair in replies if replies[pair] and pair % 1001]
        return stand_in([replies[pair][0] for pair in lost], [count_pegs(*pairs.codes(pair)) for pair in lost])

    def retry(self, pair: int) -> tuple[str, list[str]]:
        played = self.play(pair)
        if played.crashed:
            return "no answer", errors.explain(played.run)
        reply, answer = "".join(played.replies), self.reading(pair)
        if answer == FAILED:
            return shorten(reply), ["Your game does not accept this, but any three digits are allowed."]
        return ", ".join(answer.colours[:9]) if answer.form == "words" and answer.letters else shorten(reply), []


def shows_no_colours(answers: Answers) -> bool:
    return all(answer in (NOTHING, FAILED) for pair, answer in answers.items() if pair % 1001)


def _winning(played: Played, answer: Reading, usual: Played) -> Reading:
    reply = played.replies[0]
    for reading in (answer, *map(read_words, reply.splitlines())):
        if reading.greens == 3:
            return reading
    as_usual = played.unanswered == usual.unanswered and _words(played) == _words(usual)
    if as_usual or WIN_WORDS.search(reply) or (answer != NOTHING and not played.goes_on):
        return WIN
    return FAILED if answer == NOTHING else answer


def _words(played: Played) -> list[str]:
    return re.findall(r"[^\W\d]+", "".join(played.replies))


def read_game(program: Program, route: Route) -> GameReader:
    """Play a few pairs, and settle how to read what the game prints."""
    reader = GameReader(program, route)
    played = {pair: reader.play(pair) for pair in pairs.few() if reader.stuck is None}
    replies = {pair: game.replies[0] for pair, game in played.items() if game.replies and not game.crashed}
    lost = [pair for pair in replies if pair % 1001 and not pairs.starts_with_zero(pair)]
    reader.choice = choose_reader([replies[pair] for pair in lost], [count_pegs(*pairs.codes(pair)) for pair in lost])
    right = [answer.counts == count_pegs(*pairs.codes(pair)) for pair, answer in reader.answers(pairs.few()).items()]
    reader.agreement = sum(right) / len(pairs.few())
    return reader
