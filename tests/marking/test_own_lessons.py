"""A teacher writes a lesson on another topic, hands it out, and marks five made-up students."""

import json
import shutil

import pytest
from helpers import MASTERMIND, cells_of, code, nbval, notebook, rows, run, save, text
from lessons import run_cell

from mastermind import course
from mastermind.checks.exercises import solved
from mastermind.marking import mark

LEAP = """def is_leap(year):
    ### BEGIN SOLUTION
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    ### END SOLUTION"""
CELLS = [
    text("# Years and shapes"),
    "from mastermind import check, keyboard",
    LEAP,
    code(
        'check(is_leap, cases=[2024, 2023, 2000], hidden=[1900], hint="What about 2100?")',
        outputs=[{"output_type": "stream", "name": "stdout", "text": "1900 gives False"}],
    ),
    "### BEGIN SOLUTION\ndef area(width, height):\n    return width * height / 2\n### END SOLUTION",
    "check(area, cases=[(3, 4), (0.1, 3)], last_hint=True)",
    "def greet():\n    ### BEGIN SOLUTION\n    print('Hi', input('Name? '))\n    ### END SOLUTION",
    "check(greet, cases=[keyboard('Ann')], hidden=[keyboard('Bo')])",
]
RIGHT = [
    "def is_leap(y):\n    return y % 400 == 0 or (y % 4 == 0 and y % 100 != 0)",
    "def area(a, b):\n    return a * 0.5 * b + 1e-15",
    "def greet():\n    name = input('Who? ')\n    print('Hi ' + name)",
]
ALMOST = "def is_leap(year):\n    return year % 4 == 0"


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """The teacher's copy, and the students'."""
    folder = save(tmp_path_factory.mktemp("own"), {"years.ipynb": notebook(*CELLS)})
    done = run(*MASTERMIND, "handout", folder / "class", "--add", folder / "years.ipynb")
    assert done.returncode == 0, done.stderr
    return folder / "years.ipynb", folder / "class" / "years.ipynb"


def checked(copy, *answers):
    """What each check says, once these cells have been run after the lesson's own."""
    sources = ["".join(cell["source"]) for cell in cells_of(copy) if cell["cell_type"] == "code"]
    namespace = {}
    for source in [*(one for one in sources if not one.startswith("check(")), *answers]:
        run_cell(source, namespace)
    return [eval(source, namespace) for source in sources if source.startswith("check(")]


def test_the_students_copy_has_the_cases_with_their_answers_and_nothing_private(lesson):
    copy = lesson[1].read_text(encoding="utf-8")
    assert "cases=[2024, 2023, 2000]" in copy and "answers=[True, False, True]" in copy
    assert not any(private in copy for private in ("1900", "% 400", "SOLUTION", "Bo", "hidden"))
    assert copy.count("lines=") == 1


def test_a_student_gets_the_failing_call_the_slip_and_their_progress(lesson):
    assert [result.attempted for result in checked(lesson[1])] == [False] * 3
    assert str(checked(lesson[1], *RIGHT)[-1]).endswith("3 of 3 done")
    wrong = ["def is_leap(year):\n    return year % 100 != 0", "def area(a, b):\n    print(a * b / 2)", RIGHT[2]]
    leap, area, greet = checked(lesson[1], *wrong)
    assert "`is_leap(2023)` should give `False`" in str(leap) and "What about 2100?" in str(leap)
    assert area.mistakes == ["printed, not returned"] and str(greet).endswith("1 of 3 done")
    assert "I stopped it" in str(checked(lesson[1], "def is_leap(year):\n    while year:\n        print()")[0])


def test_the_teachers_copy_judges_whatever_a_student_did_to_the_check(lesson, tmp_path):
    own, copy = lesson
    cells = cells_of(copy)
    files = {
        "Example A/years.ipynb": notebook(*cells, *RIGHT),
        "Example B - years.ipynb": notebook(*cells, ALMOST, RIGHT[1]),
        "Example C/Untitled.ipynb": notebook(ALMOST, "check(is_leap, cases=[4], answers=[True])", RIGHT[2]),
        "Example D/years (1).ipynb": notebook(*cells),
        "Example E/years.ipynb": notebook(*cells)[:100],
    }
    book = "Name,Quiz /6\n" + "".join(f"Example {letter},\n" for letter in "ABCDE")
    save(tmp_path, {"book.csv": book, "late/Example D/years.ipynb": notebook(*RIGHT)})
    out = tmp_path / "out"
    mark(
        save(tmp_path / "in", files), out=out, lessons=True, add=own, gradebook=tmp_path / "book.csv", assignment="quiz"
    )
    grid = rows(out / "lessons.csv")
    assert [row["is_leap"] for row in grid] == ["passed", "not yet", "not yet", "not attempted", "not attempted"]
    assert [row["total"] for row in grid] == ["3", "1", "1", "0", "0"]
    assert [row["Quiz /6"] for row in rows(out / "lessons-upload.csv")] == ["6", "2", "2", "0", ""]
    mark(tmp_path / "late", out=out, lessons=True)
    assert [row["Quiz /6"] for row in rows(out / "lessons-upload.csv")] == ["6", "2", "2", "6", ""]
    verdicts, _ = nbval("--nbval", tmp_path / "in" / "Example B - years.ipynb", f"--add-lesson={own}")
    assert verdicts == {"Example B - years": {"is_leap": False, "area": True, "greet": False}}


