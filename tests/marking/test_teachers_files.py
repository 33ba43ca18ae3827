"""Gradebooks, rosters and bad input. The names are made up."""

import errno
import html
import os
import shutil
import time
import zipfile
from pathlib import Path

import pytest
from helpers import MASTERMIND, marks, rows, run, save, save_zip
from programs import RIGHT
from teacher import CANVAS, CANVAS_BOOK, FULL, SIXTY, needs_review, page, type_in

from mastermind import course
from mastermind.marking import limits, mark
from mastermind.marking.gradebooks.reading import read_gradebook
from mastermind.marking.hand_ins.collect import collect

MAXIMUMS = ["(20 pts)", "(max 20)", "[20 marks]", "/20", "due 12/5 [Total Pts: 20 Score] |901"]
MAXIMUMS += ["Points Grade <Numeric MaxPoints:20 Weight:10 Category:Homework>"]
DATED = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
MOODLE = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"


def upload(tmp_path, out, files, book, **options):
    save(tmp_path, {"book.csv": book})
    mark(save_zip(tmp_path / "download.zip", files), out=out, gradebook=tmp_path / "book.csv", **options)
    return rows(out / "gradebook-upload.csv")


def a_minute_later():
    return time.localtime(time.time() + 60)[:6]


def canvas(columns, points, *students):
    return "\n".join([f"Student,ID,Section,{columns}", f"Points Possible,,,{points}", *students, ""])


def test_a_canvas_zip_fills_a_canvas_gradebook(tmp_path, out):
    download, book = save_zip(tmp_path / "s.zip", CANVAS), save(tmp_path, {"book.csv": CANVAS_BOOK}) / "book.csv"
    done = run(*MASTERMIND, "mark", download, "--out", out, "--gradebook", book)
    filled, original = rows(out / "gradebook-upload.csv"), rows(book)
    assert [row.pop("Mastermind (8)") for row in filled] == ["20.00", "20", "12", "3", "0", ""]
    assert filled == [{name: cell for name, cell in row.items() if name in list(row)[:5]} for row in original]
    assert '"Mastermind (8)", out of 20' in done.stdout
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
        assert set(feedback.namelist()) == {f"{folder}/feedback.html" for folder in folders}


@pytest.mark.parametrize(
    "book",
    [
        "Student,ID,Task\nPoints\u00a0Possible,,2.00E+01\nA,101.0,\n",
        "Task,ID,Student\nManual Posting,,\n20,,Puntos posibles\n,101,A\n",
        "Maximum Grade,Grade,Full name,Identifier\n20.00,,A,Participant 101\n",
    ],
)
def test_a_gradebook_is_read_however_a_spreadsheet_left_it(tmp_path, book):
    read = read_gradebook(book, "book.csv")
    assert (read.column("", "", None).maximum, [(one.id, one.name) for one in read.people.values()]) == (
        20,
        [("101", "A")],
    )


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
    for name in (row["page"], "index.html"):
        assert all(part in page(out, name) for part in ("72.5", "Très bien"))
    assert (out / "overrides.csv").read_bytes().startswith(saved)


def test_names_that_look_like_markup_or_formulas_stay_text(tmp_path, out):
    names = ["=1+1", "@SUM(A1)", "<img src=x onerror=alert(1)>", "{{ 7 * 7 }}"]
    files = {f"{name}_{n}_assignsubmission_file/a.ipynb": FULL for n, name in enumerate(names)}
    loud = "def play(secret=None):\n    input()\n    raise ValueError('</pre><script>alert(1)</script>')\n"
    mark(save_zip(tmp_path / "m.zip", {**files, "Loud_9_assignsubmission_file/a.py": loud}), out=out)
    assert set(marks(out)) == {"'=1+1", "'@SUM(A1)", *names[2:], "Loud"}
    pages = "".join(path.read_text(encoding="utf-8") for path in out.rglob("*.html"))
    assert "<img" not in pages and "<script" not in pages and "&lt;script&gt;" in pages and "{{ 7 * 7 }}" in pages


@pytest.mark.parametrize(
    ("columns", "grades"),
    [("Mastermind warm-up quiz (1),Unit 4 Project (2)", "9,"), ("Unit 3 Test (1)", "9"), ("Mastermind notes (1)", "9")],
)
def test_a_column_that_holds_grades_is_never_guessed(tmp_path, out, columns, grades):
    with pytest.raises(ValueError, match="Say which column"):
        upload(tmp_path, out, CANVAS, canvas(columns, "10,10", f"A,101,x,{grades}"))
    assert not (out / "gradebook-upload.csv").exists()


def test_the_teachers_choice_of_column_is_remembered(tmp_path, out, capsys):
    book = canvas("Mastermind (1),Unit 4 Project (2)", "10,40", "A,101,x,9,12")
    for options in ({"assignment": "unit 4"}, {}):
        assert upload(tmp_path, out, CANVAS, book, **options)[1] == {
            "Student": "A", "ID": "101", "Section": "x", "Unit 4 Project (2)": "40",
        }  # fmt: skip
        assert '"Unit 4 Project (2)", out of 40' in capsys.readouterr().out


def test_an_excused_student_stays_excused_and_each_replaced_grade_is_listed(tmp_path, out, capsys):
    book = canvas("Mastermind (1)", "10", "A,101,x,EX", "B,102,x,7.00", "E,105,x,10.00")
    assert [row["Mastermind (1)"] for row in upload(tmp_path, out, CANVAS, book)] == ["10", "EX", "6", "10"]
    printed = capsys.readouterr().out
    assert "B: 7.00 becomes 6" in printed and "Kept EX for A" in printed and printed.count("replaces") == 1
    assert "B: 7.00 becomes 6" in page(out)


