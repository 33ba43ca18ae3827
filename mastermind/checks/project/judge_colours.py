"""Judge the numbers of greens and yellows in a program's answers, and the way that it shows them."""

from collections.abc import Callable
from typing import NamedTuple

from mastermind.checks.project import mistakes
from mastermind.checks.project.answers import Answers, Test
from mastermind.checks.project.mistakes import Evidence
from mastermind.checks.project.pairs import Pair, repeats
from mastermind.checks.project.reading import FAILED, Form, Reading
from mastermind.checks.project.verdict import COUNTING, FORMAT, Counterexample, Fact, Finding, Verdict

_NAMES_EACH_COLOUR = (Form.WORDS, Form.UNTIDY, Form.SYMBOLS)


def wrong_counts(pair: Pair, reading: Reading) -> bool:
    return reading.counts != pair.right_counts


def _wrong_greens(pair: Pair, reading: Reading) -> bool:
    return reading.greens != pair.right_counts[0]


def _wrong_reds(pair: Pair, reading: Reading) -> bool:
    if not reading.letters and pair.right_counts != (0, 0):
        return False  # What is missing there is a green or a yellow.
    wanted = 1 if reading.counts == (0, 0) else 0
    return reading.form in _NAMES_EACH_COLOUR and reading.letters.count("R") != wanted


# For each fact, the test that an answer breaks it.
BREAKS: dict[Fact, Test] = {
    Fact.GREENS: lambda pair, reading: not pair.has_repeat and _wrong_greens(pair, reading),
    Fact.YELLOWS: lambda pair, reading: not pair.has_repeat and reading.yellows != pair.right_counts[1],
    Fact.REPEATS: lambda pair, reading: pair.has_repeat and wrong_counts(pair, reading),
    Fact.WORDS: lambda _, reading: reading.form in (Form.COUNTS, Form.NUMBERS, Form.SYMBOLS),
    Fact.ORDER: lambda _, reading: "YG" in reading.letters.replace("R", ""),
    Fact.REDS: _wrong_reds,
}
# What must have been seen before a fact of format can be said to hold.
_PUTS_TO_THE_TEST: dict[Fact, Test] = {
    Fact.WORDS: lambda _, reading: bool(reading.letters),
    Fact.ORDER: lambda _, reading: "G" in reading.letters and "Y" in reading.letters,
    Fact.REDS: lambda _, reading: reading.form in _NAMES_EACH_COLOUR and reading.counts == (0, 0),
}
# These two describe a fault that has no name. wording.toml has the words for each.
_GROUPS: dict[str, Callable[[Pair], bool]] = {
    "no_repeats": lambda pair: not pair.has_repeat,
    "no_zero": lambda pair: not pair.starts_with_zero,
    "no_yellow": lambda pair: pair.right_counts[1] == 0,
    "no_green": lambda pair: pair.right_counts[0] == 0,
    "red": lambda pair: pair.right_counts == (0, 0),
}
_FEATURES: dict[str, Callable[[Pair], bool]] = {
    "a_win": lambda pair: pair.is_win,
    "guess_repeats": lambda pair: repeats(pair.guess),
    "secret_repeats": lambda pair: repeats(pair.secret),
    "zero_first": lambda pair: pair.starts_with_zero,
    "first_green": lambda pair: pair.secret[0] == pair.guess[0],
    "second_green": lambda pair: pair.secret[1] == pair.guess[1],
    "third_green": lambda pair: pair.secret[2] == pair.guess[2],
    "no_match": lambda pair: pair.right_counts == (0, 0),
    "a_yellow": lambda pair: pair.right_counts[1] > 0,
    "a_green": lambda pair: pair.right_counts[0] > 0,
    "a_repeat": lambda pair: pair.has_repeat,
}


class _Check(NamedTuple):
    """One fact, in one set of answers, on the pairs with a 0 in front or on those without."""

    fact: Fact
    answers: Answers
    with_zero: bool = False

    def is_broken_by(self, pair: Pair, reading: Reading) -> bool:
        return pair.starts_with_zero == self.with_zero and BREAKS[self.fact](pair, reading)

    @property
    def fails(self) -> bool:
        return self.answers.any(self.is_broken_by)


