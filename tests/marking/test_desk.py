"""The desk's Python side, rubrics, and what the new pages say. The names are made up."""

import html
import itertools
import re

import pytest
from helpers import ROOT, cells_of, marks, save
from programs import GAME, SHAPES
from teacher import BLANK, DOUBTFUL, FULL, RIGHT, RUBRIC, SIXTY, ask, enter, needs_review, on_screen, page, type_in

from mastermind import course
from mastermind.checks.messages.points import points
from mastermind.checks.project.schemes import read_scheme
from mastermind.checks.project.verdict import Fact
from mastermind.marking import Desk, mark
from mastermind.marking.hand_ins.work import Work
from mastermind.marking.pages import alike

CLASS = {"a_101_9001_x.ipynb": DOUBTFUL, "b_102_9002_x.ipynb": FULL, "c_LATE_103_9003_x.ipynb": SIXTY}


def test_a_spreadsheets_edit_made_meanwhile_is_kept(tmp_path, out):
    mark(save(tmp_path / "in", CLASS), out=out)
    desk = Desk(out)
    first, second = on_screen(desk, "a"), on_screen(desk, "b")
    type_in(out, "a_101", comment="From Excel")
    type_in(out, "c_LATE", mark="33")
    assert not enter(desk, first, mark="8/10")
    assert [(row["mark"], row["comment"]) for row in marks(out).values()] == [
        ("80", "From Excel"),
        ("100", ""),
        ("33", ""),
    ]
    type_in(out, "b_102", mark="70")
    assert "changed to: 70" in enter(desk, second, mark="90") and marks(out)["b"]["mark"] == "70"


def test_a_spreadsheet_that_saves_an_old_copy_loses_no_entry(tmp_path, out):
    mark(save(tmp_path / "in", CLASS), out=out)
    type_in(out, "a_101", mark="50")
    old_copy = (out / "overrides.csv").read_bytes()
    enter(Desk(out), "a", mark="77")
    assert (out / "overrides.csv").read_bytes() == old_copy
    save(out, {"overrides.csv": old_copy.replace(b",50,", b",50.00,")})
    mark(out=out)
    assert marks(out)["a"]["mark"] == "77"


def test_the_desk_refuses_a_bad_mark_and_keeps_text_as_text(tmp_path, out):
    mark(save(tmp_path / "in", CLASS), out=out)
    desk = Desk(out)
    assert "from 0 to 100" in enter(desk, "a", mark="101", comment="See me")
    assert "no mark to accept" in enter(desk, "a", mark="=", comment="See me")
    assert "No student is called" in enter(desk, "a", owner="z", comment="See me") and "See me" not in page(
        out, "class.json"
    )
    assert not enter(desk, "a", mark="50", adjustment="-2", comment="=1+1")
    assert marks(out)["a"]["comment"] == "'=1+1" and marks(out)["a"]["feedback"].startswith("48 out of 100")


@pytest.mark.parametrize(("typed", "expected"), [("=", "0"), ("", "100")])
def test_an_open_desk_follows_a_new_run_and_can_keep_a_mark_or_take_the_new_one(tmp_path, out, typed, expected):
    mark(save(tmp_path / "in", CLASS), out=out)
    desk = Desk(out)
    enter(desk, "a", mark="0")
    before = on_screen(desk, "a")
    mark(save(tmp_path / "late", {"a_101_9050_x-1.ipynb": FULL, "d_104_9004_x.ipynb": BLANK}), out=out)
    assert "New work" in enter(desk, before, mark="5") and not enter(desk, "a", comment="Good")
    assert (
        list(marks(out)) == list("abcd")
        and "the kit gives 100" in needs_review(out)
        and "rub yours out" in needs_review(out)
    )
    enter(desk, "a", mark=typed)
    assert [marks(out)["a"][key] for key in ("mark", "status")] == [expected, "marked"]


def test_the_desk_shows_a_link_that_was_typed_in(tmp_path, out):
    mark(
        save(tmp_path / "in", {"a_101_link.html": '<a href="https://example.test/a?b=1&amp;c"><b>Mine</b></a>'}),
        out=out,
    )
    desk = Desk(out)
    (shown,) = ask(desk, work=[on_screen(desk, "a")["id"]])["work"].values()
    assert "https://example.test/a?b=1&amp;c Mine" in shown and "<a " not in shown