@pytest.mark.parametrize("points", ["1,000", "1,000.00", "1.000,00", "1\u00a0000,00", "1000"])
def test_a_thousand_points(tmp_path, out, points):
    assert upload(tmp_path, out, CANVAS, canvas("Task (1)", f'"{points}"', "B,102,x,"))[1]["Task (1)"] == "600"


@pytest.mark.parametrize("prefix", ["team_2_104_9004", "room_101_104_9004", "b_104_9004_123456", "team_104_9004_101"])
def test_a_canvas_name_with_a_third_number(tmp_path, out, prefix):
    book = canvas("Task (1)", "10", "A,2,x,", "B,104,x,", "C,101,x,")
    filled = upload(tmp_path, out, {f"{prefix}_game.ipynb": FULL}, book)
    assert [row["Task (1)"] for row in filled[1:]] == ["", "10", ""]


@pytest.mark.parametrize(
    ("first", "second", "book"),
    [
        (
            *(f"Unit_4_{who}_attempt_2026-12-0{day}-11-49-00_a.ipynb" for day, who in enumerate(["a_lee", "b_lee"], 1)),
            "Last Name,Username,Mastermind [Total Pts: 20 Score] |1\nLee,a_lee,Needs Grading\nLee,b_lee,\n",
        ),
        (
            *(f"Lee, Al - {number}/Revision 1 - On time/a.ipynb" for number in (55, 56)),
            "Name,Unique User ID,Mark /20\nAl Lee,55,\nAl Lee,56,\n",
        ),
    ],
)
def test_namesakes_in_other_systems_are_told_apart(tmp_path, out, first, second, book):
    filled = upload(tmp_path, out, {first: FULL, second: SIXTY}, book)
    assert [list(row.values())[2:] for row in filled] == [["20"], ["12"]]


def test_every_member_of_a_moodle_group_gets_its_mark(tmp_path, out):
    people = ["7,Student A,Team Blue", "8,Student B,Team Red", "9,Student C,Team Red"]
    book = MOODLE + "".join(f"Participant {person},,10,-,\n" for person in people)
    filled = upload(tmp_path, out, {"Team Red_7_assignsubmission_file/a.ipynb": SIXTY}, book)
    assert [row["Grade"] for row in filled] == ["", "6", "6"]


@pytest.mark.parametrize(("typed", "expected"), [("90,", ["7", "9"]), (",-20", ["7", "5"])])
def test_one_member_of_a_group_can_have_their_own_mark(tmp_path, out, typed, expected):
    save(out, {"overrides.csv": f"student,mark,adjustment\nTeam Red,70,\nStudent C,{typed}\n"})
    book = MOODLE + "Participant 8,Student B,Team Red,,10,-,\nParticipant 9,Student C,Team Red,,10,-,\n"
    filled = upload(tmp_path, out, {"Team Red_7_assignsubmission_file/a.ipynb": SIXTY}, book)
    assert [row["Grade"] for row in filled] == expected


def test_a_groups_name_is_left_off_its_members(tmp_path, out):
    book = MOODLE + "Participant 8,Student B,Team Red,,10,-,\n"
    upload(tmp_path, out, {"Team Red-Student B_8_assignsubmission_file_/a.ipynb": SIXTY}, book)
    assert list(marks(out)) == ["Student B"]


@pytest.mark.parametrize(
    ("book", "expected"),
    [
        (
            "Last Name,First Name,Loops,Mastermind\nDate,,1-Dec,5-Dec\nPoints,,10,20\nA,Student,9,",
            ["5-Dec", "20", "12"],
        ),
        ("Name,Mastermind\nMax,20\nStudent A,\nAverage,", ["20", "12", ""]),
        *((f"Name,Mastermind {most}\nStudent A,", ["12"]) for most in MAXIMUMS),
        ("Name,Mastermind project - Max Points,Mastermind project\nStudent A,20.0,", ["12"]),
    ],
)
def test_a_rosters_maximum_is_found(tmp_path, out, capsys, book, expected):
    filled = upload(tmp_path, out, {"Student A.ipynb": SIXTY}, book)
    assert [list(row.values())[-1] for row in filled] == expected and "No hand-in" not in capsys.readouterr().out


def test_a_student_called_max_is_no_maximum(tmp_path, out):
    given = {"Max.ipynb": SIXTY, "Bo.ipynb": FULL}, "Name,Mastermind\nMax,20\nBo,\nCy,"
    with pytest.raises(ValueError, match="--maximum"):
        upload(tmp_path, out, *given)
    filled = upload(tmp_path, out, *given, maximum=100)
    assert [row["Mastermind"] for row in filled] == ["60", "100", ""]


def test_a_moodle_number_under_another_name_is_not_trusted(tmp_path, out, capsys):
    book = "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Student A,,10\n"
    assert upload(tmp_path, out, {"Team Red_7_assignsubmission_file/a.ipynb": FULL}, book)[0]["Grade"] == ""
    assert "Not found in the gradebook: Team Red" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("folder", "book"),
    [
        ("Participant", "Identifier,Status,Grade,Maximum Grade\nParticipant 7,Done,,10\nParticipant 8,Done,,10"),
        ("Teilnehmerin", "Kennung,Status,Bewertung,Best\nTeilnehmer/in7,Da,,10\nTeilnehmer/in8,Da,,10"),
    ],
)
def test_blind_marking_in_moodle(tmp_path, out, folder, book):
    filled = upload(tmp_path, out, {f"{folder}_8_assignsubmission_file/a.ipynb": SIXTY}, book)
    assert [list(row.values())[2] for row in filled] == ["", "6"]


def test_a_moodle_comment_is_no_formula_and_an_old_one_is_listed(tmp_path, out, capsys):
    save(out, {"overrides.csv": "student,mark,comment\nStudent A,,-10 for lateness\n"})
    book = MOODLE + "Participant 7,Student A,,,10,-,See me\n"
    (row,) = upload(tmp_path, out, {"Student A_7_assignsubmission_file/a.ipynb": FULL}, book)
    assert (row["Feedback comments"], row["Last modified (grade)"]) == ("<p>-10 for lateness</p>", "-")
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("which was: See me", "moodle-feedback.zip", "not before", "fresh"))


