"""A run adds to the class's record, and no forgotten option changes a grade. The names are made up."""

import json
import os
import random
import shutil
import time
import zipfile
from pathlib import Path

import pytest
from helpers import MASTERMIND, marks, rows, run, save, save_zip
from teacher import CANVAS_BOOK, DOUBTFUL, FULL, RUBRIC, SIXTY, enter, needs_review, page, type_in

from mastermind.marking import Desk, mark, record


def table(out, *columns):
    return [tuple(row[column] for column in columns) for row in rows(out / "marks.csv")]


def uploaded(out):
    return [list(row.values())[-1] for row in rows(out / "gradebook-upload.csv")][1:]


def test_late_work_is_added_and_every_option_stays(tmp_path, out):
    save(tmp_path, {"r.toml": RUBRIC, "book.csv": CANVAS_BOOK})
    first = save_zip(tmp_path / "first.zip", {"examplea_101_9001_a.ipynb": FULL})
    mark(first, out=out, scheme=tmp_path / "r.toml", gradebook=tmp_path / "book.csv", assignment="essay")
    type_in(out, "examplea", mark="17")
    for path in (first, tmp_path / "r.toml", tmp_path / "book.csv"):
        path.unlink()
    copy = shutil.copytree(out, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "*.html", "marks.csv"))
    mark(save_zip(tmp_path / "late.zip", {"exampleb_LATE_102_9002_a.ipynb": SIXTY}), out=copy)
    enter(Desk(copy), "Example, B", **{"Names and comments": "2"})
    assert table(copy, "mark", "out of", "status") == [("17", "20", "marked"), ("10", "20", "marked")]
    assert uploaded(copy)[:2] == ["8.5", "5"]
    assert "that is <strong>8.5 of 10" in page(copy, marks(copy)["examplea"]["page"])


@pytest.mark.parametrize(
    ("box", "typed"), [("mark", "17"), ("mark", "85%"), ("adjustment", "-2"), ("Names and comments", "2")]
)
def test_a_change_of_scheme_sends_typed_marks_to_review_and_rescales_none(tmp_path, out, box, typed):
    save(tmp_path, {"r.toml": RUBRIC, "book.csv": CANVAS_BOOK, "in/examplea_101_9001_a.ipynb": FULL})
    mark(tmp_path / "in", out=out, scheme=tmp_path / "r.toml", gradebook=tmp_path / "book.csv")
    type_in(out, "examplea", **{box: typed})
    mark(out=out, scheme="steps")
    assert table(out, "mark", "status") == [("100", "review")] and uploaded(out)[0] == ""
    assert f"out of {3 if 'Names' in box else 20} for {box}" in needs_review(out)
    Desk(out)
    assert "changed from r.toml (out of 20) to steps" in page(out)
    enter(Desk(out), "Example, A", mark="=")
    assert table(out, "mark", "status") == [("100", "marked")] and uploaded(out)[0] == "20"


def test_a_removed_student_stays_out_until_the_teacher_says_otherwise(tmp_path, out):
    folder = save(tmp_path / "in", {"Student A.ipynb": FULL, "Student B.ipynb": SIXTY})
    mark(folder, out=out)
    enter(Desk(out), "Student B", owner="nobody")
    mark(folder, out=out)
    assert list(marks(out)) == ["Student A"] and len(list(out.glob("student-pages/*"))) == 1
    type_in(out, "Student B", owner="Student B")
    mark(out=out)
    assert table(out, "student", "mark") == [("Student A", "100"), ("Student B", "60")]


@pytest.mark.parametrize("damage", [lambda text: text[:200], lambda text: "{}", lambda text: "", None])
def test_a_damaged_record_is_never_replaced(tmp_path, out, damage):
    for _ in range(2):
        mark(save(tmp_path / "in", {"Student A.ipynb": FULL}), out=out)
    path = out / "class.json"
    damaged = damage and damage(path.read_text())
    path.write_text(damaged) if damage else path.unlink()
    with pytest.raises(ValueError, match=r"damaged, so nothing was changed. Copy class-backup\.json"):
        mark(tmp_path / "in", out=out)
    assert (path.read_text() if path.exists() else None) == damaged


def test_a_second_run_on_one_folder_is_refused(tmp_path, out):
    with record.locked(out, 0):
        done = run(*MASTERMIND, "mark", save(tmp_path / "in", {"Student A.ipynb": FULL}), "--out", out)
    assert done.returncode == 2 and "Another run" in done.stderr and not (out / "class.json").exists()


