"""Name a misunderstanding on a line that ran in the failing call. Most are patterns, in slips.toml."""

import ast
import inspect
import linecache
import re
import tomllib
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path

from mastermind.checks.exercises.differences import kind_of
from mastermind.checks.messages import errors, wording
from mastermind.checks.messages.result import Advice
from mastermind.checks.messages.steps import as_python, requoted
from mastermind.checks.running.guard import Line
from mastermind.checks.running.outline import names_read, names_stored
from mastermind.checks.running.tracer import Call, OpenCall, Tracer, nodes_on

Slips = Iterator[tuple[Line, str, dict[str, str]]]  # Where, an entry of messages/exercises.toml, and its gaps.
Ran = list[tuple[OpenCall, ast.AST]]  # Each part of each line, with the moment when that line first ran.

_PATTERNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_WANTS_A_VALUE = re.compile(r"print|.*\.append|range|str|int|len|list|input|sorted")


def first_slip(tracer: Tracer, shows_text: bool) -> Advice | None:
    """`shows_text` if any text that the function makes is for the screen."""
    first_runs: dict[Line, OpenCall] = {}
    for moment in (moment for moment in tracer.moments if moment.event == "line"):
        first_runs.setdefault(moment.running.line, moment.running)
    ran = [(now, node) for line, now in first_runs.items() for node in nodes_on(line)]
    found = [_not_called(ran), _overwritten(ran), _thrown_away(ran, tracer.calls, shows_text)]
    found += [_returns_too_soon(ran, shows_text), _stray_return(tracer.calls[:1]), _by_pattern(ran)]
    for line, kind, gaps in chain(*found):
        return wording.on_an_exercise(kind, *errors.point_at(line), **{gap: requoted(gaps[gap]) for gap in gaps})
    return None


def _by_pattern(ran: Ran) -> Slips:
    for (kind, slip), (now, node) in product(_PATTERNS.items(), ran):
        shape = f"{type(node.value).__name__} alone" if isinstance(node, ast.Expr) else type(node).__name__
        found = shape in slip["on"] and re.fullmatch(slip["code"], ast.unparse(node), re.DOTALL)
        is_tried = "try:" in now.line._replace(number=now.line.number - 1).text  # The point may be the error.
        if found and not is_tried and now.value_of(slip.get("when", "True").format_map(found)):
            gaps = {"code": found[0], **found.groupdict()}
            for piece, code in found.groupdict().items():
                gaps |= {f"{piece}_value": as_python(now.value_of(code)), f"{piece}_kind": kind_of(now.value_of(code))}
            yield now.line, kind, gaps


def _not_called(ran: Ran) -> Slips:
    fair: list[ast.AST] = [node.value for _, node in ran if isinstance(node, ast.keyword)]
    for call in (node for _, node in ran if isinstance(node, ast.Call)):
        # A function may be handed on, but not to something that wants a plain value.
        fair += [call.func] if _WANTS_A_VALUE.fullmatch(ast.unparse(call.func)) else [call.func, *call.args]
    for now, node in ran:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load) and node not in fair:
            name, function = ast.unparse(node), now.value_of(node)
            if inspect.isroutine(function) and name not in (now.call.name, *now.variables):
                wanted = inspect.signature(function).parameters if inspect.isfunction(function) else ()
                yield now.line, "not_called", {"name": name, "call": f"{name}({', '.join(wanted)})"}


def _overwritten(ran: Ran) -> Slips:
    used: set[tuple[str, str]] = set()
    for now, node in ran:
        value = node.iter if isinstance(node, ast.For) else node.value if isinstance(node, ast.Assign) else None
        used |= {(now.call.name, name) for name in names_read(ast.walk(value) if value else [node])}
        used |= {(now.call.name, ast.unparse(node.target))} if isinstance(node, ast.AugAssign) else set()
        for name in names_stored([node]) & now.call.arguments.keys():
            if (now.call.name, name) not in used:
                has_a_default = re.search(rf"{name} *= *None", inspect.getsource(now.call.code).partition("\n")[0])
                yield now.line, "default_overwritten" if has_a_default else "overwritten", {"name": name}


def _thrown_away(ran: Ran, calls: list[Call], shows_text: bool) -> Slips:
    for now, node in ran:
        if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
            continue
        name = ast.unparse(node.value.func)
        for call in (call for call in calls if call.name == name and call.value is not None):
            uses, answer = set(call.code.co_names), call.value
            changes = uses & {"append", "remove"} and list in map(type, call.arguments.values())
            if not changes and ("input" in uses or "print" not in uses):  # So its answer is the point of calling it.
                is_to_show = shows_text and isinstance(answer, str) and not answer.isdigit() and node.value.args
                kind = "test_thrown_away" if type(answer) is bool else "not_shown" if is_to_show else "thrown_away"
                yield now.line, kind, {"name": name, "code": ast.unparse(node)}


def _always_returns(block: list[ast.stmt]) -> bool:
    choices = [line for line in block if isinstance(line, ast.If)]
    in_every_branch = any(_always_returns(one.body) and _always_returns(one.orelse) for one in choices)
    return in_every_branch or ast.Return in map(type, block)


def _returns_too_soon(ran: Ran, shows_text: bool) -> Slips:
    for now, loop in ran:
        jumps = {ast.Continue, ast.Break} & set(map(type, ast.walk(loop)))
        if isinstance(loop, ast.For | ast.While) and _always_returns(loop.body) and not jumps:
            is_to_show = shows_text and isinstance(now.call.value, str) and not now.call.depth
            yield now.line, "returned_not_shown" if is_to_show else "returns_too_soon", {}


def _stray_return(calls: list[Call]) -> Slips:
    """A kernel makes the function before it refuses an unindented `return` further down the cell."""
    for code in (call.code for call in calls):
        for number, text in enumerate(linecache.getlines(code.co_filename), 1):
            if number > code.co_firstlineno and re.match(r"return\b", text):
                yield Line(code.co_filename, number), "stray_return", {"name": code.co_name}