@pytest.mark.parametrize(
    ("book", "message"),
    [
        ('Kennung,Name,Bewertung,Stufen,Geändert (x)\nTeilnehmer 7,A,,"gut\nschlecht",-\n', "grade type to Point"),
        ('Tunniste,Nimi,Arviointi,Asteikko,Muokattu (x)\nOsallistuja 7,A,,"1\n2",-\n', "grade type to Point"),
        (MOODLE + "Participant 7,A,,,10,-,\n\nAverage,,,5,,,\n", "Row 4 of .* 'Average'"),
    ],
)
def test_a_worksheet_that_cannot_be_filled_is_refused(tmp_path, book, message):
    with pytest.raises(ValueError, match=message):
        read_gradebook(book, "book.csv")


@pytest.mark.parametrize(
    ("book", "column", "expected"),
    [
        ("Name\nAnn Example\nBo Sample\nCy Sample\n", "Mastermind", ["100", "60", ""]),
        ("Last Name,First Name,Grade\nExample,Ann,\nSample,Bo,\n", "Grade", ["100", "60"]),
        ('Student,ID,Grade\n"Example, Ann",1,10\n"Sample, Bo",2,10\n', "Mastermind", ["100", "60"]),
        ("Email Address,Mark\nann.example@school.test,\nbo.sample@school.test,\n", "Mark", ["100", "60"]),
        (
            "Name,Mastermind (out of 20)\nAnn Example,3\nBo Sample,\nBo Sample,\n",
            "Mastermind (out of 20)",
            ["20", "", ""],
        ),
    ],
)
def test_a_plain_roster_gets_a_mark_column(tmp_path, out, book, column, expected):
    files = {"Ann Example - MethodsWrapUp_MasterMindV1.ipynb": FULL, "bo_sample_mastermind_v2.ipynb": SIXTY}
    filled = upload(tmp_path, out, files, book)
    assert [row.pop(column) for row in filled] == expected
    assert filled == [{k: v for k, v in row.items() if k != column} for row in rows(tmp_path / "book.csv")]


def test_a_full_disk_is_reported_with_the_path(tmp_path, out, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    download = save_zip(tmp_path / "s.zip", CANVAS)
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError) as caught:
        mark(download, out=out)
    assert Path(caught.value.filename).is_relative_to(out)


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
    assert "over the limit of 50 MB" in collect([tmp_path])[0].problem.value


def test_a_member_can_be_adjusted_when_nothing_is_typed_for_the_group(tmp_path, out):
    save(out, {"overrides.csv": "student,mark,adjustment\nStudent C,,-20\n"})
    book = MOODLE + "Participant 8,Student B,Team Red,,10,-,\nParticipant 9,Student C,Team Red,,10,-,\n"
    filled = upload(tmp_path, out, {"Team Red_7_assignsubmission_file/a.ipynb": SIXTY}, book)
    assert [row["Grade"] for row in filled] == ["6", "4"]


@pytest.mark.parametrize("heading", ["Mastermind 12/5", "Mastermind (20)", "Mastermind (out of 20) [10 pts]"])
def test_an_unclear_maximum_is_asked_for_once(tmp_path, out, heading):
    given = {"Student A.ipynb": SIXTY}, f"Name,{heading}\nStudent A,"
    with pytest.raises(ValueError, match="--maximum"):
        upload(tmp_path, out, *given)
    assert [upload(tmp_path, out, *given, **options)[0][heading] for options in ({"maximum": 50}, {})] == ["30", "30"]


WORKSHEET = "Identifier,Full name,Grade,Status,Group,Grade,Maximum grade,Grade can be changed,Feedback comments\n"


def test_moodles_drafts_locks_and_late_work(tmp_path, out, capsys):
    rubric = save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20"}) / "r.toml"
    states = {"A": ("Draft (not submitted)", "Yes"), "B": ("Submitted", "No"), "C": ("Submitted - 1 hour late", "Yes")}
    book = WORKSHEET + "".join(
        f"Participant {n},{who},9,{states[who][0]},,,20,{states[who][1]},\n" for n, who in enumerate(states, 1)
    )
    files = {f"{who}_{n}_assignsubmission_file/a.ipynb": FULL for n, who in enumerate(states, 1)}
    assert [row["Grade"] for row in upload(tmp_path, out, files, book, scheme=rubric)] == ["", "", "18"]
    assert marks(out)["A"]["status"] == "review" and "B is locked" in capsys.readouterr().out
    assert page(out, "gradebook-upload.csv").count(",9,") == 3


def test_work_that_came_after_the_worksheet_waits_for_a_fresh_one_where_lateness_costs(tmp_path, out):
    rubric = save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20"}) / "r.toml"
    book = WORKSHEET + "Participant 1,A,9,Submitted,,,20,Yes,\nParticipant 2,B,9,No submission,,,20,Yes,\n"
    upload(tmp_path, out, {"A_1_assignsubmission_file/a.ipynb": FULL}, book, scheme=rubric)
    mark(save_zip(tmp_path / "late.zip", {"B_2_assignsubmission_file/a.ipynb": FULL}), out=out)
    assert [row["status"] for row in marks(out).values()] == ["marked", "review"]
    fresh = save(tmp_path, {"fresh.csv": book.replace("No submission", "Submitted - 1 day late")}) / "fresh.csv"
    mark(out=out, gradebook=fresh)
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["20", "18"]