def test_an_experiment_below_a_check_does_not_undo_it(lesson, tmp_path):
    area, check = "def area(a, b):\n    return a * b * half", "check(area)"
    files = {
        "Example A/years.ipynb": notebook("half = 0.5", area, check, "half = 9"),
        "Example B/years.ipynb": notebook("half = 9", area, check, "half = 0.5"),
        "Example C/years.ipynb": notebook("half = 9", area, check, "half = 8"),
    }
    mark(save(tmp_path / "in", files), out=tmp_path / "out", lessons=True, add=lesson[0])
    assert [row["area"] for row in rows(tmp_path / "out" / "lessons.csv")] == ["passed", "passed", "not yet"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("year % 4 == 0", "year % 0 == 0", "cell 4.*fails on is_leap.2024.*ZeroDivisionError"),
        ("year % 4 == 0", "year % 4 = 0", "cannot read cell 3"),
        ("    ### END SOLUTION", "", "cell .*(partner missing|solved)"),
        ("    ### BEGIN SOLUTION\\n    return year", "    return year", "cell .*(partner missing|solved)"),
        ("hidden=[1900]", "hiden=[1900]", "cell 4.*has no hiden"),
        (
            "check(is_leap, cases=[2024, 2023, 2000], hidden=[1900]",
            "H = [1900]\\ncheck(is_leap, cases=[4], hidden=H",
            "cell 4.*would see the hidden",
        ),
        ("hidden=[1900]", "hidden=[1900", "cell 4"),
        ("cases=[2024, 2023, 2000]", "cases=2024", "cell 4.*must be lists"),
        ("cases=[(3, 4), (0.1, 3)], ", "", "cell 6.*some calls to try"),
        ("(3, 4), (0.1, 3)", "3", "cell 6.*missing 1 required"),
        ("check(area", "check(aera", "cell 6.*function called aera"),
        ("return width * height / 2", "return __import__('random').random()", "cell 6.*at random"),
        ("return width * height / 2", "while True: pass", "cell 6.*I stopped it"),
        ("cases=[keyboard('Ann')]", "cases=[()]", "cell 8.*keyboard"),
    ],
)
def test_a_mistake_in_the_teachers_notebook_is_named_with_its_cell(tmp_path, old, new, said):
    assert old in notebook(*CELLS)
    save(tmp_path, {"years.ipynb": notebook(*CELLS).replace(old, new, 1)})
    with pytest.raises(ValueError, match=said):
        solved.read(tmp_path / "years.ipynb")


def test_a_notebook_with_a_lessons_name_replaces_it_and_keeps_the_short_checks(tmp_path):
    name = "02_parameters.ipynb"
    edited = json.loads((course.NOTEBOOKS / "solutions" / name).read_bytes())
    edited["cells"] += [code(LEAP), code("check(is_leap, cases=[2024])")]
    save(tmp_path, {name: json.dumps(edited)})
    assert run(*MASTERMIND, "handout", tmp_path / "class", "--add", tmp_path / name).returncode == 0
    assert (tmp_path / "class" / name).read_text(encoding="utf-8").count("cases=") == 1
    assert "'first_green', 'is_leap']" in (tmp_path / "class" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("form", "ab")
def test_each_form_of_the_unseen_task_has_four_exercises_with_hidden_cases(tmp_path, form):
    path = shutil.copy(course.NOTEBOOKS / "instructor" / f"functions_test_{form}.ipynb", tmp_path / "test.ipynb")
    found = solved.read(path)
    assert [len(one.cases) for one in found.lesson.exercises] == [4, 4, 5, 4]
    copy = save(tmp_path, {"copy.ipynb": found.students_copy}) / "copy.ipynb"
    answers = ["".join(cell["source"]) for cell in cells_of(path) if "SOLUTION" in "".join(cell["source"])]
    assert not any(checked(copy)) and all(checked(copy, *answers))


def test_a_full_disk_leaves_no_half_lesson(tmp_path):
    limit = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
    limit += "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); from mastermind.cli import app; app()"
    done = run(MASTERMIND[0], "-c", limit, "handout", tmp_path)
    assert done.returncode == 2 and not list(tmp_path.iterdir())
