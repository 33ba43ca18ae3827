"""Downloads, overrides and gradebooks. The names are made up."""

import shutil
import zipfile

import pytest
from helpers import MASTERMIND, marks, notebook, project, rows, run, save, save_zip
from programs import GAME, SCORERS, SHAPES

from mastermind.marking import limits, mark
from mastermind.marking.gradebook import read_gradebook
from mastermind.marking.handins import collect

FULL = notebook(SHAPES["scoring tangled with input"])
SIXTY = notebook(SCORERS["never yellow"][0] + GAME)
DOUBTFUL = notebook("print('hello')")
CANVAS = {
    "examplea_101_9001_project.ipynb": FULL,
    "exampleb_LATE_102_9002_project (1).ipynb": SIXTY,
    "examplec_103_9003_project.ipynb": DOUBTFUL,
    "exampled_104_9004_project.ipynb": project(),
    "examplee_105_9005_project.ipynb": FULL,
}
CANVAS_BOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Mastermind (8),Current Score
    Points Possible,,,,,10.00,20.00,(read only)
"Example, A",101,0042,a,10B,7,,70
"Example, B",102,0043,b,10B,8,,80
"Example, C",103,0044,c,10B,9,3,90
"Example, D",104,0045,d,10B,,,
"Example, F",106,0046,f,10B,,,
"""


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first run")
    mark(save(folder / "in", CANVAS), out=folder / "out")
    return folder / "out" / ".marking-cache"


@pytest.fixture
def out(cache, tmp_path):
    """A results folder that has met the programs above, so that no test here waits for a kernel."""
    return shutil.copytree(cache, tmp_path / "out" / cache.name).parent


def test_a_canvas_zip_fills_a_canvas_gradebook(tmp_path, out):
    download, book = save_zip(tmp_path / "s.zip", CANVAS), save(tmp_path, {"book.csv": CANVAS_BOOK}) / "book.csv"
    done = run(*MASTERMIND, "mark", download, "--out", out, "--gradebook", book)
    filled, original = rows(out / "gradebook-upload.csv"), rows(book)
    assert [row.pop("Mastermind (8)") for row in filled] == ["20.00", "20", "12", "3", "0", ""]
    assert filled == [{name: cell for name, cell in row.items() if name != "Mastermind (8)"} for row in original]
    for note in ("Not found in the gradebook: examplee", "(review): Example, C", "gradebook's Example, F"):
        assert note in done.stdout
    assert marks(out)["exampleb"]["late"] == "late"
    assert "<h1>Example, B</h1>" in (out / marks(out)["exampleb"]["page"]).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "with_book"), [("Example, B", False), ("B Example", False), ("Exämple-Longer, B", True)]
)
def test_an_override_may_give_a_canvas_students_name_in_full(tmp_path, out, capsys, written, with_book):
    book = CANVAS_BOOK.replace("Example, B", written) + '"Student, Test",999,,,10B,,,\n'
    save(tmp_path, {"book.csv": book, "out/overrides.csv": f'student,mark\n"{written}",55\n'})
    mark(save_zip(tmp_path / "s.zip", CANVAS), out=out, gradebook=tmp_path / "book.csv" if with_book else None)
    assert [name for name, row in marks(out).items() if row["mark"] == "55"] == ["exampleb"]
    assert "Student, Test" not in capsys.readouterr().out


def test_a_students_page_can_be_read_on_paper(tmp_path, out):
    mark(save(tmp_path / "in", {"a.ipynb": SIXTY}), out=out)
    page = (out / marks(out)["a"]["page"]).read_text(encoding="utf-8")
    assert "<details open>" in page and "<details>" not in page
    assert "Code cell 1" in page and page.count("<span>def ") == SIXTY.count("def ")


@pytest.mark.parametrize(
    ("headings", "maximum", "expected"),
    [
        ("Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments", "12.50", ["12.5", "7.5"]),
        ("Kennung,Name,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Kommentar", '"12,50"', ["12,5", "7,5"]),
    ],
)
def test_a_moodle_zip_fills_a_worksheet_and_a_feedback_zip(tmp_path, out, headings, maximum, expected):
    folders = ["Exämple A_11_assignsubmission_file", "Example B_12_assignsubmission_file_"]
    download = save_zip(tmp_path / "m.zip", {f"{folders[0]}/a.ipynb": FULL, f"{folders[1]}/a.ipynb": SIXTY})
    book = f"{headings}\nParticipant 11,Exämple A,,{maximum},-,\nParticipant 12,Example B,,{maximum},-,\n"
    save(tmp_path, {"book.csv": book, "out/overrides.csv": "student,mark,comment\nExample B,,Try <b>again</b>\n"})
    mark(download, out=out, gradebook=tmp_path / "book.csv")
    filled = [list(row.values()) for row in rows(out / "gradebook-upload.csv")]
    assert [row[2] for row in filled] == expected
    assert [row[5] for row in filled] == ["", "Try &lt;b&gt;again&lt;/b&gt;"]
    with zipfile.ZipFile(out / "moodle-feedback.zip") as feedback:
        assert feedback.namelist() == [f"{folder}/feedback.html" for folder in folders]


@pytest.mark.parametrize(
    "book",
    [
        "Student,ID,Task\nPoints\u00a0Possible,,2.00E+01\nA,101.0,\n",
        "Task,ID,Student\nManual Posting,,\n20,,Puntos posibles\n,101,A\n",
        "Maximum Grade,Grade,Full name,Identifier\n20.00,,A,Participant 101\n",
    ],
)
def test_a_gradebook_is_read_however_a_spreadsheet_left_it(tmp_path, book):
    read = read_gradebook(save(tmp_path, {"book.csv": book}) / "book.csv")
    assert (float(read.maximum), [student[:2] for student in read.students]) == (20, [("101", "A")])


@pytest.mark.parametrize(
    "saved",
    [
        'student,file,mark,comment\nexamplec,,72.5,"Très bien, merci"\n'.encode(),
        "Student;File;Mark;Comment\r\nexamplec;;72,5;Très bien, merci\r\n;;;\r\n".encode("cp1252"),
        "student\tmark\tcomment\r\nEXAMPLEC \t72.5%\tTrès bien, merci\r\n".encode("utf-16"),
        "sep=;\ncomment;mark;student\nTrès bien, merci;72.5;examplec".encode("utf-8-sig"),
        "overrides\n\nstudent,mark,comment\nexamplec,72.5,Très bien, merci\n".encode(),
    ],
)
def test_an_override_flows_everywhere_however_it_was_saved(tmp_path, out, saved):
    save(tmp_path, {"book.csv": CANVAS_BOOK, "out/overrides.csv": saved})
    for _ in range(2):
        mark(save(tmp_path / "in", CANVAS), out=out, gradebook=tmp_path / "book.csv")
    row = marks(out)["examplec"]
    assert (row["mark"], row["status"], row["comment"]) == ("72.5", "marked", "Très bien, merci")
    assert rows(out / "gradebook-upload.csv")[3]["Mastermind (8)"] == "14.5"
    for page in (row["page"], "index.html"):
        assert all(part in (out / page).read_text(encoding="utf-8") for part in ("72.5", "Très bien"))
    assert (out / "overrides.csv").read_bytes() == saved


def test_names_that_look_like_markup_or_formulas_stay_text(tmp_path, out):
    names = ["=1+1", "@SUM(A1)", "<img src=x onerror=alert(1)>", "{{ 7 * 7 }}"]
    files = {f"{name}_{n}_assignsubmission_file/a.ipynb": FULL for n, name in enumerate(names)}
    loud = "def play(secret=None):\n    input()\n    raise ValueError('</pre><script>alert(1)</script>')\n"
    mark(save_zip(tmp_path / "m.zip", {**files, "Loud_9_assignsubmission_file/a.py": loud}), out=out)
    assert set(marks(out)) == {"'=1+1", "'@SUM(A1)", *names[2:], "Loud"}
    pages = "".join(path.read_text(encoding="utf-8") for path in out.rglob("*.html"))
    assert "<img" not in pages and "<script" not in pages and "&lt;script&gt;" in pages and "{{ 7 * 7 }}" in pages


def test_two_hand_ins_from_one_student_are_both_flagged(tmp_path, out):
    mark(save(tmp_path / "in", {"examplea_1_2_a.ipynb": FULL, "examplea_1_3_b.ipynb": SIXTY}), out=out)
    found = [(row["mark"], row["status"], row["reason"][:9]) for row in rows(out / "marks.csv")]
    assert found == [("100", "review", "Duplicate"), ("60", "review", "Duplicate")]


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["A/project.ipynb", "B/work/final.ipynb"], ["A", "B"]),
        (["a_2026_12_18.py", "b_12_05_game.py"], ["a_2026_12_18", "b_12_05_game"]),
        (["A/project.ipynb", "A/Untitled.ipynb", "B/project.ipynb"], ["A", "B"]),
        (["10B/Ay.ipynb", "10B/Bee.py"], ["Ay", "Bee"]),
        (["A/project.ipynb", "A/01_return_values.ipynb", "A/shot.png", "B/project.ipynb"], ["A", "B"]),
    ],
)
def test_students_are_named_from_their_folder_or_file(tmp_path, files, students):
    extras = {"A/shot.png": b"\x89PNG", "A/Untitled.ipynb": notebook("")}
    save(tmp_path, {name: extras.get(name, FULL) for name in files})
    assert [hand_in.owner.name for hand_in in collect([tmp_path])] == students


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["nowhere"], "no file or folder called nowhere"),
        ({"bad.zip": "not a zip"}, ["bad.zip"], "damaged zip"),
        ({"a.ipynb": FULL}, ["a.ipynb", "--scheme", "curve"], "steps"),
        ({"a.ipynb": FULL}, ["a.ipynb", "--jobs", "0"], "from 1 to"),
        ({"a.ipynb": FULL, "b.csv": "x,y\n1,2\n"}, ["a.ipynb", "--gradebook", "b.csv"], "not a Canvas"),
        ({"a.ipynb": FULL, "out/overrides.csv": "student,mark\na,lots\n"}, ["a.ipynb"], "'lots'"),
    ],
)
def test_bad_input_gets_a_plain_message(tmp_path, files, arguments, message):
    done = run(*MASTERMIND, "mark", *arguments, "--out", "out", cwd=save(tmp_path, files))
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


def test_zips_that_escape_or_are_oversized_are_refused(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="leaves the folder"):
        collect([save_zip(tmp_path / "a.zip", {"../outside.py": "x = 1", "fine.py": "x = 1"})])
    monkeypatch.setattr(limits, "ZIP_BYTES", 1000)
    with pytest.raises(ValueError, match="over the limit"):
        collect([save_zip(tmp_path / "b.zip", {"big.py": " " * 1001})])


def test_an_oversized_file_is_unreadable(tmp_path):
    with (tmp_path / "big.ipynb").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "over the limit of 50 MB" in collect([tmp_path])[0].problem
