"""Read and write CSV the way that spreadsheets do."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mastermind.marking import limits
from mastermind.marking.text import decode, printable, tidy

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")


@dataclass
class Sheet:
    rows: list[list[str]]  # The headings first. Every row is at least as long as they are.
    delimiter: str = ","

    @property
    def headings(self) -> list[str]:
        return [tidy(heading).casefold() for heading in self.rows[0]]

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(self.rows)
        return text.getvalue().encode("utf-8-sig")  # Without the mark at the front, Excel garbles accents.


def read_sheet(path: Path) -> Sheet:
    if path.stat().st_size > limits.FILE_BYTES:
        raise ValueError(f"{path} is over the limit of {limits.FILE_BYTES // limits.MB} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{path} is a workbook, not a CSV file. Open it, and save it as CSV.")
    text = re.sub(r'\A\s*"?sep=."?.*\n', "", printable(decode(data)).lstrip("\n"))
    first_lines = re.sub(r'"[^"]*"', "", text.lstrip()[:100_000]).splitlines()[:10]
    first_line = next((line for line in first_lines if re.search("[,;\t|]", line)), "")
    delimiter = max(",;\t|", key=first_line.count)
    csv.field_size_limit(limits.FILE_BYTES)
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=text.count(f'{delimiter} "') > 0)
        rows = [row for row in reader if any(cell.strip() for cell in row)]
    except csv.Error as problem:
        raise ValueError(f"{path} cannot be read as CSV: {problem}.") from None
    if text.count('"') % 2 and rows and any("\n" in cell for cell in rows[-1]):
        raise ValueError(f"{path} has a quotation mark that is never closed. It may have been cut short.")
    # Numbers puts the table's name above the headings, and so do people.
    rows = rows[next((at for at, row in enumerate(rows[:10]) if sum(map(bool, row)) > 1), 0) :]
    return Sheet([row + [""] * (len(rows[0]) - len(row)) for row in rows] or [[]], delimiter)


def as_text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + value if _FORMULA.match(value) else value


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def new_sheet(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> bytes:
    return Sheet([list(headings), *([as_text(cell) for cell in row] for row in rows)]).as_bytes()


def read_number(cell: str) -> float | None:
    """A decimal comma is as good as a point."""
    written = unicodedata.normalize("NFKC", cell).strip().replace(",", ".")
    return float(written) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]*)?([eE][+-]?0?[0-9])?", written) else None


def write_number(number: float | None) -> str:
    return "" if number is None else f"{round(number, 2):g}"
