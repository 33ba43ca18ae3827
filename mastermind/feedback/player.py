"""Play a student's game as a person would: answer its questions, and note what it prints after each guess."""

import random
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from types import CodeType, FrameType, FunctionType

from mastermind.feedback.guard import Run, Watch, is_students
from mastermind.feedback.program import Program
from mastermind.feedback.reading import coloured_lines

Question = tuple[CodeType, int, str]  # Where it is asked, and its words without any numbers.
Variables = dict[tuple[str, str], object]  # By function and name.
Launch = Callable[[str], AbstractContextManager[Callable[[], object]]]  # Given a secret, sets up a game to call.

# What is typed for one code. Each item answers one question.
TOGETHER = ("{0}{1}{2}",)
PER_DIGIT = ("{0}", "{1}", "{2}")
STYLES = (TOGETHER, PER_DIGIT, ("{0} {1} {2}",), ("{0},{1},{2}",), ("{0}, {1}, {2}",))

_ASIDE = re.compile(r"y ?/ ?n|yes ?(/|or) ?no|y or n|press enter|continue\?|keep (going|playing)|a hint\?", re.I)
_CONFIRMS = re.compile(r"you sure|confirm|lock in|final answer|submit", re.IGNORECASE)
_WAY_OUT = re.compile(r"give up|quit|stop|exit|hint|reveal", re.IGNORECASE)


@dataclass(frozen=True)
class Route:
    """One way into a game."""

    game: FunctionType
    launch: Launch
    preamble: tuple[str, ...] = ()  # The answers to any menus before the first guess.
    style: tuple[str, ...] = TOGETHER
    questions: frozenset[Question] = frozenset()  # Those known to ask for a guess.


@dataclass
class Played:
    run: Run = field(default_factory=Run)
    opening: str = ""
    replies: list[str] = field(default_factory=list)  # What was printed after each guess.
    prompts: list[str] = field(default_factory=list)  # The question that asked for each guess, and any one after.
    questions: list[Question] = field(default_factory=list)  # Likewise.
    unanswered: Question | None = None  # None when the game ended by itself.
    goes_on: bool = False  # The unanswered question asks for a guess.
    variables: Variables = field(default_factory=dict)  # As they were at the first guess.

    @property
    def crashed(self) -> bool:
        return self.run.failed and not isinstance(self.run.error, SystemExit)


def play(
    program: Program,
    route: Route,
    secret: str,
    guesses: Sequence[str] | Callable[[Variables], Sequence[str]],
    *,
    seed: int = 0,
    record: bool = False,
) -> Played:
    """A guess of three digits is typed in the route's style. Anything else is typed just as it is."""
    program.reset()
    random.seed(seed)
    typist = _Typist(program, route, secret, guesses, record)
    with route.launch(secret) as start:
        typist.watch.call(start)
    return typist.finish()


class _Typist:
    def __init__(
        self,
        program: Program,
        route: Route,
        secret: str,
        guesses: Sequence[str] | Callable[[Variables], Sequence[str]],
        record: bool,
    ) -> None:
        self._program, self._route, self._secret, self._choose = program, route, secret, guesses
        self.watch = Watch(self._answer, record)
        self._played = Played(self.watch.run)
        self._to_type = [answer.format(*secret) for answer in route.preamble]
        self._guesses: list[str] | None = None
        self._starts: list[int] = []  # Where in the printed pieces each reply begins.
        self._last = ""
        self._asides = 0

    def _answer(self, prompt: str, frame: FrameType) -> str | None:
        if self._to_type:
            return self._to_type.pop(0)
        played, pieces = self._played, self.watch.run.pieces
        question = (frame.f_code, frame.f_lineno, re.sub(r"\d+(st|nd|rd|th)?", "", prompt))
        if self._guesses is None:
            if callable(self._choose) or not self._choose:
                played.variables = _variables(self._program, frame)
            self._guesses = list(self._choose(played.variables) if callable(self._choose) else self._choose)
        elif coloured_lines(prompt):  # Some games put the evaluation in their next question.
            pieces.append(prompt + "\n")
            question = (*question[:2], "")
        known = question in played.questions or question in self._route.questions
        in_play = self._last != self._secret or _CONFIRMS.search(prompt)  # "Play again?" is left unanswered.
        if self._starts and not known and in_play and self._asides < 20 and _ASIDE.search(prompt):
            self._asides += 1
            return _carry_on(prompt)
        played.prompts.append(prompt)
        if not self._guesses:
            played.unanswered, played.goes_on = question, known
            return None
        played.questions.append(question)
        self._starts.append(len(pieces))
        self._last = self._guesses.pop(0)
        is_code = len(self._last) == 3 and self._last.isdigit()
        self._to_type = [answer.format(*self._last) for answer in self._route.style] if is_code else [self._last]
        return self._to_type.pop(0)

    def _cut(self) -> list[str]:
        pieces = self.watch.run.pieces
        starts = [0, *self._starts]
        return ["".join(pieces[start:end]) for start, end in zip(starts, [*self._starts, None], strict=True)]

    def finish(self) -> Played:
        self._played.opening, *self._played.replies = self._cut()
        if self._to_type and self._starts and not self._played.crashed:
            self._played.replies.pop()  # The game ended in the middle of a guess.
        return self._played


def _carry_on(prompt: str) -> str:
    answer = "no" if _WAY_OUT.search(prompt) and "continue" not in prompt.lower() else "yes"
    return "" if "press enter" in prompt.lower() else answer if "yes" in prompt.lower() else answer[0]


def _variables(program: Program, frame: FrameType | None) -> Variables:
    found: Variables = {}
    while frame and frame.f_code is not Watch.call.__code__:
        for name, value in frame.f_locals.items() if is_students(frame) else ():
            students_object = getattr(type(value), "__module__", "") == program.namespace.get("__name__")
            inside = value if isinstance(value, dict) else getattr(value, "__dict__", {}) if students_object else {}
            for label, item in [(name, value), *((f"{name}.{key}", item) for key, item in inside.items())]:
                found[frame.f_code.co_name, label] = item[:] if isinstance(item, list) else item
        frame = frame.f_back
    return found | {("", name): program.namespace.get(name) for name in program.shared}


def as_code(value: object) -> str:
    """The digits that a value holds, however it holds them. Empty if it is anything else."""
    items = value if isinstance(value, list | tuple) else [value]
    if not all(type(item) in (int, str) for item in items) or len(items) > 3:
        return ""
    digits = "".join(str(item) for item in items if not isinstance(item, int) or abs(item) < 10_000)
    return digits if digits.isascii() and digits.isdigit() else ""
