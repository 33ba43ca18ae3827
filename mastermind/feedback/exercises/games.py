"""Exercises that read what is typed, checked with scripted input."""

import re
from dataclasses import replace
from types import FunctionType

from mastermind.feedback import diagnosis, errors, pairs, randomness
from mastermind.feedback.answers import Answers
from mastermind.feedback.exercises.attempt import Attempt, Wrong
from mastermind.feedback.findings import Findings
from mastermind.feedback.guard import Watch
from mastermind.feedback.launches import Setup
from mastermind.feedback.mistakes.game import PRINTED
from mastermind.feedback.played import NO_COLOURS, GameReader, read_game, shows_no_colours
from mastermind.feedback.player import PER_DIGIT, Route, play
from mastermind.feedback.reading import NOTHING, read_words
from mastermind.feedback.result import Advice, Result
from mastermind.feedback.routes import MISS, NEAR, SECRET, Rank, Search
from mastermind.feedback.scorer import shorten, show
from mastermind.feedback.whole_game import check_ending, check_whole_game


def ask_for_guess(attempt: Attempt) -> Result:
    for code in ("134", "007", "990"):
        to_type = list(code)
        watch = Watch(lambda _prompt, _frame, left=to_type: left.pop(0) if left else None)  # type: ignore[misc]
        run = watch.call(attempt.function)
        story = f"I typed {code[0]}, then {code[1]}, then {code[2]}."
        if run.failed:
            raise Wrong(Advice("Your function gives no answer.", [story, *errors.explain(run)]))
        if to_type or watch.stopped:
            raise Wrong(Advice("Your function should call input() three times: once for each digit."))
        if run.value is None and code in run.printed:
            raise Wrong(diagnosis.about(PRINTED, story))
        if run.value != code:
            details = [story, f"Your function gave {shorten(show(run.value))}."]
            hints = ["input() gives text. How do you join pieces of text, and hand the result back?"]
            raise Wrong(Advice(f"It should return {code!r}.", details, hints=hints))
    return Result(f"{attempt.name} asks for three digits, and returns them as one piece of text.", True)


def is_valid_guess(attempt: Attempt) -> Result:
    for text in [
        *["134", "007", "000", "999", "242", "12", "1234", "7", "abc", "12a", "a12", "1a2", "-12", "1.5"],
        "",
        " 12",
    ]:
        hints = ("Two things must be true of the text. What are they?", "Try len() and .isdigit() on it.")
        attempt.expect((text,), len(text) == 3 and text.isdigit(), *hints)
    return Result(f"{attempt.name} tells good guesses from bad ones.", True)


def play_per_digit(attempt: Attempt) -> Result:
    return _check_game(attempt, per_digit=True)


def play_together(attempt: Attempt) -> Result:
    return _check_game(attempt, per_digit=False)


def _check_game(attempt: Attempt, per_digit: bool) -> Result:
    findings = Findings()
    reader = read_game(attempt.program, _find_route(attempt, per_digit))
    answers = reader.answers(pairs.sample())
    if reader.stuck is not None:
        raise Wrong(diagnosis.never_finishes(reader.stuck, errors.explain(reader.games[reader.stuck].run)))
    _check_a_miss(reader, answers)
    _check_the_ending(reader)
    findings.judge([(answers, reader.retry)], (answers, reader.retry))
    check_whole_game(reader, findings)
    if attempt.function.__defaults__:  # It can be called with no secret.
        randomness.check_random_secret(reader, findings)
    if problems := [*findings.faults.values(), *(advice for _, advice in findings.review)]:
        return attempt.failed(problems[0], findings.mistakes)
    if not per_digit:
        _check_bad_guesses(reader)
    return Result(
        f"I played {attempt.name} with {len(answers.tried):,} secret and guess pairs, and all went well.", True
    )


