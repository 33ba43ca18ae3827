"""Exercises on greens and yellows."""

from collections.abc import Callable
from dataclasses import replace

from mastermind import rules
from mastermind.feedback import diagnosis, errors, faults, pairs
from mastermind.feedback.answers import Answers
from mastermind.feedback.exercises.attempt import Attempt, Wrong
from mastermind.feedback.findings import Findings
from mastermind.feedback.reading import Reading, as_text, read_words, stand_in
from mastermind.feedback.result import Advice, Result
from mastermind.feedback.scorer import Part, Scorer, shorten, show
from mastermind.game import CODES


def _is_plain(pair: int) -> bool:
    return not any(map(pairs.repeats, pairs.codes(pair)))


def _sample(attempt: Attempt) -> list[int]:
    return [pair for pair in pairs.sample() if attempt.repeats or _is_plain(pair)]


def _compare(attempt: Attempt, right: Callable[..., object], each_position: bool, *hints: str) -> Result:
    endings = [(0,), (1,), (2,)] if each_position else [()]
    calls = [(*pairs.codes(pair), *ending) for pair in _sample(attempt) for ending in endings]
    attempt.refuse_outside_influence(calls[:20])
    for arguments in calls:
        attempt.expect(arguments, right(*arguments), *hints)
    which = "every pattern of equal and unequal digits" if attempt.repeats else "every pattern with no repeated digit"
    return Result(f"{attempt.name} is right on {len(_sample(attempt)):,} pairs, which cover {which}.", True)


def is_green(attempt: Attempt) -> Result:
    hints = ("Which digit of each number does position pick out?", "Compare those two digits, and return the result.")
    return _compare(attempt, rules.is_green, True, *hints)


def count_greens(attempt: Attempt) -> Result:
    hints = (
        "Print the position and the count inside your loop. Does it reach 0, 1 and 2, and count only the greens?",
        "Look at where the loop starts, at the test for a green, and at whether return comes after the loop.",
    )
    return _compare(attempt, lambda secret, guess: rules.count_pegs(secret, guess)[0], False, *hints)


def is_yellow(attempt: Attempt) -> Result:
    claimed = "Greens claim first, and then yellows from left to right. Is there a digit left for this one?"
    second = claimed if attempt.repeats else "Two things must be true: it is not green, and the target has it."
    return _compare(attempt, rules.is_yellow, True, "Can a digit be both green and yellow?", second)


def _read_exactly(value: object) -> Reading:
    answer = read_words(as_text(value))
    return answer if value == ", ".join(answer.colours) else answer._replace(form="untidy")


def evaluate_guess(attempt: Attempt) -> Result:
    some = _sample(attempt)
    attempt.refuse_outside_influence([pairs.codes(pair) for pair in some[:10]])
    scorer = Scorer((Part(attempt.function),), judge=_read_exactly)
    _require_words(attempt, scorer)
    _show_first_failure(attempt, scorer, scorer.answers(some[:10]))
    runs = scorer.guarded(some)
    for pair, run in runs.items():
        attempt.refuse_borrowing(run)
        if run.stuck_at:
            raise Wrong(diagnosis.never_finishes(pair, errors.explain(run)))
    if attempt.repeats and not all(run.failed for run in runs.values()):  # A million errors would show nothing more.
        answers = scorer.sweep(attempt.progress)
    else:
        answers = Answers.of({pair: scorer.reading(pair, run) for pair, run in runs.items()})
        if _diagnose(attempt, scorer, answers) is None:
            answers = _sweep_plain_pairs(attempt, scorer)
    which = "pairs" if attempt.repeats else "pairs with no repeated digit"
    passed = Result(f"{attempt.name} is right on all {len(answers.tried):,} {which}.", True)
    failed = _diagnose(attempt, scorer, answers)
    return passed if failed is None else failed


def _require_words(attempt: Attempt, scorer: Scorer) -> None:
    """Where no answer has a colour in it, the trouble is the kind of answer, and not the counting."""
    coloured = pairs.WORKED[:5]  # None of these gets red.
    runs = [run for run in scorer.guarded(coloured).values() if not run.failed]
    truth = [rules.count_pegs(*pairs.codes(pair)) for pair in coloured]
    if len(runs) == len(truth) and (misnamed := stand_in([as_text(run.value) for run in runs], truth)):
        raise Wrong(diagnosis.misnamed(*misnamed))
    if runs and not any(read_words(as_text(run.value)).letters or run.value == "" for run in runs):
        details = [f"{attempt.written(('123', '134'))} gave {shorten(show(attempt.value('123', '134')))}."]
        raise Wrong(Advice('Return the colours as text, such as "green, yellow".', details))


def _sweep_plain_pairs(attempt: Attempt, scorer: Scorer) -> Answers:
    plain = {code for code in CODES if not pairs.repeats(code)}

    def skipping_repeats(secret: str, guess: str) -> object:
        return attempt.function(secret, guess) if secret in plain and guess in plain else ""

    swept = replace(scorer, parts=(Part(skipping_repeats),)).sweep(attempt.progress)
    tried = [pair for pair, kind in enumerate(pairs.kinds()) if not kind & pairs.REPEAT]
    return Answers(tried, bytes(swept.ids[pair] for pair in tried), swept.readings)


def _show_first_failure(attempt: Attempt, scorer: Scorer, answers: Answers) -> None:
    """Something to read while every pair is tried. It names no mistake: ten pairs are too few for that."""
    for topic, test in {"counts": faults.wrong_counts, "order": faults.wrong_order, "reds": faults.wrong_reds}.items():
        if answers.any(test):
            attempt.progress.early(attempt.failed(diagnosis.advise(answers, test, topic, None, scorer.retry)))
            return


def _diagnose(attempt: Attempt, scorer: Scorer, answers: Answers) -> Result | None:
    findings = Findings()
    findings.judge([(answers, scorer.retry)], (answers, scorer.retry))
    if findings.faults:
        return attempt.failed(next(iter(findings.faults.values())), findings.mistakes)
    if answers.any(_untidy):
        return attempt.failed(diagnosis.advise(answers, _untidy, "untidy", None, scorer.retry))
    return None


def _untidy(_kind: int, answer: Reading) -> bool:
    return answer.form == "untidy"
