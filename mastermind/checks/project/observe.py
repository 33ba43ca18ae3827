"""Run a program and keep everything that the judge needs: find its game, play it, find its scorer, try every pair."""

import ast
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product

from mastermind.checks.project import pairs
from mastermind.checks.project.answers import Answer, Answers
from mastermind.checks.project.every_pair import Progress, settle, with_wins_forgiven
from mastermind.checks.project.find_game import find_game
from mastermind.checks.project.find_scorer import Candidate, find_scorer
from mastermind.checks.project.pairs import Pair
from mastermind.checks.project.playing import Draws, StudentsGame, Transcript, WayIn, far_misses, near_miss, peek
from mastermind.checks.project.reading import FAILED, NOTHING, Misnamed
from mastermind.checks.project.scorer import Scorer
from mastermind.checks.project.scripts import Scripts
from mastermind.checks.project.short_games import Manner, ShortGames
from mastermind.checks.project.trial import Trial
from mastermind.checks.running.cells import Program
from mastermind.checks.running.chance import FIRST_FAIR_SEED, dice
from mastermind.checks.running.guard import Line, Run
from mastermind.checks.running.outline import Definition
from mastermind.checks.running.stand_ins import ignore
from mastermind.checks.running.tracer import Call, Tracer, nodes_on
from mastermind.checks.running.variables import digits_in
from mastermind.game import CODES
from mastermind.rules import colour_words

_LONGEST_GAME = 22  # Guesses. Few games allow more.
_MOST_REDEFINED = 6


@dataclass
class SecretOverTime:
    """What the variable that holds a drawn secret held, at four moments."""

    at_first: str
    after_a_win: str
    after_two_misses: str
    after_three_misses: str


@dataclass
class GameSeen:
    """What a game did."""

    way: WayIn
    secret: str  # The one in most of these games.
    manner: Manner
    draws: Draws
    misnamed: Misnamed | None
    short_games: dict[Pair, Transcript]
    answers: Answers  # What it showed in the short games.
    long_games: list[Transcript]
    counting_game: Transcript  # Three guesses that earn nothing, so that only the count changes, and then the secret.
    as_first_guess: dict[Pair, Answer]  # What each guess in those games gets in a game of its own.
    held: SecretOverTime | None
    menus_set_the_secret: bool  # Another number at one of its menus gives another secret.
    endings: list[Transcript]  # A win, and then each of a few answers to any question that follows it.
    lost_game: Transcript  # Misses, until the game has had enough of them.
    calls: list[Call]  # In a game of a miss, a near miss and a win.
    for_one_guess: dict[Pair, list[Call]]  # Those made after the guess, for three secrets and three guesses.

    @property
    def shows_clues(self) -> bool:
        return self.answers.any(lambda pair, reading: not pair.is_win and reading not in (NOTHING, FAILED))

    @property
    def winning_answer(self) -> Answer:
        return self.as_first_guess[Pair(self.secret, self.secret)]


@dataclass
class Observations:
    program: Program
    scripts: Scripts
    trial: Trial | None = None  # The best way into a game. None when nothing asks a question.
    game: GameSeen | None = None  # None when no secret could be chosen.
    scorer: Scorer | None = None
    scorer_runs: dict[Pair, Run] = field(default_factory=dict)  # Its guarded calls.
    scored: Answers | None = None
    sure_of_order: bool = True  # It is known which of the scorer's arguments is the secret.
    mixed_comparison: Line | None = None  # A line that compares text with a number.
    better_before: str = ""  # A function whose earlier version works better than its last.


def observe(program: Program, progress: Progress = ignore) -> tuple[Observations, ShortGames | None]:
    """What was seen, and the means to play more games, for the worked examples and the questions."""
    seen = Observations(program, Scripts(program))
    seen.trial = trial = find_game(seen.scripts)
    games = None
    if trial and trial.has_secret:
        games = ShortGames(StudentsGame(trial.way), gives_clues=trial.rank.responds or trial.rank.shows_colours)
    if candidate := find_scorer(games, seen.scripts.definitions):
        _observe_scorer(seen, candidate, games, progress)
    if games:
        # With a scorer to ask, fewer games are needed.
        seen.game = observe_game(games, pairs.small_sample() if seen.scored else pairs.sample())
    if seen.scorer and seen.scored and seen.game:
        _score_the_games_pairs(seen.scorer, seen.scored, seen.game)
    seen.mixed_comparison = find_mixed_comparison(seen.scorer, games)
    seen.better_before = _better_before(program, games)
    return seen, games


