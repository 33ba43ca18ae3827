"""Record a guarded run: each call of the student's functions and, if asked, their variables at every line.

Everything that explains a run reads this record afterwards: the search for a scorer, the causes of a wrong answer,
the questions for a student, and the picture to step through.
"""

import ast
import inspect
import linecache
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import cache, partial
from types import CellType, CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from mastermind.checks.running.cells import parse_if_possible
from mastermind.checks.running.guard import Guard, Keyboard, Line
from mastermind.checks.running.outline import every
from mastermind.checks.running.variables import contents, digits_in

_MOST_CALLS = 2_000
_MOST_MOMENTS = 4_000
_MOST_OPEN_CALLS = 6  # Deeper than this, a function is calling itself.
_LONGEST_COPIED = 2_000  # Items. A longer list would be too slow to copy at every line.
_HARMLESS_CALLS = {"int", "str", "len", "list", "range", "type"}


class SharedDigits(NamedTuple):
    """Digits that a call can see without being given them: in a global, an attribute or an enclosing function."""

    value: object
    replace: Callable[[object], None]


@dataclass(eq=False)
class Call:
    """One call of a student's function."""

    function: FunctionType  # It can be called again, even if it is a method or is defined inside another function.
    arguments: dict[str, object]  # As they were when the call began.
    shared: list[SharedDigits]
    depth: int  # How many calls wait outside it.
    inputs_before: int  # How many answers had been typed when it began.
    inputs_by_end: int | None = None  # None if it never ended.
    value: object = None
    returned: bool = False  # False if an error ended it.

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def code(self) -> CodeType:
        return self.function.__code__


class OpenCall(NamedTuple):
    """A call that has begun and not ended, as it stood at one moment."""

    call: Call
    line: Line
    variables: dict[str, Any]
    outside: dict[str, Any]  # The globals that its code names.
    instruction: int  # The one in its bytecode that it had reached.

    def value_of(self, expression: ast.expr | str) -> object:
        """Work an expression out again. None for one that fails, or that might change something."""
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            tree = ast.parse(expression if isinstance(expression, str) else ast.unparse(expression), mode="eval")
            if {ast.unparse(call.func) for call in every(tree, ast.Call)} <= _HARMLESS_CALLS:
                value = eval(ast.unparse(tree), self.outside | self.variables)
                return list(value[:_LONGEST_COPIED]) if isinstance(value, range) else value
        return None


class Moment(NamedTuple):
    """The start of a call, a line that is about to run, or a return."""

    event: str  # "call", "line" or "return"
    open_calls: tuple[OpenCall, ...]  # The innermost is last.
    printed: int  # How many characters were on the screen.

    @property
    def running(self) -> OpenCall:
        return self.open_calls[-1]


@dataclass
class Tracer:
    """Gives a Guard its listener, and keeps what that hears."""

    every_line: bool = False
    calls: list[Call] = field(default_factory=list)  # Of ordinary functions, in the order in which they began.
    moments: list[Moment] = field(default_factory=list)
    lines_since_input: set[Line] = field(default_factory=set)
    _inputs: int = 0
    _open: dict[FrameType, Call] = field(default_factory=dict)
    _unwinding: bool = False  # Python reports a call that an error ends as one that returns None.

    def guard(self, keyboard: Keyboard | None, most_steps: int) -> Guard:
        self._guard = Guard(keyboard, self._hear, most_steps)
        return self._guard

    @property
    def cut_short(self) -> bool:
        return len(self.moments) >= _MOST_MOMENTS

    def _hear(self, frame: FrameType, event: str, value: object) -> None:
        if event == "input":
            self._inputs += 1
            self.lines_since_input = {Line.of(frame)}
            return
        if event == "exception":
            self._unwinding = True
            return
        if event == "line":
            self._unwinding = False
            self.lines_since_input.add(Line.of(frame))
        elif event == "call" and len(self.calls) < _MOST_CALLS:
            self._unwinding = False
            self._begin(frame)
        if frame not in self._open:
            return
        if self.every_line and not self.cut_short and not self._unwinding:
            self.moments.append(Moment(event, self._snapshot(), self._guard.tell()))
        if event == "return":
            call = self._open.pop(frame)
            call.value = _as_it_is_now(value)
            call.inputs_by_end = self._inputs
            call.returned = not self._unwinding and not self._guard.stopped

    def _begin(self, frame: FrameType) -> None:
        code, variables = frame.f_code, frame.f_locals
        cells = tuple(CellType(variables.get(name)) for name in code.co_freevars)
        function = FunctionType(code, frame.f_globals, closure=cells)
        function.__kwdefaults__ = {name: variables[name] for name in code.co_varnames if name in variables}
        parameters = code.co_varnames[: code.co_argcount]
        arguments = {name: _as_it_is_now(variables.get(name)) for name in parameters}
        call = Call(function, arguments, [], len(self._open), self._inputs)
        self._open[frame] = call
        if _is_ordinary_function(code):
            call.shared = list(_shared_digits(frame.f_globals, cells, list(arguments.values())))
            self.calls.append(call)

    def _snapshot(self) -> tuple[OpenCall, ...]:
        open_calls = []
        for frame in list(self._open)[-_MOST_OPEN_CALLS:]:
            variables = {} if frame.f_code.co_name == "<module>" else _copied(frame.f_locals)
            named = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
            open_calls.append(OpenCall(self._open[frame], Line.of(frame), variables, _copied(named), frame.f_lasti))
        return tuple(open_calls)


def nodes_on(line: Line) -> list[ast.AST]:
    """The parts of the syntax tree that start on this line."""
    return _nodes_by_line("".join(linecache.getlines(line.file))).get(line.number, [])


@cache
def _nodes_by_line(text: str) -> dict[int, list[ast.AST]]:
    found: dict[int, list[ast.AST]] = {}
    for statement in parse_if_possible(text):
        for node in ast.walk(statement):
            found.setdefault(getattr(node, "lineno", 0), []).append(node)
    return found


def _is_ordinary_function(code: CodeType) -> bool:
    """False for a class's body, a comprehension, a generator, and a function that takes any number of arguments."""
    unusual = inspect.CO_GENERATOR | inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    is_function = bool(code.co_flags & inspect.CO_OPTIMIZED)
    return is_function and not code.co_flags & unusual and not code.co_name.startswith("<")


def _as_it_is_now(value: object) -> object:
    """A copy of anything that may be changed later. Many scorers cross digits out of the lists that they are given."""
    if isinstance(value, list | set) or type(value).__name__ == "ndarray":
        with suppress(Exception):
            return deepcopy(value)
    return value


def _copied(variables: Any) -> dict[str, Any]:
    copies = dict(variables)
    for name, value in copies.items():
        if isinstance(value, list | dict | set) and len(value) <= _LONGEST_COPIED:
            copies[name] = copy(value)
    return copies


def _shared_digits(
    namespace: dict[str, object], cells: tuple[CellType, ...], arguments: list[object]
) -> Iterator[SharedDigits]:
    objects = [*arguments, *(cell.cell_contents for cell in cells)]
    for holder in [namespace, *map(contents, objects)]:
        if isinstance(holder, dict):  # A class's own attributes cannot be set through its __dict__.
            for name, value in list(holder.items()):
                if digits_in(value) and not str(name).startswith("__"):
                    yield SharedDigits(_as_it_is_now(value), partial(holder.__setitem__, name))
    for cell in cells:
        if digits_in(cell.cell_contents):
            yield SharedDigits(_as_it_is_now(cell.cell_contents), partial(setattr, cell, "cell_contents"))
