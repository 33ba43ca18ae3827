"""Read and write CSV the way that spreadsheets do."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mastermind.checks.files import decode, encoding_of
from mastermind.marking import limits, outputs
from mastermind.marking.hand_ins.names import printable, tidy

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_HEADING = re.compile(r"(?i)\s*(student|(full |first |last |user)?name|e-?mail|identifier|id|mark)\s*")
_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 10


@dataclass
class Sheet:
    rows: list[list[str]]  # The headings first. Every row is at least as long as they are.
    delimiter: str = ","
    lines: list[int] = field(default_factory=list)  # Each row's number in a spreadsheet.
    title: list[list[str]] = field(default_factory=list)  # The rows above the headings.
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        self.headings = [tidy(heading).casefold() for heading in self.rows[0]]

    def cells(self, row: Sequence[str], headings: Iterable[str]) -> list[str]:
        """The row's cells under those of these headings that the sheet has, without the empty ones."""
        found = (tidy(row[self.headings.index(heading)]) for heading in headings if heading in self.headings)
        return [cell for cell in found if cell]

    def add_column(self, heading: str) -> int:
        width = max(map(len, self.rows))
        for row in self.rows:
            row += [""] * (width + 1 - len(row))
        self.rows[0][width] = heading
        self.__post_init__()
        return width

    def encoding_note(self, name: str) -> list[str]:
        """A warning, if the file does not say how its letters were saved."""
        if self.encoding.lower().startswith("utf"):
            return []
        words = [word for row in self.rows for cell in row for word in re.split(r"[\s,;]", cell)]
        by_letter = {letter: word[:20] for word in words for letter in word if not letter.isascii()}
        if not by_letter:
            return []
        samples = ", ".join(list(dict.fromkeys(by_letter.values()))[:12])
        return [f'{name} was read as {self.encoding}. If "{samples}" looks wrong, save it as CSV UTF-8.']


def read_text(path: Path, encoding: str = "") -> str:
    if path.stat().st_size > limits.FILE_BYTES:
        raise ValueError(f"{path} is over the limit of {limits.FILE_BYTES // limits.MB} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{path} is a workbook, not a CSV file. Open it, and save it as CSV.")
    return printable(decode(data, encoding)).rstrip("\x1a")


def read_sheet(path: Path, encoding: str = "") -> Sheet:
    sheet = parse(read_text(path, encoding), path)
    sheet.encoding = encoding or encoding_of(path.read_bytes())
    return sheet


def parse(text: str, name: object) -> Sheet:
    text = re.sub(r'\A\s*"?sep=."?.*\n', "", text)
    delimiter = _delimiter(text)
    csv.field_size_limit(limits.FILE_BYTES)
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=f'{delimiter} "' in text)
        numbered = {line: row for line, row in enumerate(reader, 1) if any(cell.strip() for cell in row)}
    except csv.Error as problem:
        raise ValueError(f"{name} cannot be read as CSV: {problem}.") from None
    rows = list(numbered.values())
    if text.count('"') % 2 and rows and any("\n" in cell for cell in rows[-1]):
        raise ValueError(f"{name} has a quotation mark that is never closed. It may have been cut short.")
    top = _place_of_headings(rows[:_MOST_TITLE_ROWS])
    body = [row + [""] * (len(rows[top]) - len(row)) for row in rows[top:]]
    return Sheet(body or [[]], delimiter, list(numbered)[top:], rows[:top])


def _delimiter(text: str) -> str:
    """The one that the row of headings uses most."""
    lines = text.lstrip()[:100_000].splitlines()[:_MOST_TITLE_ROWS]
    headed = [line for line in lines if any(map(_HEADING.fullmatch, re.split(f'["{_DELIMITERS}]', line)))]
    divided = [line for line in lines if re.search(f"[{_DELIMITERS}]", line)]
    return max(_DELIMITERS, key=re.sub(r'"[^"]*"', "", next(iter(headed + divided), "")).count)


def _place_of_headings(rows: list[list[str]]) -> int:
    """Numbers puts the table's name above the headings, and so do people."""
    known = [place for place, row in enumerate(rows) if any(map(_HEADING.fullmatch, row))]
    wide = [place for place, row in enumerate(rows) if sum(map(bool, row)) > 1]
    return next(iter([place for place in known if place in wide] + known + wide), 0)


def as_csv(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def new_sheet(rows: Iterable[Iterable[str]]) -> bytes:
    """Without the byte order mark at the front, Excel garbles accents."""
    return as_csv(map(as_text, row) for row in rows).encode("utf-8-sig", "replace")


def append(path: Path, sheet: Sheet, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Add headings and rows to the file that `sheet` was read from, in its own encoding. No cell is changed."""
    if not sheet.headings:
        outputs.write(path, new_sheet([headings, *rows]))
        return
    if not headings and not rows:
        return
    encoding = "utf-8" if sheet.encoding == "ascii" else sheet.encoding
    lines = path.read_bytes().decode(encoding, "replace").rstrip("\x00\x1a").splitlines(keepends=True)
    lines[-1] += "" if lines[-1].endswith(("\n", "\r")) else "\r\n"
    if headings:
        first_words = [re.split('["\n]', cell)[0] for cell in sheet.rows[0]]
        place = next((at for at, line in enumerate(lines) if all(words in line for words in first_words)), 0)
        lines[place] = lines[place].rstrip("\r\n") + as_csv([["", *map(as_text, headings)]], sheet.delimiter)
    lines.append(as_csv((map(as_text, row) for row in rows), sheet.delimiter))
    data = "".join(lines).encode(encoding, "replace")
    after = parse(decode(data, encoding), path).rows[1 : len(sheet.rows)]
    if [list(filter(None, row)) for row in after] != [list(filter(None, row)) for row in sheet.rows[1:]]:
        raise ValueError(f"{path} cannot take a new row as it is. Open it, and save it as CSV UTF-8.")
    outputs.write(path, data)


def as_text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + value if _FORMULA.match(value) and not re.fullmatch(r"-[0-9.]*", value) else value


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def read_number(cell: str, grouped: bool = False) -> float | None:
    """A decimal comma is as good as a point. Where thousands may be `grouped`, 1,000 is a thousand."""
    written = unicodedata.normalize("NFKC", cell).strip()
    if grouped and (found := re.fullmatch(r"([1-9]\d{0,2}([,. '\u2019])\d{3})((?!\2)[.,]\d*)?", written)):
        written = found[1].replace(found[2], "") + (found[3] or "")
    written = written.replace(",", ".")
    return float(written) if re.fullmatch(r"([0-9]{1,6}(\.[0-9]*)?|\.[0-9]+)([eE][+-]?0?[0-9])?", written) else None


def write_number(number: float | None) -> str:
    return "" if number is None else f"{number + 0.0:.2f}".rstrip("0").rstrip(".")
