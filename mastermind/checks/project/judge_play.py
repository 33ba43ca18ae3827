"""Judge what only whole games show: how one ends, what carries over between guesses, and which secrets it draws."""

import re
from collections.abc import Collection

from mastermind.checks.project.find_reader import choose_reader
from mastermind.checks.project.judge_table import judge_table
from mastermind.checks.project.observe import GameSeen
from mastermind.checks.project.pairs import Pair, repeats
from mastermind.checks.project.playing import Exchange, Transcript
from mastermind.checks.project.reading import FAILED, NOTHING, WORDS, Form, plain, words
from mastermind.checks.project.verdict import Fact, Finding, Verdict, about_game, finding

_YOU_WIN = re.compile(r"\byou(?:'ve| have)? (?:win|won|(?:got|guessed|cracked|found) it)\b(?!')|\bcongrat|\bwinner\b")
_NOT_YET = re.compile(r"\b(not|if|until|when|to|before|and|unless|did|can|will)\b|n't")


def judge_play(verdict: Verdict, game: GameSeen) -> None:
    verdict.checked.add(Fact.PLAYABLE)
    if problem := _with_a_miss(game) or _with_the_secret(game) or _with_a_win(game) or _with_several_guesses(game):
        # With no clue that the kit can read, it cannot be sure that it has found the secret either.
        is_understood = game.shows_clues or problem.run or problem.kind == "ends_early"
        if not is_understood:
            verdict.unread(about_game("no_colours", game.manner.miss))
            return
        verdict.broken(problem)
    # Three guesses that earn nothing must get one clue. Otherwise some were typed at another question.
    misses = game.counting_game.exchanges[:3]
    clues = {game.manner.read(turn.reply).counts for turn in misses}
    refused = [turn for turn in misses if game.as_first_guess[Pair(game.secret, turn.guess)].reading == FAILED]
    if len(misses) == 3 and len(clues) == 1 and not refused and game.shows_clues:
        judge_table(verdict, game.counting_game)
    win = game.winning_answer.reading
    if win.letters == "GGG":
        verdict.decide(Fact.WIN_WORDING, None)
    elif win.form == Form.WIN and not verdict.fails(Fact.GREENS, Fact.WORDS):
        verdict.decide(Fact.WIN_WORDING, finding("win_wording", shown=game.manner.win.reply))


def _with_a_miss(game: GameSeen) -> Finding | None:
    miss = game.manner.miss
    if miss.crashed:
        return about_game("crash", miss)
    for pair, short_game in game.short_games.items():
        if short_game.crashed and (pair.is_ordinary or short_game.run.stuck_at):
            return about_game("crash", short_game)
    if miss.waiting_at is None:
        return about_game("ends_early", miss)
    if not game.shows_clues and not game.misnamed:
        return about_game("no_colours", miss)
    sentences = re.split(r"[\n.!]", plain(miss.reply).lower())
    if any(_YOU_WIN.search(sentence) and not _NOT_YET.search(sentence) for sentence in sentences):
        return about_game("false_win", miss)
    return None


def _with_the_secret(game: GameSeen) -> Finding | None:
    if held := game.held:
        later_on = [held.after_two_misses, held.after_three_misses] if game.way.drawn_late else [held.after_two_misses]
        for later in later_on:
            if later.isdigit() and sorted(later) != sorted(held.at_first):
                first = held.at_first.zfill(3)
                return finding("new_secret", "a new secret for every guess", first=first, later=later.zfill(3))
    if len(game.draws.odd) > game.draws.tries / 100:
        odd = game.draws.odd[0]
        return (
            finding("crash_at_start", run=odd.game.run) if odd.game.crashed else finding("odd_secret", secret=odd.held)
        )
    return None


def _with_a_win(game: GameSeen) -> Finding | None:
    manner, held = game.manner, game.held
    if manner.win.crashed:
        return about_game("crash_on_a_win", manner.win)
    if not manner.stops:
        if game.winning_answer.reading.counts != (3, 0):
            return about_game("cannot_win", manner.win)
        starts_a_new_game = held and held.after_a_win.isdigit() and held.after_a_win != held.at_first
        return None if starts_a_new_game else about_game("no_stop", manner.win, "play goes on after a win")
    if all(ending.breaks_by_itself for ending in game.endings):
        return about_game("crash_at_the_end", game.endings[0])
    winning_words = set(words(manner.win.reply)) - set(WORDS.values())
    for pair, short_game in game.short_games.items():
        if not pair.is_win and not pair.starts_with_zero and manner.won(short_game):
            if winning_words <= set(words(short_game.reply)):
                return about_game("too_soon", short_game, "a wrong guess wins")
            return about_game("ends_early", short_game)
    return None


def _with_several_guesses(game: GameSeen) -> Finding | None:
    for long_game in [*game.long_games, game.counting_game]:
        if long_game.crashed:
            return about_game("crash_later", long_game)
        if len(long_game.exchanges) < 3:
            return about_game("ends_early", long_game)
        if turn := _scored_differently(game, long_game):
            # A guess that is refused, or starts with 0, may only be read in another way than a first guess is.
            is_plain = game.manner.read(turn.reply) != NOTHING and turn.guess[0] != "0"
            found = about_game("carries_over", long_game, "remembers earlier calls" if is_plain else "")
            alone = game.short_games[Pair(long_game.secret, turn.guess)].reply
            found.evidence |= {"guess": turn.guess, "alone": alone, "later": turn.reply}
            return found
    if game.lost_game.crashed and game.lost_game.run.error:
        return about_game("crash_later", game.lost_game)
    late_win = game.counting_game
    if game.manner.stops and len(late_win.exchanges) == 4 and not game.manner.ended(late_win):
        return about_game("cannot_win", late_win)
    return None


def _scored_differently(game: GameSeen, long_game: Transcript) -> Exchange | None:
    """The first guess that gets other colours than it does as the first of a game."""
    # The last reply of a game may hold a summary as well.
    turns = long_game.exchanges[:-1] if game.manner.ended(long_game) else long_game.exchanges
    expected = {}
    for turn in turns:
        alone = game.as_first_guess[Pair(long_game.secret, turn.guess)].reading
        if turn.guess != long_game.secret and alone != FAILED:
            expected[turn] = alone.counts
    for turn, counts in expected.items():
        # A game may print its whole table each time, so the guess's own row will do.
        rows = [line for line in plain(turn.reply).splitlines() if re.search(turn.echo, line)]
        if all(game.manner.read(text).counts != counts for text in (turn.reply, *rows)):
            _, agreement = choose_reader([one.reply for one in expected], list(expected.values()))
            return turn if agreement < 1 else None
    return None


def judge_secrets(secrets: Collection[str], tries: int) -> list[Finding]:
    """What is wrong with a way of drawing that gave these different secrets, in a thousand tries or more."""
    lowest, highest = min(secrets), max(secrets)
    evidence = {"draws": tries, "different": len(secrets), "lowest": int(lowest), "highest": int(highest)}
    digits = set("".join(secrets))
    mistakes = []
    if len(secrets) > 100:  # With fewer, something else is wrong.
        if lowest >= "100":
            mistakes.append("secret never starts with 0")
        if not any(map(repeats, secrets)):
            mistakes.append("secret never repeats a digit")
        if max(digits) == "8" or (len(secrets) > 890 and highest == "998"):
            mistakes.append("secret stops one short")
    if not mistakes and (len(secrets) < 950 or lowest != "000" or highest != "999"):
        return [Finding("narrow_secrets", evidence=evidence)]
    return [Finding("narrow_secrets", mistake, evidence=evidence) for mistake in mistakes]