def unpack(name, out, dot_files=True):
    with zipfile.ZipFile(Path(__file__).with_name(name)) as archive:
        archive.extractall(out, [one for one in archive.namelist() if dot_files or not one.startswith(".")])


def test_a_results_folder_of_release_1_opens_whole(tmp_path, out):
    unpack("results_1.zip", out)
    typed, columns = (out / "overrides.csv").read_bytes(), list(rows(out / "marks.csv")[0])
    expected = [("late", "95", "marked"), ("pat", "70", "marked"), ("sam", "0", "marked"), ("sam", "65", "marked")]
    Desk(out)
    assert table(out, "student", "mark", "status") == expected
    files = {"sam_101_9001_a.ipynb": FULL, "sam_102_9002_a.ipynb": SIXTY, "late/Student A.ipynb": FULL}
    mark(save(tmp_path / "in", {**files, "pat_103_9003_a.ipynb": SIXTY, "pat_103_9004_b.ipynb": FULL}), out=out)
    expected[2] = ("sam", "0", "review")  # This student's work has changed.
    assert table(out, "student", "mark", "status") == expected and set(table(out, "comment")) == {("Très bien",)}
    assert list(rows(out / "marks.csv")[0])[: len(columns)] == columns and len(list(out.glob("student-pages/*"))) == 4
    new_row = b"sam (101),sam_101_9001_a.ipynb (hand-in 2),,,S3\r\n"
    assert (out / "overrides.csv").read_bytes().endswith(typed.partition(b"\n")[2] + new_row)


@pytest.mark.parametrize("dot_files", [True, False])
def test_a_results_folder_of_release_2_opens_whole(tmp_path, out, dot_files):
    unpack("results_2.zip", out, dot_files)
    columns = ("student", "file", "mark", "status", "comment", "late", "out of")
    before, upload = table(out, *columns), uploaded(out)
    options = {}
    if not dot_files:
        with pytest.raises(ValueError, match="Give it once with --scheme"):
            mark(out=out)
        save(tmp_path, {"r.toml": RUBRIC, "book.csv": CANVAS_BOOK})
        options = {"scheme": tmp_path / "r.toml", "gradebook": tmp_path / "book.csv"}
    mark(out=out, **options)
    assert (table(out, *columns), uploaded(out)) == (before, upload)
    again = {
        "exampleb_102_9002_one.ipynb": SIXTY,
        "exampleb_102_9003_two.ipynb": FULL,
        "exampled_104_9005_a.pdf": b"%PDF",
    }
    mark(save(tmp_path / "in", again), out=out)
    assert (table(out, *columns), uploaded(out)) == (before, upload)


LAYOUTS = [
    "{squashed}_{id}_{upload}_{file}",
    "{name}_{id}_assignsubmission_file/{file}",
    "{id}-77 - {name} - Dec {day}, 2026 1149 AM - {file}",
    "{name} - {id}/Revision {day} - On time/{file}",
    "{name} {id}/{file}",
    "{name} {id}_202612{day:02}_114900_{file}",
]


@pytest.mark.parametrize("seed", range(36))
def test_over_any_runs_every_entry_stays_with_its_student_and_its_total_and_nobody_merges(tmp_path, out, seed):
    chance, layout = random.Random(seed), LAYOUTS[seed % len(LAYOUTS)]
    people = {
        id: chance.choice(["Student A", "Student A", "Student B", "B Student", "Zoë C"]) for id in range(101, 109)
    }
    schemes = {"steps": "100", "bands": "100", save(tmp_path, {"r.toml": "[points]\ngreens = 20"}) / "r.toml": "20"}
    downloads, present, typed, total = [], set(), {}, "100"

    def new_download(day):
        ids, file = chance.sample(list(people), 4), chance.choice(["project.ipynb", "game (1).ipynb"])
        fields = {id: {"name": people[id], "squashed": people[id].lower().replace(" ", "")} for id in ids}
        paths = {id: layout.format(id=id, day=day, upload=9000 * day + id, file=file, **fields[id]) for id in ids}
        return {id: (path, chance.choice([FULL, SIXTY, DOUBTFUL])) for id, path in paths.items()}

    for day in range(1, 6):
        downloads.append(new_download(day))
        given = []
        for number, download in enumerate(chance.choices(downloads, k=chance.randint(1, 3))):
            place = tmp_path / f"day {day}" / chance.choice(["", "downloads"]) / f"submissions ({number}).zip"
            place.parent.mkdir(parents=True, exist_ok=True)
            given.append((save_zip if chance.randrange(2) else save)(place, dict(download.values())))
            present |= download.keys()
        scheme = chance.choice([None, None, *schemes])
        mark(*([tmp_path / f"day {day}"] if chance.randrange(2) else given), out=out, scheme=scheme)
        total = schemes.get(scheme, total)

        found = {int(row["id"] or row["student"][-3:]): row for row in rows(out / "marks.csv")}
        assert len(rows(out / "marks.csv")) == len(found) and found.keys() == present
        for id, row in found.items():
            assert row["out of"] == total and row["comment"] == (f"For {id}" if id in typed else "")
            assert all(str(id) in file for file in [row["file"], *filter(None, row["other files"].split("; "))])
            if id in typed and typed[id] == total:
                assert row["mark"] == str(id - 100)
            elif id in typed:
                assert row["status"] == "review" and f"{id - 100} out of {typed[id]}" in row["reason"]
                assert row["mark"] == row["kit mark"]

        id = chance.choice(sorted(present - typed.keys() or present))
        entry = {"mark": str(id - 100), "comment": f"For {id}"}
        if id in typed or chance.randrange(2):
            assert not enter(Desk(out), found[id]["page"], **entry)
        else:
            sheet = [
                row["file"] for row in rows(out / "overrides.csv") if str(id) in row["file"].replace(f"000{id}", "")
            ]
            type_in(out, sheet[0], **entry)
        typed[id] = total


