"""Run a student's code so that it cannot hang, wait, flood the notebook or end the kernel.

This guards against accidents. What guards against malice is in marking/sandbox.py.
"""

import builtins
import dis
import html
import io
import random
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FrameType
from typing import Any, NoReturn

MOST_STEPS = 1_000_000  # Lines run. A right scorer takes under a hundred.
MOST_SECONDS = 3  # Of processor time, so that a busy machine changes nothing.
MOST_PRINTED = 200_000
_NOT_STUDENTS = {*sys.stdlib_module_names, "IPython", "ipykernel", "mastermind", "numpy", "rich", "traitlets"}
_BORROWABLE = {"mastermind.rules", "mastermind.game", "mastermind.console", "mastermind.solver"}
_open = open


@dataclass
class Call:
    code: CodeType
    arguments: list[object]
    caller: tuple[CodeType, int]  # And the place in its bytecode.
    value: object = None


@dataclass
class Run:
    value: Any = None
    error: BaseException | None = None
    stuck_at: tuple[CodeType, int] | None = None  # And the line number.
    asked: bool = False  # It called input() with nobody to answer.
    pieces: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    borrowed: set[str] = field(default_factory=set)  # The kit's own functions that it called.

    @property
    def printed(self) -> str:
        return "".join(self.pieces)

    @property
    def failed(self) -> bool:
        return self.error is not None or self.stuck_at is not None or self.asked


class Stopped(BaseException):
    """Unwinds the student's code. Python turns tracing off when a tracer raises, and a bare `except:` may then
    swallow this. So when it is thrown away, it turns tracing back on, and the next line raises another."""

    def __init__(self, watch: "Watch") -> None:
        self.watch = watch

    def __del__(self) -> None:
        self.watch.resume(sys._getframe().f_back)


def is_students(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_STUDENTS


@cache
def _jumps_on_the_spot(code: CodeType) -> bool:
    """Python 3.11 reports no lines for `while True: pass` on one line, so there every instruction is watched."""
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in dis.get_instructions(code))


class Watch(io.TextIOBase):
    """One guarded call. It also stands in for the screen. `answer(prompt, frame)` gives None to end the run."""

    encoding = "utf-8"

    def __init__(self, answer: Callable[[str, FrameType], str | None] | None = None, record: bool = False) -> None:
        self.run = Run()
        self._answer, self._record = answer, record
        self._steps, self._room = MOST_STEPS, MOST_PRINTED
        self._running = self.stopped = False
        self._long_running: list[FrameType] = []
        self._open_calls: dict[FrameType, Call] = {}

    def call(self, function: Callable[..., object], *arguments: object) -> Run:
        before = sys.gettrace(), sys.stdout, sys.stderr, builtins.input
        sys.stdout, sys.stderr, builtins.input = self, io.StringIO(), self._input
        self._deadline = time.process_time() + MOST_SECONDS
        self._running = True
        sys.settrace(self._on_call)
        try:
            self.run.value = function(*arguments)
        except Stopped:
            self._running = False
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.run.error = None if self.stopped else error
        finally:
            self._running = False
            sys.settrace(before[0])
            sys.stdout, sys.stderr, builtins.input = before[1:]
        return self.run

    def write(self, text: str) -> int:
        self._room -= len(text)
        if self._room < 0:
            self._steps = 0
        elif not self.stopped:
            self.run.pieces.append(text)
        return len(text)

    def resume(self, frame: FrameType | None) -> None:
        if self._running:
            sys.settrace(self._on_call)
            while frame and frame.f_code is not Watch.call.__code__:
                frame.f_trace = self._on_line if is_students(frame) else None
                frame = frame.f_back

    def _input(self, prompt: object = "") -> str:
        typed = self._answer(str(prompt), sys._getframe(1)) if self._answer and not self.stopped else None
        if typed is None:
            self.run.asked = self._answer is None
            self.stopped, self._steps = True, 0
            raise Stopped(self)
        return typed

    def _on_call(self, frame: FrameType, _event: str, _value: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        if not is_students(frame):
            if frame.f_globals.get("__name__") in _BORROWABLE and caller and caller.f_globals is not frame.f_globals:
                self.run.borrowed.add(code.co_name)
            return None
        frame.f_trace_opcodes = _jumps_on_the_spot(code)
        if self._record and caller and len(self.run.calls) < 500:
            values = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
            arguments = [value[:] if isinstance(value, list) else value for value in values]
            self._open_calls[frame] = Call(code, arguments, (caller.f_code, caller.f_lasti))
            self.run.calls.append(self._open_calls[frame])
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, value: object) -> Any:
        if event in ("line", "opcode"):
            self._steps -= 1
            if self._steps == MOST_STEPS // 2:
                self._long_running = [caller for caller, _ in traceback.walk_stack(frame)]
            if self._steps < 0 or (self._steps % 256 == 0 and time.process_time() > self._deadline):
                if not self.stopped:  # The loop is in a function that has been running all along, not in its helper.
                    stack = (caller for caller, _ in traceback.walk_stack(frame) if is_students(caller))
                    looping = next((caller for caller in stack if caller in self._long_running), frame)
                    self.run.stuck_at = looping.f_code, looping.f_lineno
                self.stopped, self._steps = True, 0
                raise Stopped(self)
        elif event == "return" and frame in self._open_calls:
            self._open_calls.pop(frame).value = value
        return self._on_line


