import random
import subprocess
import sys

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mastermind import evaluate_guess, is_green, is_yellow, random_digit


@pytest.mark.parametrize(("secret", "guess", "expected"), oracle.WORKED)
def test_worked_examples(secret, guess, expected):
    assert evaluate_guess(secret, guess) == expected


def test_every_pair_agrees_with_an_independent_scorer():
    for secret in oracle.CODES:
        assert [evaluate_guess(secret, g) for g in oracle.CODES] == [oracle.words(secret, g) for g in oracle.CODES]


@given(st.text("0127", min_size=3, max_size=3), st.text("0127", min_size=3, max_size=3))
def test_single_digits_add_up_to_the_evaluation(secret, guess):
    greens = sum(is_green(secret, guess, position) for position in range(3))
    yellows = sum(is_yellow(secret, guess, position) for position in range(3))
    assert (greens, yellows) == oracle.counts(secret, guess)


def test_the_leftmost_repeat_gets_the_yellow():
    assert [is_yellow("123", "411", position) for position in range(3)] == [False, True, False]


def test_random_digit_gives_every_digit():
    random.seed(1)
    assert {random_digit() for _ in range(500)} == set(range(10))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: evaluate_guess(123, "123"), "target must be text in quotes"),
        (lambda: evaluate_guess("123", [1, 2, 3]), "guess must be text in quotes"),
        (lambda: evaluate_guess("123", "12"), "same number of digits"),
        (lambda: evaluate_guess("123", "1²3"), "digits and nothing else"),
        (lambda: evaluate_guess("", ""), "digits and nothing else"),
        (lambda: is_green("123", "123", 3), "from 0 to 2"),
        (lambda: is_yellow("123", "123", -1), "from 0 to 2"),
        (lambda: is_yellow("123", "123", "0"), "no quotes"),
    ],
)
def test_bad_arguments_say_what_to_change(call, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        call()


def test_importing_the_package_loads_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); import mastermind;"
        "print({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "{'mastermind'}"