ROSTER = "Name,Mark\nAna Ruiz,\nTom Fox,\nSam Lee,\nSam Cho,\n"


def runs(tmp_path, out, *downloads, roster=ROSTER):
    """Mark each zip in a run of its own, a day after the last."""
    book = roster and save(tmp_path, {"roster.csv": roster}) / "roster.csv"
    for files in downloads:
        day = len(list(tmp_path.glob("*.zip"))) + 1
        dated = {zipfile.ZipInfo(name, (2026, 10, day, 9, 0, 0)): content for name, content in files.items()}
        mark(save_zip(tmp_path / f"{day}.zip", dated), out=out, gradebook=book)


def grades(out):
    return {row["Name"]: row["Mark"] for row in rows(out / "gradebook-upload.csv") if row["Mark"]}


def test_correcting_an_owner_brings_back_the_entries_that_it_had_replaced(tmp_path, out):
    files = {"in/Example A.ipynb": FULL, "in/Untitled.ipynb": SIXTY, "r.csv": "Name\nExample A\nExample B\n"}
    mark(save(tmp_path, files) / "in", out=out, gradebook=tmp_path / "r.csv")
    type_in(out, "Example A", mark="97", comment="First")
    type_in(out, "Untitled", owner="Example A", mark="65", comment="Second")
    mark(out=out)
    type_in(out, "Untitled", owner="Example B")
    mark(out=out)
    found = [(row["name"], row["status"], row["mark"], row["comment"]) for row in rows(out / "marks.csv")]
    assert found == [("Example A", "marked", "97", "First"), ("Example B", "marked", "65", "Second")]


@pytest.mark.parametrize("together", [False, True])
def test_namesakes_who_were_joined_before_the_roster_came_are_parted_file_by_file(tmp_path, out, together):
    roster = "Name,Email\nExample A,a1@example.invalid\nExample A,a2@example.invalid\n"
    save(tmp_path, {"in/Example A - x.ipynb": FULL, "in/Example A - x(1).ipynb": SIXTY, "in/B C.ipynb": FULL})
    mark(tmp_path / "in", out=out)
    type_in(out, "x.ipynb", mark="95", comment="First")
    type_in(out, "x(1)", comment="Second")
    mark(out=out, gradebook=save(tmp_path, {"r.csv": roster}) / "r.csv")
    type_in(out, "x(1)", owner="a2@example.invalid")
    if not together:
        mark(out=out)
        assert [row["Mastermind"] for row in rows(out / "gradebook-upload.csv")] == ["", "60"]
    type_in(out, "x.ipynb", owner="a1@example.invalid")
    mark(out=out)
    assert [row["Mastermind"] for row in rows(out / "gradebook-upload.csv")] == ["95", "60"]
    found = {row["mark"]: (row["status"], row["comment"]) for row in rows(out / "marks.csv")}
    assert (found["95"], found["60"]) == (("marked", "First"), ("marked", "Second"))
    assert "rubbed out" not in page(out)


