"""Property tests for the kit's own parsers. HYPOTHESIS_PROFILE=long turns them into a fuzzing run."""

import csv
import io
import json
import tempfile
from pathlib import Path

import httpx
from helpers import notebook
from hypothesis import example, given
from hypothesis import strategies as st

from mastermind.checks.project.find_reader import choose_reader
from mastermind.checks.project.readers import read_words
from mastermind.checks.project.schemes import read_scheme
from mastermind.game import read_digits
from mastermind.marking import outputs
from mastermind.marking.entries import read_points
from mastermind.marking.gradebooks import sheets, upload
from mastermind.marking.gradebooks.reading import read_gradebook
from mastermind.marking.hand_ins import layout, platforms
from mastermind.marking.hand_ins.files import File
from mastermind.marking.hand_ins.work import Problem, read_work
from mastermind.match.connection import MatchError, read_address
from mastermind.rules import colour_words

codes = st.text("0123456789", min_size=3, max_size=3)
names = st.text(st.characters(categories=["L"]), min_size=1, max_size=12)
numbers = st.integers(1, 10**7).map(str)
counts = st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(lambda pair: sum(pair) <= 3)


def soup(*words):
    """Text that is nearly well formed gets further into a parser than noise does."""
    return st.lists(st.sampled_from(words) | st.text(max_size=2), max_size=25).map("".join)


def reading(parser, data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.csv").write_bytes(data)
        return parser(Path(folder, "a.csv"))


def refused_in_words(problem):
    return type(problem) is ValueError and ".csv" in str(problem)


@given(codes, st.lists(st.text(" ,\t\u00a0\u200b\ufeff\uff0c", max_size=3), min_size=4, max_size=4))
def test_separators_never_change_a_guess(code, gaps):
    assert read_digits("".join(gap + digit for gap, digit in zip(gaps, [*code, ""], strict=True)), 3) == code


@given(st.text() | st.text(max_size=6) | soup(*"0123456789, "))
def test_anything_typed_is_three_plain_digits_or_is_explained(typed):
    try:
        guess = read_digits(typed, 3)
    except ValueError as problem:
        assert "digit" in str(problem)
    else:
        assert len(guess) == 3 and set(guess) <= set("0123456789")


@given(counts, codes, st.sampled_from([", ", " ", "", "\n", "', '", "\x1b[0m \x1b[32m"]), st.booleans())
def test_printed_colours_are_read_whatever_surrounds_them(pegs, guess, separator, shouted):
    printed = f"You entered {guess}, scored: {separator.join(colour_words(*pegs))} | attempt 2"
    assert read_words(printed.upper() if shouted else printed).colours == colour_words(*pegs)


LAYOUTS = ["{words}", "Clue: {words} (green is the right place)", "{0} green, {1} yellow", "yellows: {1}\ngreens: {0}"]


@given(st.sampled_from(LAYOUTS), st.text("#*->| \n", max_size=4))
def test_a_right_programs_clues_are_read_in_any_usual_layout(layout, decoration):
    pegs = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1), (1, 2), (2, 0)]
    replies = [f"{decoration} {layout.format(*one, words=', '.join(colour_words(*one)))}" for one in pegs]
    read, _ = choose_reader(replies, pegs)
    assert [read(reply).counts for reply in replies] == pegs


@given(names, numbers, st.integers(10**7, 10**8), st.booleans(), soup("_", "1", "project", " (1)", "LATE"))
def test_download_names_give_the_student(name, user, file, late, original):
    name = name.lower()
    original = "a" + original.replace("\n", "") + ".ipynb"
    canvas = platforms.origin_of((f"{name}{'_LATE' * late}_{user}_{file}_{original}",))
    assert (canvas.name, canvas.id, canvas.late) == (name, user, late)
    moodle = platforms.origin_of((f"{name} {name}_{user}_assignsubmission_file{'_' * late}", original))
    assert (moodle.name, moodle.id) == (f"{name} {name}", user)


@given(st.lists(st.lists(soup("_", "7", ".py", "..", "/").filter(bool), min_size=1, max_size=3).map(tuple), max_size=5))
def test_every_file_gets_an_owner_and_a_safe_page_name(files):
    found = layout.origins([File(path, Problem.OTHER) for path in files], "class", [])
    for path in files:
        assert found[path].name and outputs.OWN_FILE.fullmatch(outputs.file_stem(found[path].name, "S1") + ".html")


