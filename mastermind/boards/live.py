"""A board that talks to a server. One background thread does all the talking, so the notebook never waits."""

import queue
import threading
from contextlib import suppress
from typing import Any

from mastermind.boards.screen import Screen
from mastermind.match import MatchError

_POLL_SECONDS = 1.0


class LiveScreen(Screen):
    def __init__(self) -> None:
        self._actions: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        super().__init__()
        self._trouble = ""
        self._out_of_sight = False
        self._view_count = 0  # The browser then keeps count. A cleared output leaves a widget open, with no view.
        self.observe(self._note_views, "_view_count")

    def _go_live(self) -> None:
        self._draw()
        threading.Thread(target=self._work, daemon=True).start()

    def _note_views(self, change: Any) -> None:
        self._out_of_sight = not change.new

    def _receive(self, content: dict[str, Any]) -> None:
        self._actions.put(content)

    def _work(self) -> None:
        while self.comm is not None:
            if not self._out_of_sight:
                self._poll_and_draw()
            with suppress(queue.Empty):
                if (content := self._actions.get(timeout=_POLL_SECONDS)) is not None:
                    super()._receive(content)

    def _poll_and_draw(self) -> None:
        try:
            self._poll()
            if self._trouble and self._message[0] == self._trouble:
                self._say("")
            self._trouble = ""
        except MatchError as problem:
            self._trouble = str(problem)
            self._say(self._trouble, "bad")
        self._draw()

    def _poll(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Remove the board, and stop asking the server for news."""
        super().close()
        self._actions.put(None)
