"""Exercises that pick at random."""

import random

from mastermind.feedback import diagnosis, randomness
from mastermind.feedback.exercises.attempt import Attempt, Wrong
from mastermind.feedback.mistakes.game import LOST_ZERO, ONE_SHORT
from mastermind.feedback.result import Advice, Result
from mastermind.feedback.scorer import shorten, show


def random_digit(attempt: Attempt) -> Result:
    random.seed(0)
    values = [attempt.value() for _ in range(randomness.DRAWS)]
    for value in values:
        if type(value) is not int or not 0 <= value <= 9:
            hints = ["What does random.randint give, and does it include its last number?"]
            if isinstance(value, str):
                hints = ["The quotes show that this is text. Which part of your code turns the number into text?"]
            raise Wrong(
                Advice(f"It should give a whole number from 0 to 9, but gave {shorten(show(value))}.", hints=hints)
            )
    missing = [str(digit) for digit in range(10) if digit not in values]
    story = f"In {len(values)} calls, it never gave {' or '.join(missing)}."
    if missing == ["9"]:
        raise Wrong(diagnosis.about(ONE_SHORT, story))
    if missing:
        hints = ["Is a new number picked inside the function? What are the smallest and biggest it can be?"]
        raise Wrong(Advice("Every digit from 0 to 9 should be possible.", [story], hints=hints))
    return Result(f"In {len(values)} calls, {attempt.name} gave every digit from 0 to 9, and nothing else.", True)


def make_secret(attempt: Attempt) -> Result:
    def draw(seed: int) -> str:
        random.seed(seed)
        secret = attempt.value()
        if isinstance(secret, str) and secret.isdigit() and len(secret) == 3:
            return secret
        story = f'It should give three digits as text, such as "007", but gave {shorten(show(secret))}.'
        if isinstance(secret, str) and secret.isdigit() and len(secret) == 2 and seed > 0:
            raise Wrong(diagnosis.about(LOST_ZERO, story))
        raise Wrong(Advice(story, hints=['What is 1 + 2? What is "1" + "2"?', "str() turns a number into text."]))

    if problems := randomness.judge_secrets(draw):
        return attempt.failed(problems[0], [advice.mistake for advice in problems if advice.mistake])
    return Result(f"In {randomness.DRAWS} calls, {attempt.name} gave every digit in every place.", True)