@pytest.mark.parametrize("way", ["with an x", "with no x", "at the desk"])
def test_what_is_typed_beside_a_classmates_file_goes_with_it(tmp_path, out, way):
    files = {"in/Example A.ipynb": FULL, "in/Example A (1).ipynb": SIXTY, "r.csv": "Name\nExample A\nExample B\n"}
    mark(save(tmp_path, files) / "in", out=out, gradebook=tmp_path / "r.csv")
    typed = {"owner": "Example B", "mark": "65", "comment": "No yellows"}
    if way == "at the desk":
        (theirs,) = [one["id"] for one in json.loads(page(out, "class.json"))["hand_ins"] if "(1)" in one["file"]]
        assert not enter(Desk(out), "Example A", counts=theirs, **typed)
    else:
        type_in(out, "(1)", counts="x" * (way == "with an x"), **typed)
    for _ in range(2):
        mark(out=out)
        found = [(row["name"], row["status"], row["mark"], row["comment"]) for row in rows(out / "marks.csv")]
        assert found == [("Example A", "marked", "100", ""), ("Example B", "marked", "65", "No yellows")]


@pytest.mark.parametrize("roster", [ROSTER, None])
def test_two_owners_can_be_swapped(tmp_path, out, roster):
    runs(tmp_path, out, {"Ana Ruiz.ipynb": SIXTY, "Tom Fox.ipynb": FULL}, roster=roster)
    type_in(out, "Ana Ruiz", owner="Tom Fox")
    type_in(out, "Tom Fox", owner="Ana Ruiz")
    for _ in range(2):
        mark(out=out)
        assert table(out, "student", "mark") == [("Ana Ruiz", "100"), ("Tom Fox", "60")]


@pytest.mark.parametrize(("row", "expected"), [("Ana Ruiz.ipynb", "100"), ("(hand-in 2)", "60")])
def test_either_of_two_files_with_one_name_can_be_picked(tmp_path, out, row, expected):
    both = [save_zip(tmp_path / f"{n}.zip", {"Ana Ruiz.ipynb": work}) for n, work in enumerate([FULL, SIXTY])]
    mark(both, out=out)
    type_in(out, row, counts="x")
    mark(out=out)
    assert table(out, "mark", "status") == [(expected, "marked")]


def test_a_second_file_with_only_a_first_name_replaces_nobodys_work(tmp_path, out):
    runs(tmp_path, out, {"Sam.ipynb": FULL, "Ana Ruiz.ipynb": FULL})
    type_in(out, "Sam", owner="Sam Lee")
    runs(tmp_path, out, {"Sam.ipynb": SIXTY})
    assert grades(out) == {"Ana Ruiz": "100"} and "2 different hand-ins" in needs_review(out)


@pytest.mark.parametrize(
    "path",
    [
        "Jo Smith/Copy of Ana Ruiz.ipynb",
        "tommy/Sam Lee helped me.ipynb",
        "Jo Smith/Sam Cho.ipynb",
        "Period 2/Ana Ruiz.ipynb",
    ],
)
def test_a_name_in_another_students_or_classs_folder_is_a_question(tmp_path, out, path):
    first = {"Period 1/Ana Ruiz.ipynb": FULL, "Period 1/Tom Fox.ipynb": FULL}
    runs(tmp_path, out, first, {path: SIXTY, "Period 2/Di Ng.ipynb": FULL})
    assert grades(out) == {"Ana Ruiz": "100", "Tom Fox": "100"} and "may be the work of" in needs_review(out)


def test_a_replacement_and_a_return_to_earlier_work_are_both_announced(tmp_path, out, capsys):
    name = "Ana Ruiz_11_assignsubmission_file_/m.ipynb"
    runs(tmp_path, out, {name: FULL}, {name: SIXTY})
    assert "is newer than the work before it" in capsys.readouterr().out
    mark(tmp_path / "1.zip", out=out)
    assert grades(out) == {"Ana Ruiz": "60"}
    mark(save_zip(tmp_path / "back.zip", {name: FULL}, time.localtime(time.time() + 60)[:6]), out=out)
    assert grades(out) == {"Ana Ruiz": "100"} and "which had been replaced, is back" in capsys.readouterr().out


def test_work_that_was_saved_a_little_earlier_replaces_nothing(tmp_path, out):
    for second, work in ((30, FULL), (20, SIXTY)):
        dated = zipfile.ZipInfo("Ana Ruiz_11_assignsubmission_file_/m.ipynb", (2026, 10, 1, 9, 0, second))
        mark(save_zip(tmp_path / f"{second}.zip", {dated: work}), out=out)
    assert table(out, "status", "mark") == [("marked", "100")]


