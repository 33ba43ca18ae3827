"""Make a lesson from a solved notebook: the students' copy, and the exercises with their answers.

The course's own lessons and a teacher's go the same way. The notebook is the teacher's own, so its code is simply run.
"""

import ast
import hashlib
import inspect
import json
import re
from contextlib import chdir
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mastermind import course, rules
from mastermind.checks.exercises.exercise import IN_A_CELL, Exercise, Lesson, Typing, keyboard, of_the_course, title_of
from mastermind.checks.exercises.kinds import WITH_CODE_OF_THEIR_OWN
from mastermind.checks.messages import errors
from mastermind.checks.messages.steps import as_call
from mastermind.checks.running.cells import last_definition, parse_if_possible, read_program
from mastermind.checks.running.chance import dice, steered
from mastermind.checks.running.dialogue import call_with_typing
from mastermind.checks.running.guard import Guard
from mastermind.checks.running.needs import statements_behind
from mastermind.checks.running.outline import checksum, every, is_placeholder, names_read, outside_names

# In place of the solution, a student gets any text after the colon, or else the comments below ### STARTER.
_SOLUTION = re.compile(
    r"(?ims)^(?P<indent>[ \t]*)#+ *BEGIN SOLUTION(?:: (?P<text>[^\n]*))?.*?"
    r"(?:^[ \t]*#+ *STARTER *\n(?P<starter>(?:(?!BEGIN SOLUTION).)*?)\n)?^[ \t]*#+ *END SOLUTION *$"
)
_FOR_TEACHERS_ONLY = re.compile(r"(?is)#+ *(BEGIN|END)[ _]*(SOLUTION|HIDDEN)|(?<=check\().*\bhidden *=")
_STARTER = re.compile(r"(?im)^[ \t]*#+ *STARTER *$")
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
Cell = dict[str, Any]


class Solved(NamedTuple):
    lesson: Lesson  # With the hidden cases.
    students_copy: bytes
    had_solutions: bool
    code_shown: dict[int, str]  # The code that students get, by cell number, unless the teacher marked it as a starter.


def read(path: Path) -> Solved:
    """Raises ValueError, naming the cell, for any mistake in the notebook."""
    from mastermind.checks.files import decode  # A student's check does without chardet, which is slow to import.

    try:
        notebook = json.loads(decode(path.read_bytes()))
        cells = [{**cell, "source": "".join(cell["source"]).replace("\r\n", "\n")} for cell in notebook["cells"]]
        tags = [cell.get("metadata", {}).get("tags", []) for cell in cells]
        title = title_of(cells)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged, or is not a notebook. Open it in JupyterLab, and save it.") from None
    copies = [_without_solutions(cell, own_tags) for cell, own_tags in zip(cells, tags, strict=True)]
    checks = [(place, call) for place, cell in enumerate(cells) for call in _checks_in(cell)]
    exercises = []
    place = 0
    try:
        for place, call in checks:
            with chdir(path.parent):
                exercise, seen = _exercise(call, cells[: place + 1], copies[:place])
            _refuse_cases_on_show(call, copies[: place + 1])
            exercise.among = [_name_in(other) for _, other in checks]
            exercises.append(exercise)
            public = {part: getattr(exercise, part)[seen] for part in ("cases", "typed", "answers")}
            _rewrite(copies[place], call, replace(exercise, **public), path)
        copies = [copy if "solution-only" not in tags[at] else {} for at, copy in enumerate(copies)]
        for place, copy in enumerate(copies):
            if re.search(r"(?m)^check\(", _code([cells[place]])[0]) and not _checks_in(cells[place]):
                raise ValueError("Python cannot read this check. Run its cell to see why.")
            if left := _FOR_TEACHERS_ONLY.search(copy.get("source", "")):
                raise ValueError(f"{left[0][-30:]!r} would reach the students. Is a solution marker's partner missing?")
    except ValueError as problem:
        first_line = cells[place]["source"].strip().partition("\n")[0][:60]
        raise ValueError(f"{path}, cell {place + 1} (it starts {first_line!r}): {problem}") from None
    kept = [{**copy, "source": copy["source"].splitlines(keepends=True)} for copy in copies if copy]
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    text = json.dumps({**notebook, "cells": kept, "metadata": metadata}, indent=1, ensure_ascii=False, sort_keys=True)
    had_solutions = [cell["source"] for cell in cells] != [copy.get("source") for copy in copies]
    last_checks = {(one.name, one.repeats): one for one in exercises}
    lesson = Lesson(path.name, title, list(last_checks.values()))
    shown = {at + 1: code for at, code in enumerate(_code(copies)) if code and not _STARTER.search(cells[at]["source"])}
    return Solved(lesson, f"{text}\n".encode(), had_solutions, shown)


