import IPython.display  # noqa: F401  A notebook has always loaded it before the check starts.
import pytest
from programs import FAULTY, GAME, ONE_FOR_EACH_OUTCOME, RIGHT, SCORERS, SHAPES, outcome

from mastermind import check_project
from mastermind.checks.project.examine import examine


@pytest.mark.parametrize("name", [name for name in FAULTY if name not in ONE_FOR_EACH_OUTCOME])
def test_a_faulty_program_gets_the_schemes_marks_or_a_review(name):
    source, *expected = FAULTY[name]
    findings = examine([source]).findings
    assert outcome(findings) == expected, findings


@pytest.fixture
def self_check(monkeypatch):
    def check(*history, scheme="steps", kernel=()):
        monkeypatch.delenv("PYTEST_CURRENT_TEST", raising=False)
        return eval(
            f"check_project({scheme!r})",
            {"check_project": check_project, "_ih": ["", *history], **dict.fromkeys(kernel)},
        )

    return check


def test_right_work_is_estimated_at_100_on_every_pair(self_check):
    result = self_check(RIGHT)
    assert result.passed and "Estimated mark: 100" in str(result) and "all 1,000,000 pairs" in str(result)


@pytest.mark.parametrize(("scheme", "mark"), [("steps", 90), ("bands", 80)])
def test_it_shows_the_scheme_the_estimate_and_the_next_thing_to_fix(self_check, scheme, mark):
    result = self_check(SCORERS["two yellows"][0] + GAME, scheme=scheme)
    assert (result.passed, result.mistakes) == (False, ["one digit gives two yellows"])
    for part in (f"Estimated mark: {mark} ", "no          Repeated digits", "Next to fix:", "Secret 123, guess 411"):
        assert part in str(result)


def test_a_game_that_crashes_is_estimated_at_80_at_most(self_check):
    result = self_check(RIGHT.replace('input("Your guess: ")', 'forgotten(input("Your guess: "))'))
    assert "80 out of 100, but your teacher" in str(result)
    assert 0 < result._repr_html_().index("NameError") < result._repr_html_().index("What counts")


def test_cells_that_were_mended_since_do_not_count(self_check):
    broken = [RIGHT.replace("guess):", "guess)"), SCORERS["never yellow"][0], "play(oops)"]
    assert self_check(*broken, RIGHT, "play()", "from mastermind import check_project\ncheck_project()").passed


@pytest.mark.parametrize(
    ("source", "left_on"),
    [
        (SHAPES["debug secret in a module variable"], False),
        (SHAPES["debug secret in a module variable"].replace("DEBUG = False", "DEBUG = True"), True),
        (RIGHT.replace("secret=None", 'secret="123"'), True),
        (RIGHT.replace("secret = make_secret()", 'secret = "123"\n        # secret = make_secret()'), True),
        (RIGHT + '# play("123")\n', False),
    ],
    ids=["off", "switch", "default", "line", "commented call"],
)
def test_a_debug_secret_left_on_earns_a_comment_and_costs_nothing(self_check, source, left_on):
    result = self_check(source, scheme="bands")
    assert result.passed and ("debug secret 123" in str(result)) == left_on


def test_an_empty_project_is_not_attempted(self_check):
    assert str(self_check("import random", "def play(secret=None):\n    pass\n")).startswith("Not attempted")


def test_it_says_how_many_pairs_were_really_tried():
    examination = examine([SHAPES["scoring tangled with input"]])
    played = examination.seen.game.answers.examples
    assert examination.findings.method == f"I played the game with {len(played):,} different secrets and guesses."
    assert len({pair.guess for pair in played}) == 1000


def test_an_unfinished_extra_that_nothing_uses_is_scratch_work():
    findings = examine(
        [SCORERS["two yellows"][0] + GAME, "def extra():\n    return 1\ndef robot():\n    for x in"]
    ).findings
    assert outcome(findings)[1:] == ["90", "80", "marked"]