def test_an_accent_tells_two_students_apart(tmp_path, out):
    runs(tmp_path, out, {"Lê Minh.ipynb": FULL, "Lệ Minh.ipynb": SIXTY}, roster="Name,Mark\nLê Minh,\nLệ Minh,\n")
    assert grades(out) == {"Lê Minh": "100", "Lệ Minh": "60"}


def test_a_gradebook_that_was_saved_again_is_pointed_out(tmp_path, out):
    runs(tmp_path, out, {"Ana Ruiz.ipynb": FULL})
    os.utime(tmp_path / "roster.csv", (0, 0))
    mark(out=out)
    assert "roster.csv has been saved again since you gave it" in page(out)


def test_a_namesake_in_another_gradebook_gets_nobodys_mark(tmp_path, out):
    runs(tmp_path, out, {"Sam Lee.ipynb": FULL}, roster="Name,Email,Mark\nSam Lee,sam1@x.test,\n")
    runs(tmp_path, out, {"Tom Fox.ipynb": SIXTY}, roster="Name,Email,Mark\nSam Lee,sam2@x.test,\nTom Fox,t@x.test,\n")
    assert grades(out) == {"Tom Fox": "60"} and "may be the work of Sam Lee" in needs_review(out)


def test_a_mark_typed_with_an_owner_stands_and_whatever_is_replaced_or_rubbed_out_is_named(tmp_path, out):
    runs(tmp_path, out, {"Ana Ruiz.ipynb": SIXTY, "Untitled.ipynb": FULL})
    type_in(out, "Ana Ruiz", mark="62", comment="Good")
    mark(out=out)
    type_in(out, "Ana Ruiz", comment="")
    type_in(out, "Untitled", owner="Ana Ruiz", mark="93")
    mark(out=out)
    assert grades(out) == {"Ana Ruiz": "93"} and "replaces &#39;62&#39;" in page(out) and "is rubbed out" in page(out)


def on_the_roster(out):
    return [list(row.values())[-1] for row in rows(out / "gradebook-upload.csv")]


def test_a_file_that_is_renamed_for_a_classmate_does_not_count_for_both(tmp_path, out):
    save(tmp_path, {"in/Dan Wu.ipynb": FULL, "roster.csv": "Name\nDan Wu\nEve Ito\n"})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    (tmp_path / "in/Dan Wu.ipynb").rename(tmp_path / "in/Eve Ito.ipynb")
    mark(tmp_path / "in", out=out)
    assert on_the_roster(out) == ["", "100"] and marks(out)["Dan Wu"]["status"] == "review"
    type_in(out, "Dan Wu", owner="Eve Ito")
    mark(tmp_path / "in", out=out)
    assert on_the_roster(out) == ["", "100"] and list(marks(out)) == ["Eve Ito"]


def test_a_mark_that_may_be_on_the_gradebooks_scale_is_asked_about(tmp_path, out):
    save(tmp_path, {"in/Dan Wu.ipynb": FULL, "roster.csv": "Name\nDan Wu\n"})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv", maximum=10)
    type_in(out, "Dan Wu", mark="9")
    mark(out=out)
    assert on_the_roster(out) == [""] and "Type 90%, or 9/100" in marks(out)["Dan Wu"]["reason"]
    mark(out=out, scheme=save(tmp_path, {"r.toml": "[points]\ngreens = 20"}) / "r.toml")
    assert on_the_roster(out) == [""]


def test_moodles_work_waits_for_a_worksheet_where_lateness_costs(tmp_path, out):
    save(tmp_path, {"r.toml": "late = 2\n[points]\ngreens = 20", "in/A_1_assignsubmission_file/a.ipynb": FULL})
    mark(tmp_path / "in", out=out, scheme=tmp_path / "r.toml")
    assert "whether it is late" in marks(out)["A"]["reason"]


def test_a_row_for_work_on_paper_that_is_renamed_does_not_count_for_both(tmp_path, out):
    save(tmp_path, {"in/Dan Wu.ipynb": FULL, "roster.csv": "Name\nDan Wu\nMax Power\nMia Power\n"})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    before = page(out, "overrides.csv")
    for name in ("Max Power", "Mia Power"):
        save(out, {"overrides.csv": f"{before}{name},,55,On paper\n"})
        mark(out=out)
    assert on_the_roster(out) == ["100", "", "55"]
    assert [row["mark"] for row in rows(out / "overrides.csv") if row["student"] == "Max Power"] == ["55"]
    type_in(out, "Max Power", owner="new")
    mark(out=out)
    assert on_the_roster(out) == ["100", "55", "55"]