def _observe_scorer(seen: Observations, candidate: Candidate, games: ShortGames | None, progress: Progress) -> None:
    seen.scorer = scorer = candidate.scorer
    seen.sure_of_order = candidate.sure_of_order
    dice.reset(FIRST_FAIR_SEED)
    seen.scorer_runs = runs = candidate.runs if candidate.gets_stuck else scorer.runs(pairs.small_sample())
    if any(run.stuck_at or run.borrowed for run in runs.values()):
        return
    if all(run.failed for run in runs.values()):
        seen.scored = scorer.answers({pair: run for pair, run in runs.items() if not pair.is_win})
        return
    never_zero = games and not any(games.game.can_have(code) for code in CODES if code[0] == "0")
    secrets = [code for code in CODES if code[0] != "0"] if never_zero else CODES
    # Many games spot a win before they score, so a wrong answer to a win is not held against the scorer.
    seen.scored = with_wins_forgiven(settle(scorer, runs, progress, secrets))
    seen.scorer_runs |= {pair: answer.run for pair, answer in seen.scored.examples.items()}


def _score_the_games_pairs(scorer: Scorer, scored: Answers, game: GameSeen) -> None:
    """Where the game's clue may differ from the scorer's, keep the scorer's answer to that very pair."""
    counts_by_kind = defaultdict(set)
    for kind, reading in scored.tally:
        counts_by_kind[kind].add(reading.counts)
    for pair, shown in game.answers.examples.items():
        if pair not in scored.examples and not pair.is_win and counts_by_kind[pair.kind] - {shown.reading.counts}:
            scored.examples[pair] = scorer.answer(scorer.run(pair))


def observe_game(games: ShortGames, sample: tuple[Pair, ...]) -> GameSeen:
    game, secret = games.game, games.secret
    answers = games.answers([*games.within_reach(sample), *games.every_guess()])
    misses = far_misses(secret)
    long_games = _long_games(games)
    counting_game = game.play(secret, [*misses[:3], secret])
    in_long_games = [Pair(one.secret, turn.guess) for one in [*long_games, counting_game] for turn in one.exchanges]
    as_first_guess = {pair: games.answer(pair) for pair in [Pair(secret, secret), *in_long_games]}
    tracer = Tracer()
    game.play(secret, [misses[0], near_miss(secret), secret], tracer)
    return GameSeen(
        way=game.way,
        secret=secret,
        manner=games.manner,
        draws=game.draws,
        misnamed=games.misnamed,
        short_games=dict(games.played),
        answers=answers,
        long_games=long_games,
        counting_game=counting_game,
        as_first_guess=as_first_guess,
        held=_secret_over_time(game, secret) if game.way.secret_at else None,
        menus_set_the_secret=bool(game.way.secret_at) and _menus_set_the_secret(game, secret),
        endings=[game.play(secret, [secret, answer]) for answer in ("n", "y", "1")],
        lost_game=_lost_game(games),
        calls=tracer.calls,
        for_one_guess=_calls_for_one_guess(games),
    )


def _calls_for_one_guess(games: ShortGames) -> dict[Pair, list[Call]]:
    game, secret = games.game, games.secret
    others = [code for code in (secret[::-1], *far_misses(secret), *game.draws.seeds) if code != secret]
    secrets = [secret, *islice(filter(game.can_have, others), 2)]
    inputs = len(game.way.menus) + len(game.way.style)
    calls = {}
    for pair in map(
        Pair._make, product(secrets, [near_miss(secret), secret[:2] + far_misses(secret)[1][0], far_misses(secret)[2]])
    ):
        tracer = Tracer()
        game.play(pair.secret, [pair.guess], tracer)
        calls[pair] = [call for call in tracer.calls if (call.inputs_by_end or 0) >= inputs and not pair.is_win]
    return calls