def test_a_game_may_go_on_in_later_cells():
    findings = examine(
        [RIGHT, "secret = make_secret()", "guess = input()", "print(evaluate_guess(secret, guess))"]
    ).findings
    assert findings.judged and "greens" not in findings.faults and "ends before it is won" in findings.review[0][0]


def test_a_helper_that_the_kit_calls_for_a_broken_game_is_not_blamed_for_ending():
    turn = (
        "def turn(secret):\n    print(evaluate_guess(secret, input()))\ndef play():\n    turn(make_secret(), input())\n"
    )
    findings = examine([RIGHT[: RIGHT.index("def play")] + turn + "play()"]).findings
    assert len(findings.review) == 1 and "TypeError" in findings.review[0][0]


def test_a_fixed_seed_earns_a_comment_and_costs_nothing(self_check):
    result = self_check(RIGHT + "random.seed(2)", scheme="bands")
    assert result.passed and "`random.seed(2)` makes the random numbers the same" in str(result)


def test_a_game_that_is_lost_is_not_said_to_be_won():
    trap = '        if guess == "777":\n            print("Boom")\n            return\n    print("You win!")'
    findings = examine([RIGHT.replace('    print("You win!")', trap)]).findings
    assert findings.mistakes == [] and "it ended after 777" in findings.review[0][0]


@pytest.mark.parametrize("saving", ['open("best.txt", "w").write("1")', 'pathlib.Path("best.txt").write_bytes(b"1")'])
def test_a_game_that_saves_a_score_leaves_the_students_file_alone(self_check, tmp_path, monkeypatch, saving):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "best.txt").write_text("7")
    assert self_check("import pathlib", RIGHT.replace('print("You win!")', saving)).passed
    assert (tmp_path / "best.txt").read_text() == "7"


FUNCTIONS = "import random\nLENGTH = 3\n" + RIGHT[: RIGHT.index("def play")] + "def ask():\n    return input()\n"
LOOP = """secret, guess, turn = make_secret()[:LENGTH], "", 0
while guess != secret:
    guess, turn = ask(), turn + 1
    print(guess, evaluate_guess(secret, guess), turn)
"""


@pytest.mark.parametrize(
    "history",
    [[FUNCTIONS, LOOP, FUNCTIONS], [FUNCTIONS, LOOP, FUNCTIONS + "# Done\n"], [LOOP, FUNCTIONS, LOOP]],
    ids=["run again", "edited", "run too soon"],
)
def test_the_order_in_which_cells_were_run_breaks_no_game(self_check, history):
    assert self_check(*history, kernel=["LENGTH", "make_secret", "ask"]).passed


def test_a_helper_that_lives_on_only_in_the_kernel_calls_for_a_restart(self_check):
    result = self_check(FUNCTIONS, LOOP, FUNCTIONS.replace("def make_secret", "def pick"), kernel=["make_secret"])
    assert not result.passed and "Restart Kernel" in str(result) and "`make_secret`" in str(result)


def example_in(source):
    findings = examine([source]).findings
    return findings.to_fix()[0]


def test_a_game_that_refuses_repeats_is_told_so_with_what_it_showed():
    advice = example_in(FAULTY["refuses repeats, whatever the scorer does"][0])
    assert "refuses a guess with a repeated digit" in advice.headline and advice.example.actual == "No repeats!"


def refusing(test):
    """A right game, except that it turns some guesses away."""
    asking = f"def ask(prompt):\n    guess = input(prompt)\n    while {test}:\n        guess = input('No! ')\n"
    return asking + "    return guess\n" + RIGHT.replace("input(", "ask(")


def test_a_game_that_refuses_one_guess_is_not_said_to_refuse_repeats():
    advice = example_in(refusing("guess == '999'"))
    assert advice.example.guess == "999" and "repeated digit" not in advice.headline


def test_a_refused_guess_is_not_blamed_on_a_repeat_or_on_the_count_of_attempts():
    findings = examine([refusing("set(guess) & set('089')")]).findings
    assert "repeated digit" not in str(findings.to_fix()) and "attempts" not in findings.faults


