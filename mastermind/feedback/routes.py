"""Find a student's game, the way through its menus, and the way to fix its secret, by trying them."""

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from types import FunctionType

from mastermind.feedback import launches
from mastermind.feedback.played import WIN_WORDS, read_game
from mastermind.feedback.player import STYLES, Launch, Played, Question, Route, play
from mastermind.feedback.program import Program
from mastermind.feedback.reading import coloured_lines, read_words

SECRET, MISS, NEAR = "586", "947", "579"  # No digit below 4, so none can be taken for a count.
MOST_GAMES, MOST_MENUS, MOST_STUCK = 12, 4, 4
MOST_UNWINNABLE = 60  # Routes that show colours but no win are only a fallback, so few are worth reading.
MOST_TRIES = 6_000  # For each function that could be the game.
_MENU_ANSWERS = ("1", "y", "n", "", "10", "2", "yes", "no", "3")


class Rank(IntEnum):
    NO_GAME = 0
    SHOWS_COLOURS = 1
    SEES_A_WIN = 2
    STOPS_ON_A_WIN = 3


@dataclass
class Search:
    program: Program
    route: Route | None = None  # The best so far.
    rank: Rank = Rank.NO_GAME
    trouble: Played | None = None  # The first game that crashed or stuck.
    _agreement: float = -1
    _tries: int = 0
    _stuck: int = 0
    _unwinnable: int = 0

    def games(self) -> list[FunctionType]:
        """The suggested name first, then the newest."""
        asking = [function for function in reversed(self.program.functions) if self.program.asks(function)]
        return sorted(asking, key=lambda function: function is not self.program.namespace.get("play"))

    def find(self) -> "Search":
        for game in self.games()[:MOST_GAMES]:
            self._tries = 0
            usual = self._play(Route(game, launches.unfixed(self.program, game)[0]), SECRET, []).variables
            self.try_all(game, launches.fixed(self.program, game, {name: value for (_, name), value in usual.items()}))
            if self.rank is Rank.STOPS_ON_A_WIN:
                break
        return self

    def try_all(self, game: FunctionType, setups: Iterable[Launch]) -> None:
        """The routes with the fewest menus come first. Once one can be won, none with more menus is tried."""
        openings = (self.through_menus(Route(game, setup), type_secret=True) for setup in setups)
        for opened in heapq.merge(*openings, key=lambda route: len(route.preamble)):
            for style in STYLES:
                further = self.route is not None and len(opened.preamble) > len(self.route.preamble)
                if self.rank is Rank.STOPS_ON_A_WIN and (self._agreement == 1 or further):
                    return
                self._consider(replace(opened, style=style))

    def through_menus(self, start: Route, type_secret: bool) -> Iterator[Route]:
        """The route as it is, then with each run of answers that leads somewhere new."""
        queue: list[tuple[Route, tuple[Question, ...]]] = [(start, ())]
        seen = set()
        for route, asked in queue:
            if self._tries > MOST_TRIES or self._stuck >= MOST_STUCK:
                return
            played = self._play(route, SECRET, [])
            typed = {answer.format(*SECRET) for answer in route.preamble}
            state = [(name, repr(value)[:50]) for name, value in played.variables.items() if _is_state(value, typed)]
            # A question that greets the player by name is the same question, whichever name we typed.
            words = [word for word in re.findall(r"\w+", "".join(played.prompts[:1])) if word.lower() not in typed]
            question = played.unanswered and (*played.unanswered[:2], *words)
            place = (question, frozenset(typed & {SECRET, "y", "yes", "10"}), *state)
            if played.unanswered is None or played.unanswered in asked or place in seen:
                continue
            seen.add(place)
            yield route
            if len(asked) < MOST_MENUS:
                offered = _offered(played.opening[-400:] + played.prompts[0])
                # The secret comes last, since it would also pass for an answer to "How many attempts?"
                answers = [*((word,) for word in (*_MENU_ANSWERS, *offered)), *(STYLES if type_secret else ())]
                queue += [(replace(route, preamble=route.preamble + a), (*asked, played.unanswered)) for a in answers]

    def _play(self, route: Route, secret: str, guesses: list[str]) -> Played:
        played = play(self.program, route, secret, guesses)
        self._tries += 1
        self._stuck += played.run.stuck_at is not None
        if played.crashed and (self.trouble is None or (played.run.stuck_at and not self.trouble.run.stuck_at)):
            self.trouble = played
        return played

    def _consider(self, route: Route) -> None:
        if self._tries > MOST_TRIES or self._stuck >= MOST_STUCK:
            return
        lost = self._play(route, SECRET, [MISS, NEAR])
        if not lost.replies:
            return
        route = replace(route, questions=frozenset(lost.questions))
        rank = self._rank(route, lost)
        self._unwinnable += rank is Rank.SHOWS_COLOURS
        worth_reading = rank > Rank.SHOWS_COLOURS or self._unwinnable <= MOST_UNWINNABLE
        if worth_reading and rank >= max(self.rank, Rank.SHOWS_COLOURS):
            reader = read_game(self.program, route)
            agreement = reader.agreement
            self._tries += len(reader.games) // 4
            self._stuck += reader.stuck is not None
            if (rank, agreement) > (self.rank, self._agreement):
                self.route, self.rank, self._agreement = route, rank, agreement

    def _rank(self, route: Route, lost: Played) -> Rank:
        """Two different secrets are tried, so that a lucky guess or a secret that is always the same cannot pass.

        One is guessed at the first go, so that a menu cannot pass for the first question of the game.
        """
        shows_colours = any(coloured_lines(reply) for reply in lost.replies)
        if len(lost.replies) < 2 or lost.crashed:
            return Rank(shows_colours)
        wins = [self._play(route, SECRET, [MISS, SECRET]), self._play(route, "658", ["658"])]
        if [len(won.replies) for won in wins] == [2, 1] and (
            wins[0].unanswered == wins[1].unanswered or _both_celebrate(wins)
        ):
            if lost.goes_on and not any(won.goes_on or won.crashed for won in wins):
                return Rank.STOPS_ON_A_WIN
            if all(_celebration(won.replies[-1]) > _celebration(lost.replies[1]) for won in wins):
                return Rank.SEES_A_WIN
        return Rank(shows_colours)


def _both_celebrate(wins: list[Played]) -> bool:
    return all(_celebration(won.replies[-1]) for won in wins)


def _celebration(reply: str) -> int:
    return len(WIN_WORDS.findall(reply)) + (read_words(reply).greens >= 3)


def _is_state(value: object, typed: set[str]) -> bool:
    """Does this variable hold something that the game worked out, and not merely a name that we typed?"""
    return isinstance(value, int | str | list | tuple) and str(value).lower() not in typed


def _offered(menu: str) -> list[str]:
    """The answers that a menu holds out, as in: type 'start', (P)lay, easy/hard, or a) New game."""
    found = re.findall(
        r"""['"(\[](\w+)['")\]]|(\w+) ?/|/ ?(\w+)|\b(\w)[).:] |(?i:type|enter|press) (\w+) (?:to|for)""", menu
    )
    words = ["".join(groups) for groups in found] + re.findall(r"(?i)\b(?:play|start|easy|debug)\b", menu)
    return [word for word in dict.fromkeys(words + [w.lower() for w in words]) if word not in _MENU_ANSWERS][:10]