def judge_colours(verdict: Verdict, counted: list[Answers], shown: Answers | None, evidence: Evidence) -> None:
    """Judge the counts in `counted`, and the format of the answers that the player is shown."""
    verdict.judged = True
    verdict.checked |= {*COUNTING, Fact.ZEROS}
    checks = [_Check(fact, answers) for fact in COUNTING for answers in counted]
    if shown:
        checks += [_Check(fact, shown) for fact in FORMAT]
        judged_facts = [Fact.WORDS] if shown.any(BREAKS[Fact.WORDS]) else FORMAT
        verdict.checked |= {fact for fact in judged_facts if shown.any(_PUTS_TO_THE_TEST[fact])}

    for check in checks:
        if check.fails and check.fact not in verdict.faults:
            verdict.decide(check.fact, _earlier_finding(verdict, check) or _playable(check, shown, evidence))

    _judge_zeros(verdict, checks, shown, evidence)


def _judge_zeros(verdict: Verdict, checks: list[_Check], shown: Answers | None, evidence: Evidence) -> None:
    """Pairs that start with 0 count against "zeros", and only where they break something more."""
    for fact, answers, _ in checks:
        fails_anyway = verdict.fails(*FORMAT) if fact in FORMAT else verdict.fails(fact)
        with_zero = _Check(fact, answers, with_zero=True)
        if with_zero.fails and not fails_anyway:
            verdict.decide(Fact.ZEROS, _playable(with_zero, shown, evidence))
            return


def _earlier_finding(verdict: Verdict, check: _Check) -> Finding | None:
    """One mistake, or one example, often accounts for several wrong counts."""
    for fact, found in verdict.faults.items():
        example = found.example
        if not (fact in COUNTING and check.fact in COUNTING and example and example.answers is check.answers):
            continue
        if found.mistake or check.is_broken_by(example.pair, example.answer.reading):
            return found
    return None


def _playable(check: _Check, shown: Answers | None, evidence: Evidence) -> Finding:
    """The finding, with an example that the student can play in their own game, if the fault shows there."""
    found = _finding(check, evidence)
    if shown is None or shown.function or shown is check.answers or not found.example:
        return found
    in_the_game = check._replace(answers=shown)
    for pair in shown.where(in_the_game.is_broken_by):
        if shown.examples[pair].reading != FAILED:
            found.example.pair, found.example.played = pair, shown.examples[pair]
            return found
    found.example.out_of_reach = True
    return _finding(in_the_game, evidence) if in_the_game.fails else found


def _finding(check: _Check, evidence: Evidence) -> Finding:
    answers = check.answers
    pair = answers.simplest(check.is_broken_by)
    if check.fact in FORMAT:
        example = Counterexample(answers, pair, answers.count(BREAKS[check.fact]), of_format=True)
        return Finding(check.fact, mistakes.in_format(check.fact, answers), example)
    mistake = mistakes.lost_zero(answers, evidence) if check.with_zero else mistakes.in_counts(answers, evidence)
    example = Counterexample(answers, pair, answers.count(wrong_counts), right=_already_right(answers))
    if not mistake and example.failing > 1:
        example.shared = _shared_by_all_failures(answers)
    kind = "counts"
    if example.answer.reading == FAILED:
        kind = "no_answer" if example.answer.run.failed else _kind_of_refusal(pair, answers)
        mistake = mistake if example.answer.run.failed else ""
    return Finding(kind, mistake, example, line=evidence.mixed_comparison if mistake == mistakes.MIXED_TYPES else None)


def _kind_of_refusal(pair: Pair, answers: Answers) -> str:
    """A cause is named only if the game takes other guesses with those same digits."""
    taken = [other.guess for other in answers.where(lambda _, reading: reading != FAILED)]
    if not set(pair.guess) <= set("".join(taken)):
        return "no_answer"
    if pair.guess[0] == "0" and all(guess[0] != "0" for guess in taken):
        return "refuses_zero"
    if repeats(pair.guess) and not any(map(repeats, taken)):
        return "refuses_repeats"
    return "no_answer"


def _shared_by_all_failures(answers: Answers) -> list[str]:
    failing = list(answers.where(wrong_counts))
    shared = [name for name, has in _FEATURES.items() if all(map(has, failing))]
    if "guess_repeats" in shared or "secret_repeats" in shared:
        shared.remove("a_repeat")
    return shared[:2]


def _already_right(answers: Answers) -> list[str]:
    tests = [wrong_counts, *(BREAKS[fact] for fact in FORMAT)]
    wrong = [kind for kind, reading in answers.tally if any(test(kind, reading) for test in tests)]
    tried = [kind for kind, _ in answers.tally]
    groups = [name for name, holds in _GROUPS.items() if any(map(holds, tried)) and not any(map(holds, wrong))]
    return groups[:1] if answers.any(_wrong_greens) else [*groups[:1], "greens"]
