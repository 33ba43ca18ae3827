"""Make a guarded call, and type given lines at its questions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType

from mastermind.checks.running.guard import MOST_STEPS, Guard, Listener, Run


@dataclass
class Seen:
    """One call, with lines typed at its questions."""

    run: Run
    unread: list[str]
    asked_again: bool = False  # It wanted more than was there to type.
    printed: str = ""  # Its own lines, without the questions, blank lines or spare spaces.
    unasked: str = ""  # The same, also without the line above each input() that has no question of its own.
    always_asks: bool = True  # Every input() had a question, or a line above it that could be one.
    last_asked: int = 0  # Where on the screen its last question ends.

    def printed_like(self, expected: object) -> str:
        """A question may be printed before input(), so either reading of the screen will do."""
        return self.unasked if self.always_asks and self.unasked == expected else self.printed


def call_with_typing(
    function: Callable[..., object],
    arguments: Sequence[object],
    typed: Sequence[str],
    listen: Listener | None = None,
    most_steps: int = MOST_STEPS,
) -> Seen:
    def answer(prompt: str, _frame: FrameType) -> str | None:
        seen.asked_again = not seen.unread
        if seen.asked_again:
            return None
        since = guard.getvalue()[seen.last_asked :]
        seen.printed += since
        has_a_question = bool(re.search(r"\w", prompt))
        seen.unasked += since if has_a_question else since.rstrip().rpartition("\n")[0] + "\n"
        seen.always_asks &= has_a_question or bool(since.strip())
        guard.write(f"{prompt}{seen.unread[0]}\n")
        seen.last_asked = guard.tell()
        return seen.unread.pop(0)

    guard = Guard(answer if typed else None, listen, most_steps)
    seen = Seen(guard.run, list(typed))
    guard.call(function, *arguments)
    ending = seen.run.printed[seen.last_asked :]
    seen.printed, seen.unasked = _tidy(seen.printed + ending), _tidy(seen.unasked + ending)
    return seen


def _tidy(screen: str) -> str:
    return "\n".join(line.rstrip() for line in screen.splitlines() if line.strip())