def test_work_that_was_withdrawn_from_moodle_is_not_uploaded(tmp_path, out):
    book = WORKSHEET + "Participant 1,A,9,Submitted,,,20,Yes,\nParticipant 2,B,9,No submission,,,20,Yes,\n"
    upload(tmp_path, out, {"A_1_assignsubmission_file/a.ipynb": FULL}, book)
    late = upload(tmp_path, out, {"B_2_assignsubmission_file/a.ipynb": FULL}, book)
    assert [row["Grade"] for row in late] == ["20", "20"]
    fresh = WORKSHEET + "Participant 1,A,9,No submission,,,20,Yes,\nParticipant 2,B,9,Submitted,,,20,Yes,\n"
    mark(out=out, gradebook=save(tmp_path, {"fresh.csv": fresh}) / "fresh.csv")
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["", "20"]


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [("101_9001", "LATE_101_9001", "18"), ("LATE_101_9001", "101_9001", "20"), ("101_9001", "LATE_101_9002", "20")],
)
def test_lateness_follows_a_moved_deadline_but_not_a_second_copy(tmp_path, out, first, then, expected):
    rubric = save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20"}) / "r.toml"
    for number, middle in enumerate([first, then]):
        mark(save_zip(tmp_path / f"{number}.zip", {f"examplea_{middle}_a.ipynb": FULL}), out=out, scheme=rubric)
    assert marks(out)["examplea"]["mark"] == expected
    assert ("is now listed as" in page(out)) == then.endswith("9001")


@pytest.mark.parametrize("lessons_first", [False, True])
def test_one_folder_never_holds_the_worksheets_of_two_assignments(tmp_path, out, lessons_first):
    lesson = (course.NOTEBOOKS / "solutions" / "01_return_values.ipynb").read_text(encoding="utf-8")
    runs = [(1, "a.ipynb", FULL, {}), (2, "01_return_values.ipynb", lesson, {"lessons": True, "assignment": "Grade"})]

    def give(number, name, work, options):
        book = f"{WORKSHEET}Participant {number},A,9,Submitted,,,20,Yes,\n"
        given = save(tmp_path / str(number), {f"in/A_{number}_assignsubmission_file/{name}": work, "w.csv": book})
        mark(given / "in", out=out, gradebook=given / "w.csv", **options)

    give(*runs[lessons_first])
    before = page(out, "class.json")
    with pytest.raises(ValueError, match="a folder of their own"):
        give(*runs[not lessons_first])
    assert page(out, "class.json") == before


@pytest.mark.parametrize(("now", "expected"), [(FULL, "20"), (SIXTY, "12")], ids=["changed", "the same"])
def test_a_fresh_worksheet_does_not_make_an_old_download_final(tmp_path, out, now, expected):
    book = DATED + "Participant 1,A,{},,20,{}\n"
    path = "A_1_assignsubmission_file/a.ipynb"
    upload(tmp_path, out, {path: SIXTY}, book.format("Draft (not submitted)", "Monday"))
    assert upload(tmp_path, out, {path: SIXTY}, book.format("Submitted", "Thursday"))[0]["Grade"] == ""
    assert "Download the hand-ins again" in needs_review(out)
    mark(shutil.copy(tmp_path / "download.zip", tmp_path / "download - Copy.zip"), out=out)
    assert "Download the hand-ins again" in needs_review(out)
    mark(save_zip(tmp_path / "friday.zip", {path: now}, a_minute_later()), out=out)
    assert rows(out / "gradebook-upload.csv")[0]["Grade"] == expected


def test_a_download_is_not_asked_for_again_when_the_worksheet_catches_up_with_it(tmp_path, out):
    book = DATED + "Participant 1,A,{},,20,{}\n"
    upload(tmp_path, out, {"A_1_assignsubmission_file/a.ipynb": FULL}, book.format("No submission", "-"))
    mark(out=out, gradebook=save(tmp_path, {"fresh.csv": book.format("Submitted", "Monday")}) / "fresh.csv")
    assert rows(out / "gradebook-upload.csv")[0]["Grade"] == "20"


def test_lessons_given_as_projects_are_pointed_out(tmp_path, out):
    lesson = (course.NOTEBOOKS / "solutions" / "01_return_values.ipynb").read_text(encoding="utf-8")
    mark(save(tmp_path / "lessons", {"Example A.ipynb": lesson}), out=out)
    assert "add --lessons" in page(out)
    mark(save(tmp_path / "projects", {"Example B.ipynb": FULL}), out=out)
    assert "add --lessons" not in page(out)


def test_the_first_worksheet_may_be_newer_than_the_download(tmp_path, out):
    book = DATED
    for number, (name, day) in enumerate([("A", "Monday, 11"), ("B", "Thursday, 14")], 1):
        book += f'Participant {number},{name},Submitted,,20,"{day} December 2023, 8:00 PM"\n'
    files = {f"{name}_{number}_assignsubmission_file/a.ipynb": FULL for number, name in enumerate("AB", 1)}
    tuesday = time.mktime((2023, 12, 12, 12, 0, 0, 0, 0, -1))
    save(tmp_path / "in", files)
    for path in [tmp_path / "in", *tmp_path.glob("in/*/*")]:
        os.utime(path, (tuesday, tuesday))
    mark(tmp_path / "in", out=out, gradebook=save(tmp_path, {"w.csv": book}) / "w.csv")
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["20", ""]
    mark(save_zip(tmp_path / "now.zip", files), out=out)
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["20", "20"]


def test_a_zip_is_dated_by_its_files_and_a_program_in_it_is_not_assumed_to_be_late(tmp_path, out):
    rubric = save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20"}) / "r.toml"
    book = DATED
    for number, name in enumerate("AB", 1):
        book += f'Participant {number},{name},Submitted - 2 days late,,20,"Thursday, 14 December 2023, 8:00 PM"\n'
    files = {"A_1_assignsubmission_file/a.ipynb": FULL, "B_2_assignsubmission_file/a.ipynb": SIXTY}
    mark(save_zip(tmp_path / "thursday.zip", files, (2023, 12, 14, 19, 0, 0)), out=out, scheme=rubric)
    mark(out=out, gradebook=save(tmp_path, {"w.csv": book}) / "w.csv")
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["", ""]
    mark(save_zip(tmp_path / "friday.zip", dict.fromkeys(files, FULL), (2023, 12, 15, 9, 0, 0)), out=out)
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["", "18"]
    assert "may have been on time" in marks(out)["A"]["reason"]


