"""Try a student's function against one exercise."""

import ast
import difflib
import inspect
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from types import FunctionType
from typing import Any

from mastermind.checks.exercises import causes, kinds
from mastermind.checks.exercises.attempt import Attempt, Wrong, wrong
from mastermind.checks.exercises.exercise import Exercise
from mastermind.checks.messages import wording
from mastermind.checks.messages.result import Advice, Result
from mastermind.checks.messages.steps import Step, steps_of
from mastermind.checks.notebook import ProgressBar
from mastermind.checks.project.every_pair import Interrupted
from mastermind.checks.running.cells import read_program, remember_source
from mastermind.checks.running.live import LiveFunction
from mastermind.checks.running.outline import checksum, is_placeholder
from mastermind.game import plural


@dataclass
class Outcome:
    result: Result
    is_own_work: bool = False  # False until the student has changed what was handed out.
    steps: list[Step] = field(default_factory=list)  # Of the call that went wrong, if there is one.


def examine(
    exercise: Exercise,
    function: object,
    name: str,
    namespace: dict[str, Any],
    others: Mapping[str, Exercise],
    progress: ProgressBar | None = None,
) -> Outcome:
    """`function` is whatever has this name in the student's notebook, if anything. `others` may set its helpers."""
    if not callable(function):
        result = _missing(name, namespace, {*others, *exercise.needs})
        return Outcome(result, result.attempted)
    live = LiveFunction(function)
    if live.definition and is_placeholder(live.definition):
        return Outcome(Result(f"Write {name}, run its cell, and then run this check again.", None))

    def passes(helper: FunctionType) -> bool:
        own = others.get(helper.__name__)
        return bool(own and examine(replace(own, among=[]), helper, helper.__name__, namespace, {}).result)

    attempt = Attempt(function, name, exercise, live, progress or ProgressBar(quiet=True))
    is_own_work = not live.definition or checksum(live.definition) != exercise.starter
    try:
        with live.isolated():
            try:
                return Outcome(_passed(attempt), is_own_work)
            except Wrong as problem:
                earlier = others.keys() & takewhile(lambda other: other != exercise.name, exercise.among)
                advice, recording = causes.explained(attempt, problem.advice, earlier, passes)
                # Where a slip has been found, a missing colour is only its effect.
                mistakes = [one for one in problem.mistakes if one != "never yellow" or one == advice.mistake]
                result = Result(f"{name} has something to fix.", False, advice, mistakes)
                return Outcome(result, is_own_work, steps_of(recording) if recording else [])
    except (Interrupted, KeyboardInterrupt) as stop:
        return Outcome(Result("You stopped the check.", False, wording.stopped(stop)), is_own_work)


def unreadable(name: str, cells: Iterable[str]) -> Outcome | None:
    """If Python cannot read the last cell that was meant to define the function, nothing else about it matters."""
    def_line = re.compile(rf"(?im)^\s*(\w*def\w* +{re.escape(name)}\b|{re.escape(name)} *\(.*\) *:)")
    attempts = list(filter(def_line.search, cells))
    for cell in read_program(attempts[-1:], with_modules=False).broken:
        line = (getattr(cell.error, "text", None) or "").strip()
        details = [f"Look at `{line}`"] if line else []
        advice = wording.on_an_exercise("unreadable", *details, name=name, says=getattr(cell.error, "msg", cell.error))
        return Outcome(Result(f"{name} has something to fix.", False, advice), is_own_work=True)
    return None


def _missing(name: str, namespace: dict[str, Any], the_lessons_own: set[str]) -> Result:
    if name in namespace:
        advice = Advice(f"Make it with `def {name}(...):`, and give any variable a different name.")
        return Result(f"{name} is a variable here, and not a function.", False, advice)
    others = [own for own, value in namespace.items() if isinstance(value, FunctionType) and own not in the_lessons_own]
    if close := difflib.get_close_matches(name, others, 1, 0.8):
        advice = Advice(f"There is one called `{close[0]}`. If that is it, change its name to `{name}` exactly.")
        return Result(f"There is no function called {name}.", False, advice)
    return Result(f"Write {name}, run its cell, and then run this check again.", None)


def _passed(attempt: Attempt) -> Result:
    _check_parameters(attempt)
    result = kinds.try_out(attempt)
    helper = attempt.exercise.calls
    if helper and helper not in [code.co_name for code in attempt.answered]:
        attempt.last = None
        raise wrong("helper_not_used", helper=helper)
    return result


def _check_parameters(attempt: Attempt) -> None:
    wanted = [parameter for parameter in attempt.exercise.parameters if "*" not in parameter]
    required = [parameter for parameter in wanted if "=" not in parameter]
    for arguments, kind in [(wanted, "wrong_parameters"), (required, "needs_a_default")]:
        with suppress(ValueError):  # Some built-in functions have no signature. Calling it will show what is wrong.
            signature = inspect.signature(attempt.function)
            try:
                signature.bind(*arguments)
            except TypeError:
                needs, has = plural(len(wanted), "parameter"), len(signature.parameters)
                raise wrong(kind, needs=needs, has=has, name=attempt.name, wanted=", ".join(wanted)) from None


def try_lines(exercise: Exercise, source: str, namespace: dict[str, Any]) -> tuple[bool, str]:
    """Whether shuffled lines work in this order, and if not, why. The student's own functions stay as they are."""
    file = f"<lines {hash(source)}>"
    remember_source(file, source)
    try:
        statements = ast.parse(source).body
        if outside := [node.lineno for node in statements if not isinstance(node, ast.FunctionDef)]:
            return False, f"Line {outside[0]} is not inside a function. It must come below a def line, and be indented."
        code = compile(source, file, "exec")
    except SyntaxError as error:
        return False, f"Python cannot read line {error.lineno}: {error.msg}."
    copy = dict(namespace)
    for name, value in namespace.items():
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            copy[name] = FunctionType(value.__code__, copy, argdefs=value.__defaults__, closure=value.__closure__)
    exec(code, copy)
    result = examine(exercise, copy.get(exercise.name), exercise.name, copy, {}).result
    return result.passed, str(replace(result.advice, hints=[], mistake="") if result.advice else result)