def test_a_deleted_row_comes_back_with_what_was_typed_and_can_be_rubbed_out(tmp_path, out):
    mark(save(tmp_path / "in", {"a.ipynb": FULL}), out=out)
    type_in(out, "a", mark="70", adjustment="-2")
    mark(out=out)
    save(out, {"overrides.csv": "student,file,mark,comment,adjustment\n"})
    mark(out=out)
    assert marks(out)["a"]["mark"] == "68" and rows(out / "overrides.csv")[0]["mark"] == "70"
    type_in(out, "a", mark="")
    mark(out=out)
    assert marks(out)["a"]["mark"] == "98"


def test_a_maximum_that_was_named_gives_way_when_the_assignments_points_change(tmp_path, out):
    book = 'Student,ID,Mastermind (8)\n    Points Possible,,{}\n"Example, A",101,\n'
    save(tmp_path, {"in/examplea_101_9001_a.ipynb": FULL, "old.csv": book.format(25), "new.csv": book.format(50)})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "old.csv", maximum=20)
    mark(out=out, gradebook=tmp_path / "old.csv")
    assert uploaded(out) == ["20"]
    mark(out=out, gradebook=tmp_path / "new.csv")
    assert uploaded(out) == ["50"]


@pytest.mark.parametrize("name", ["ana_silva_c", "costa_silva_ana_x", "ana_silva_lopez"])
def test_a_longer_name_never_replaces_a_classmates_work(tmp_path, out, name):
    save(tmp_path, {"in/ana_silva.ipynb": SIXTY, "roster.csv": "Name\nAna Silva\nAna Silva Costa\n"})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    mark(save(tmp_path / "late", {f"{name}.ipynb": FULL}), out=out)
    assert on_the_roster(out)[0] != "100" and "review" in [row["status"] for row in marks(out).values()]


def test_accents_that_are_read_another_way_do_not_settle_a_review(tmp_path, out):
    mark(save(tmp_path / "in", {"a.ipynb": SIXTY}), out=out)
    type_in(out, "a", mark="65", comment="Trčs bien")
    mark(save(tmp_path / "in", {"a.ipynb": FULL}), out=out)
    type_in(out, "a", comment="Très bien")
    mark(out=out)
    assert table(out, "status", "comment") == [("review", "Très bien")]


def test_a_namesakes_file_that_is_saved_over_the_first_is_asked_about_again(tmp_path, out):
    save(
        tmp_path,
        {"in/Sam Smith.ipynb": FULL, "roster.csv": "Name,Email\nSam Smith,a@example.org\nSam Smith,b@example.org\n"},
    )
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    type_in(out, "Sam Smith", owner="a@example.org")
    mark(save(tmp_path / "in", {"Sam Smith.ipynb": SIXTY}), out=out)
    assert on_the_roster(out) == ["100", ""] and sorted(table(out, "status")) == [("marked",), ("review",)]


def test_namesakes_in_one_folder_get_pages_that_can_be_told_apart(tmp_path, out):
    roster = "Name,Email\nSam Smith,a@example.org\nSam Smith,b@example.org\n"
    files = {"in/P2/a@example.org.ipynb": FULL, "in/P2/b@example.org.ipynb": SIXTY, "in/P3/Jo Day.ipynb": FULL}
    save(tmp_path, {**files, "roster.csv": roster})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    assert {("Sam Smith (a@example.org)", "100"), ("Sam Smith (b@example.org)", "60")} < set(table(out, "name", "mark"))


def test_a_file_that_is_put_back_with_its_old_date_is_asked_about(tmp_path, out):
    for day, work in [(14, FULL), (15, SIXTY), (14, FULL)]:
        os.utime(save(tmp_path / "in", {"Ali Khan.ipynb": work}) / "Ali Khan.ipynb", (1.7e9 + day * 86400,) * 2)
        mark(tmp_path / "in", out=out)
    assert "2 different hand-ins" in needs_review(out)


def test_a_name_typed_before_the_gradebook_showed_a_namesake_is_asked_about(tmp_path, out):
    book = 'Student,ID,Mastermind (8)\n    Points Possible,,100\n"Chen, Wei",102,\n"Chen, Wei",103,\n'
    mark(save(tmp_path, {"in/chenwei_102_9001_a.ipynb": FULL, "book.csv": book}) / "in", out=out)
    save(out, {"overrides.csv": page(out, "overrides.csv") + '"Chen, Wei",,55\n'})
    mark(out=out, gradebook=tmp_path / "book.csv")
    assert uploaded(out) == ["", ""]
    save(out, {"overrides.csv": page(out, "overrides.csv").replace('"Chen, Wei",,55', '"Chen, Wei (103)",,55')})
    type_in(out, "chenwei", owner="new")
    mark(out=out)
    assert uploaded(out) == ["100", "55"]