def test_a_worksheet_that_was_forgotten_for_one_run_asks_for_no_further_download(tmp_path, out):
    book = DATED + 'Participant 1,A,Submitted,,20,"{} December 2023, 8:00 AM"\n'
    files = {"A_1_assignsubmission_file/a.ipynb": FULL}
    save(tmp_path, {"1.csv": book.format("Monday, 11"), "2.csv": book.format("Thursday, 14")})
    mark(save_zip(tmp_path / "1.zip", files, (2023, 12, 11, 9, 0, 0)), out=out, gradebook=tmp_path / "1.csv")
    mark(save_zip(tmp_path / "2.zip", files, (2023, 12, 14, 9, 0, 0)), out=out)
    mark(out=out, gradebook=tmp_path / "2.csv")
    assert rows(out / "gradebook-upload.csv")[0]["Grade"] == "20"


def test_a_worksheet_from_before_a_resubmission_does_not_make_it_on_time(tmp_path, out):
    book = DATED + 'Participant 1,A,Submitted,,20,"Monday, 11 December 2023, 8:00 AM"\n'
    save(tmp_path, {"monday.csv": book, "r.toml": "late = 2\n[points]\ngreens = 20"})
    for day, work in [(11, SIXTY), (14, FULL)]:
        files = {"A_1_assignsubmission_file/a.ipynb": work}
        mark(save_zip(tmp_path / f"{day}.zip", files, (2023, 12, day, 9, 0, 0)), out=out, scheme=tmp_path / "r.toml")
    mark(out=out, gradebook=tmp_path / "monday.csv")
    assert "whether it is late" in needs_review(out)


def test_a_fresh_worksheet_corrects_an_old_one_that_was_saved_again(tmp_path, out):
    book = DATED + 'Participant 1,A,{},,20,"{} December 2023, 8:00 AM"\n'
    old, fresh = book.format("Submitted", "Monday, 11"), book.format("Submitted - 1 day late", "Wednesday, 13")
    save(tmp_path, {"old.csv": old, "fresh.csv": fresh, "r.toml": "late = 2\n[points]\ngreens = 20"})
    download = save_zip(tmp_path / "1.zip", {"A_1_assignsubmission_file/a.ipynb": FULL}, (2023, 12, 14, 9, 0, 0))
    mark(download, out=out, gradebook=tmp_path / "old.csv", scheme=tmp_path / "r.toml")
    mark(out=out, gradebook=tmp_path / "fresh.csv")
    assert rows(out / "gradebook-upload.csv")[0]["Grade"] == "18"


def test_the_owner_of_a_teams_folder_is_asked_for_once(tmp_path, out):
    path = "Submitted files/Example A 1/Project/Version {}/a.ipynb"
    book = "Name,Email\nExample A,first@example.invalid\nExample A,second@example.invalid\n"
    upload(tmp_path, out, {path.format(1): SIXTY}, book)
    assert "Say whose it is" in needs_review(out)
    type_in(out, "Example A", owner="second@example.invalid")
    mark(save_zip(tmp_path / "late.zip", {path.format(2): FULL}), out=out)
    assert [row["Mastermind"] for row in rows(out / "gradebook-upload.csv")] == ["", "100"]


def test_an_older_worksheet_does_not_take_back_an_extension(tmp_path, out):
    book = WORKSHEET + "Participant 1,A,9,{},,,20,Yes,\n"
    save(tmp_path, {"old.csv": book.format("Submitted - 1 day late"), "r.toml": "late = 2\n[points]\ngreens = 20"})
    os.utime(tmp_path / "old.csv", (time.time() - 600,) * 2)
    files = {"A_1_assignsubmission_file/a.ipynb": FULL}
    upload(tmp_path, out, files, book.format("Submitted - Extension granted"), scheme=tmp_path / "r.toml")
    mark(out=out, gradebook=tmp_path / "old.csv")
    assert rows(out / "gradebook-upload.csv")[0]["Grade"] == "20" and "old.csv is not used" in page(out)


def test_each_zip_in_a_teachers_folder_keeps_its_own_date(tmp_path, out):
    book = DATED + 'Participant 1,A,Submitted,,20,"Wednesday, 13 December 2023, 8:00 AM"\n'
    folder = save(tmp_path / "in", {"w.csv": book, "notes.py": "print()"})
    save_zip(folder / "1.zip", {"A_1_assignsubmission_file/a.ipynb": FULL}, (2023, 12, 11, 9, 0, 0))
    save_zip(folder / "2.zip", {"B_2_assignsubmission_file/a.ipynb": FULL}, (2023, 12, 14, 9, 0, 0))
    mark(folder, out=out, gradebook=folder / "w.csv")
    assert "Download the hand-ins again" in marks(out)["A"]["reason"]


@pytest.mark.parametrize("servers_hour", [1, 9, 14])
def test_a_zip_is_dated_by_the_teachers_clock_whatever_the_servers_zone(tmp_path, out, servers_hour):
    book = DATED
    for number, (name, hour) in enumerate([("A", 8), ("B", 11)], 1):
        book += f'Participant {number},{name},Submitted,,20,"Monday, 11 December 2023, {hour}:00 AM"\n'
    files = {f"{name}_{number}_assignsubmission_file/a.ipynb": FULL for number, name in enumerate("AB", 1)}
    download = save_zip(tmp_path / "1.zip", files, (2023, 12, 11, servers_hour, 0, 0))
    os.utime(download, (time.mktime((2023, 12, 11, 9, 0, 20, 0, 0, -1)),) * 2)
    mark(download, out=out, gradebook=save(tmp_path, {"w.csv": book}) / "w.csv")
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["20", ""]


