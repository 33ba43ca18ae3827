"""Tell how a wrong answer came about, from the record of the call. It says only what it saw."""

import ast
from itertools import pairwise

from mastermind.checks.messages.steps import Recording, as_call, as_python, requoted
from mastermind.checks.running.guard import Line
from mastermind.checks.running.outline import names_read, names_stored
from mastermind.checks.running.tracer import OpenCall, nodes_on

_MOST_LISTED = 6


def story(recording: Recording, suspect: Line | None) -> list[str]:
    """What the helpers gave, what the returned variable held, the line that decided it, and any early return."""
    tracer = recording.tracer
    is_a_game = recording.run.value is None and any(call.inputs_by_end for call in tracer.calls)
    if recording.run.failed or recording.wanted_more_input or is_a_game or tracer.cut_short or not tracer.moments:
        return []
    helpers = [call for call in tracer.calls if call.depth == 1 and call.value is not None]
    answers = [f"`{as_call(call.name, call.arguments.values())}` gave `{as_python(call.value)}`" for call in helpers]
    sentences = _in_turn("On the way, ", answers)
    own = [moment.running for moment in tracer.moments if moment.running.call.depth == 0 and moment.event != "call"]
    end = own[-1].line
    for name in sorted(names_read(nodes_on(end))):
        changes = [after for now, after in pairwise(own) if name in names_stored(nodes_on(now.line))]
        values = [f"to `{as_python(after.value_of(name))}`" for after in changes]
        sentences += _in_turn(f"`{name}` was set ", values) if len(values) > 1 else []
    sentences += next(filter(None, (_working(now) for now in reversed(own[:-1]) if suspect in (None, now.line))), [])
    if any(isinstance(node, ast.Return) and node.col_offset > 4 for node in nodes_on(end)):
        sentences.append(f"The call ended at line {end.number}: `{end.text.strip()}`")
    return sentences


def _in_turn(opening: str, events: list[str], between: str = ", then ") -> list[str]:
    is_readable = 0 < len(events) <= _MOST_LISTED and "…" not in str(events)
    return [f"{opening}{between.join(events)}."] if is_readable else []


def _working(now: OpenCall) -> list[str]:
    """The value of each part of a line, in the order in which Python works them out."""
    nodes = nodes_on(now.line)
    if not {ast.If, ast.While, ast.Return, ast.Assign} & set(map(type, nodes)) or " for " in now.line.text:
        return []  # A comprehension has variables of its own, which the record does not hold.
    parts = [one for one in nodes if isinstance(one, ast.BinOp | ast.BoolOp | ast.Call | ast.Compare | ast.Subscript)]
    parts = [part for part in parts if not isinstance(getattr(part, "ctx", None), ast.Store)]
    parts.sort(key=lambda part: (part.end_lineno, part.end_col_offset, -part.col_offset))
    values = {requoted(ast.unparse(part)): now.value_of(part) for part in parts}
    steps = [f"`{part}` is `{as_python(value)}`" for part, value in values.items() if value is not None]
    return _in_turn(f"The last time on line {now.line.number}, ", steps, ", and ")