def _without_solutions(cell: Cell, tags: list[str]) -> Cell:
    def gap(found: re.Match[str]) -> str:
        if found["starter"]:
            return re.sub(r"(?m)^([ \t]*)# ?", r"\1", found["starter"])
        return found["indent"] + (found["text"] or "pass  # Replace this line with your code.")

    copy = {**cell, "source": _SOLUTION.sub(gap, cell["source"]), "metadata": {"tags": tags} if tags else {}}
    return copy | ({"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {})


def _code(cells: list[Cell]) -> list[str]:
    return [cell["source"] if cell.get("cell_type") == "code" else "" for cell in cells]


def _checks_in(cell: Cell) -> list[ast.Call]:
    calls = [call for node in parse_if_possible(_code([cell])[0]) for call in every(node, ast.Call)]
    return [call for call in calls if ast.unparse(call.func) in ("check", "mastermind.check") and call.args]


def _name_in(call: ast.Call) -> str:
    return ast.unparse(call.args[0]).strip("'")


def _exercise(call: ast.Call, cells: list[Cell], copies: list[Cell]) -> tuple[Exercise, slice]:
    """The exercise that a check sets, and which of its cases students see. `cells` end with the check's own."""
    name = _name_in(call)
    names = _run_what_is_needed({name, *names_read(ast.walk(call))} - {"check", "keyboard", "mastermind"}, cells)
    given = ast.Dict([ast.Constant(one.arg) for one in call.keywords], [one.value for one in call.keywords])
    run = Guard().call(eval, ast.unparse(given), names | {"keyboard": keyboard})
    if run.failed:
        raise ValueError(" ".join(errors.explain(run)[:1]))
    options, function = run.value, names.get(name)
    definition, starter = last_definition(name, _code(cells)), last_definition(name, _code(copies))
    is_handed_out_whole = starter and definition and checksum(starter) == checksum(definition)
    has_no_solution = is_handed_out_whole or not definition
    if "answers" in options or (has_no_solution and not options.keys() - {"repeats"}):
        return described(name, options), slice(None)  # This part is a students' copy already.
    if not callable(function) or not definition:
        raise ValueError(f"No cell above this check defines a function called {name}.")
    if is_handed_out_whole:
        raise ValueError(f"Students would get {name} solved. Put ### BEGIN SOLUTION and ### END SOLUTION around it.")
    exercise = from_a_solution(name, function, options)
    imported = re.findall(r"\w+", " ".join(re.findall("from mastermind import (.*)", "\n".join(_code(copies)))))
    exercise.may_use = sorted({one for one in imported if hasattr(rules, one)})
    exercise.starter = checksum(starter) if starter and not is_placeholder(starter) else ""
    headings = re.findall(r"(?m)^##+ (.*)", "\n".join(one["source"] for one in cells if one["cell_type"] != "code"))
    exercise.stretch = "".join(headings[-1:]).startswith("Stretch")
    if options.get("last_hint"):
        source = next(one for one in reversed(_code(cells)) if re.search(rf"(?m)^def {name}\b", one))
        exercise.lines, exercise.needs = _last_hint(source, names)
    return exercise, slice(len(exercise.cases) - len(options.get("hidden", ())))


def _refuse_cases_on_show(call: ast.Call, copies: list[Cell]) -> None:
    for name in (one.value.id for one in call.keywords if one.arg == "hidden" and isinstance(one.value, ast.Name)):
        if re.search(rf"(?m)^{name} *=", "\n".join(_code(copies))):
            raise ValueError(f"Students would see the hidden cases in {name}. Write the list inside the check.")


def _run_what_is_needed(wanted: set[str], cells: list[Cell]) -> dict[str, Any]:
    program = read_program(_code(cells), with_modules=False)
    for cell in program.broken:
        if _SOLUTION.search(cell.text):
            raise ValueError(f"Python cannot read cell {cell.number}: {cell.error}")
    names: dict[str, Any] = {"__name__": "__main__"}
    for file, node in statements_behind(program, wanted):
        run = Guard().call(exec, compile(ast.Module([node], []), file, "exec"), names)
        if run.failed:
            raise ValueError(f"It needs cell {program.cells.index(file) + 1}. {' '.join(errors.explain(run)[:2])}")
    return names


def described(name: str, options: dict[str, Any]) -> Exercise:
    """The exercise that a student's check describes. With no cases, it is the course's own of that name."""
    known = None if "cases" in options else of_the_course(options.get("repeats", True)).get(name)
    if "cases" not in options and not known:
        raise ValueError(f"Give the check some calls to try, such as check({name}, cases=[1, 2, 3]).")
    try:
        exercise = replace(known or Exercise(name), **{"repeats": True, **options})
        exercise.tries()
    except (TypeError, ValueError):
        raise ValueError("This check has been changed. Undo that, or get a fresh copy of the lesson.") from None
    return exercise


def from_a_solution(name: str, solution: Any, options: dict[str, Any]) -> Exercise:
    """Get each case's answer by calling the solution."""
    settings = {key: value for key, value in options.items() if key not in ("cases", "hidden", "last_hint")}
    if unknown := settings.keys() - {"hint", "calls", "repeats"}:
        raise ValueError(f"A check has no {min(unknown)}. It can have cases, hidden, hint, calls and last_hint.")
    bare = [one.replace(annotation=one.empty) for one in inspect.signature(solution).parameters.values()]
    exercise = Exercise(name, parameters=list(map(str, bare)), **settings)
    if "cases" not in options:
        return exercise if name in WITH_CODE_OF_THEIR_OWN else described(name, settings)
    listed = [options["cases"], options.get("hidden", [])]
    if not all(isinstance(some, list | tuple | range) for some in listed) or not options["cases"]:
        raise ValueError("cases and hidden must be lists, such as [1, 2, 3], and cases cannot be empty.")
    printed = []
    for case in [*listed[0], *listed[1]]:
        parts = list(case) if type(case) is tuple else [case]
        typed = list(parts.pop()) if parts and isinstance(parts[-1], Typing) else []
        arguments = deepcopy(parts)
        with steered():
            dice.reset(0)
            seen = call_with_typing(solution, arguments, typed)
        problems = errors.explain(seen.run)[:2] if not seen.run.asked else []
        if seen.run.asked or seen.asked_again or (seen.unread and not problems):
            problems = ['It must ask for just the lines that the case types, as in ("fish", keyboard("cat", "fish")).']
        if dice.thrown:
            problems = ["It picks at random, so a case has no one answer."]
        if not problems and not _can_be_written([parts, seen.run.value]):
            problems = ["Cases and answers must be plain values: numbers, text, lists, tuples, sets or dictionaries."]
        if problems:
            raise ValueError(f"The solution fails on {as_call(name, parts)}. {' '.join(problems)}")
        exercise.cases.append(parts[0] if len(parts) == 1 and not isinstance(parts[0], tuple) else tuple(parts))
        exercise.typed.append(typed)
        exercise.answers.append(seen.run.value)
        exercise.may_change |= arguments != parts
        printed.append(seen.printed)
    exercise.typed = exercise.typed if any(exercise.typed) else []
    if all(answer is None for answer in exercise.answers):
        if not any(printed):
            raise ValueError(f"The solution of {name} neither returns nor prints anything. There is nothing to check.")
        exercise.answers, exercise.prints = printed, True
    return exercise


def _can_be_written(value: object) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _last_hint(source: str, names: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The lines of the cell's functions, in an order that is always the same and never right; and what they need."""
    functions = [node for node in parse_if_possible(source) if isinstance(node, ast.FunctionDef)]
    lines = [line.strip() for node in functions for line in source.split("\n")[node.lineno - 1 : node.end_lineno]]
    lines = [line for line in lines if line and not line.startswith("#")]
    mixed = sorted(lines, key=lambda line: hashlib.sha256(line.encode()).digest())
    used = {name for node in functions for name in outside_names(node)} - {node.name for node in functions}
    return mixed[::-1] if mixed == lines else mixed, sorted(used & names.keys())


def _rewrite(copy: Cell, call: ast.Call, exercise: Exercise, path: Path) -> None:
    """Write the student's check. It spells out whatever an installed kit does not know already."""
    known = of_the_course(exercise.repeats).get(exercise.name)
    if path.resolve().is_relative_to(course.NOTEBOOKS / "solutions"):
        known, copy["metadata"][IN_A_CELL] = exercise, exercise.as_text()
    if not known or {"cases", "answers"} & exercise.beyond(known).keys():
        known = Exercise(exercise.name)
    options = [f"{key}={value!r}" for key, value in exercise.beyond(replace(known, repeats=True)).items()]
    first = f'"{exercise.name}"'  # So the check can speak even if the function's own cell has failed.
    written = f"check({', '.join([first, *options])})"
    if len(written) > 80:
        written = "check(\n" + "".join(f"    {part},\n" for part in [first, *options]) + ")"
    for other in _checks_in(copy):
        if ast.dump(other) == ast.dump(call):
            old = ast.get_source_segment(copy["source"], other) or ""
            copy["source"] = copy["source"].replace(old, ast.unparse(call.func).removesuffix("check") + written, 1)