def test_one_row_that_fits_two_students_goes_to_neither(tmp_path, out):
    mark(save_zip(tmp_path / "1.zip", {"examplea_101_9001_a.ipynb": FULL, "examplea_102_9002_a.ipynb": SIXTY}), out=out)
    mark(out=out, gradebook=save(tmp_path, {"r.csv": "Name\nA Example\n"}) / "r.csv")
    assert [row["Mastermind"] for row in rows(out / "gradebook-upload.csv")] == [""]


@pytest.mark.parametrize(("status", "date"), [("Submitted", "Thursday"), ("No submission", "-")])
def test_a_typed_mark_is_looked_at_again_when_only_the_worksheet_shows_a_change(tmp_path, out, status, date):
    book = DATED + "Participant 1,A,{},,20,{}\n"
    upload(tmp_path, out, {"A_1_assignsubmission_file/a.ipynb": SIXTY}, book.format("Submitted", "Monday"))
    type_in(out, "A", mark="70")
    mark(out=out, gradebook=save(tmp_path, {"fresh.csv": book.format(status, date)}) / "fresh.csv")
    assert "The worksheet" in needs_review(out) and rows(out / "gradebook-upload.csv")[0]["Grade"] == "14"
    type_in(out, "A", mark="75")
    mark(out=out)
    assert marks(out)["A"]["status"] == "marked"


@pytest.mark.parametrize("uploaded", [FULL, SIXTY], ids=["the same", "another"])
@pytest.mark.parametrize("order", [1, -1])
def test_work_that_was_also_sent_by_email_is_asked_about(tmp_path, out, uploaded, order):
    book = DATED + 'Participant 1,Example A,Submitted - 1 day late,,20,"Wednesday, 13 December 2023, 8:00 AM"\n'
    save(tmp_path, {"w.csv": book, "r.toml": "late = 2\n[points]\ngreens = 20"})
    email = save_zip(tmp_path / "1.zip", {"Example A.ipynb": FULL}, (2023, 12, 11, 9, 0, 0))
    files = {"Example A_1_assignsubmission_file/a.ipynb": uploaded}
    for download in [email, save_zip(tmp_path / "2.zip", files, (2023, 12, 14, 9, 0, 0))][::order]:
        mark(download, out=out, gradebook=tmp_path / "w.csv", scheme=tmp_path / "r.toml")
    assert [row["status"] for row in marks(out).values()] == ["review"]


@pytest.mark.parametrize(("status", "grade"), [("Submitted", "20"), ("Draft (not submitted)", "")])
@pytest.mark.parametrize("before", [{}, {"B_2_assignsubmission_file/a.ipynb": SIXTY}], ids=["first", "again"])
def test_work_that_came_after_the_worksheet_may_be_a_draft(tmp_path, out, status, grade, before):
    book = WORKSHEET + f"Participant 1,A,9,{status},,,20,Yes,\n"
    book += f"Participant 2,B,9,{'Submitted' if before else 'No submission'},,,20,Yes,\n"
    upload(tmp_path, out, {"A_1_assignsubmission_file/a.ipynb": FULL} | before, book)
    mark(save_zip(tmp_path / "late.zip", {"B_2_assignsubmission_file/a.ipynb": FULL}), out=out)
    assert rows(out / "gradebook-upload.csv")[1]["Grade"] == grade
    assert ("is not a draft: B." if grade else "may be a draft") in page(out)


def give_moodle(tmp_path, out, day, files):
    named = {f"A_1_assignsubmission_file/{name}": work for name, work in files.items()}
    mark(save_zip(tmp_path / f"{day}.zip", named, (2023, 12, day, 9, 0, 0)), out=out)
    return marks(out)["A"]["status"], marks(out)["A"]["mark"]


def test_the_newest_moodle_download_says_what_counts(tmp_path, out):
    assert give_moodle(tmp_path, out, 11, {"a.ipynb": FULL, "b.ipynb": SIXTY})[0] == "review"
    assert give_moodle(tmp_path, out, 13, {"b.ipynb": SIXTY}) == ("marked", "60")
    assert give_moodle(tmp_path, out, 12, {"a.ipynb": FULL}) == ("marked", "60")
    assert give_moodle(tmp_path, out, 14, {"a.ipynb": FULL}) == ("marked", "100") and "is back" in page(out)


def test_a_picked_file_that_is_then_withdrawn_is_reviewed(tmp_path, out):
    give_moodle(tmp_path, out, 11, {"a.ipynb": SIXTY, "b.ipynb": FULL})
    type_in(out, "a.ipynb", counts="x")
    assert give_moodle(tmp_path, out, 12, {"a.ipynb": SIXTY, "b.ipynb": FULL}) == ("marked", "60")
    assert give_moodle(tmp_path, out, 13, {"b.ipynb": FULL})[0] == "review"


def test_an_x_beside_a_name_that_two_versions_have_is_reviewed(tmp_path, out):
    give_moodle(tmp_path, out, 11, {"a.ipynb": SIXTY})
    open_in_excel = (out / "overrides.csv").read_bytes()
    give_moodle(tmp_path, out, 12, {"a.ipynb": FULL})
    (out / "overrides.csv").write_bytes(open_in_excel)
    type_in(out, "a.ipynb", counts="x")
    mark(out=out)
    assert "hand-in 2" in needs_review(out)
    type_in(out, "hand-in 2", counts="x")
    mark(out=out)
    assert (marks(out)["A"]["status"], marks(out)["A"]["mark"]) == ("marked", "100")


