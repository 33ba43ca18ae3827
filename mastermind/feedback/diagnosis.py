"""From wrong answers to advice: the mistake's name where it is known, and what the failures share where it is not."""

import re
from collections.abc import Callable
from dataclasses import replace

from mastermind.feedback import faults, pairs
from mastermind.feedback.answers import Answers, Test
from mastermind.feedback.mistakes import CATALOGUE, Mistake
from mastermind.feedback.mistakes.game import LOST_ZERO
from mastermind.feedback.pairs import REPEAT, ZERO, Counting, codes, repeats, true_counts
from mastermind.feedback.reading import FAILED, Reading
from mastermind.feedback.result import Advice, Example
from mastermind.game import CODES
from mastermind.rules import colour_words, count_pegs

Retry = Callable[[int], tuple[str, list[str]]]  # For a pair: the answer as the program gave it, and any error.

_GENERAL = {
    "counts": ("Your code gives the wrong colours here.", "Work this pair out by hand. Which digit claims which?"),
    "order": ("Every green should come before any yellow.", "In what order does your code add the colours?"),
    "reds": ("Red should come once, alone, and only when nothing else is earned.", "When does your code add a red?"),
    "words": ("Show the colours as words, such as: green, yellow.", "How could you turn each count into words?"),
    "untidy": (
        "The colours are right. Return them as one piece of text, in small letters, joined by a comma and a space.",
        'What does ", ".join(["green", "yellow"]) give?',
    ),
}
_TRACE_IT = "Call your function with this pair, and print its variables inside each loop to see where they go wrong."
_GROUPS: dict[str, Test] = {
    "every pair with no repeated digit": lambda kind, _: not kind & REPEAT,
    "every pair that does not start with 0": lambda kind, _: not kind & ZERO,
    "every pair that should get no yellow": lambda kind, _: true_counts(kind)[1] == 0,
    "every pair that should get no green": lambda kind, _: true_counts(kind)[0] == 0,
    "every pair that should get red": lambda kind, _: true_counts(kind) == (0, 0),
    "every winning guess": lambda kind, _: true_counts(kind) == (3, 0),
}


def _features(every_pair: bool) -> dict[str, Callable[[str, str], bool]]:
    """A sample favours some digits, so only a full sweep can blame one."""

    def has(digit: str) -> Callable[[str, str], bool]:
        return lambda secret, guess: digit in secret + guess

    def green_at(place: int) -> Callable[[str, str], bool]:
        return lambda secret, guess: secret[place] == guess[place]

    return {
        "the guess is the secret": lambda secret, guess: secret == guess,
        "the guess repeats a digit": lambda _, guess: repeats(guess),
        "the secret repeats a digit": lambda secret, _: repeats(secret),
        "a number starts with 0": lambda secret, guess: "0" in (secret[0], guess[0]),
        **{f"there is a {digit}": has(digit) for digit in "0123456789" * every_pair},
        **{f"the digit at position {place} is green": green_at(place) for place in range(3)},
        "no digit matches": lambda secret, guess: not set(secret) & set(guess),
        "a digit is repeated": lambda secret, guess: repeats(secret) or repeats(guess),
        "there should be a yellow": lambda secret, guess: true_counts(pairs.kinds()[int(secret + guess)])[1] > 0,
        "there should be a green": lambda secret, guess: pairs.kinds()[int(secret + guess)] & pairs.COUNTS >= 4,
    }


def name_counting(answers: Answers) -> list[Mistake]:
    """The counting mistake that gives exactly these counts, and a lost zero if that explains the rest."""
    if not answers.any(faults.wrong_counts):
        return []
    known = [(mistake, wrong) for mistake in CATALOGUE.values() if mistake.about == "counts" for wrong in mistake.wrong]
    known += [(_mirrored(mistake), _swapped(wrong)) for mistake, wrong in known]
    sample = {pair: answers[pair] for pair in pairs.sample()} if answers.complete else dict(answers.items())
    kinds = pairs.kinds()
    ordinary = [(codes(pair), answer) for pair, answer in sample.items() if not kinds[pair] & ZERO]
    for mistake, wrong in [(None, count_pegs), *known]:
        if not all(wrong(*pair) == answer.counts or _is_win(pair, answer) for pair, answer in ordinary):
            continue
        differences = _differences(answers, wrong)
        named = [mistake] if mistake else []
        if not differences:
            return named
        # Losing a zero spoils many of the pairs that start with one, which are about a fifth of all pairs.
        if all(kinds[pair] & ZERO for pair in differences) and len(differences) > len(answers.tried) / 100:
            return [*named, LOST_ZERO]
    return []


def _is_win(pair: tuple[str, str], answer: Reading) -> bool:
    """Many programs spot a win before they count anything, so a right win says nothing about their counting."""
    return pair[0] == pair[1] and answer.counts == (3, 0)


def _differences(answers: Answers, wrong: Counting) -> list[int]:
    if answers.complete:
        table = _table(wrong)
        packed = answers.ids.translate(bytes(_pack(answer.counts) for answer in answers.readings).ljust(256))
        rows = [row for row in range(0, len(table), 1000) if table[row : row + 1000] != packed[row : row + 1000]]
        found = [pair for row in rows for pair in range(row, row + 1000) if table[pair] != packed[pair]]
    else:
        found = [pair for pair, answer in answers.items() if wrong(*codes(pair)) != answer.counts]
    return [pair for pair in found if pair % 1001 or not _is_win(codes(pair), answers[pair])]


