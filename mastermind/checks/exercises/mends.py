"""Find the line to look at, by trying small edits until one makes the function right on every case.

Nothing here knows an exercise, so it serves a teacher's own too. The student gets the place and a question about it.
"""

import inspect
import re
import textwrap
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from mastermind.checks.exercises import kinds
from mastermind.checks.exercises.attempt import Attempt, Wrong
from mastermind.checks.running.guard import Guard, Line
from mastermind.checks.running.outline import local_names, parameters

_SWAPS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["swaps"]
_FEWEST_CASES = 3  # With fewer, an edit may be right by luck.
_MOST_LINES = 25


def find(attempt: Attempt) -> tuple[Line | None, str]:
    node, code = attempt.live.definition, getattr(attempt.function, "__code__", None)
    if not node or not code or not (len(attempt.cases) >= _FEWEST_CASES or attempt.exercise.name in kinds.DRAWS):
        return None, ""
    source = textwrap.dedent(inspect.getsource(code))
    if source.count("\n") <= _MOST_LINES and not re.search(r"\*\*|global ", source):  # No limit would see those grow.
        failing_first = sorted(attempt.cases, key=lambda case: case[:2] != attempt.last)
        for place, edited, question in _edits(source.splitlines(), sorted(local_names(node))):
            # An edit that leaves a parameter unused can only be right by luck.
            uses_all = set(parameters(node)) <= set(re.findall(r"\w+", " ".join(edited[1:])))
            if uses_all and _passes(edited, node.name, replace(attempt, is_a_copy=True, cases=failing_first)):
                return Line(code.co_filename, code.co_firstlineno + place, code.co_name), question
    return None, ""


def _edits(lines: list[str], names: list[str]) -> Iterator[tuple[int, list[str], str]]:
    """The place of a line, all the lines after an edit to it, and a question about it."""
    for place, line in enumerate(lines[1:], 1):
        for start in (at for at in range(place) if lines[at].lstrip().startswith(("for ", "while "))):
            moved = [*lines[:start], line.removeprefix("    "), *lines[start:place], *lines[place + 1 :]]
            yield place, moved, "It runs every time round the loop. Should it run only once, before the loop?"
    for swap, (place, line) in product(_SWAPS, enumerate(lines)):
        start = 0 if place else len(line.partition("=")[0])  # The task gives the def line, apart from its defaults.
        for found in re.compile(swap["find"].replace("NAME", "|".join(names) or "$^")).finditer(line, start):
            for other in dict.fromkeys(one.replace("NAME", name) for one in swap["try"] for name in names or [""]):
                edited = line[: found.start()] + found.expand(other) + line[found.end() :]
                yield place, [*lines[:place], edited, *lines[place + 1 :]], found.expand(swap["ask"])


def _passes(lines: list[str], name: str, copy: Attempt) -> bool:
    made: dict[str, object] = {}
    with suppress(Wrong), warnings.catch_warnings(action="ignore"):
        Guard().call(exec, "\n".join(lines), copy.live.namespace, made)
        if callable(function := made.get(name)):
            copy.function = function
            for case in copy.cases:
                copy.live.reset()
                copy.expect(*case)
            return bool(copy.cases or kinds.try_out(copy))
    return False
