"""The ways in which one answer can be wrong, and which of the marking scheme's facts a program's answers break."""

from mastermind.feedback.answers import Answers, Test
from mastermind.feedback.pairs import REPEAT, ZERO, true_counts
from mastermind.feedback.reading import Reading


def wrong_counts(kind: int, answer: Reading) -> bool:
    return answer.counts != true_counts(kind)


def wrong_order(_kind: int, answer: Reading) -> bool:
    return "YG" in answer.letters.replace("R", "")


def wrong_reds(_kind: int, answer: Reading) -> bool:
    return answer.form in ("words", "untidy", "symbols") and answer.letters.count("R") != (answer.counts == (0, 0))


COUNTING: dict[str, Test] = {
    "greens": lambda kind, answer: not kind & REPEAT and answer.greens != true_counts(kind)[0],
    "yellows": lambda kind, answer: not kind & REPEAT and answer.yellows != true_counts(kind)[1],
    "repeats": lambda kind, answer: bool(kind & REPEAT) and wrong_counts(kind, answer),
}
FORMAT: dict[str, Test] = {
    "words": lambda _kind, answer: answer.form in ("counts", "symbols"),
    "order": wrong_order,
    "reds": wrong_reds,
}


def _starting_with_zero(wanted: bool, test: Test) -> Test:
    return lambda kind, answer: bool(kind & ZERO) == wanted and test(kind, answer)


def find_faults(counted: list[Answers], shown: Answers) -> dict[str, tuple[Answers, Test]]:
    """Each fault, with the answers and the test that show it.

    Pairs that start with 0 are kept apart: they count against "zeros", and only if they break a further fact.
    """
    evidence = [(name, answers, test) for name, test in COUNTING.items() for answers in counted]
    evidence += [(name, shown, test) for name, test in FORMAT.items()]
    faults: dict[str, tuple[Answers, Test]] = {}
    for name, answers, test in evidence:
        if answers.any(_starting_with_zero(False, test)):
            faults.setdefault(name, (answers, _starting_with_zero(False, test)))
    for name, answers, test in evidence:
        already = name in faults or (name in FORMAT and faults.keys() & FORMAT.keys())
        if not already and answers.any(_starting_with_zero(True, test)):
            faults.setdefault("zeros", (answers, _starting_with_zero(True, test)))
    return faults
