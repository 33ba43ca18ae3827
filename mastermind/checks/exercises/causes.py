"""When a check fails, look past the wrong answer for its cause: in a helper, or in a line of the source."""

import ast
import re
import traceback
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType

from mastermind.checks.exercises import mends, slips
from mastermind.checks.exercises.attempt import Attempt
from mastermind.checks.exercises.story import story
from mastermind.checks.messages import errors, wording
from mastermind.checks.messages.result import Advice
from mastermind.checks.messages.steps import Recording, as_call, as_python, line_of, record
from mastermind.checks.running.cells import definition_of
from mastermind.checks.running.chance import dice
from mastermind.checks.running.guard import Line, is_students
from mastermind.checks.running.outline import every, is_placeholder, names_read, names_stored, outside_names, parameters

_MOST_STEPS = 50_000  # Watching is slow, and the call may be one that never ends.
Passes = Callable[[FunctionType], bool]  # Does a helper pass the exercise of its own name?
Functions = dict[FunctionType, ast.FunctionDef]


def explained(attempt: Attempt, advice: Advice, earlier: set[str], passes: Passes) -> tuple[Advice, Recording | None]:
    """Better advice, and the record of the call that went wrong. `earlier` are the lesson's exercises before this."""
    own = _own_functions(attempt.function)
    for helper in reversed(list(own)[1:]):
        if is_placeholder(own[helper]):
            return wording.on_an_exercise("helper_missing", name=helper.__name__), None
        if helper.__name__ in earlier and not passes(helper):
            return replace(wording.on_an_exercise("helper_wrong", name=helper.__name__), example=advice.example), None
    if attempt.last is None:  # No call went wrong, so there is nothing to bear a cause out.
        return advice, None
    attempt.live.reset()
    dice.reset(attempt.seed)
    arguments, typed = attempt.last[0], iter(attempt.last[1])
    recording = record(attempt.function, arguments, lambda _prompt: next(typed, None), _MOST_STEPS)
    _add_what_was_seen(advice, recording, own, passes)
    shows_text = bool(attempt.last[1] or attempt.exercise.prints) and not isinstance(attempt.expected, str)
    slip = slips.first_slip(recording.tracer, shows_text)
    if slip and slip.mistake:
        # The explanation of a named mistake would compete with the cause that has been found.
        happened = advice.details if advice.mistake else [advice.headline, *advice.details]
        advice = replace(slip, details=slip.details + happened, example=advice.example)
    elif not advice.mistake:
        line, question = mends.find(attempt)
        note = [*slip.details, slip.headline] if slip and errors.point_at(line) in ([], slip.details) else []
        advice.details += note or story(recording, line)
        if line:
            mended = f"With one small change to line {line.number}, it passes every call that I try."
            advice.details += [*errors.point_at(line), mended]
            advice.hints.insert(0, question)
    for node in list(own.values())[:1]:
        _add_what_it_reads(advice, attempt, node, recording.run.stuck_at)
    return replace(advice, details=list(dict.fromkeys(advice.details))), recording


def _own_functions(function: object) -> Functions:
    """The function, and those of the student's that it can lead to."""
    found, waiting = {}, [function]
    for one in waiting:
        if isinstance(one, FunctionType) and one not in found and (node := definition_of(one)):
            found[one] = node
            others = map(one.__globals__.get, outside_names(node))
            waiting += [other for other in others if getattr(other, "__globals__", None) is one.__globals__]
    return found


def _add_what_was_seen(advice: Advice, recording: Recording, own: Functions, passes: Passes) -> None:
    error = recording.run.error
    if error and (where := errors.point_at(errors.failing_line(error))) and where[0] in advice.details:
        place = advice.details.index(where[0])
        advice.details[place : place + 1] = _where_it_failed(error, list(own)[1:], passes)
        name = error.name if type(error) is NameError else None
        for home in [function.__name__ for function in own if name in function.__code__.co_varnames][:1]:
            way = "A value goes into a function as an argument, and comes out as its return value."
            advice.details.append(f"There is a `{name}` in {home}, but it is local, so only {home} can use it. {way}")
    if "None" in str(advice):
        for call in [one for one in recording.tracer.calls if one.depth and one.returned and one.value is None][-1:]:
            advice.details.append(f"The call `{as_call(call.name, call.arguments.values())}` gave None.")


def _where_it_failed(error: BaseException, helpers: list[FunctionType], passes: Passes) -> list[str]:
    """If the failing line is in a helper that is right, the call is to blame."""
    *callers, (frame, line) = [place for place in traceback.walk_tb(error.__traceback__) if is_students(place[0])]
    code, variables = frame.f_code, frame.f_locals
    if callers and any(helper.__code__ is code and passes(helper) for helper in helpers):
        call = as_call(code.co_name, map(variables.get, code.co_varnames[: code.co_argcount]))
        blame = f"That line calls `{call}`. {code.co_name} passes its own check, so look at these arguments."
        return [*errors.point_at(errors.lines_of(error)[-2]), blame]
    words = dict.fromkeys(re.findall(r"\w+", line_of(code, line)))
    values = [f"`{one}` is `{as_python(variables[one])}`" for one in words if not callable(variables.get(one, print))]
    return errors.point_at(errors.failing_line(error)) + ([f"At that moment, {', '.join(values)}."] if values else [])


def _add_what_it_reads(advice: Advice, attempt: Attempt, node: ast.FunctionDef, stuck_at: Line | None) -> None:
    wanted, details = [parameter.partition("=")[0] for parameter in attempt.exercise.parameters], advice.details
    if parameters(node) != wanted and sorted(parameters(node)) == sorted(wanted):
        details.append(f"Arguments go to parameters by order, so the def line needs them as `({', '.join(wanted)})`.")
        advice.hints = advice.hints if advice.mistake else []
    if stuck_at and stuck_at.function == node.name:
        parts = [part for loop in every(node, ast.While) for part in ast.walk(loop)]
        changed = {ast.unparse(part.value) for part in parts if isinstance(part, ast.Attribute)} | names_stored(parts)
        unchanged = (names_read(parts) & names_stored(ast.walk(node))) - changed - set(parameters(node))
        details += [f"The loop never gives `{name}` a new value." for name in sorted(unchanged)]
    unused = [name for name in parameters(node) if name not in names_read(ast.walk(node))]
    details += [f"{node.name} never uses its parameter `{name}`." for name in unused]
    for name, value in attempt.live.data.items():
        if name in outside_names(node) and not name.isupper():  # Capitals mark a constant.
            details.append(f"It uses `{name}`, which is an outside variable. At first it is `{as_python(value)}`.")
            advice.mistake = advice.mistake or ("uses a global, not its parameter" if unused else "")
