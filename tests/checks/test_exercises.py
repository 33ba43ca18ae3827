"""The lessons' exercises, tried in the lessons' own notebooks."""

import ast
import re
from pathlib import Path

import pytest
from helpers import cells_of
from lessons import LESSONS, attempted, namespace_of, outcome_of, run_cell, solved

from mastermind import check, course
from mastermind.checks.exercises.trying import try_lines

WRONG = re.findall(
    r"=== (.*?) \| (.*)\n((?:(?!===).*\n)+)",
    Path(__file__).parents[1].joinpath("programs", "wrong_attempts.txt").read_text(encoding="utf-8"),
)
WITHOUT_A_SERVER = [lesson for lesson in LESSONS if lesson < "08"]


@pytest.mark.parametrize(("title", "said", "source"), WRONG, ids=[f"{title}: {said}" for title, said, _ in WRONG])
def test_a_wrong_attempt_is_told_its_own_mistake(title, said, source):
    result = outcome_of(*attempted(title, source)).result
    assert result.attempted and not result.passed
    assert said.replace(r"\n", "\n") in str(result)


@pytest.mark.parametrize(
    ("source", "hinted"),
    [
        ("def to_seconds(seconds, minutes):\n    return minutes * 60 + seconds", False),
        ("def to_seconds(minutes, seconds):\n    return str(minutes * 60 + seconds)", False),
        ("def to_seconds(minutes, seconds):\n    return minutes + seconds", True),
    ],
)
def test_the_general_hint_gives_way_to_an_exact_diagnosis(source, hinted):
    result = eval('check("to_seconds")', run_cell(source, {"check": check}))
    assert not result.passed and ("Hint 1" in str(result)) == hinted


def test_every_exercise_is_set_and_has_been_got_wrong():
    names = {task.name for tasks in LESSONS.values() for task in tasks}
    assert len(names) == 42 and names - {title.split()[1] for title, _, _ in WRONG} == {"next_guess"}


@pytest.mark.parametrize("lesson", [lesson for lesson in LESSONS if lesson < "07"])
def test_a_lesson_has_four_exercises_and_ends_with_a_stretch(lesson):
    assert len(LESSONS[lesson]) >= 4
    assert [task for task in LESSONS[lesson] if task.stretch] == LESSONS[lesson][-1:]


@pytest.mark.parametrize("lesson", WITHOUT_A_SERVER)
def test_the_shuffled_lines_make_a_right_answer_and_leave_the_students_own_alone(lesson):
    namespace, blank = solved(lesson), namespace_of(course.NOTEBOOKS / lesson)
    cells = ["".join(cell["source"]) for cell in cells_of(course.NOTEBOOKS / "solutions" / lesson)]
    for task in LESSONS[lesson]:
        cell = next(cell for cell in cells if "SOLUTION" in cell and f"def {task.name}(" in cell)
        functions = [ast.get_source_segment(cell, node) for node in ast.parse(cell).body if hasattr(node, "args")]
        lines = [line for line in "\n".join(functions).splitlines() if line.strip()[:1] not in ("", "#")]
        assert sorted(task.lines) == sorted(map(str.strip, lines)) and task.lines != list(map(str.strip, lines))
        before = dict(namespace)
        works, why = try_lines(task, "\n".join(lines) + "\n", namespace)
        assert works, why
        assert namespace == before
        assert not outcome_of(task, blank).result.passed and not outcome_of(task, blank).is_own_work


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def motto():\nreturn 1\n", "Python cannot read line 2"),
        ("while True:\n    input()\ndef motto():\n    return 1\n", "Line 1 is not inside a function"),
        ("def motto():\n    while True:\n        pass\n", "ran for so long that I stopped it"),
        ("def motto():\n    return 1\n", 'should give `"Never give up"`'),
    ],
)
def test_lines_in_a_wrong_order_are_explained(source, said):
    task, namespace = attempted("01 motto", "")
    works, why = try_lines(task, source, namespace)
    assert not works and said in why


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("", "Not attempted. Write to_seconds"),
        ("def to_second(a, b):\n    return 1", "There is one called `to_second`"),
        ("to_seconds = 125", "is a variable here"),
        ("def to_seconds(m, s):\n    return m * 60 + s", "Passed"),
    ],
)
def test_a_check_by_name_needs_no_function_yet(source, said):
    assert said in str(eval('check("to_seconds")', run_cell(source, {"check": check})))


@pytest.mark.parametrize(
    ("title", "said", "call"),
    [
        ("02 count_greens", "line 4, in count_greens", 'count_greens("123", "134")'),
        ("03 evaluate_guess", 'It should return `"red"`', 'evaluate_guess("123", "456")'),
        ("05 play_per_digit", "announces a win after a wrong guess", 'play_per_digit("586")'),
        ("02 count_greens", "by calling is_green", None),
    ],
)
def test_the_picture_is_of_the_call_that_went_wrong(title, said, call):
    task, namespace = attempted(title, next(source for *heading, source in WRONG if heading == [title, said]))
    steps = outcome_of(task, namespace).steps
    assert (steps[0].boxes[0].call if steps else None) == call
    if "play" in title:
        assert "You win" in steps[-1].printed


