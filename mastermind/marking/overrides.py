"""The teacher's own marks and comments. Once the teacher has written in the file, the kit only ever reads it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mastermind.marking import outputs, sheets
from mastermind.marking.handins import HandIn
from mastermind.marking.text import tidy

_HEADINGS = ("student", "file", "mark", "comment")


class Override(NamedTuple):
    student: str
    file: str
    mark: float | None
    comment: str


def read_overrides(path: Path) -> list[Override]:
    if not path.exists():
        return []
    sheet = sheets.read_sheet(path)
    headings = [heading.removesuffix("s") for heading in sheet.headings]
    if headings and ("mark" not in headings or not {"student", "file"} & set(headings)):
        raise ValueError(f"The first row of {path} must have the headings {', '.join(_HEADINGS)}.")
    found = []
    for row in sheet.rows[1:]:
        cells = {heading: sheets.from_text(cell.strip()) for heading, cell in zip(headings, row, strict=False)}
        student, file, written, comment = (cells.get(heading, "") for heading in _HEADINGS)
        if headings[-1] == "comment":  # Typed in a text editor, a comment's commas may have no quotes around them.
            comment = sheet.delimiter.join([comment, *filter(None, row[len(headings) :])])
        mark = sheets.read_number(re.sub(r"^'|\s*(%|/ *100)$", "", written))
        if written and (mark is None or mark > 100):
            raise ValueError(f"{path}: the mark for {student or file} is {written!r}. Give a number from 0 to 100.")
        if written or comment:
            found.append(Override(tidy(student), tidy(file), mark, comment))
    return found


def match(
    overrides: Sequence[Override], hand_ins: Sequence[HandIn], full_names: Mapping[str, str]
) -> tuple[dict[str, Override], list[str]]:
    """Each file's override, and a warning for each one that could not be used."""
    matched: dict[str, Override] = {}
    warnings = []
    for override in overrides:
        by_name = [h for h in hand_ins if _same(override.student, h.owner.name)]
        by_name = by_name or [h for h in hand_ins if _in_full(override.student, h, full_names[h.file])]
        by_file = [h for h in hand_ins if _same(override.file, h.file)]
        found = [h for h in by_file if h in by_name] or (by_name if len(by_name) == 1 else by_file or by_name)
        who = override.student or override.file
        if len(found) != 1:
            why = "fits several hand-ins, so give its file too" if found else "fits no hand-in"
            warnings.append(f"The override for {who} was not used: it {why}.")
        elif (
            (earlier := matched.get(found[0].file))
            and None not in (earlier.mark, override.mark)
            and earlier.mark != override.mark
        ):
            raise ValueError(f"{outputs.OVERRIDES} gives {who} two different marks. Delete one of the rows.")
        else:
            comments = dict.fromkeys(filter(None, [earlier.comment if earlier else "", override.comment]))
            mark = earlier.mark if earlier and override.mark is None else override.mark
            matched[found[0].file] = override._replace(mark=mark, comment="\n".join(comments))
    return matched, warnings


def _in_full(written: str, hand_in: HandIn, full_name: str) -> bool:
    """Canvas runs a name together, surname first, but a teacher writes "Example, A" or "A Example"."""
    words = re.findall(r"[^\W_]+", written.casefold())
    joined = ("".join(words[at:] + words[:at]) for at in range(len(words)))
    return _same(written, tidy(full_name)) or (hand_in.owner.system == "canvas" and hand_in.owner.name in joined)


def _same(written: str, real: str) -> bool:
    """Excel's plain CSV turns letters from other scripts into question marks, and drops zeros from numbers."""
    if written.isdecimal() and real.isdecimal():
        return written.lstrip("0") == real.lstrip("0")
    pattern = re.escape(written.casefold().replace("\\", "/")).replace(r"\?", r"[^\x00-\x3e\x40-\x7f]")
    return bool(written) and re.fullmatch(pattern, real.casefold()) is not None


def offer_rows(path: Path, hand_ins: Sequence[HandIn]) -> None:
    """An empty row for each hand-in, for as long as the file holds nothing of the teacher's."""
    if path.exists():
        sheet = sheets.read_sheet(path)
        if sheet.headings != list(_HEADINGS) or any(cell for row in sheet.rows[1:] for cell in row[2:]):
            return
        if len(sheet.rows) - 1 >= len(hand_ins):  # It may be open in a spreadsheet, so leave it if it will do.
            return
    outputs.write(path, sheets.new_sheet(_HEADINGS, ((h.owner.name, h.file, "", "") for h in hand_ins)))
