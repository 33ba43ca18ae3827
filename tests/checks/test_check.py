import functools
import random

import oracle
import pytest
from programs import GAME, PROJECTS, RIGHT, RIGHT_SCORER, SCORERS, SHAPES, load

import mastermind
from mastermind import check
from mastermind.checks.messages.wording import MISTAKES

PRINTS = [
    RIGHT_SCORER.replace('return "red"', 'colours = ["red"]').replace('return ", ".join(colours)', "print(*colours)"),
    "def evaluate_guess(a, b):\n    print('green' if a[0] == b[0] else 'red')",
]
GLOBALS = [
    "secret = '123'\n" + RIGHT_SCORER.replace("target[", "secret["),
    "typed = ['4', '5', '6']\n" + RIGHT_SCORER.replace("guess[i]", "typed[i]"),
]
REMEMBERS = [
    "colours = []\n" + RIGHT_SCORER.replace("    colours = []\n", ""),
    RIGHT_SCORER.replace("    target_left = []\n", "").replace("guess):", "guess, target_left=[]):"),
]
OUTSIDE = {
    "printed, not returned": PRINTS,
    "uses a global, not its parameter": GLOBALS,
    "remembers earlier calls": REMEMBERS,
}


def checked(source, name="evaluate_guess", **options):
    return check(load(source)[name], **options)


def test_a_right_scorer_passes_on_every_pair():
    result = checked(RIGHT_SCORER)
    assert result.passed
    assert result.mistakes == []
    assert str(result) == "Passed. evaluate_guess is right on all 1,000,000 pairs. I proved that."


def test_every_mistake_is_tested_in_two_programs():
    named = [name for _, names, *_ in [*SCORERS.values(), *PROJECTS.values()] for name in names.split("; ")]
    named += [name for name, sources in OUTSIDE.items() for _ in sources]
    assert [name for name in MISTAKES if named.count(name) < 2] == []


@pytest.mark.parametrize(
    ("name", "wrong_pairs", "example"),
    [
        ("anywhere", "68,310", "Secret 123, guess 114"),
        ("two yellows", "21,870", "Secret 123, guess 411"),
        ("one pass, with used flags", "23,670", "Secret 242, guess 443"),
        ("dropped, then subtracted", "26,190", "Secret 123"),
        ("red at the first miss", "336,510", "Secret 123"),
        ("digit order", "23,400", "Secret 123, guess 213"),
        ("padded with reds", "994,860", "Secret 123, guess 134"),
    ],
)
def test_a_known_mistake_is_named_and_counted(name, wrong_pairs, example):
    result = checked(SCORERS[name][0])
    assert not result.passed
    assert result.mistakes == [SCORERS[name][1]]
    assert f"{wrong_pairs} of the 1,000,000" in str(result)
    assert example in str(result)


@pytest.mark.parametrize(("name", "source"), [(name, s) for name, sources in OUTSIDE.items() for s in sources])
def test_mistakes_outside_the_counting_are_named(name, source):
    assert checked(source).mistakes == [name]


def test_a_near_miss_of_a_known_mistake_is_not_named():
    source = SCORERS["anywhere"][0].replace(
        "    return", '    if target + guess == "864279": return "green"\n    return'
    )
    assert checked(source).mistakes == []


def test_an_unknown_mistake_still_gets_help():
    result = checked(RIGHT_SCORER.replace("    if len(colours) == 0", '    if len(colours) == 0 or guess == "777"'))
    assert result.mistakes == []
    for part in ("271 of the 1,000,000", "the guess repeats a digit", "Already right: every pair with no repeated"):
        assert part in str(result)


def test_an_exception_names_the_pair_and_the_students_line():
    text = str(checked(RIGHT_SCORER.replace("if digit in target_left", "if digit in target")))
    assert "Secret 123, guess 114" in text
    assert "line 14, in evaluate_guess: `target_left.remove(digit)`" in text
    assert "mastermind" not in text


@pytest.mark.parametrize(
    "loop",
    [
        "while guess == '555': pass",
        "while guess == '555':\n        print('x' * 1000)",
        "while guess == '555':\n        try:\n            while True: x = 1\n        except:\n            pass",
    ],
)
def test_an_endless_loop_is_reported_with_its_pair(loop):
    text = str(checked(RIGHT_SCORER.replace("    colours = []", f"    {loop}\n    colours = []")))
    assert "secret 123 and guess 555" in text
    assert "ran for so long that I stopped it" in text


def test_an_endless_loop_is_blamed_on_the_function_that_has_it():
    source = "def busy():\n    return [n for n in range(50)]\ndef solve(secret):\n    while True:\n        busy()\n"
    assert ", in solve" in str(checked(source, "solve"))


def test_stop_names_the_pair():
    stop = "    if target + guess == '864279': raise KeyboardInterrupt\n    colours = []"
    assert "secret 864 and guess 279" in str(checked(RIGHT_SCORER.replace("    colours = []", stop)))


def test_debug_prints_neither_flood_nor_fail(capsys):
    assert checked(RIGHT_SCORER.replace("    colours = []", "    print(target, 'red')\n    colours = []")).passed
    assert capsys.readouterr().out == ""