def test_a_second_row_adds_its_comment_and_says_which_adjustment_it_replaces(tmp_path, out):
    book = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,A,Red,,20\nParticipant 2,B,Red,,20\n"
    upload(tmp_path, out, {"Red_7_assignsubmission_file/a.ipynb": FULL}, book)
    type_in(out, "Red", adjustment="-20", comment="First")
    mark(out=out)
    with (out / "overrides.csv").open("a", encoding="utf-8") as file:
        file.write("Red,,,Second,-10,,,S1\nA,,,,-5,,,\n")
    mark(out=out)
    assert {row["comment"] for row in rows(out / "marks.csv")} == {"First\nSecond"}
    said = html.unescape(page(out))
    assert "the adjustment '-20' is now '-10'" in said and "their group's adjustment '-10' is now '-5'" in said


def test_an_accounts_later_work_does_not_follow_a_file_that_was_a_classmates(tmp_path, out):
    upload(tmp_path, out, {"examplea_101_9001_a.ipynb": SIXTY}, CANVAS_BOOK)
    type_in(out, "examplea", owner="B Example")
    mark(save_zip(tmp_path / "late.zip", {"examplea_101_9002_a.ipynb": FULL}), out=out)
    assert [row["Mastermind (8)"] for row in rows(out / "gradebook-upload.csv")[1:3]] == ["20", "12"]


def test_a_program_moved_into_the_handout_is_still_the_same_program(tmp_path, out):
    rubric = save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20"}) / "r.toml"
    check = "from mastermind import check_project\n"
    pasted = f"{check}import random\n{RIGHT}\n{check}check_project()\n"
    mark(save_zip(tmp_path / "1.zip", {"examplea_101_9001_a.py": RIGHT}), out=out, scheme=rubric)
    mark(save_zip(tmp_path / "2.zip", {"examplea_LATE_101_9002_b.py": pasted}), out=out)
    assert marks(out)["examplea"]["mark"] == "20"


def test_a_late_file_with_an_earlier_number_is_not_passed_over(tmp_path, out):
    mark(save_zip(tmp_path / "1.zip", {"examplea_101_9005_a.ipynb": SIXTY}), out=out)
    mark(save_zip(tmp_path / "2.zip", {"examplea_LATE_101_9001_b.ipynb": FULL}), out=out)
    assert "2 different hand-ins" in needs_review(out)


def test_a_link_in_a_newer_download_is_seen_when_both_are_given_together(tmp_path, out):
    first = save_zip(tmp_path / "1.zip", {"examplea_101_9005_a.ipynb": SIXTY})
    mark(first, save_zip(tmp_path / "2.zip", {"examplea_LATE_101_link.html": "<a href='x'>x</a>"}), out=out)
    assert "may be in another file" in needs_review(out)


@pytest.mark.parametrize(
    ("status", "date", "now", "expected"),
    [
        ("Submitted", "Thursday", FULL, "20"),
        ("Submitted", "Thursday", SIXTY, "18"),
        ("Draft (not submitted)", "Thursday", FULL, "18"),
        ("Submitted", "Monday", FULL, "18"),
    ],
    ids=["sent again", "changed", "was a draft", "deadline moved"],
)
def test_moodles_late_penalty_spares_a_program_that_had_come_on_time(tmp_path, out, status, date, now, expected):
    book = DATED + "Participant 1,A,{},,20,{}\n"
    rubric = save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20"}) / "r.toml"
    path = "A_1_assignsubmission_file/a.ipynb"
    upload(tmp_path, out, {path: FULL}, book.format(status, "Monday"), scheme=rubric)
    fresh = save(tmp_path, {"fresh.csv": book.format("Submitted - 3 days late", date)}) / "fresh.csv"
    mark(save_zip(tmp_path / "friday.zip", {path: now}, a_minute_later()), out=out, gradebook=fresh)
    assert rows(out / "gradebook-upload.csv")[0]["Grade"] == expected


def test_a_member_is_not_left_with_their_groups_older_work(tmp_path, out):
    book = MOODLE + "Participant 1,Ann Lee,Red,,10,-,\nParticipant 2,Bo Day,Red,,10,-,\n"
    paths = ["Red-Ann Lee_1_assignsubmission_file/a.ipynb", "Red-Bo Day_2_assignsubmission_file/a.ipynb"]
    assert [row["Grade"] for row in upload(tmp_path, out, dict.fromkeys(paths, SIXTY), book)] == ["6", "6"]
    mark(save_zip(tmp_path / "again.zip", {paths[1]: FULL}), out=out)
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["", "10"]
    assert "Their group also handed in" in needs_review(out)


def test_a_comment_that_is_in_moodle_already_is_never_sent_back(tmp_path, out):
    book = MOODLE + "Participant 1,A,,5,10,-,while i<n\nParticipant 2,B,,,10,-,\n"
    files = {f"{who}_{n}_assignsubmission_file/a.ipynb": FULL for n, who in enumerate("AB", 1)}
    assert [(row["Grade"], row.get("Feedback comments")) for row in upload(tmp_path, out, files, book)] == [
        ("10", None)
    ] * 2
    type_in(out, "B_2", comment="x < 3")
    assert [(row["Full name"], row["Feedback comments"]) for row in upload(tmp_path, out, files, book)] == [
        ("B", "x &lt; 3")
    ]
    (second,) = rows(out / "gradebook-upload-2.csv")
    assert (second["Full name"], second["Grade"], "Feedback comments" in second) == ("A", "10", False)


def test_a_groups_page_reaches_nobody_else(tmp_path, out, capsys):
    people = ["1,A,Default group", "2,B,Red", "3,C,Blue"]
    files = {f"{group}_assignsubmission_file/a.ipynb": FULL for group in ("Default group", "Red_1", "Blue_9")}
    filled = upload(tmp_path, out, files, MOODLE + "".join(f"Participant {person},,10,-,\n" for person in people))
    assert [row["Grade"] for row in filled] == ["10"] * 3 and "Default group; Red" in capsys.readouterr().out
    assert zipfile.ZipFile(out / "moodle-feedback.zip").namelist() == ["Blue_9_assignsubmission_file/feedback.html"]