def _check_a_miss(reader: GameReader, answers: Answers) -> None:
    reply = "".join(reader.play(int(SECRET + MISS)).replies)
    story = f"The secret was {SECRET} and I guessed {MISS}. Your game showed: {shorten(reply)}"
    if shows_no_colours(answers) or not reader.choice.labelled:
        raise Wrong(replace(NO_COLOURS, details=[story]))
    if re.search(r"(?im)^\W*you (win|won)\W*$", reply):
        hints = ["Is that print inside the loop, or after it?"]
        raise Wrong(Advice("Your game announces a win after a wrong guess.", [story], hints=hints))


def _check_the_ending(reader: GameReader) -> None:
    findings = Findings()
    check_ending(reader, findings)
    if findings.review:
        raise Wrong(findings.review[0][1])


def _find_route(attempt: Attempt, per_digit: bool) -> Route:
    game = attempt.function
    if not isinstance(game, FunctionType):
        raise Wrong(Advice("Write the game as a function of your own, with def."))
    setup = Setup(game, dict.fromkeys(game.__code__.co_varnames[:1], str))
    attempt.refuse_borrowing(play(attempt.program, Route(game, setup), SECRET, [MISS] * 3).run)
    search = Search(attempt.program)
    search.try_all(game, [setup])
    if search.route and search.rank is Rank.SEES_A_WIN:
        _check_the_ending(read_game(attempt.program, search.route))
    if search.route is None or search.rank < Rank.STOPS_ON_A_WIN:
        raise Wrong(_why_no_win(attempt, Route(game, setup, style=PER_DIGIT) if per_digit else Route(game, setup)))
    if (search.route.style == PER_DIGIT) != per_digit:
        wanted = "for each digit on its own" if per_digit else "for all three digits together"
        raise Wrong(Advice(f"Your game works, but in this exercise it should ask {wanted}."))
    return search.route


def _why_no_win(attempt: Attempt, route: Route) -> Advice:
    played = play(attempt.program, route, SECRET, [MISS, NEAR, SECRET])
    story = f"I called {attempt.written((SECRET,))}, and meant to guess {MISS}, {NEAR} and then {SECRET}."
    if played.crashed:
        headline = "Your game gets stuck." if played.run.stuck_at else "Your game stops with an error."
        return Advice(headline, [story, *errors.explain(played.run)])
    if not played.prompts:
        return Advice("Your game never asks for a guess.", [story], hints=["Where does it call input()?"])
    if len(played.replies) < 3:
        return Advice("Your game ends before it is won.", [story], hints=["What should keep the loop going?"])
    findings = Findings()
    if randomness.secret_changes(attempt.program, route, read_words, findings):
        return findings.review[0][1]
    details = [story, f"After the last one, your game showed: {shorten(played.replies[-1])}"]
    hints = ["Does your game use the secret that it is given?", "Are the guess and the secret both text?"]
    return Advice("The right guess does not win.", details, hints=hints)


def _check_bad_guesses(reader: GameReader) -> None:
    clean = play(reader.program, reader.route, SECRET, [MISS, NEAR])
    for bad in ("12", "abc", "", "1234"):
        played = play(reader.program, reader.route, SECRET, [MISS, bad, bad, NEAR])
        story = f"I guessed {MISS}, then typed {bad!r} twice, and then guessed {NEAR}."
        hints = ["What should happen before a guess is counted and evaluated?", "Keep asking until the guess is valid."]
        if played.crashed or len(played.replies) < 4:
            raise Wrong(Advice("A bad guess ends your game.", [story, *errors.explain(played.run)], hints=hints))
        if any(reader.choice.read(reply) != NOTHING for reply in played.replies[1:3]):
            raise Wrong(Advice("Your game evaluates a guess that is not three digits.", [story], hints=hints))
        if _digits(played.replies[3]) != _digits(clean.replies[1]):
            raise Wrong(Advice("A bad guess should not change the count of attempts.", [story], hints=hints))
        if not played.replies[1].strip() and played.prompts[2] == played.prompts[1]:
            raise Wrong(Advice("Tell the player what was wrong with a bad guess.", [story]))


def _digits(text: str) -> list[str]:
    return [character for character in text if character.isdigit()]
