"""Every small change that alters what a right scorer does must fail its check, with a true counter-example."""

import os
import random
import re

import oracle
import pytest
from programs import load
from programs.mutants import EVERY_MUTANT

from mastermind import check
from mastermind.checks.running.guard import Guard

CHOSEN = EVERY_MUTANT if "EVERY_PAIR" in os.environ else random.Random(1).sample(EVERY_MUTANT, 15)


@pytest.mark.parametrize("source", CHOSEN, ids=range(len(CHOSEN)))
def test_a_mutant_fails_with_a_true_counter_example_unless_it_is_still_right(source):
    function = load(source)["evaluate_guess"]
    result = check(function)
    if result.passed:
        assert all(function(s, g) == oracle.words(s, g) for s in oracle.CODES for g in oracle.CODES)
        return
    example = result.advice.example
    if crash := re.search(r'evaluate_guess\("(\d+)", "(\d+)"\)` gives no answer', str(result)):
        assert Guard().call(function, *crash.groups()).failed
        return
    if claim := re.search(r'evaluate_guess\("(\d+)", "(\d+)"\).*?should (?:give|return) `"(.*?)"`', str(result), re.S):
        assert Guard().call(function, claim[1], claim[2]).value != claim[3] == oracle.words(claim[1], claim[2])
        return
    if example is None:
        assert "ran for so long that I stopped it" in str(result), result
        return
    assert ", ".join(example.expected) == oracle.words(example.secret, example.guess)
    run = Guard().call(function, example.secret, example.guess)
    assert run.failed or run.value != oracle.words(example.secret, example.guess)
