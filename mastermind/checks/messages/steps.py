"""Turn the record of one call into steps, each with a sentence and a box for every open call."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from types import CodeType, FrameType, ModuleType

from mastermind.checks.messages import errors
from mastermind.checks.running import guard
from mastermind.checks.running.guard import Line, Run
from mastermind.checks.running.tracer import Moment, OpenCall, Tracer

MOST_STEPS = 300  # A whole game of three guesses takes about 60.
_LONGEST_VALUE = 70
_LONGEST_SCREEN = 500


@dataclass(frozen=True)
class Box:
    """One call that has started and not yet ended."""

    depth: int  # How many calls wait outside it.
    call: str  # As it could be typed: is_green("123", "134", 0)
    code: CodeType
    line: int
    parameters: dict[str, str]
    local: dict[str, str]
    outside: dict[str, str]
    calling: tuple[int, int] | None = None  # The columns of the call that this line waits for.
    received: str | None = None  # What that call gave back.
    returns: str | None = None


@dataclass(frozen=True)
class Step:
    text: str
    boxes: tuple[Box, ...]
    printed: str
    tone: str = "plain"


@dataclass
class Recording:
    """One call, with its variables at every line."""

    run: Run
    tracer: Tracer
    wanted_more_input: bool


def record(
    function: Callable[..., object],
    arguments: Sequence[object],
    answer: Callable[[str], str | None],
    most_steps: int = guard.MOST_STEPS,
) -> Recording:
    """`answer` is asked whenever the function calls input(). It gives None when there is no more to type."""

    def keyboard(prompt: str, _frame: FrameType) -> str | None:
        typed = answer(prompt)
        if typed is not None:
            screen.write(f"{prompt}{typed}\n")
        return typed

    tracer = Tracer(every_line=True)
    screen = tracer.guard(keyboard, most_steps)
    run = screen.call(function, *deepcopy(arguments))
    return Recording(run, tracer, screen.stopped and not run.stuck_at)


def steps_of(recording: Recording) -> list[Step]:
    steps: list[Step] = []
    for moment in recording.tracer.moments:
        if len(steps) < MOST_STEPS and _has_a_box(moment.running):
            steps += _steps_at(moment, recording.run.printed[: moment.printed][-_LONGEST_SCREEN:])
    ending = errors.explain(recording.run)
    if len(steps) >= MOST_STEPS or recording.tracer.cut_short:
        ending.insert(0, f"The picture stops here, after {min(len(steps), MOST_STEPS)} steps, but the call went on.")
    elif recording.wanted_more_input:
        ending = ["It asks for input again here, and there is nothing more to type."]
    if ending:
        last = steps[-1] if steps else Step("", (), "")
        steps.append(replace(last, text="\n".join(ending), tone="bad"))
    return steps


def _steps_at(moment: Moment, printed: str) -> list[Step]:
    running = moment.running
    name = running.call.name
    *waiting, box = _boxes(moment)
    if moment.event == "call":
        filled = ", ".join(f"`{parameter}` gets `{value}`" for parameter, value in box.parameters.items())
        return [
            Step(f"The call `{box.call}` gets a new box. {filled or 'It has no parameters'}.", (*waiting, box), printed)
        ]
    if moment.event == "line":
        return [Step(f"Next, {name} runs line {box.line}.", (*waiting, box), printed)]
    value = as_python(running.call.value)
    if running.call.value is not None or re.search(r"(^|:)\s*return\b|\blambda\b", running.line.text):
        text = f"{name} returns `{value}`."
    else:
        text = f"{name} ends with no return, so it gives back `{value}`."
    steps = [Step(text, (*waiting, replace(box, returns=value)), printed)]
    if waiting:
        goes = "takes the place of the call" if waiting[-1].calling else "goes back to what called it"
        text = f"The box for {name} is thrown away, and `{value}` {goes}."
        steps.append(Step(text, (*waiting[:-1], replace(waiting[-1], received=value)), printed))
    return steps


def _has_a_box(open_call: OpenCall) -> bool:
    """Python makes a call of its own for a comprehension, which the student did not write as one."""
    name = open_call.call.name
    return name == "<lambda>" or not name.startswith("<")


def _boxes(moment: Moment) -> list[Box]:
    shown = list(filter(_has_a_box, moment.open_calls))
    hidden = moment.open_calls[0].call.depth
    boxes = [_box(open_call, depth) for depth, open_call in enumerate(shown, hidden)]
    for place, (caller, callee) in enumerate(pairwise(shown)):
        boxes[place] = replace(boxes[place], calling=_columns(caller, callee))
    return boxes


def _box(open_call: OpenCall, depth: int) -> Box:
    call, code = open_call.call, open_call.call.code
    local = {name: as_python(value) for name, value in open_call.variables.items()}
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    parameters = {name: local.pop(name) for name in names if name in local}
    outside = {}
    for name, value in open_call.outside.items():
        if not callable(value) and not isinstance(value, ModuleType):
            outside[name] = as_python(value)
    written = as_call(call.name, call.arguments.values())
    return Box(depth, written, code, open_call.line.number, parameters, local, outside)


def _columns(caller: OpenCall, callee: OpenCall) -> tuple[int, int] | None:
    """Where the call stands in the caller's line."""
    positions = islice(caller.call.code.co_positions(), caller.instruction // 2, None)  # Each takes two bytes.
    first_line, last_line, *offsets = next(positions)
    if callee.call.depth != caller.call.depth + 1 or first_line != last_line or None in offsets:
        return None
    text = caller.line.text
    start, end = (len(text.encode()[:offset].decode(errors="ignore")) for offset in offsets)  # Python counts bytes.
    called = (caller.outside | caller.variables).get(text[start:end].partition("(")[0])
    # When sorted() or map() calls the function, what it returns does not take the place of their call.
    return (start, end) if getattr(called, "__code__", None) is callee.call.code else None


def as_python(value: object) -> str:
    """A value as a student would type it, with the lessons' double quotes."""
    if inspect.isroutine(value):
        return value.__name__
    try:
        text = repr(value)
    except Exception:  # An object of the student's may be half made.
        text = type(value).__name__
    text = requoted(text)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def requoted(code: str) -> str:
    """Python writes single quotes, and the lessons use double ones."""
    return code if '"' in code else code.replace("'", '"')


def as_call(name: str, arguments: Iterable[object]) -> str:
    return f"{name}({', '.join(map(as_python, arguments))})"


def line_of(code: CodeType, number: int) -> str:
    return Line(code.co_filename, number).text
