"""What every board shares. Python draws the HTML, and the browser sends back whole guesses and clicks."""

from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mastermind import drawing

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Keypad:
    prompts: tuple[str, ...] = ("Type three digits, then press Enter",)  # One for all the digits, or one for each.
    slots: int = 3
    colors: int = 10
    button: str = "Guess"
    masked: bool = False
    coloured: bool = False
    enabled: bool = True


class Screen(anywidget.AnyWidget):  # type: ignore[misc, unused-ignore]
    """A click on `button("hint")` calls the method `_on_hint`, and the keypad calls `_on_digits`."""

    _esm = (_HERE / "screen.js").read_text(encoding="utf-8")
    _css = drawing.STYLE + (_HERE / "screen.css").read_text(encoding="utf-8")
    _picture: Any = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self._message = ("", "plain")
        self.on_msg(self._acknowledge)

    def _acknowledge(self, _widget: object, content: dict[str, Any], _buffers: object) -> None:
        self.send("heard")  # A board that gets no reply tells the student why.
        self._receive(content)

    def _receive(self, content: dict[str, Any]) -> None:
        self._say("")
        try:
            getattr(self, f"_on_{content['action']}")(**content.get("values", {}))
        except ValueError as problem:  # An exception in a callback is invisible, so it goes on the board.
            self._say(str(problem), "bad")
        self._draw()

    def _say(self, text: str, kind: str = "plain") -> None:
        self._message = (text, kind)

    def _draw(self) -> None:
        raise NotImplementedError

    def _show(
        self, title: str, body: str, buttons: str = "", keypad: Keypad | None = None, status: str = "", speak: str = ""
    ) -> None:
        """`body` and `buttons` are HTML. `speak` is for screen readers, which also hear the message."""
        self._picture = {
            "title": title,
            "status": status,
            "body": body,
            "message": drawing.note(*self._message),
            "buttons": buttons,
            "keypad": keypad and asdict(keypad),
            "speak": f"{speak} {self._message[0]}".strip(),
        }

    def __repr__(self) -> str:
        # nbval compares this text, and people read it where widgets cannot be shown.
        return f"{type(self).__name__}: run this cell in JupyterLab to use it"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return {**data, "text/plain": repr(self)}, metadata


def button(action: str, label: str, value: str | None = None, key: str = "", html: str = "", ask: str = "") -> str:
    """`key` presses it from the keyboard, `html` is drawn in place of the label, and `ask` is a question to confirm."""
    attributes = {"data-action": action, "data-value": value, "data-key": key or None, "data-ask": ask or None}
    written = "".join(f' {name}="{escape(text)}"' for name, text in attributes.items() if text is not None)
    hint = f" <kbd>{escape(key.upper())}</kbd>" if key else ""
    return f'<button type="button" aria-label="{escape(label)}"{written}>{html or escape(label)}{hint}</button>'


def field(name: str, label: str, value: object = "") -> str:
    """A box to type in. A button in the same <form> sends its text as the argument `name`."""
    return f'<label>{escape(label)} <input name="{name}" value="{escape(str(value))}" autocomplete="off"></label>'
