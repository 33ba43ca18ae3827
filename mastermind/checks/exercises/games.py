"""Exercises that are a whole game, which the check plays as the marker does."""

import re
from dataclasses import replace

from mastermind.checks.exercises.attempt import Attempt, Wrong, wrong
from mastermind.checks.messages import errors, wording
from mastermind.checks.messages.findings import Findings
from mastermind.checks.messages.result import Result
from mastermind.checks.project import pairs
from mastermind.checks.project.find_game import GameFinder
from mastermind.checks.project.judge_colours import judge_colours
from mastermind.checks.project.judge_play import judge_play, judge_secrets
from mastermind.checks.project.mistakes import Evidence
from mastermind.checks.project.observe import GameSeen, find_mixed_comparison, observe_game
from mastermind.checks.project.playing import MISS, PER_DIGIT, SECRET, TOGETHER, StudentsGame, WayIn, near_miss
from mastermind.checks.project.reading import NOTHING
from mastermind.checks.project.short_games import ShortGames
from mastermind.checks.project.verdict import Fact, Verdict, finding


def play_per_digit(attempt: Attempt) -> Result:
    return play(attempt, per_digit=True)


def play(attempt: Attempt, per_digit: bool = False) -> Result:
    def with_a_secret(secret: str) -> None:
        attempt.live.reset()
        attempt.function(secret)

    start = WayIn(with_a_secret, style=PER_DIGIT if per_digit else TOGETHER)
    _offer(attempt, start, SECRET, [MISS])
    opening = StudentsGame(start).play(SECRET, [MISS])
    if opening.run.stuck_at:  # One game shows it. The marker's thousands would keep the student waiting.
        raise wrong("goes_round", attempt.story(0 if opening.typed else len(start.style)), *errors.explain(opening.run))
    if not opening.typed:
        attempt.refuse_borrowing(opening.run)
        raise wrong("breaks_at_once", *errors.explain(opening.run)) if opening.crashed else wrong("asks_no_guess")
    trial = GameFinder(drawn=False).best_way_in(with_a_secret)
    attempt.refuse_borrowing(trial.miss.run)
    if trial.rank.wins and (trial.way.style == PER_DIGIT) != per_digit:
        raise wrong("asks_per_digit" if per_digit else "asks_together")
    if not trial.rank.wins and (drawn := GameFinder(given=False).best_way_in(with_a_secret)).rank.wins:
        if drawn.way.drawn_late:
            _judge(attempt, drawn.way, pairs.small_sample())
        raise wrong("ignores_the_secret", call=attempt.written((SECRET,)), secret=SECRET)
    start = trial.way if trial.rank.wins else start
    _offer(attempt, start, SECRET, [MISS])
    game = _judge(attempt, start, pairs.sample())
    if not per_digit:
        _with_no_secret(attempt, start)
        _check_bad_guesses(attempt, game)
    tried = game.answers.tried
    return Result(f"I played {attempt.name} with {tried:,} secret and guess pairs, and all went well.", True)


def _judge(attempt: Attempt, way: WayIn, sample: tuple[pairs.Pair, ...]) -> GameSeen:
    games = ShortGames(StudentsGame(way))
    game = observe_game(games, sample)
    verdict, source = Verdict(), attempt.live.reached
    for one in game.short_games.values():
        attempt.refuse_borrowing(one.run)
    if game.misnamed:
        raise Wrong(wording.advise(finding("misnamed", **game.misnamed._asdict())))
    if game.shows_clues and not game.manner.miss.crashed:
        evidence = Evidence(source, source, find_mixed_comparison(None, games))
        judge_colours(verdict, [game.answers], game.answers, evidence)
    judge_play(verdict, game)
    if game.draws.seeds:
        verdict.remarks = judge_secrets(game.draws.seeds, game.draws.tries)
    findings = Findings.of(verdict)
    if not findings.to_fix():
        return game
    advice = findings.faults.get(Fact.PLAYABLE) or findings.to_fix()[0]
    seen = next((found.evidence for found in verdict.faults.values() if wording.advise(found) == advice), {})
    if game.draws.seeds:
        attempt.last = None  # Drawing it would draw another secret.
    elif advice.example:
        _offer(attempt, way, advice.example.secret, [advice.example.guess])
    elif seen.get("guesses"):
        _offer(attempt, way, seen["secret"], seen["guesses"])
    raise Wrong(advice, [] if verdict.fails(Fact.PLAYABLE) else findings.mistakes)


def _offer(attempt: Attempt, start: WayIn, secret: str, guesses: list[str]) -> None:
    """Make this game the one that is drawn."""
    at_menus = [answer.format(*secret) for answer in start.menus]
    attempt.last = (secret,), at_menus + [answer for guess in guesses for answer in start.typed(guess)]


def _with_no_secret(attempt: Attempt, fixed: WayIn) -> None:
    def launch(_secret: str) -> None:
        attempt.live.reset()
        attempt.function()

    trial = GameFinder(given=False).best_way_in(launch)
    if trial.has_secret:
        _judge(attempt, trial.way, pairs.small_sample())
        return
    game = StudentsGame(replace(fixed, launch=launch)).play(SECRET, [MISS])
    attempt.last = (), [MISS]
    if game.crashed:
        raise wrong("needs_a_secret", *errors.explain(game.run), name=attempt.name)
    raise Wrong(wording.advise(finding("never_random")))


def _check_bad_guesses(attempt: Attempt, game: GameSeen) -> None:
    clean = StudentsGame(game.way).play(SECRET, [MISS, near_miss(SECRET)])
    for bad in ("12", "abc", "", "1234"):
        attempt.last = (SECRET,), (typed := [MISS, bad, bad, near_miss(SECRET)])
        played = StudentsGame(game.way).play(SECRET, typed)
        turns = played.exchanges
        if played.crashed or len(turns) < len(typed):
            raise wrong("bad_guess_ends_it", attempt.story(), *errors.explain(played.run))
        if any(game.manner.read(turn.reply) != NOTHING for turn in turns[1:3]):
            raise wrong("bad_guess_evaluated", attempt.story())
        if re.findall(r"\d", turns[3].reply) != re.findall(r"\d", clean.exchanges[1].reply):
            raise wrong("bad_guess_counted", attempt.story())
        if not turns[1].reply.strip() and turns[2].prompt == turns[1].prompt:
            raise wrong("refuses_silently", attempt.story())
