"""Digits and pegs as HTML, shared by the boards, the feedback and the reports."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path

STYLE = Path(__file__).with_name("drawing.css").read_text(encoding="utf-8")


def digits(code: Iterable[object], coloured: bool = False) -> str:
    """A tile for each digit. A match calls its digits colours, so there each tile has a colour too."""
    values = [escape(str(digit)) for digit in code]
    tiles = ""
    for value in values:
        colour = f" mm-colour-{int(value) % 10}" if coloured and value.isdecimal() else ""
        tiles += f'<span class="mm-digit{colour}">{value}</span>'
    return f'<span class="mm-code" role="img" aria-label="{" ".join(values)}">{tiles}</span>'


def pegs(colours: Iterable[str]) -> str:
    """Small pegs in a tray of their own, so that none sits under or beside the digit that earned it."""
    words = [escape(colour) for colour in colours]
    shapes = "".join(f'<span class="mm-peg mm-{word}">{word[0].upper()}</span>' for word in words)
    return f'<span class="mm-pegs" role="img" aria-label="{", ".join(words) or "no pegs"}">{shapes}</span>'


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """The headings are text. The cells are HTML, so the caller escapes any text in them."""
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="mm-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def note(text: str, kind: str = "plain") -> str:
    """A line of text in a box. The kinds are plain, good and bad."""
    return f'<p class="mm-note mm-{kind}">{inline(text)}</p>' if text else ""


def inline(text: str) -> str:
    """Text as HTML, with `code` set apart."""
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(text))