def ignore(*_arguments: object, **_options: object) -> None:
    pass


def _leave(*_arguments: object) -> NoReturn:
    raise SystemExit


def _open_without_writing(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    """A game that keeps high scores must not save a thousand of ours."""
    if set(mode) & set("wax+") and is_students(sys._getframe(1)):
        return io.BytesIO() if "b" in mode else io.StringIO()
    return _open(file, mode, *arguments, **options)


def _display(*things: object, **_options: object) -> None:
    """Print what a person would read in a piece of HTML or Markdown."""
    for thing in things:
        markup = getattr(thing, "data", None)
        if isinstance(markup, str):
            thing = html.unescape(re.sub("<[^<>]*>", " ", re.sub("<br ?/?>|</(tr|p|div|li)>", "\n", markup)))
        print(thing)


_STAND_INS: dict[str, dict[str, object]] = {
    "builtins": {"exit": _leave, "quit": _leave, "open": _open_without_writing, "display": _display},
    "time": {"sleep": ignore},
    "os": {"system": ignore, "_exit": _leave},
    "getpass": {"getpass": lambda prompt="", stream=None: input(prompt)},
    "IPython.display": {"clear_output": ignore, "display": _display},
}


@contextmanager
def replaced(names: dict[str, Any], name: str, value: object) -> Iterator[None]:
    missing = name not in names
    before = names.get(name)
    names[name] = value
    try:
        yield
    finally:
        if missing:
            names.pop(name, None)
        elif names.get(name) is value:  # Otherwise the student has given the name a meaning of their own.
            names[name] = before


@contextmanager
def sealed(namespace: dict[str, Any]) -> Iterator[None]:
    """While this lasts, sleeping, clearing the screen, writing files and exit() do no harm."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.enter_context(replaced(vars(sys), "stdin", io.StringIO()))
        for module_name, stand_ins in _STAND_INS.items():
            module = vars(sys.modules[module_name]) if module_name in sys.modules else {}
            for name, stand_in in stand_ins.items():
                for alias, value in list(namespace.items()):
                    # IPython keeps an exit, a quit and an open of its own among the student's names.
                    ipythons = alias == name and str(getattr(value, "__module__", "")).startswith(
                        ("IPython", "io", "_io")
                    )
                    if ipythons or (name in module and value is module[name] and value is not stand_in):
                        undo.enter_context(replaced(namespace, alias, stand_in))
                undo.enter_context(replaced(module, name, stand_in))
        yield
