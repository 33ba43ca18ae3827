"""Pick out the part of a notebook that a function needs, so that its boards, games and checks are never run."""

import ast
import re
from dataclasses import replace

from mastermind.checks.running.cells import Program, Statement
from mastermind.checks.running.outline import Definition, Import, Outline, declared_global, names_stored, own_nodes


def statements_behind(program: Program, names: set[str]) -> list[Statement]:
    """The statements that give these names their values, and those that they need in turn."""
    outline = program.outline()
    changes = [(one, _may_change(one.node, outline)) for one in program.statements]
    while True:
        needed = [one for one, changed in changes if changed & (names | {"*"})]
        used = {name for one in needed for name in _uses(one.node)}
        if used <= names:
            return needed
        names = names | used


def without_later_experiments(program: Program, name: str) -> Program | None:
    """Below this function's check, keep only definitions and imports. None if that makes no difference to it."""
    check = re.compile(rf"(mastermind\.)?check\('?{re.escape(name)}\b")
    checks = [place for place, one in enumerate(program.statements) if check.match(ast.unparse(one.node))]
    end = max(checks, default=len(program.statements))
    below = [one for one in program.statements[end:] if isinstance(one.node, Definition | Import)]
    kept = program.statements[:end] + below
    return replace(program, statements=kept) if set(statements_behind(program, {name})) - set(kept) else None


def _uses(statement: ast.stmt) -> set[str]:
    functions = [node for node in ast.walk(statement) if isinstance(node, ast.FunctionDef)]
    return declared_global(statement).union(*map(Outline([]).mentions, [statement, *functions]))


def _may_change(statement: ast.stmt, outline: Outline) -> set[str]:
    if isinstance(statement, Definition):
        return {statement.name}
    names = {node.name for node in ast.walk(statement) if isinstance(node, Definition)}
    names |= names_stored(own_nodes(statement))
    for node in own_nodes(statement):
        if isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
            names.add(node.value.id)  # As in ALL_CODES.append(code).
    return names.union(*map(declared_global, outline.reach([statement])))