def test_the_search_for_a_small_change_survives_edits_that_never_end_or_double_a_text():
    source = """def stars(count):
    row = "*"
    more = "*"
    while len(more) < count:
        row = row + more
        more = more + "*"
    return row + "?"
"""
    call = 'check("stars", cases=[1, 2, 3], answers=["a", "b", "c"], parameters=["count"])'
    result = eval(call, run_cell(source, {"check": check}))
    assert "should give" in str(result) and "small change" not in str(result)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("7", "Return three digits as text"),
        ('"123"', "did not find 242"),
        ('None if history else "123"', "secret 242, it returned nothing"),
    ],
)
def test_a_bot_must_guess_digits_and_find_the_secret(answer, said):
    assert said in str(check(run_cell(f"def next_guess(history):\n    return {answer}", {})["next_guess"]))


def test_an_exercise_that_prints_is_not_passed_by_a_return():
    call = 'check("greet", cases=["Bo"], answers=["Hello Bo"], parameters=["name"], prints=True)'
    said = str(eval(call, run_cell('def greet(name):\n    return "Hello " + name', {"check": check})))
    assert 'should print `"Hello Bo"`' in said and "Returning a value does not show it" in said


@pytest.mark.parametrize("adding", ["global total\n    total += price", "total.append(price)"])
def test_a_total_that_carries_over_is_named_and_left_as_it_was(adding):
    start = 0 if "global" in adding else []
    shown = "total" if "global" in adding else "sum(total)"
    namespace = run_cell(f"total = {start}\ndef bill(price):\n    {adding}\n    print({shown})", {"check": check})
    call = 'check("bill", cases=[1, 2, 3], answers=["1", "2", "3"], parameters=["price"], prints=True)'
    result = eval(call, namespace)
    assert result.mistakes == ["remembers earlier calls"] and "`total`, which is an outside" in str(result)
    assert namespace["total"] == start


FROST = """def frost(limit):
    typed = input("Degrees? ")
    while typed != "done":
        if int(typed) < limit:
            print("Frost!")
        typed = input("Degrees? ")
    print("Bye")
"""


@pytest.mark.parametrize(
    ("old", "new", "said", "unsaid"),
    [
        ('typed = input("Degrees? ")', 'print("Degrees?"); typed = input()', "Passed", "Not yet"),
        ('"Degrees? "', "", "Passed", "Not yet"),
        ("Frost!", "Frost", "should print", "line 3"),
        ('"done"', '"Done"', "ValueError", "small change"),
        ("int(typed)", "typed", "TypeError", "line 3"),
        ("< limit", "< 1", "Is `1` right here?", "Is `<`"),
    ],
)
def test_a_teachers_dialogue_is_not_blamed_on_a_line_that_is_right(old, new, said, unsaid):
    typed = [["7", "done"], ["1", "done"], ["0", "9", "done"]]
    options = {"cases": [1, 2, 1], "typed": typed, "answers": ["Bye", "Frost!\nBye", "Frost!\nBye"]}
    function = run_cell(FROST.replace(old, new), {})["frost"]
    result = str(check(function, parameters=["limit"], prints=True, **options))
    assert said in result and unsaid not in result


def test_a_stray_line_is_not_taken_for_a_question_where_others_have_none():
    source = FROST.replace('"Degrees? "', "").replace("        typed =", "        print(typed)\n        typed =")
    options = {"cases": [1], "typed": [["7", "done"]], "answers": ["Bye"], "parameters": ["limit"], "prints": True}
    assert not check(run_cell(source, {})["frost"], **options).passed


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return Counter(word)", "Passed"),
        ("return Counter(word[0])", 'gave `Counter({"a": 1})`.\nThe last time'),
        ("return {letter: True for letter in word}", "should give"),
        (
            "seen = {}\n    for letter in word:\n        seen[letter] = len(word[:1])\n    return seen",
            "line 5, `word[:1]`",
        ),
    ],
)
def test_any_kind_of_dictionary_will_do(body, said):
    function = run_cell(f"from collections import Counter\ndef tally(word):\n    {body}", {})["tally"]
    assert said in str(check(function, cases=["a", "aa"], answers=[{"a": 1}, {"a": 2}], parameters=["word"]))


def test_a_bot_that_counts_its_own_turns_is_asked_once_in_each():
    source = """
from mastermind.game import CODES
turns = []
def pegs(secret, guess):
    greens = sum(one == other for one, other in zip(secret, guess))
    return greens, sum(min(secret.count(digit), guess.count(digit)) for digit in set(guess)) - greens
def next_guess(history):
    if not history:
        turns.clear()
    turns.append(1)
    if len(turns) != len(history) + 1:
        return "lost count"
    for code in CODES:
        if all(pegs(code, guess) == (greens, yellows) for guess, greens, yellows in history):
            return code
"""
    result = check(run_cell(source, {})["next_guess"])
    assert result.passed, str(result)