def test_zeros_are_not_ticked_on_the_scorers_word_when_the_game_refuses_them():
    findings = examine([refusing("guess[0] == '0'").replace("guess != secret", "True")]).findings
    assert "playable" in findings.faults and "zeros" in findings.unchecked


def test_an_example_shows_nothing_left_over_from_the_kits_own_calls():
    counting = SCORERS["anywhere"][0].replace("def evaluate_guess", "def score")
    counting += (
        "calls = []\ndef evaluate_guess(t, g):\n    calls.append(1)\n    return f'Try {len(calls)}: ' + score(t, g)\n"
    )
    assert "Try 1:" in example_in(counting + GAME).example.actual


@pytest.mark.parametrize(
    "source",
    [
        RIGHT.replace("evaluate_guess(secret, guess)", "len(evaluate_guess(secret, guess)) * '*'"),
        RIGHT.replace("input(", "window.ask(").replace("import random", "import random, not_installed as window"),
    ],
)
def test_a_game_that_the_kit_cannot_read_is_its_own_limit(source):
    findings = examine([source]).findings
    assert findings.review and "playable" in findings.unchecked
    assert all(advice.is_my_limit for advice in findings.to_fix())


def test_the_limit_that_the_next_game_announces_is_not_taken_for_a_count():
    again = RIGHT.replace('print("Guess ', 'print("You have 10 guesses. Guess ') + "\nwhile True:\n    play()\n"
    assert not examine([again]).findings.faults


def test_a_generator_may_be_the_function_that_works_out_the_colours():
    scorer = """
def colours(secret, guess):
    misses = [(own, typed) for own, typed in zip(secret, guess) if own != typed]
    yield from ["green"] * (3 - len(misses))
    spare = [own for own, _ in misses]
    for _, typed in misses:
        if typed in spare:
            spare.remove(typed)
            yield "yellow"
"""
    game = GAME.replace("evaluate_guess(secret, guess)", '", ".join(colours(secret, guess)) or "red"')
    findings = examine([scorer + game]).findings
    assert not findings.review and not findings.faults


def test_a_function_that_only_converts_each_code_leaves_the_mark_to_the_teacher():
    scorer = """
def digits(code):
    return list(code)

def show(secret, guess):
    greens = sum(own == typed for own, typed in zip(secret, guess))
    both = sum(min(secret.count(digit), guess.count(digit)) for digit in set(guess))
    print(", ".join(["green"] * greens + ["yellow"] * (both - greens)) or "red")
"""
    showing = "print(guess, attempts); show(digits(secret), digits(guess))"
    game = GAME.replace("print(guess, evaluate_guess(secret, guess), attempts)", showing)
    (doubt,) = examine([scorer + game]).findings.review
    assert "were not seen to help" in doubt.reason


def test_a_game_that_refuses_a_first_0_is_told_so():
    assert "refuses a guess that starts with 0" in example_in(refusing("guess[0] == '0'")).headline


def test_a_wrong_win_is_not_also_called_a_missing_red():
    early = RIGHT.replace("attempts += 1", "attempts += 1\n        if guess == secret[0] * 3: break")
    assert "reds" not in examine([early]).findings.faults


def test_the_kits_answer_to_a_menu_is_not_charged_to_the_secret():
    asking = RIGHT.replace("secret = make_secret()", "secret = make_secret(int(input('Valeur maximale? ')))")
    findings = examine([asking.replace("make_secret():", "make_secret(top):").replace("(0, 9)", "(0, top)")]).findings
    assert not findings.faults and not findings.review


def test_a_scorer_that_a_hint_also_calls_is_still_checked_on_every_pair():
    hint = "attempts += 1\n        left = [evaluate_guess(other, guess) for other in ('123', '456')]"
    assert "1,000,000" in examine([RIGHT.replace("attempts += 1", hint)]).findings.method
