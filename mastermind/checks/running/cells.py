"""Read a notebook's cells, and the student's modules that they import, as one program."""

import ast
import inspect
import linecache
import re
import sys
import textwrap
import tokenize
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mastermind.checks.running.guard import KIT, may_spin_on_one_line
from mastermind.checks.running.outline import DRAWING_CALL, Definition, Import, Outline

_MAGICS_AROUND_PYTHON = "time|timeit|capture|prun|writefile|file|python3?"
_IPYTHONS_LINE = re.compile(r"(?P<indent>\s*)((\w+ *= *)?[%!] *[a-zA-Z].*|pip install.*|\?+[\w.]+\s*|[\w.]+\?+\s*)")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MOST_SALVAGED = 300


class Statement(NamedTuple):
    """A statement at the top level of a cell."""

    file: str  # The cell, by a name that linecache knows.
    node: ast.stmt


class BrokenCell(NamedTuple):
    """A cell that does not parse."""

    number: int
    error: BaseException
    text: str

    @property
    def file(self) -> str:
        return _file_of(self.number)


@dataclass
class Program:
    statements: list[Statement] = field(default_factory=list)
    modules: dict[str, ast.Module] = field(default_factory=dict)  # The student's own, by name.
    broken: list[BrokenCell] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)  # The `file` of each, in order.
    text: str = ""

    @property
    def mentions_chance(self) -> bool:
        """Does it draw at random, even in a comment? The usual debug secret replaces a commented-out draw."""
        return bool(DRAWING_CALL.search(self.text))

    def outline(self) -> Outline:
        return Outline([*(statement.node for statement in self.statements), *self.modules.values()])


def read_program(cells: Sequence[str], with_modules: bool = True) -> Program:
    """Parse the cells. Modules are looked for in the current folder, as Python will look for them."""
    program = Program(text="\n".join(cells))
    for number, cell in enumerate(cells, 1):
        file = _file_of(number)
        text = _without_cell_magic(cell)
        remember_source(file, text)
        try:
            nodes = parse(text, file).body
        except _UNREADABLE as error:
            program.broken.append(BrokenCell(number, error, text))
            nodes = _salvaged(text)
        program.cells.append(file)
        program.statements += [Statement(file, node) for node in nodes]
    if with_modules:
        _add_modules(program)
    return program


def remember_source(file: str, text: str) -> None:
    """Let messages and tracebacks quote code that is in no real file."""
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    may_spin_on_one_line.cache_clear()  # The last program had cells of the same names.


def _file_of(cell_number: int) -> str:
    return f"<code cell {cell_number}>"


def _add_modules(program: Program) -> None:
    unread: list[tuple[str, ast.AST]] = [("", statement.node) for statement in program.statements]
    for package, tree in unread:  # The list grows while it is gone through.
        for name in sorted(_imported(tree, package) - program.modules.keys() - sys.stdlib_module_names):
            path = file_of_module(name)
            if path.resolve().is_relative_to(KIT):
                continue
            with suppress(OSError, *_UNREADABLE), tokenize.open(path) as module:
                text = module.read()
                program.modules[name] = parse(text, name)
                program.text += "\n" + text
                unread.append((".".join(path.parent.parts), program.modules[name]))


def file_of_module(name: str) -> Path:
    folder = Path(*name.split("."))
    return folder / "__init__.py" if (folder / "__init__.py").is_file() else folder.with_suffix(".py")


def _imported(tree: ast.AST, package: str) -> set[str]:
    """Every dotted name that could be a module, with the packages that hold it."""
    paths = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            paths += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            paths += [f"{package if node.level else ''}.{node.module or ''}.{alias.name}" for alias in node.names]
    steps = [re.findall(r"\w+", path) for path in paths]
    return {".".join(path[:depth]) for path in steps for depth in range(1, len(path) + 1)}


def _without_cell_magic(cell: str) -> str:
    """The Python under `%%time` and its kind. A kernel's history, and an export, hold it as a string in a call."""
    if call := re.match(rf"\s*get_ipython\(\)\.run_cell_magic\(('(?:{_MAGICS_AROUND_PYTHON})'.*)\)\s*$", cell):
        with suppress(*_UNREADABLE):
            return "\n" + str(ast.literal_eval(call[1])[-1])
    return re.sub(rf"\A\s*%%({_MAGICS_AROUND_PYTHON})\b.*", "", cell)


def parse(text: str, file: str = "<text>") -> ast.Module:
    """Parse Python, passing over IPython's magics and shell lines."""
    with warnings.catch_warnings(action="ignore"):
        tree = _without_ipythons_lines(text, file)
        compile(tree, file, "exec", dont_inherit=True)  # This finds the rest, such as a return outside a function.
    return tree


def _without_ipythons_lines(text: str, file: str) -> ast.Module:
    """Only a line at which Python stops is taken for IPython's, since `% 2` may go on from the line above."""
    lines = text.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), file)
        except SyntaxError as error:
            place = min(error.lineno or 1, len(lines)) - 1
            if found := _IPYTHONS_LINE.fullmatch(lines[place]):
                lines[place] = found["indent"] + "pass"
            elif (dedented := textwrap.dedent("\n".join(lines)).split("\n")) != lines:
                lines = dedented
            else:
                raise


def parse_if_possible(text: str) -> list[ast.stmt]:
    with suppress(*_UNREADABLE):
        return parse(text).body
    return []


def _salvaged(text: str) -> list[ast.stmt]:
    """The definitions and settings that do parse in a broken cell, for a provisional mark."""
    starts = [found.start() for found in re.finditer(r"(?m)^[A-Za-z_]", text)]
    nodes = []
    for start, end in zip(starts[:_MOST_SALVAGED], [*starts[1:], None], strict=False):
        blank_lines = "\n" * text.count("\n", 0, start)  # They keep the line numbers true.
        nodes += parse_if_possible(blank_lines + text[start:end])
    return [node for node in nodes if isinstance(node, Definition | Import | ast.Assign)]


def commented_calls(text: str) -> list[ast.stmt]:
    """Calls such as `# play()`, which a notebook keeps commented out so that it runs without waiting."""
    calls = []
    for line in re.findall(r"(?m)^#+ *([\w.]+\(.*)$", text):
        calls += parse_if_possible(line)[:1]
    return calls


def definition_of(function: Callable[..., object]) -> ast.FunctionDef | None:
    """The syntax tree of a live function, where its source can be found."""
    with suppress(OSError, TypeError, tokenize.TokenError, *_UNREADABLE):
        node = parse(textwrap.dedent(inspect.getsource(function))).body[0]
        return node if isinstance(node, ast.FunctionDef) else None
    return None


def last_definition(name: str, cells: Iterable[str]) -> ast.FunctionDef | None:
    nodes = [node for cell in cells for node in parse_if_possible(cell)]
    return next((node for node in reversed(nodes) if isinstance(node, ast.FunctionDef) and node.name == name), None)