def test_a_rubric_with_a_row_to_mark_by_hand(tmp_path, out):
    rubric = save(tmp_path, {"r.toml": RUBRIC}) / "r.toml"
    mark(save(tmp_path / "in", CLASS), out=out, scheme=rubric)
    assert [(row["mark"], row["status"]) for row in marks(out).values()] == [(m, "review") for m in ("", "17", "8")]
    assert "Names and comments (out of 3)" in needs_review(out)
    type_in(out, "a_101", mark="85%")
    type_in(out, "b_102", **{"Names and comments": "2", "adjustment": "-0.5"})
    type_in(out, "c_LATE", mark="15/20")
    mark(tmp_path / "in", out=out)
    found = marks(out)
    assert [(row["mark"], row["status"]) for row in found.values()] == [(m, "marked") for m in ("17", "18.5", "15")]
    for row in found.values():
        *points, whole = map(float, re.findall(r'<td class="number">([+-]?[\d.]+)', page(out, row["page"])))
        assert sum(points) == whole == float(row["mark"])
    assert "The automatic checks gave 10" in page(out, found["c"]["page"])
    assert "Your mark, out of 20" in dict(ask(Desk(out), open=True)["labels"])["mark"]


@pytest.mark.parametrize("name", ["steps", "bands", "r.toml"])
def test_the_rows_add_up_to_the_mark_whatever_the_faults(tmp_path, monkeypatch, name):
    monkeypatch.chdir(save(tmp_path, {"r.toml": RUBRIC}))
    scheme = read_scheme(name)
    for faults in (some for count in range(4) for some in itertools.combinations(Fact, count)):
        assert sum(row.earned for row in points(scheme, faults, ())) == scheme.mark(faults)
        rows = points(scheme, faults[1:], faults[:1])
        assert sum(row.earned for row in rows) == scheme.mark(faults[1:])
        assert not [row for row in rows if row.verdict == "not checked" and (row.out_of or row.earned > 0)]
        assert not [row for row in rows if row.verdict == "yes" and row.out_of and not row.earned]
    assert scheme.mark(["playable"]) == 0.8 * scheme.total