def _pack(counts: tuple[int, int]) -> int:
    return 15 * counts[0] + counts[1] if 0 <= min(counts) <= max(counts) < 15 else 255


def _table(wrong: Counting) -> bytes:
    table = pairs.table(lambda secret, guess: _pack(wrong(secret, guess)))
    if all(table[pair] == _pack(wrong(*codes(pair))) for pair in pairs.sample()):
        return table
    return bytes(_pack(wrong(secret, guess)) for secret in CODES for guess in CODES)  # It cares which digit is which.


def _swapped(wrong: Counting) -> Counting:
    return lambda secret, guess: wrong(guess, secret)


def _mirrored(mistake: Mistake) -> Mistake:
    def swap(text: str) -> str:
        return re.sub(r"\b(secret|guess)\b", lambda word: "guess" if word[0] == "secret" else "secret", text)

    return replace(mistake, explanation=swap(mistake.explanation), hints=tuple(map(swap, mistake.hints)))


def name_layout(answers: Answers) -> list[Mistake]:
    named = []
    worded = [answer for answer in answers.readings if answer.form in ("words", "untidy")]
    for mistake in CATALOGUE.values():
        if mistake.about == "reds" and answers.any(faults.wrong_reds):
            fits = (all(a.letters.count("R") == wrong(*a.counts) for a in worded) for wrong in mistake.wrong)
        elif mistake.about == "order" and answers.any(faults.wrong_order):
            mixed = answers.where(lambda kind, answer: not kind & ZERO and min(answer.counts) > 0)
            fits = (all(_in_order(wrong, pair, answers[pair]) for pair in mixed) for wrong in mistake.wrong)
        else:
            continue
        if any(fits):
            named.append(mistake)
    return named


def _in_order(wrong: Callable[..., set[str]], pair: int, answer: Reading) -> bool:
    return answer.letters.replace("R", "") in wrong(*codes(pair), *answer.counts)


def about(mistake: Mistake, *details: str) -> Advice:
    return Advice(mistake.explanation, list(details), hints=list(mistake.hints), mistake=mistake.name)


def borrowed(name: str) -> Advice:
    return Advice(f"This uses the kit's own {name}, which does not count as your work. Write your own version.")


def misnamed(colour: str, word: str) -> Advice:
    return Advice(f'Your code says "{word}" where it should say "{colour}". Use exactly that word.')


def never_finishes(pair: int, details: list[str]) -> Advice:
    secret, guess = codes(pair)
    hints = ["Print the variables in your loop's condition. Do they change each time round?"]
    headline = f"Your code does not finish for secret {secret} and guess {guess}."
    return Advice(headline, details, example(pair, "no answer", FAILED), hints)


def example(pair: int, actual: str, answer: Reading) -> Example:
    return Example(*codes(pair), colour_words(*count_pegs(*codes(pair))), actual, answer.colours[:9])


def advise(answers: Answers, test: Test, topic: str, mistake: Mistake | None, retry: Retry) -> Advice:
    """Advice on the simplest pair that the test picks out. The topic is counts, order, reds or words."""
    pair = answers.simplest(test)
    actual, error = retry(pair)
    headline, question = _GENERAL[topic]
    if answers[pair] == FAILED:
        headline, question = "Your code gives no answer here.", "What is special about this secret and guess?"
    advice = Advice(headline, error, example(pair, actual, answers[pair]), [question, _TRACE_IT])
    if topic == "counts":
        test = faults.wrong_counts
    elif topic in faults.FORMAT:
        test = faults.FORMAT[topic]
    failing = answers.where(test)
    advice.details.append(f"This goes wrong on {len(failing):,} of the {len(answers.tried):,} pairs tried.")
    if mistake:
        secret, guess = codes(pair)
        digit = max(guess, key=lambda d: (d in secret, (secret + guess).count(d), _is_green(d, secret, guess)))
        advice.headline, advice.hints = mistake.explanation.format(digit=digit), list(mistake.hints)
        advice.mistake = mistake.name
    else:
        shared = [text for text, has in _features(answers.complete).items() if all(has(*codes(p)) for p in failing)]
        if any("repeats" in text for text in shared):
            shared.remove("a digit is repeated")
        if shared and len(failing) > 1:
            advice.details.append(f"In every one of them, {' and '.join(shared[:2])}.")
    if topic == "counts":
        advice.details += _already_right(answers)
    return advice


def _is_green(digit: str, secret: str, guess: str) -> bool:
    return (digit, digit) in zip(secret, guess, strict=True)


def _already_right(answers: Answers) -> list[str]:
    def all_right(group: Test) -> bool:
        wrong = answers.any(lambda kind, answer: group(kind, answer) and faults.wrong_counts(kind, answer))
        return not wrong and answers.any(group)

    right = [text for text, group in _GROUPS.items() if all_right(group)][:1]
    if not answers.any(lambda kind, answer: answer.greens != true_counts(kind)[0]):
        right.append("the number of greens on every pair")
    return [f"Already right: {', and '.join(right)}."] if right else []
