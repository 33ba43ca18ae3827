"""Load a student's definitions, whatever else their cells do."""

import ast
import codeop
import copy
import linecache
import random
import re
import warnings
from contextlib import suppress
from types import FunctionType, SimpleNamespace
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from mastermind.feedback.guard import Watch, ignore, sealed
from mastermind.feedback.program import is_stub

_WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun|writefile|file|python3?)\b.*")


class Loader:
    def __init__(self) -> None:
        no_shell = SimpleNamespace(system=ignore, getoutput=ignore, run_line_magic=ignore, run_cell_magic=self._magic)
        self.namespace: dict[str, Any] = {"__name__": "__main__", "get_ipython": lambda: no_shell}
        self.overwritten: list[FunctionType] = []
        self.problems: list[str] = []  # Each could be why the work seems to have a fault.
        self._cells = 0
        self._compile: Any = codeop.Compile()  # It remembers `from __future__ import`, as a notebook does.

    def _magic(self, name: str, _line: str, body: str) -> None:
        if _WRAPPING_MAGIC.match(f"%%{name}"):  # As an export to .py writes it.
            exec(body, self.namespace)

    def load(self, source: str) -> None:
        """One statement at a time, so that a game or an error does not hide the definitions below it."""
        self._cells += 1
        name = f"<code cell {self._cells}>"
        source = _WRAPPING_MAGIC.sub("", source)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        with warnings.catch_warnings(action="ignore"), sealed(self.namespace):
            try:
                statements = [(s, self._compile(ast.Module([s], []), name, "exec")) for s in _parse(source).body]
            except (SyntaxError, ValueError, RecursionError, MemoryError) as problem:
                if "def " in source:
                    self.problems.append(
                        f"Code cell {self._cells} does not parse: {problem}.".replace("<unknown>, ", "")
                    )
                return
            random.seed(self._cells)
            for statement, code in statements:
                self._run(statement, code)

    def _run(self, statement: ast.stmt, code: Any) -> None:
        names = self.namespace
        old = names.get(statement.name) if isinstance(statement, ast.FunctionDef) else None
        if isinstance(old, FunctionType) and old.__globals__ is names and not is_stub(old.__code__):
            self.overwritten.append(old)
        harmless = isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)
        before = {} if harmless else self._variables()
        # Something like `name = input()` gets an answer, since the game may need the variable later.
        answers = ["123"] * 3 if isinstance(statement, ast.Assign) else []
        watch = Watch(lambda _prompt, _frame: answers.pop() if answers else None)
        run = watch.call(exec, code, names)
        if watch.stopped:  # A game that was cut short must not leave its secret or its count behind.
            for name in self._variables().keys() - before.keys() if not harmless else ():
                del names[name]
            names.update(before)
        new = names.get(old.__name__) if isinstance(old, FunctionType) and old in self.overwritten else None
        if isinstance(new, FunctionType) and is_stub(new.__code__):
            self.problems.append(f"Code cell {self._cells} replaces {new.__name__} with an empty version.")
        if isinstance(run.error, ImportError):
            self.problems.append(f"An import fails on this computer: {run.error}.")

    def _variables(self) -> dict[str, object]:
        found: dict[str, object] = {}
        for name, value in self.namespace.items():
            if isinstance(value, int | float | str | list | tuple | dict | set | None) and name != "__builtins__":
                with suppress(Exception):
                    found[name] = copy.copy(value)
        return found


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]
