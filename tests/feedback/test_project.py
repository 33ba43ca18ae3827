import pytest
from programs import GAME, PROJECTS, RIGHT, SCORERS, SHAPES, load

from mastermind.feedback import schemes
from mastermind.feedback.project import examine


def marks(findings):
    return [str(schemes.mark(scheme, findings.faults)) if findings.judged else "" for scheme in schemes.SCHEMES]


@pytest.mark.parametrize("name", SHAPES)
def test_a_right_program_passes_whatever_its_shape(name):
    findings = examine(load(SHAPES[name]))
    assert (findings.faults, findings.review, findings.mistakes, findings.unchecked) == ({}, [], [], [])
    assert findings.judged


@pytest.mark.parametrize("name", PROJECTS)
def test_a_faulty_game_gets_the_scheme_s_mark_or_a_review(name):
    source, mistakes, steps, bands, status = PROJECTS[name]
    findings = examine(load(source))
    assert ("; ".join(findings.mistakes), marks(findings)) == (mistakes, [steps, bands]), findings
    assert bool(findings.review) == (status == "review"), findings


@pytest.mark.parametrize("name", SCORERS)
def test_a_faulty_scorer_gets_the_scheme_s_mark(name):
    source, mistakes, steps, bands = SCORERS[name]
    findings = examine(load(source + GAME))
    assert ("; ".join(findings.mistakes), marks(findings), findings.review) == (mistakes, [steps, bands], [])


def test_it_says_how_many_pairs_were_really_tried():
    assert "all 1,000,000 pairs" in examine(load(RIGHT)).method
    assert examine(load(SHAPES["scoring tangled with input"])).method == "Played play on 1,219 pairs."


def test_the_students_variables_are_left_as_they_were():
    namespace = load(SHAPES["three secret variables"])
    examine(namespace)
    assert [namespace[name] for name in ("d1", "d2", "d3", "USE_RANDOM")] == [4, 0, 7, False]
