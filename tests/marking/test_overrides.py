"""What the teacher types reaches its own student, and is never lost. The names are made up."""

from pathlib import Path

import pytest
from helpers import marks, rows, save, save_zip
from teacher import BLANK, CANVAS, FULL, SIXTY, needs_review, page, type_in

from mastermind.marking import mark


def test_an_override_stays_on_new_work_but_needs_another_look(tmp_path, out):
    file = "Student A_7_assignsubmission_file/a.ipynb"
    mark(save(tmp_path / "in", {file: BLANK}), out=out)
    type_in(out, "Student A", mark="0")
    for _ in range(2):
        mark(save(tmp_path / "in", {file: FULL}), out=out)
        assert [marks(out)["Student A"][key] for key in ("mark", "kit mark")] == ["0", "100"]
        assert "the kit gives 100" in needs_review(out)
    type_in(out, "Student A", comment="Too late")
    mark(tmp_path / "in", out=out)
    assert marks(out)["Student A"]["mark"] == "0" and "Nothing needs review" in needs_review(out)


@pytest.mark.parametrize(
    ("line", "expected", "message"),
    [
        ("Student A,,80", ["80", "60"], "2 marked"),
        ("Student A,80", ["100", "60"], "It has a number under file"),
        ("Student A,Student B.ipynb,80", ["100", "60"], "Row 4 of overrides.csv (Student A) was not used"),
        ("Student Z,Student B.ipynb,80", ["100", "60"], "Row 4 of overrides.csv (Student Z) was not used"),
        ("Student A,,80,,,,,S2", ["100", "60"], "Its id is that of Student B"),
        (",,80", ["100", "60"], "Row 4 of overrides.csv (no name) was not used"),
        ("Student B,Student B.ipynb,,,,,,,80", ["100", "60"], "more cells than headings"),
    ],
)
def test_a_row_typed_in_an_editor_is_used_or_named(tmp_path, out, capsys, line, expected, message):
    folder = save(tmp_path / "in", {"Student A.ipynb": FULL, "Student B.ipynb": SIXTY})
    mark(folder, out=out)
    save(out, {"overrides.csv": (out / "overrides.csv").read_bytes() + line.encode()})
    mark(folder, out=out)
    assert [row["mark"] for row in marks(out).values()] == expected and message in capsys.readouterr().out


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        *(("cp1250", text) for text in ("Dobře, příště lépe", "Świetna robota, dziękuję", "Szép munka, jövő héten")),
        *(("mac-roman", text) for text in ("Très bien, merci", "Schön gelöst", "Don\u2019t forget", "Café")),
        *(
            ("cp1252", text)
            for text in ("Très bien, déjà", "Größer", "Don\u2019t \u2013 ok", "¡Muy bien, señor!", "Zoë")
        ),
        *(("shift-jis", "よくできました"), ("shift-jis", "再提出"), ("gbk", "做得很好"), ("cp1251", "Хорошая работа")),
    ],
)
def test_a_comment_in_an_old_encoding(tmp_path, out, capsys, encoding, comment):
    saved = f'student,file,mark,comment\r\nexamplec,,70,"{comment}"\r\n'.encode(encoding)
    save(out, {"overrides.csv": saved})
    mark(save_zip(tmp_path / "s.zip", CANVAS), out=out)
    assert marks(out)["examplec"]["comment"] == comment and "save it as CSV UTF-8" in capsys.readouterr().out
    assert (out / "overrides.csv").read_bytes().startswith(saved)


def test_a_late_student_gets_a_row_once_excel_lets_go(tmp_path, out, capsys, monkeypatch):
    def replace(draft, path, real=Path.replace):
        if path.name == "overrides.csv":
            raise PermissionError
        return real(draft, path)

    mark(save(tmp_path / "in", {"Student A.ipynb": FULL}), out=out)
    type_in(out, "Student A", mark="80")
    save(tmp_path / "in", {"Student B.ipynb": SIXTY})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        mark(tmp_path / "in", out=out)
    assert "run again to add: Student B" in capsys.readouterr().out and marks(out)["Student A"]["mark"] == "80"
    mark(tmp_path / "in", out=out)
    assert [(row["student"], row["mark"]) for row in rows(out / "overrides.csv")] == [
        ("Student A", "80"),
        ("Student B", ""),
    ]


def test_namesakes_get_rows_that_tell_them_apart(tmp_path, out, capsys):
    save(out, {"overrides.csv": "student,mark\nsam,77\n"})
    folder = save(tmp_path / "in", {"sam_101_9001_a.ipynb": FULL, "sam_102_9002_a.ipynb": FULL})
    mark(folder, out=out)
    assert "Row 2 of overrides.csv (sam) was not used" in capsys.readouterr().out
    type_in(out, "sam_102", mark="77")
    mark(folder, out=out)
    assert [row["mark"] for row in rows(out / "marks.csv")] == ["100", "77"]


def test_every_bad_cell_is_named_in_one_run(tmp_path, out):
    save(out, {"overrides.csv": "student,mark,adjustment\nStudent A,8-Oct,lots\nStudent B,EX,\n"})
    with pytest.raises(ValueError) as refusal:
        mark(save(tmp_path / "in", {"Student A.ipynb": FULL, "Student B.ipynb": SIXTY}), out=out)
    date, word, excused, ending = str(refusal.value).splitlines()
    assert ending.startswith("Nothing was added") and not (out / "class.json").exists()
    assert date.startswith("Row 2") and "'8-Oct'" in date and "into a date" in date
    assert word.startswith("Row 2") and "adjustment is 'lots'" in word and "date" not in word
    assert excused.startswith("Row 3") and "type EX in the gradebook" in excused


def test_the_kits_mark_for_late_work_is_said_to_be_before_the_penalty(tmp_path, out):
    rubric = save(tmp_path, {"rubric.toml": "late = 2\n[points]\ngreens = 20"}) / "rubric.toml"
    mark(save(tmp_path / "in", {"sam_101_9001_a.ipynb": BLANK}), out=out, scheme=rubric)
    type_in(out, "sam", mark="5")
    mark(save(tmp_path / "in", {"sam_LATE_101_9002_a.ipynb": FULL}), out=out, scheme=rubric)
    assert marks(out)["sam"]["reason"].count("20 before the late penalty") == 2


def test_work_on_paper_needs_only_a_row_with_the_gradebooks_name(tmp_path, out):
    canvas = 'Student,ID,Section,Mastermind (1)\nPoints Possible,,,50\n"A, Sam",101,x,\n"Paper, Pat",102,x,\n'
    book = save(tmp_path, {"book.csv": canvas, "in/asam_101_9001_a.ipynb": FULL}) / "book.csv"
    save(out, {"overrides.csv": "student,file,mark\nPat Paper,,90\n"})
    mark(tmp_path / "in", out=out, gradebook=book)
    assert [row["Mastermind (1)"] for row in rows(out / "gradebook-upload.csv")][1:] == ["50", "45"]
    own = page(out, marks(out)["Paper, Pat"]["page"])
    assert "90 out of 100" in own and "could not be read" not in own


def test_a_mark_that_is_rubbed_out_goes_and_a_deleted_file_loses_nothing(tmp_path, out):
    mark(save(tmp_path / "in", {"Student A.ipynb": FULL, "Student B.ipynb": SIXTY}), out=out)
    type_in(out, "Student A", mark="80")
    type_in(out, "Student B", mark="70")
    mark(out=out)
    type_in(out, "Student A", mark="")
    for _ in range(3):
        mark(out=out)
        assert [row["mark"] for row in marks(out).values()] == ["100", "70"]
        (out / "overrides.csv").unlink()
