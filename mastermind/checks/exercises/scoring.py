"""Exercises on greens and yellows."""

from collections.abc import Callable

from mastermind import rules
from mastermind.checks.exercises.attempt import Attempt, Wrong
from mastermind.checks.messages import wording
from mastermind.checks.messages.findings import Findings
from mastermind.checks.messages.result import Result
from mastermind.checks.project import pairs
from mastermind.checks.project.answers import Answers
from mastermind.checks.project.every_pair import settle
from mastermind.checks.project.judge_colours import judge_colours, wrong_counts
from mastermind.checks.project.mistakes import Evidence
from mastermind.checks.project.observe import find_mixed_comparison
from mastermind.checks.project.readers import read_exactly
from mastermind.checks.project.reading import Form
from mastermind.checks.project.scorer import Part, Scorer
from mastermind.checks.project.verdict import Counterexample, Finding, Verdict, finding
from mastermind.game import CODES


def _sample(attempt: Attempt) -> list[pairs.Pair]:
    return [pair for pair in pairs.sample() if attempt.exercise.repeats or not pair.has_repeat]


def _compare(attempt: Attempt, right: Callable[..., object], each_position: bool, hint: str) -> Result:
    sample = _sample(attempt)
    endings = [(0,), (1,), (2,)] if each_position else [()]
    calls = [(*pair, *ending) for pair in sample for ending in endings]
    attempt.expect_all([(arguments, (), right(*arguments)) for arguments in calls], hint)
    which = "of equal and unequal digits" if attempt.exercise.repeats else "with no repeated digit"
    return Result(f"{attempt.name} is right on {len(sample):,} pairs, which cover every pattern {which}.", True)


def is_green(attempt: Attempt) -> Result:
    hint = "`position` picks one digit out of the secret, and one out of the guess. Are those two the same?"
    return _compare(attempt, rules.is_green, True, hint)


def count_greens(attempt: Attempt) -> Result:
    hint = "The count should start at 0, and go up by 1 for each of the positions 0, 1 and 2 that is green."
    return _compare(attempt, lambda secret, guess: rules.count_pegs(secret, guess)[0], False, hint)


def is_yellow(attempt: Attempt) -> Result:
    hint = "A green digit is never yellow. Any other digit of the guess is yellow when the secret has it somewhere."
    if attempt.exercise.repeats:
        hint = "Greens claim first, and then yellows from left to right. Is there a digit left for this one?"
    return _compare(attempt, rules.is_yellow, True, hint)


def evaluate_guess(attempt: Attempt) -> Result:
    sample = _sample(attempt)
    attempt.cases = [(pair, (), rules.evaluate_guess(*pair)) for pair in sample]
    attempt.refuse_memory(attempt.cases[:10])
    scorer = Scorer((Part(attempt.function),), read_value=read_exactly)
    first = scorer.answers(scorer.runs(sample[:10]))
    _require_words(attempt, first)
    if first.examples[sample[0]].run.failed:  # The simplest pair of all.
        attempt.expect(*attempt.cases[0])
    if first.any(wrong_counts):  # Something to read while every pair is tried. Ten are too few to name a mistake.
        case = Counterexample(first, first.simplest(wrong_counts), first.count(wrong_counts))
        attempt.progress.early(Result("Here is a first look.", False, wording.advise(Finding("counts", example=case))))
    runs = scorer.runs(pair for pair in pairs.small_sample() if attempt.exercise.repeats or not pair.has_repeat)
    _require_words(attempt, scorer.answers(runs))
    codes = [code for code in CODES if attempt.exercise.repeats or not pairs.repeats(code)]
    answers = settle(scorer, runs, attempt.progress, codes, codes)
    _require_words(attempt, answers)
    verdict, source = Verdict(), attempt.live.reached
    judge_colours(verdict, [answers], answers, Evidence(source, source, find_mixed_comparison(scorer, None)))
    findings = Findings.of(verdict)
    for advice in findings.to_fix()[:1]:
        attempt.last = ((advice.example.secret, advice.example.guess), ()) if advice.example else None
        raise Wrong(advice, findings.mistakes)
    which = "pairs" if attempt.exercise.repeats else "pairs with no repeated digit"
    if answers.tried < len(codes) ** 2:
        return Result(f"{attempt.name} is right on {answers.tried:,} {which}. It is too slow to try on them all.", True)
    how = "I proved that." if answers.proved else "I tried each one."
    return Result(f"{attempt.name} is right on all {answers.tried:,} {which}. {how}", True)


def _require_words(attempt: Attempt, answers: Answers) -> None:
    """The counting is judged only when every call ends, and every answer is colours, written as the task asks."""
    for pair, answer in answers.examples.items():
        attempt.refuse_borrowing(answer.run)
        if answer.run.stuck_at:
            attempt.last = pair, ()
            raise Wrong(wording.advise(finding("never_returns", run=answer.run, **pair._asdict())))
    for pair in (pair for pair, answer in answers.examples.items() if answer.reading.form == Form.UNTIDY):
        hint = 'Return the colours as text: join a list with one word to an item. `["a"] * 2` is `["a", "a"]`.'
        attempt.expect(pair, (), rules.evaluate_guess(*pair), hint)