def _long_games(games: ShortGames) -> list[Transcript]:
    """Games of several guesses, which show what carries over from one to the next."""
    game, secret = games.game, games.secret
    misses, near = far_misses(secret), near_miss(secret)

    def accepted(secret: str, guesses: list[str]) -> list[str]:
        return [guess for guess in guesses if games.reading(Pair(secret, guess)) != FAILED]

    three_yellows, two_greens = secret[1:] + secret[0], secret[:2] + misses[0][0]
    long_games = [game.play(secret, [misses[0], near, three_yellows, two_greens, misses[1]])]
    # Later guesses are often read by another line than the first is.
    with_zero, with_repeat = "0" + near[1:], near[0] + near[:2]
    long_games.append(game.play(secret, [misses[0], *accepted(secret, [with_zero, with_repeat]), *misses[1:3]]))
    if game.can_have("123"):
        long_games.append(game.play("123", accepted("123", [one.guess for one in pairs.WORKED if one.secret == "123"])))
    return long_games


def _secret_over_time(game: StudentsGame, secret: str) -> SecretOverTime:
    near, misses = near_miss(secret), far_misses(secret)
    moments = [[], [secret], [near, misses[0]], [near, *misses[:2]]]
    return SecretOverTime(*(peek(game.way, game.draws.seeds[secret], guesses).held for guesses in moments))


def _menus_set_the_secret(game: StudentsGame, secret: str) -> bool:
    answers = game.way.menus
    for place, number in product(range(len(answers)), "258"):
        way = replace(game.way, menus=(*answers[:place], number, *answers[place + 1 :]))
        held = peek(way, game.draws.seeds[secret]).held if answers[place].isdecimal() else ""
        if held.isdecimal() and held != secret:
            return True
    return False


def _lost_game(games: ShortGames) -> Transcript:
    secret = games.secret
    misses = [code for code in CODES if not set(code) & {"0", *secret} and not pairs.repeats(code)]
    lost = games.game.play(secret, misses[:_LONGEST_GAME])
    if lost.crashed:  # It may have broken only because a guess was typed at some later question.
        for count in range(1, _LONGEST_GAME):
            shorter = games.game.play(secret, misses[:count])
            if shorter.waiting_at != games.manner.miss.waiting_at:
                return shorter
    return lost


def find_mixed_comparison(scorer: Scorer | None, games: ShortGames | None) -> Line | None:
    """Where code finds no colours for a near miss: a line that compares a digit as text with one as a number."""
    tracer = Tracer(every_line=True)
    if scorer and scorer.reading(scorer.run(pairs.GREEN_AND_YELLOW)).counts == (0, 0):
        scorer.run(pairs.GREEN_AND_YELLOW, tracer)
    elif games and games.reading(Pair(games.secret, near_miss(games.secret))).counts == (0, 0):
        games.game.play(games.secret, [near_miss(games.secret)], tracer)
    for now in (moment.running for moment in tracer.moments if moment.event == "line"):
        for comparison in (node for node in nodes_on(now.line) if isinstance(node, ast.Compare)):
            with suppress(Exception):  # A list may be empty.
                sides = [now.value_of(comparison.left), now.value_of(comparison.comparators[0])]
                digits = [side[0] if isinstance(side, list | tuple) else side for side in sides]
                if {type(digit) for digit in digits if digits_in(digit)} == {str, int}:
                    return now.line._replace(function="")
    return None


def _better_before(program: Program, games: ShortGames | None) -> str:
    """Try the program again without the last version of each function that it defines twice."""
    definitions = Counter(node.name for _, node in program.statements if isinstance(node, ast.FunctionDef))
    redefined = [name for name, count in definitions.items() if count > 1][-_MOST_REDEFINED:]
    if not redefined or (quality := _quality(games)) == (True, 1):
        return ""
    for name in redefined:
        versions = [one for one in program.statements if isinstance(one.node, Definition) and one.node.name == name]
        others = [statement for statement in program.statements if statement != versions[-1]]
        trial = find_game(Scripts(replace(program, statements=others)))
        if trial and trial.rank.wins and _quality(ShortGames(StudentsGame(trial.way))) > quality:
            return name
    return ""


def _quality(games: ShortGames | None) -> tuple[bool, float]:
    """Whether a game stops on a win, and how right its clues are, from 0 to 1."""
    if not games:
        return False, 0
    misses = [pair for pair in games.within_reach(pairs.small_sample()) if not pair.is_win]
    answers = games.answers(misses)
    right_counts = answers.count(lambda pair, reading: reading.counts == pair.right_counts)
    right_words = answers.count(lambda pair, reading: reading.colours == colour_words(*pair.right_counts))
    return games.manner.stops, (right_counts + right_words) / max(2 * len(misses), 1)