@given(
    names,
    st.integers(0, 100),
    st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" \n"), max_size=20).map(str.strip),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
@example("a", 5, 'x, "y', ",", "utf-8", csv.QUOTE_MINIMAL)
def test_an_override_reads_the_same_however_it_is_saved(name, mark, comment, delimiter, encoding, quoting):
    text = io.StringIO()
    table = [["student", "file", "mark", "comment"], [name, "", mark, sheets.as_text(comment)]]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(table)
    _, row = reading(sheets.read_sheet, text.getvalue().encode(encoding)).rows
    assert read_points(row[2], 100) == mark
    assert sheets.from_text(row[3]) == (comment if comment[:1] != "'" else sheets.from_text(comment))


def add_a_row(path):
    before = sheets.read_sheet(path)
    sheets.append(path, before, ["student", "owner"][: 2 - len(before.rows) % 2], [["Zoe", "z.py"]])
    return before.rows, sheets.read_sheet(path).rows


CELLS = ('"', ",", ",", ",", ";", "\n", "\n", "1", "20.00", "a", "²")


@given(
    st.sampled_from(["student,mark\n", "Title\nstudent;file;mark;comment\r\n"]),
    soup("student", "mark", "?", *CELLS),
    st.binary(max_size=2),
)
def test_any_overrides_file_takes_a_new_row_whole_or_is_refused_in_words(start, rest, noise):
    try:
        before, after = reading(add_a_row, (start + rest).encode() + noise)
    except ValueError as problem:
        assert refused_in_words(problem)
    else:
        assert [list(filter(None, row)) for row in after[1:]] == [
            list(filter(None, row)) for row in [*before[1:], ["Zoe", "z.py"]]
        ]


@given(
    st.sampled_from(["", "Student,ID,Section,Task\n", "Identifier,Grade,Maximum\nParticipant 1", "Name\n"]),
    soup("Points Possible", "Participant 1", "ID", "Student", "(", *CELLS),
)
def test_any_gradebook_is_filled_or_refused_in_words(start, rest):
    try:
        book = read_gradebook(start + rest, "a.csv")
        column = book.column("", "", None)
    except ValueError as problem:
        assert refused_in_words(problem)
    else:
        files = upload.fill(book, column, dict.fromkeys(book.people.values(), upload.Grade(7.5, "=x")), "up").files
        filled = list(csv.reader(io.StringIO(files["up"].decode("utf-8-sig")), delimiter=book.sheet.delimiter))
        place = book.kept_columns(column).index(column.place)
        grades = {
            sheets.read_number(filled[-len(book.sheet.rows) + person.row][place]) for person in book.people.values()
        }
        assert grades <= {7.5}


@given(soup("[points]\n", "[by_hand]\n", "greens = ", "late = ", '"a" = ', "1", "-", "nan", "\n", "[", "]", "."))
def test_any_rubric_is_read_or_refused_in_words(text):
    try:
        assert reading(read_scheme, text.encode()).total > 0
    except ValueError as problem:
        assert refused_in_words(problem)


KEYS = st.sampled_from(["cells", "source", "cell_type", "worksheets", "code"])
ANY_JSON = st.recursive(
    st.none() | st.integers() | KEYS, lambda x: st.lists(x, max_size=3) | st.dictionaries(KEYS, x), max_leaves=8
)


@given(ANY_JSON.map(json.dumps).map(str.encode) | st.binary(), st.sampled_from(["a.py", "a.ipynb"]))
def test_any_file_is_work_or_is_said_to_be_something_else(data, name):
    work = read_work(data, name)
    if not isinstance(work, Problem):
        assert read_work(notebook(*work.cells).encode(), "a.ipynb").cells == work.cells


@given(soup("http://", "10.0.0.1", ":", "80", "/", "[", "]", "::1", ".", "@"))
def test_any_address_is_read_or_refused_in_words(typed):
    try:
        address = read_address(typed)
    except MatchError as problem:
        assert "address" in str(problem)
    else:
        assert httpx.URL(address).host and read_address(address) == address
