"""What only a whole game shows: how it ends, leftovers between guesses, the table's columns and the attempt count."""

import re

from mastermind.feedback import diagnosis, pairs
from mastermind.feedback.errors import explain
from mastermind.feedback.findings import Findings
from mastermind.feedback.mistakes.game import FROM_ZERO, NO_STOP, REMEMBERS, TOO_SOON
from mastermind.feedback.played import GameReader
from mastermind.feedback.player import Played, play
from mastermind.feedback.reading import FAILED, choose_reader, plain
from mastermind.feedback.result import Advice
from mastermind.feedback.routes import MISS, NEAR, SECRET
from mastermind.feedback.scorer import shorten

_GAMES = {SECRET: [MISS, NEAR, "867"], "123": ["134", "213", "312", "143", "300", "555", "114"]}
_COUNTS = re.compile(r"\d[ x]*(green|yellow|red)|(green|yellow|red)s?: ?\d|\b\d[- ]digit|digit \d", re.IGNORECASE)
_TOTAL = re.compile(r"\b(\d+) +(?:attempt|guess|tr[yi]|go|turn)\w*\b(?!\S*\s*(?:left|remain|to spare)|[ :=#]*\d)")


def check_whole_game(reader: GameReader, findings: Findings) -> None:
    for secret, guesses in _GAMES.items():
        _check_leftovers(reader, secret, guesses, findings)
    played = play(reader.program, reader.route, SECRET, [*_GAMES[SECRET], SECRET])
    if len(played.replies) >= 3:
        _check_table(played, findings)
    in_other_words = reader.reading(int(SECRET * 2)).form == "win"
    if in_other_words and "greens" in findings.faults:  # The fault may be the scorer's, and not the wording's.
        findings.unchecked.append("win_wording")
    elif in_other_words:
        advice = Advice("The winning guess should be evaluated like any other: green, green, green.")
        advice.hints = ["Does your game show the evaluation before it stops, or stop first?"]
        findings.fault("win_wording", advice)


def check_ending(reader: GameReader, findings: Findings) -> None:
    """A win, and only a win, should end the game. It goes by the pairs that have been played so far."""
    win = reader.usual_win
    if win.crashed:
        advice = Advice("Your game breaks on the winning guess.", explain(win.run))
        findings.doubt(f"The game crashes on the winning guess. {advice.details[0]}", advice)
    elif win.goes_on:
        findings.doubt("The game does not stop on a win.", diagnosis.about(NO_STOP))
    elif reader.play(int(SECRET + MISS)).goes_on:
        for pair, game in list(reader.games.items()):
            ends = game.unanswered == win.unanswered and not game.crashed and pair % 1001
            if ends and not pairs.starts_with_zero(pair) and reader.reading(pair) != FAILED:
                story = "With the secret {}, the guess {} ended the game.".format(*pairs.codes(pair))
                findings.doubt(f"A wrong guess wins. {story}", diagnosis.about(TOO_SOON, story))
                return


def _check_leftovers(reader: GameReader, secret: str, guesses: list[str], findings: Findings) -> None:
    """Each guess should get what it gets as the first guess of a game."""
    guesses = [guess for guess in guesses if reader.reading(int(secret + guess)) != FAILED]
    played = play(reader.program, reader.route, secret, guesses)
    story = f"The secret was {secret}, and the guesses were {', '.join(guesses[: len(played.replies)])}."
    if played.crashed:
        advice = Advice("Your game breaks after several guesses.", [story, *explain(played.run)])
        findings.doubt("The game breaks after several guesses.", advice)
        return
    # The last reply of a game that ran out of attempts may hold a summary as well.
    replies = played.replies if played.goes_on else played.replies[:-1]
    alone = [reader.reading(int(secret + guess)).counts for guess in guesses[: len(replies)]]
    same = [reader.choice.read(reply).counts for reply in replies] == alone
    if not same and choose_reader(replies, alone).agreement < 1 and REMEMBERS.name not in findings.mistakes:
        advice = diagnosis.about(REMEMBERS, story, f"The last one got: {shorten(replies[-1])}")
        findings.doubt("A guess's colours depend on the guesses before it.", advice)


def _numbers(text: str) -> set[int]:
    return {int(number) for number in re.findall(r"(?<!\d)\d{1,2}(?!\d)", plain(text))}


def _runs(first: int, step: int, texts: list[str]) -> bool:
    return all(first + step * turn in _numbers(text) for turn, text in enumerate(texts))


def _check_table(played: Played, findings: Findings) -> None:
    """A column counts when its values are shown, whatever its heading, and even if only in a table at the end."""
    guesses = _GAMES[SECRET]
    finale = plain("".join(played.replies[3:]))
    patterns = [r"\D{0,4}".join(guess) for guess in guesses]
    replies = [plain(reply) for reply in played.replies[:3]]
    if not all(re.search(pattern, reply + finale) for pattern, reply in zip(patterns, replies, strict=True)):
        findings.fault("columns", _missing("Guess"))
    after = [re.sub(pattern, "|", reply) for pattern, reply in zip(patterns, replies, strict=True)]
    before = [text + prompt for text, prompt in zip([played.opening, *after[:2]], played.prompts, strict=False)]
    countdown = any(_runs(first, -1, texts) for texts in (after, before) for first in _numbers(texts[0]))
    counted = _runs(1, 1, after) or _runs(1, 1, before) or countdown or {1, 2, 3} <= _numbers(_COUNTS.sub("", finale))
    after, before = ([_COUNTS.sub("", text) for text in texts] for texts in (after, before))
    totals = {int(total) for total in _TOTAL.findall(finale.lower())}
    story = f"The secret was {SECRET}, and the guesses were {', '.join(guesses)} and {SECRET}."
    if not counted and (_runs(0, 1, after) or _runs(0, 1, before)):
        findings.fault("attempts", diagnosis.about(FROM_ZERO, story))
    elif (totals and not totals & {3, 4}) or (not counted and all(map(_numbers, after)) and not totals):
        details = [story, f"Your game showed: {shorten(replies[2] + finale)}"]
        hints = ["Which line adds one to the count, and how often does it run for each guess?"]
        findings.fault("attempts", Advice("The count of attempts is wrong.", details, hints=hints))
    elif not counted:
        findings.fault("columns", _missing("Attempts"))


def _missing(column: str) -> Advice:
    return Advice(
        f"After each guess, show the Guess, the Evaluation and the Attempts. Your game leaves out the {column}.",
        hints=["Which variable holds it? One print can show all three."],
    )
