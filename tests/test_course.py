import re
import sys

import nbclient
import nbformat
import pytest
from helpers import MASTERMIND, PATIENCE, cells_of, nbval, run, save

from mastermind import course
from mastermind.checks.exercises import solved

SOLUTIONS = sorted((course.NOTEBOOKS / "solutions").glob("*.ipynb"))
NAMES = [path.name for path in SOLUTIONS]
HANDED_OUT_BROKEN = r'check\("(motto|count_sevens|total_cost|duel|test_is_teenager)"\)'


def sources(path):
    return ["".join(cell["source"]) for cell in cells_of(path) if cell["cell_type"] == "code"]


def is_a_check(source):
    return bool(re.search(r"^check(_project)?\(", source, re.MULTILINE))


@pytest.mark.parametrize("solution", SOLUTIONS, ids=NAMES)
def test_student_copies_are_fresh_and_hold_no_solution(solution):
    copy = course.NOTEBOOKS / solution.name
    assert copy.read_bytes() == solved.read(solution).students_copy, "Run python tests/lessons.py"
    handed_out = "\n".join("".join(cell["source"]) for cell in cells_of(copy))
    for source in sources(solution):
        if "BEGIN SOLUTION" in source:
            answer = re.sub(r"(?m)^ *###.*\n?", "", source).strip()
            assert answer not in handed_out
    assert "SOLUTION" not in handed_out
    assert not any(cell.get("outputs") for cell in cells_of(copy))


def test_every_student_copy_has_a_solution_and_every_link_leads_somewhere():
    assert sorted(path.name for path in course.NOTEBOOKS.glob("*.ipynb")) == NAMES
    links = {link for path in SOLUTIONS for link in re.findall(r"\((\w+\.ipynb)\)", path.read_text(encoding="utf-8"))}
    assert set(NAMES[1:]) <= links <= set(NAMES)


def test_the_solutions_pass_nbval():
    verdicts, printed = nbval("--nbval", course.NOTEBOOKS / "solutions")
    assert len(verdicts) == len([path for path in SOLUTIONS if sources(path)]), printed
    assert all(all(cells.values()) and "Cell 0" in cells for cells in verdicts.values()), printed


def test_nbval_fails_a_broken_solution_at_the_worked_examples(tmp_path):
    broken = SOLUTIONS[-1].read_text(encoding="utf-8").replace(r"colours.append(\"yellow\")", "pass")
    save(tmp_path, {"broken.ipynb": broken})
    verdicts, printed = nbval("--nbval", "-p", "no:mastermind", tmp_path)
    cells = sources(tmp_path / "broken.ipynb")
    assert list(verdicts["broken"].values()) == [not (is_a_check(cell) or '"242"' in cell) for cell in cells], printed
    assert "242 443 green" in broken and "123 134 green, yellow" in broken


@pytest.mark.parametrize("name", [path.name for path in SOLUTIONS if sources(path)])
def test_run_all_on_an_untouched_copy_is_calm(name, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    notebook = nbformat.read(course.NOTEBOOKS / name, as_version=4)
    nbclient.execute(
        notebook, timeout=PATIENCE, startup_timeout=PATIENCE, store_widget_state=False
    )  # An error, or input(), raises here.
    for cell in notebook.cells:
        if cell.cell_type == "code" and is_a_check(cell.source):
            assert shown(cell).startswith("Not yet" if re.match(HANDED_OUT_BROKEN, cell.source) else "Not attempted")
        assert "stderr" not in [output.get("name") for output in cell.get("outputs", [])]


def shown(cell):
    return next(output["data"]["text/plain"] for output in cell.outputs if output["data"])


def test_handout_never_touches_existing_work(tmp_path):
    folder = save(tmp_path / "Year 10 [é]", {course.PROJECT: "my work"})
    assert run(*MASTERMIND, "handout", folder).returncode == 0
    assert sorted(path.name for path in folder.iterdir()) == NAMES
    assert (folder / course.PROJECT).read_text(encoding="utf-8") == "my work"


@pytest.mark.parametrize("place", [course.NOTEBOOKS, course.NOTEBOOKS / "solutions", course.NOTEBOOKS / NAMES[0]])
def test_handout_refuses_the_kits_own_folders(place):
    done = run(*MASTERMIND, "handout", place)
    assert done.returncode == 2 and "kit's own files" in done.stderr


def test_the_instructors_marking_notebook_marks_the_sample_class(tmp_path):
    course.hand_out(tmp_path, instructor=True)
    notebook = nbformat.read(tmp_path / "instructor" / "mark_a_class.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path / "instructor"), timeout=PATIENCE, startup_timeout=PATIENCE)
    sheet = (tmp_path / "instructor" / "marks" / "marks.csv").read_text(encoding="utf-8")
    assert [line.split(",")[2] for line in sheet.splitlines()[1:]] == ["100", "90", "80", "100", "60", ""]


def test_importing_the_package_needs_only_the_standard_library():
    script = "import sys; old = set(sys.modules); import mastermind; print(*set(sys.modules) - old)"
    loaded = {name.partition(".")[0] for name in run(sys.executable, "-c", script).stdout.split()}
    assert loaded - sys.stdlib_module_names == {"mastermind"}