@pytest.mark.parametrize(
    ("name", "fault", "hidden"),
    [
        ("bands", "columns", ["attempts"]),
        ("bands", "words", ["order", "reds", "win_wording"]),
        ("r.toml", "yellows", ["order"]),
    ],
)
def test_a_fact_hidden_by_another_fault_is_no_reason_for_review(tmp_path, monkeypatch, name, fault, hidden):
    monkeypatch.chdir(save(tmp_path, {"r.toml": RUBRIC}))
    assert read_scheme(name).undecided([fault], hidden) == []
    assert read_scheme(name).undecided(["zeros"], hidden) == hidden


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[points]\ngreens = 4\nyellows 4", "line 3"),
        ("[points]\ngreen = 4", "'green' is not one of"),
        ("[points]\ngreens = 4\nlate = 2", "Put it above"),
        ("[points]\ngreens = -4", "'greens' is -4"),
        ("[point]\ngreens = 4", "'point' is not part"),
        ("[by_hand]\nMark = 4", "'Mark' under"),
        ("", "no points"),
    ],
)
def test_a_bad_rubric_names_its_line_or_key(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read_scheme(save(tmp_path, {"r.toml": text}) / "r.toml")


def test_hand_ins_that_are_alike_are_shown_to_the_teacher_alone(tmp_path, out):
    mark(save(tmp_path / "in", {"<b>A.ipynb": FULL, "Zoë.ipynb": FULL, "C.ipynb": DOUBTFUL}), out=out)
    found = marks(out)
    assert [(row["alike"], row["mark"]) for row in found.values()] == [("Zoë", "100"), ("", ""), ("<b>A", "100")]
    assert html.escape("<b>A") in page(out, "alike.html") and "Zoë" not in page(out, found["<b>A"]["page"])


def test_new_names_comments_and_layout_hide_no_copy():
    disguised = RIGHT.replace("hidden", "code").replace("rate", "score").replace('"', "'").replace("    ", "\t")
    start, *functions = disguised.replace(":\n", ":  # Mine\n\n").split("def ")
    cells = [start, *(f"def {function}" for function in reversed(functions)), "if __name__ == '__main__':\n play()"]
    cells = ["def play(secret=None):\n    pass", *(cell.replace("hits", "count") for cell in cells)]
    assert alike.groups({"a": Work((RIGHT,)), "b": Work(tuple(cells))}) == [["a", "b"]]


@pytest.mark.parametrize(
    "edit", [("Three digits: ", "Go on: "), ("turns += 1", "turns = turns + 1\n        print()"), ("%03d", "%.3d")]
)
def test_an_edited_copy_is_alike(edit):
    assert alike.groups({"a": Work((RIGHT,)), "b": Work((RIGHT.replace(*edit).replace("hits", "n"),))}) == [["a", "b"]]


def test_programs_written_apart_are_not_alike():
    assert alike.groups({name: Work((source,)) for name, source in SHAPES.items()}) == []


def test_the_kits_own_scorers_are_for_review_and_a_students_lesson_answers_are_not(tmp_path, out):
    def functions(path):
        cells = ["".join(cell["source"]) for cell in cells_of(path) if cell["cell_type"] == "code"]
        return "\n".join(re.findall(r"(?m)^def .*\n(?: .*\n?)+", "\n".join(cells) + "\n")) + "\n"

    answers = "".join(map(functions, sorted(course.NOTEBOOKS.glob("solutions/0[2-4]_*.ipynb"))))
    files = {
        "model.ipynb": (course.NOTEBOOKS / "solutions" / course.PROJECT).read_bytes(),
        "own.py": answers + GAME,
        "pasted.py": answers + GAME.replace("evaluate_guess", "suspect"),
    }
    mark(save(tmp_path / "in", files), out=out)
    assert [(row["mark"], row["status"]) for row in marks(out).values()] == [
        ("100", "review"),
        ("100", "marked"),
        ("90", "review"),
    ]


def test_lesson_answers_are_said_to_be_that_and_are_not_alike():
    paths = sorted(course.NOTEBOOKS.glob("solutions/0[1-6]*.ipynb"))
    sources = ["".join(cell["source"]) for path in paths for cell in cells_of(path) if cell["cell_type"] == "code"]
    pasted = Work((*(source for source in sources if source.startswith("def ")), "play(make_secret())"))
    assert alike.only_lesson_answers(pasted) and not alike.groups({"a": pasted, "b": pasted})
    assert not alike.only_lesson_answers(Work((RIGHT,)))
    older = Work(
        (*pasted.cells, (ROOT / "mastermind/marking/hand_ins/earlier_releases/lesson-answers.txt").read_text("utf-8"))
    )
    assert alike.only_lesson_answers(older)


def test_points_by_hand_that_a_mark_replaces_are_named(tmp_path, out):
    rubric = save(tmp_path, {"r.toml": RUBRIC}) / "r.toml"
    mark(save(tmp_path / "in", {"b.ipynb": FULL}), out=out, scheme=rubric)
    desk = Desk(out)
    enter(desk, "b", mark="=")
    enter(desk, "b", **{"Names and comments": "3"})
    assert "17 stands, so nothing is added for Names and comments" in on_screen(desk, "b")["heading"]
    enter(desk, "b", mark="")
    assert marks(out)["b"]["mark"] == "20" and "nothing is added" not in page(out)
    assert "nothing is added" not in on_screen(desk, "b")["heading"]


@pytest.mark.parametrize(("typed", "expected"), [("0.85", ["60", "review"]), ("0.85/100", ["0.85", "marked"])])
def test_a_percentage_that_lost_its_sign_is_not_used(tmp_path, out, typed, expected):
    save(out, {"overrides.csv": f"student,mark\nb,{typed}\n"})
    mark(save(tmp_path / "in", {"b.ipynb": SIXTY}), out=out)
    assert [marks(out)["b"][key] for key in ("mark", "status")] == expected
    assert ("Type 85%" in page(out)) == (typed == "0.85")