def test_the_first_check_on_yellows_leaves_repeats_out():
    assert "518,400 pairs with no repeated digit" in str(checked(SCORERS["anywhere"][0], repeats=False))
    assert checked(SCORERS["never yellow"][0], repeats=False).mistakes == ["never yellow"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def evaluate_guess(target, guess):\n    'To do.'\n    pass", "Not attempted"),
        ("def evaluate_guess(target, guess):\n    ...", "Not attempted"),
        ("def evaluate_guess(guess):\n    return guess", "needs 2 parameters, but yours has 1"),
        ("def evaluate_guess(target, guess):\n    return input()", "It calls input()"),
        ("def evaluate_guess(target, guess):\n    return 1, 1", "Return the colours as text"),
        ("def evaluate_guess(target, guess):\n    exit()", "exit() ends the whole program"),
        (RIGHT_SCORER.replace('", ".join(colours)', "colours"), "That is a list. It should be text"),
        (RIGHT_SCORER.replace('return ", ".join(colours)', "print(*colours)"), "printed, not returned"),
        (RIGHT_SCORER.replace('"yellow"', '"yelow"'), "says `yelow` where it should say `yellow`"),
        (RIGHT_SCORER.replace("if guess[i] ==", "if guess(i) =="), "Parentheses call a function"),
        ("def helper():\n    pass\ndef evaluate_guess(a, b):\n    return helper()", "helper, which is not written yet"),
        ("from mastermind import evaluate_guess", "the kit's own evaluate_guess"),
        ("import mastermind\ndef evaluate_guess(a, b):\n    return mastermind.evaluate_guess(a, b)", "the kit's own"),
    ],
)
def test_what_does_not_pass_is_explained(source, said):
    result = checked(source)
    assert not result.passed
    assert said in str(result)


def test_check_itself_explains_how_it_is_called():
    assert "no parentheses" in str(check("green"))
    assert "no exercise called sorted" in str(check(sorted))
    assert "Did you mean is_green?" in str(check(sorted, "isgreen"))
    assert not check(functools.partial(mastermind.is_green), "is_green").passed
    assert check(lambda a, b, at: a[at] == b[at], "is_green").passed
    assert "The quotes show that this is text" in str(check(lambda a, b, at: str(a[at] == b[at]), "is_green"))
    assert "the kit's own" in str(check(mastermind.play))


def test_a_students_output_stays_text():
    assert "<script>" not in checked("def evaluate_guess(a, b):\n    return '<script>green'")._repr_html_()


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        ("random_digit", "return random.randint(0, 9)", "Passed"),
        ("random_digit", "return random.randrange(9)", "never gave 9"),
        ("random_digit", "return random.randint(0, 10)", "but gave `10`"),
        ("random_digit", "return 4", "It gave 4 in all"),
        ("random_digit", "print(random.randint(0, 9))", "printed, not returned"),
        ("random_digit", "return random.randint", "has no parentheses"),
        ("random_digit", "return str(random.randint(0, 9))", "That is text"),
        ("ask_for_guess", "print(input() + input() + input())", "printed, not returned"),
        ("make_secret", "return '%03d' % random.randint(0, 999)", "Passed"),
        ("make_secret", "return str(random.randint(0, 999))", "leading zero lost"),
        ("make_secret", "return random.randint(0, 999)", "as text"),
        ("make_secret", "return str(random.randint(0, 9)) * 3", "always the same as each other"),
        ("ask_for_guess", "return input() + input() + input()", "Passed"),
        ("ask_for_guess", "return input()", "three times"),
        ("ask_for_guess", "return int(input()) + int(input()) + int(input())", 'should give `"134"`'),
    ],
)
def test_small_exercises(name, body, said):
    assert said in str(checked(f"import random\ndef {name}():\n    {body}", name))


def test_a_check_leaves_the_students_randomness_alone():
    before = random.getstate()
    checked("import random\ndef random_digit():\n    return random.randint(0, 9)", "random_digit")
    assert random.getstate() == before


def test_games_are_played_with_scripted_input():
    assert checked(SHAPES["scoring tangled with input"], "play").passed
    assert checked(SHAPES["is_green and is_yellow in the loop"], "play", exercise="play_per_digit").passed
    assert "all three digits together" in str(checked(SHAPES["is_green and is_yellow in the loop"], "play"))
    assert "A bad guess ends your game" in str(checked(RIGHT, "play"))
    for name in ("no stop", "from zero", "new secret", "guess through int"):
        assert checked(PROJECTS[name][0], "play").mistakes == [PROJECTS[name][1]]
    assert "line 20" in str(checked("\n" * 5 + GAME, "play"))


ASK = 'guess = input("Your guess: ")'
ASK_AGAIN = f"{ASK}\n        while len(guess) != 3 or not guess.isdigit():\n            guess = input('Again: ')"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "", "Passed"),
        ("guess != secret", "sorted(guess) != sorted(secret)", "a wrong guess wins"),
        ('"You win!"', '"You win in " + attempts', "breaks on the winning guess"),
        ("while len", "if len", "A bad guess ends your game"),
        ("secret = make_secret()", "make_secret()", "breaks when it is not given a secret"),
        ("secret = make_secret()", "secret = int(make_secret())", "Python stopped with TypeError"),
        ("secret = make_secret()", "secret = '123'", "did not see your game pick a random secret"),
        ('    print("You win!")', '        print("You win!")', "announces a win after a wrong guess"),
        ("        print(guess,", "    print(guess,", "cannot find any colours"),
    ],
)
def test_a_slip_in_the_lessons_game_is_explained(old, new, said):
    assert said in str(checked(RIGHT.replace(ASK, ASK_AGAIN).replace(old, new), "play"))


def test_the_example_shown_is_true():
    example = checked(SCORERS["wrong on one pair"][0]).advice.example
    assert (example.secret, example.guess, ", ".join(example.expected)) == ("864", "279", oracle.words("864", "279"))