@pytest.mark.parametrize(
    "path", ["examplea_101_900{}_a.ipynb", "Submitted files/Example A/Project/Version {}/a.ipynb", "Example A.ipynb"]
)
def test_later_work_is_asked_about_when_the_earlier_was_given_to_a_classmate(tmp_path, out, path):
    mark(save(tmp_path / "in", {path.format(1): SIXTY, "Student B.pdf": "scan"}), out=out)
    type_in(out, path.format(1), owner="Student B")
    mark(out=out)
    assert "is now the work of Student B" in page(out)
    mark(save(tmp_path / "in", {path.format(2): FULL}), out=out)
    assert marks(out)["Student B"]["mark"] == "60" and "You gave their earlier work to Student B" in needs_review(out)


@pytest.mark.parametrize(("row", "expected"), [("9001", ["20", "12"]), ("9002", ["12", "20"])])
def test_an_owner_is_about_the_version_in_its_row(tmp_path, out, row, expected):
    upload(tmp_path, out, {"examplea_101_9001_a.ipynb": SIXTY}, CANVAS_BOOK)
    mark(save_zip(tmp_path / "late.zip", {"examplea_101_9002_a.ipynb": FULL}), out=out)
    type_in(out, row, owner="B Example")
    mark(out=out)
    assert [row["Mastermind (8)"] for row in rows(out / "gradebook-upload.csv")[1:3]] == expected
    assert [one["id"] for one in rows(out / "marks.csv")] == ["101", ""]


@pytest.mark.parametrize("typed", [{"mark": "50"}, {"adjustment": "-50"}])
def test_a_partner_with_a_copy_of_the_work_is_asked_about_when_one_mark_is_changed(tmp_path, out, typed):
    book = MOODLE + "Participant 1,Ann Lee,Red,,10,-,\nParticipant 2,Bo Day,Red,,10,-,\n"
    paths = ["Red-Ann Lee_1_assignsubmission_file/a.ipynb", "Red-Bo Day_2_assignsubmission_file/a.ipynb"]
    upload(tmp_path, out, dict.fromkeys(paths, FULL), book)
    assert "Bo Day" not in page(out, "alike.html")
    type_in(out, "Ann Lee", **typed)
    mark(out=out)
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["5", ""]
    assert "their partner, Ann Lee" in needs_review(out)
    type_in(out, "Bo Day", adjustment="0")
    mark(out=out)
    assert [row["Grade"] for row in rows(out / "gradebook-upload.csv")] == ["5", "10"]


@pytest.mark.parametrize("day", [11, 15])
@pytest.mark.parametrize("runs", [[["mail.zip", "all.zip"]], [["mail.zip"], ["all.zip"]], [["all.zip"], ["mail.zip"]]])
@pytest.mark.parametrize("path", ["examplea_LATE_101_9001_a.ipynb", "A Example_1_assignsubmission_file/a.ipynb"])
def test_between_email_and_a_platform_the_teacher_picks_and_says_whether_it_is_late(tmp_path, out, path, runs, day):
    worksheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,A Example,Submitted - 1 day late,,20\n"
    book = CANVAS_BOOK if "LATE" in path else worksheet
    save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 10\nyellows = 10", "book.csv": book})
    save_zip(tmp_path / "mail.zip", {"A Example.ipynb": FULL}, (2023, 12, day, 9, 0, 0))
    save_zip(tmp_path / "all.zip", {path: SIXTY}, (2023, 12, 13, 9, 0, 0))
    for given in runs:
        mark([tmp_path / one for one in given], out=out, gradebook=tmp_path / "book.csv", scheme=tmp_path / "r.toml")
    assert "2 different hand-ins" in needs_review(out)
    type_in(out, "A Example.ipynb", counts="x")
    mark(out=out)
    assert "Their other work was late" in needs_review(out)


def test_a_resubmission_that_is_not_the_project_is_asked_about(tmp_path, out):
    lesson = (course.NOTEBOOKS / "solutions" / "03_yellows.ipynb").read_text(encoding="utf-8")
    mark(save_zip(tmp_path / "1.zip", {"examplea_101_9001_a.ipynb": SIXTY}), out=out)
    mark(save_zip(tmp_path / "2.zip", {"examplea_101_9002_b.ipynb": lesson}), out=out)
    assert "may be in another file: examplea_101_9002_b.ipynb" in needs_review(out)


@pytest.mark.parametrize("now", ["Reopened,,20,-", "Heropend,,20,-", 'Reopened,,20,"{}"'])
def test_a_reopened_attempt_does_not_lose_its_late_penalty_unasked(tmp_path, out, now):
    date = "Wednesday, 13 December 2023, 8:00 AM"
    save(
        tmp_path,
        {"r.toml": "late = 2\n[points]\ngreens = 20", "new.csv": f"{DATED}Participant 1,A,{now.format(date)}"},
    )
    book = f'{DATED}Participant 1,A,Submitted - 9 hours late,,20,"{date}"'
    (row,) = upload(tmp_path, out, {"A_1_assignsubmission_file/a.ipynb": FULL}, book, scheme=tmp_path / "r.toml")
    os.utime(tmp_path / "new.csv")
    mark(out=out, gradebook=tmp_path / "new.csv")
    assert row["Grade"] == "18" and "or a reopened one" in needs_review(out)


def test_half_a_hundredth_is_rounded_up(tmp_path, out):
    save(out, {"overrides.csv": "student,mark\nStudent A,62.5\n"})
    (row,) = upload(tmp_path, out, {"Student A.ipynb": FULL}, "Name,Mastermind (out of 25)\nStudent A,")
    assert row["Mastermind (out of 25)"] == "15.63"