def test_newer_work_that_cannot_be_read_sends_a_typed_mark_to_review(tmp_path, out):
    mark(save_zip(tmp_path / "1.zip", {"examplea_101_9001_a.ipynb": SIXTY}), out=out)
    type_in(out, "examplea", mark="65")
    mark(save_zip(tmp_path / "2.zip", {"examplea_101_9002_a.pdf": "%PDF-1.4"}), out=out)
    assert table(out, "mark", "status") == [("65", "review")] and "9002_a.pdf" in marks(out)["examplea"]["reason"]
    type_in(out, "examplea", mark="70")
    mark(out=out)
    assert table(out, "mark", "status") == [("70", "marked")]


def test_a_first_name_that_two_students_have_is_asked_about_when_its_file_is_saved_over(tmp_path, out):
    save(tmp_path, {"in/Ben.ipynb": FULL, "in/Jo Day.ipynb": FULL, "roster.csv": "Name\nBen Adams\nBen Ortiz\nJo Day"})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    type_in(out, "Ben", owner="Ben Adams")
    mark(save(tmp_path / "in", {"Ben.ipynb": SIXTY}), out=out)
    assert on_the_roster(out) == ["100", "", "100"] and "Say whose it is" in needs_review(out)


@pytest.mark.parametrize("path", ["Ali.ipynb", "ali/game.ipynb", "project - Ali.ipynb"])
def test_a_login_that_is_also_a_classmates_first_name_is_asked_about(tmp_path, out, path):
    roster = "Name,Email\nAnn Li,ali@example.org\nAli Khan,akhan@example.org\nJo Day,jday@example.org\n"
    save(tmp_path, {f"in/{path}": FULL, "in/jday.ipynb": SIXTY, "roster.csv": roster})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    assert on_the_roster(out) == ["", "", "60"] and "Ann Li or Ali Khan" in needs_review(out)


def test_a_mark_typed_in_a_copy_from_before_the_newer_work_is_reviewed(tmp_path, out):
    mark(save(tmp_path / "in", {"Student A.ipynb": SIXTY}), out=out)
    open_in_excel = (out / "overrides.csv").read_bytes()
    mark(save(tmp_path / "in", {"Student A.ipynb": FULL}), out=out)
    (out / "overrides.csv").write_bytes(open_in_excel)
    type_in(out, "Student A", mark="65", comment="No yellows")
    mark(out=out)
    assert table(out, "mark", "status") == [("65", "review")]
    type_in(out, "hand-in 2", mark="95", comment="Mended")
    mark(out=out)
    assert table(out, "mark", "status", "comment") == [("95", "marked", "Mended")] and "No yellows" in page(out)


def test_namesakes_keep_their_rows_in_a_gradebook_of_another_layout(tmp_path, out):
    first = "Last Name,First Name,Email\nLee,Sam,a@example.org\nLee,Sam,b@example.org\n"
    second = "Name,Email\nSam Lee,b@example.org\nSam Lee,a@example.org\n"
    save(tmp_path, {"in/Sam Lee.ipynb": FULL, "first.csv": first, "second.csv": second})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "first.csv")
    type_in(out, "Sam Lee", owner="a@example.org")
    mark(out=out, gradebook=tmp_path / "second.csv")
    assert on_the_roster(out) == ["", "100"]


@pytest.mark.parametrize("left", ["75", ""])
def test_a_mark_is_kept_by_typing_it_again_beside_the_newer_work(tmp_path, out, left):
    mark(save(tmp_path / "in", {"Student A.ipynb": SIXTY}), out=out)
    type_in(out, "Student A", mark="75")
    mark(save(tmp_path / "in", {"Student A.ipynb": FULL}), out=out)
    mark(out=out)
    assert table(out, "mark", "status") == [("75", "review")]
    type_in(out, "Student A", mark=left)
    type_in(out, "hand-in 2", mark="75")
    mark(out=out)
    assert table(out, "mark", "status") == [("75", "marked")]


def test_a_row_that_is_put_back_does_not_settle_a_review(tmp_path, out):
    mark(save(tmp_path / "in", {"Student A.ipynb": SIXTY}), out=out)
    type_in(out, "Student A", mark="75")
    mark(save(tmp_path / "in", {"Student A.ipynb": FULL}), out=out)
    (out / "overrides.csv").unlink()
    for _ in range(2):
        mark(out=out)
        assert table(out, "mark", "status") == [("75", "review")]


