"""One student's function, being tried against one exercise."""

import ast
import re
import sys
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from mastermind.checks.exercises import differences
from mastermind.checks.exercises.exercise import Exercise
from mastermind.checks.messages import errors, wording
from mastermind.checks.messages.result import Advice, shorten
from mastermind.checks.messages.steps import as_call, as_python
from mastermind.checks.notebook import ProgressBar
from mastermind.checks.project.verdict import finding
from mastermind.checks.running.chance import FIRST_FAIR_SEED, dice
from mastermind.checks.running.dialogue import call_with_typing
from mastermind.checks.running.guard import MOST_STEPS, Run
from mastermind.checks.running.live import LiveFunction
from mastermind.checks.running.outline import every

Case = tuple[Sequence[object], Sequence[str], object]  # The arguments, what is typed, and the right answer.
_STEPS_FOR_A_COPY, _BYTES_FOR_A_COPY = 1_000, 10_000  # An edit can make a loop endless, or a value grow fast.


class Wrong(Exception):
    """Ends a check with the one thing to fix. `mistakes` names all that were found."""

    def __init__(self, advice: Advice, mistakes: Sequence[str] = ()) -> None:
        self.advice, self.mistakes = advice, [name for name in dict.fromkeys([*mistakes, advice.mistake]) if name]


def wrong(kind: str, *details: str, **values: object) -> Wrong:
    return Wrong(wording.on_an_exercise(kind, *details, **values))


@dataclass
class Attempt:
    function: Callable[..., object]
    name: str
    exercise: Exercise
    live: LiveFunction
    progress: ProgressBar
    is_a_copy: bool = False  # The kit has edited the function.
    last: tuple[Sequence[object], Sequence[str]] | None = None  # The call to draw: its arguments, and what is typed.
    seed: int = FIRST_FAIR_SEED  # It decides that call's random numbers.
    expected: object = None  # What that call should return.
    cases: Sequence[Case] = ()  # Calls whose right answers are known.
    answered: set[CodeType] = field(default_factory=set)  # The student's functions that have returned a value.

    def written(self, arguments: Sequence[object]) -> str:
        return f"`{as_call(self.name, arguments)}`"

    def story(self, unread: int = 0) -> str:
        assert self.last
        read = self.last[1][: len(self.last[1]) - unread]
        return f"I called {self.written(self.last[0])}" + (f", and typed {listed(read)}." if read else ".")

    def refuse_borrowing(self, run: Run) -> None:
        if borrowed := sorted(run.borrowed - ({*self.exercise.may_use, "random_digit"} - {self.exercise.name})):
            self.last = None
            raise Wrong(wording.advise(finding("borrowed", name=self.name if self.name in borrowed else borrowed[0])))

    def run(self, *arguments: object, typed: Sequence[str] = ()) -> Run:
        def listen(frame: FrameType, event: str, value: object) -> None:
            if event == "return" and value is not None:
                self.answered.add(frame.f_code)
            if self.is_a_copy and any(sys.getsizeof(one) > _BYTES_FOR_A_COPY for one in frame.f_locals.values()):
                raise MemoryError

        self.last, self.given = (arguments, typed), deepcopy(arguments)
        dice.reset(self.seed)
        most_steps = _STEPS_FOR_A_COPY if self.is_a_copy else MOST_STEPS
        self.seen = call_with_typing(self.function, self.given, typed, listen, most_steps)
        self.answer = self.seen.printed if self.exercise.prints else self.seen.run.value
        return self.seen.run

    def finish(self, *arguments: object, typed: Sequence[str] = (), hint: str = "") -> Run:
        """A call that gets to its end, and asks for just what is typed. Anything else is raised as advice."""
        run, unread = self.run(*arguments, typed=typed), self.seen.unread
        self.refuse_borrowing(run)
        if run.failed:
            story = [self.story(len(unread))] if len(unread) < len(typed) else []
            raise wrong("no_answer", *story, *errors.explain(run), call=self.written(arguments))
        if self.seen.asked_again:
            raise wrong("asks_again", self.story(), hint=hint)
        if unread:
            ending = "ended" if run.value is None else f"returned `{as_python(run.value)}`"
            kind = "stops_asking" if len(unread) < len(typed) else "never_asks"
            raise wrong(kind, story=self.story(len(unread)), ending=ending, unread=listed(unread), hint=hint)
        return run

    def value(self, *arguments: object, typed: Sequence[str] = (), hint: str = "") -> Any:
        run = self.finish(*arguments, typed=typed, hint=hint)
        if run.value is not None:
            return run.value
        details = [self.story()]
        if self.expected is not None:
            details.append(f"It should return `{as_python(self.expected)}`.")
        has_a_return = not self.live.definition or any(one.value for one in every(self.live.definition, ast.Return))
        last_line = "".join(run.printed[self.seen.last_asked :].strip().splitlines()[-1:])
        if last_line and (not has_a_return or re.findall(r"\w+", last_line) == re.findall(r"\w+", str(self.expected))):
            raise Wrong(wording.about("printed, not returned", *details, f"It printed `{shorten(last_line)}`."))
        raise wrong("misses_its_return" if has_a_return else "has_no_return", *details)

    def expect(self, arguments: Sequence[object], typed: Sequence[str], expected: object, hint: str = "") -> None:
        prints, call = self.exercise.prints, self.written(arguments)
        self.expected = None if prints else expected
        (self.finish if self.expected is None else self.value)(*arguments, typed=typed, hint=hint)
        actual, returned = self.seen.printed_like(expected) if prints else self.answer, self.seen.run.value
        if not differences.are_the_same(actual, expected):
            exact = differences.in_text(actual, expected)
            details = exact or differences.in_kind(actual, expected)
            if prints and returned is not None:
                details.append(f"It returned `{as_python(returned)}`. Returning a value does not show it.")
            if typed:
                details.append(f"I typed {listed(typed)}.")
            # Once the exact difference is named, the general hint would point at what may be right already.
            values = {"expected": as_python(expected), "actual": as_python(actual), "hint": "" if exact else hint}
            raise wrong("prints_wrongly" if prints else "wrong_answer", *details, call=call, **values)
        for before, after in zip(arguments, self.given, strict=True):
            if isinstance(before, list | dict | set) and before != after and not self.exercise.may_change:
                raise wrong("changes_its_argument", call=call, before=as_python(before), after=as_python(after))

    def expect_all(self, cases: Sequence[Case], hint: str) -> None:
        self.cases = cases
        for number, case in enumerate(cases):
            try:
                self.expect(*case, hint)
            except Wrong:
                if self.last and not self.seen.run.stuck_at:
                    self.refuse_memory(cases[: number + 1][-10:])
                raise

    def refuse_memory(self, cases: Sequence[Case]) -> None:
        """Each call must give the same answer, whatever ran before it."""
        self.live.reset()
        first: dict[int, str] = {}
        for number, (arguments, typed, _) in [*enumerate(cases), *reversed([*enumerate(cases)]), *enumerate(cases)]:
            if self.run(*arguments, typed=typed).stuck_at:
                return
            answer = as_python(self.answer)
            if first.setdefault(number, answer) != answer and " at 0x" not in answer:  # An address always changes.
                raise wrong("remembers", call=self.written(arguments), before=first[number], after=answer)


def listed(typed: Sequence[str]) -> str:
    return ", ".join(f"`{text}`" if text else "then just Enter" for text in typed)
