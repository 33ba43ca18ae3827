import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import counts

from mastermind.rules import count_pegs
from mastermind.solver import Contradiction, Solver, score

TOTALS = {
    "first": (7471, 8146),
    "minimax": (5801, 5505),
    "expected_size": (5696, 5393),
    "entropy": (5722, 5310),
    "most_parts": (5668, 5377),
}


def guesses_needed(secret, colors, strategy="entropy"):
    solver = Solver(len(secret), colors, strategy)
    for attempt in range(1, 30):
        guess = solver.next_guess()
        if guess == secret:
            return attempt
        solver.learn(guess, *counts(secret, guess))
    pytest.fail(f"never found {secret}")


@pytest.mark.parametrize("strategy", TOTALS)
def test_totals_over_every_secret(strategy):
    classic = [guesses_needed(secret, 6, strategy) for secret in itertools.product(range(6), repeat=4)]
    ours = [guesses_needed(secret, 10, strategy) for secret in itertools.product(range(10), repeat=3)]
    assert (sum(classic), sum(ours)) == TOTALS[strategy]
    assert strategy != "minimax" or max(classic) == 5


@given(st.data(), st.integers(1, 24), st.integers(1, 10))
def test_array_scoring_agrees_with_the_rules(data, slots, colors):
    codes = st.lists(st.lists(st.integers(0, colors - 1), min_size=slots, max_size=slots), min_size=1, max_size=4)
    guesses, secrets = data.draw(codes), data.draw(codes)
    table = score(np.array(guesses, np.uint8).T, np.array(secrets, np.uint8).T).tolist()
    assert [[divmod(cell, slots + 1) for cell in row] for row in table] == [
        [count_pegs(secret, guess) for secret in secrets] for guess in guesses
    ]


@pytest.mark.parametrize(("slots", "colors"), [(8, 8), (5, 8), (16, 2), (1, 20), (3, 1)])
def test_other_sizes_are_solved(slots, colors):
    secret = tuple(random.Random(1).choices(range(colors), k=slots))
    assert guesses_needed(secret, colors) <= (20 if slots == 1 else 12)


def test_a_contradiction_names_only_the_clues_in_conflict_and_changes_nothing():
    solver = Solver()
    solver.learn((7, 8, 9), 0, 0)
    solver.learn("123", 0, 0)
    with pytest.raises(Contradiction, match=r"\(1, 2, 3\) gave 0 correct.*\(1, 1, 1\) gave 1 correct") as caught:
        solver.learn([1, 1, 1], 1, 0)
    assert len(caught.value.clues) == 2
    assert solver.remaining == 4**3


@pytest.mark.parametrize("feedback", [(2, 1), (0, 4), (9, 9)])
def test_feedback_that_no_code_gives_is_named_alone(feedback):
    solver = Solver()
    solver.learn("456", 0, 0)
    with pytest.raises(Contradiction, match="this clue"):
        solver.learn("123", *feedback)


@pytest.mark.parametrize("arguments", [(9, 8), (10**9, 10), (0, 6), (3, "10"), (3, 10, "best")])
def test_bad_sizes_and_strategies_are_refused(arguments):
    with pytest.raises(ValueError, match=r"too big|whole numbers|Choose from"):
        Solver(*arguments)


@pytest.mark.parametrize("clue", [(123, 0, 0), ("12", 0, 0), ((1, 2, 10), 0, 0), ("123", -1, 0), ("123", 1.0, 0)])
def test_bad_clues_are_refused(clue):
    with pytest.raises(ValueError, match="whole numbers"):
        Solver().learn(*clue)