ON_PAPER, TO_ADAMS, TO_CARTER = "Ben Adams,,55,On paper,", "Ben,Ben.ipynb,,,Ben Adams", "Ben,Ben.ipynb,,,Ben Carter"


@pytest.mark.parametrize("at_the_desk", [False, True])
@pytest.mark.parametrize(
    "saves", [[[TO_ADAMS]], [[TO_ADAMS], [TO_ADAMS, ON_PAPER]], [[ON_PAPER], [TO_ADAMS, ON_PAPER]]]
)
def test_correcting_an_owner_leaves_a_mark_for_paper_work_with_its_student(tmp_path, out, saves, at_the_desk):
    def run_with(*lines):
        save(out, {"overrides.csv": "\n".join(["student,file,mark,comment,owner", *lines])})
        mark(out=out)

    roster = "Name\nBen Adams\nBen Carter\nJo Day"
    save(tmp_path, {"in/Ben.ipynb": FULL, "in/Jo Day.ipynb": SIXTY, "roster.csv": roster})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    for lines in saves:
        run_with(*lines)
    if at_the_desk:
        enter(Desk(out), "Ben Adams", owner="Ben Carter")
    run_with(TO_ADAMS if at_the_desk else TO_CARTER, ON_PAPER)
    assert on_the_roster(out) == ["55", "100", "60"]
    assert table(out, "name", "comment")[:2] == [("Ben Adams", "On paper"), ("Ben Carter", "")]


@pytest.mark.parametrize("at_the_desk", [False, True])
def test_a_program_goes_to_its_owner_with_its_copies_and_its_row_but_not_with_a_scan(tmp_path, out, at_the_desk):
    save(tmp_path, {"book.csv": CANVAS_BOOK})
    files = {"examplea_101_9001_a.ipynb": FULL, "examplea_101_9002_scan.pdf": "scan"}
    mark(save_zip(tmp_path / "1.zip", files), out=out, gradebook=tmp_path / "book.csv")
    mark(save_zip(tmp_path / "2.zip", {"examplea_101_9003_a.ipynb": FULL}), out=out)
    type_in(out, "9001", mark="50", owner="" if at_the_desk else "B Example")
    if at_the_desk:
        enter(Desk(out), "Example, A", owner="B Example")
    mark(out=out)
    assert table(out, "name", "mark", "status") == [("Example, A", "", "unreadable"), ("Example, B", "50", "marked")]
    type_in(out, "9001", mark="75")
    mark(out=out)
    assert uploaded(out)[:2] == ["", "15"]


def test_one_of_two_joined_comments_can_be_rubbed_out(tmp_path, out):
    save(out, {"overrides.csv": "student,mark,comment\nStudent A,,First\nStudent A,,Second\n"})
    mark(save(tmp_path / "in", {"Student A.ipynb": FULL}), out=out)
    save(out, {"overrides.csv": "student,mark,comment\nStudent A,,First\nStudent A,,\n"})
    mark(out=out)
    assert table(out, "comment") == [("First",)]


@pytest.mark.parametrize(("row", "expected"), [("Ana Ruiz.ipynb", ["100", "60"]), ("hand-in 2", ["60", "100"])])
def test_one_of_two_files_with_one_name_is_given_away_and_the_other_stays(tmp_path, out, row, expected):
    save(tmp_path, {"roster.csv": "Name\nAna Ruiz\nTom Fox"})
    for work in (SIXTY, FULL):
        mark(save(tmp_path / "in", {"Ana Ruiz.ipynb": work}), out=out, gradebook=tmp_path / "roster.csv")
    type_in(out, row, owner="Tom Fox")
    for _ in range(3):
        mark(out=out)
        assert on_the_roster(out) == expected


def test_marks_that_were_typed_before_a_swap_go_with_their_files(tmp_path, out):
    save(tmp_path, {"roster.csv": "Name\nAna Ruiz\nTom Fox", "in/Ana Ruiz.ipynb": SIXTY, "in/Tom Fox.ipynb": FULL})
    mark(tmp_path / "in", out=out, gradebook=tmp_path / "roster.csv")
    for typed in ({"mark": "65"}, {"mark": "95"}), ({"owner": "Tom Fox"}, {"owner": "Ana Ruiz"}):
        type_in(out, "Ana Ruiz", **typed[0])
        type_in(out, "Tom Fox", **typed[1])
        mark(out=out)
    assert table(out, "mark", "status") == [("95", "marked"), ("65", "marked")]
