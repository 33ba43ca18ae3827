"""Call a function in a student's running notebook as often as needed, and leave their variables as they were."""

import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any

from mastermind.checks.running import stand_ins
from mastermind.checks.running.cells import definition_of
from mastermind.checks.running.chance import steered
from mastermind.checks.running.outline import Outline, declared_global

_DATA = (bool, int, float, str, list, tuple, dict, set, type(None))


class LiveFunction:
    """A function in a running notebook, with the student's other functions and variables that it can lead to."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.namespace: dict[str, Any] = getattr(inspect.unwrap(function), "__globals__", {})
        self.definition = definition_of(function)
        neighbours = [definition_of(value) for value in self.namespace.values() if self._is_own(value)]
        outline = Outline(filter(None, [*neighbours, self.definition]))
        if self.definition:
            self.reached = outline.reach([self.definition])
            names = {name for node in self.reached for name in outline.mentions(node) | declared_global(node)}
        else:  # With no source to go by, any variable may be in use.
            self.reached = []
            names = {name for name in self.namespace if name[0] != "_" and name not in ("In", "Out")}
        self._unset = names - self.namespace.keys()
        in_use = {name: self.namespace[name] for name in sorted(names - self._unset)}
        self.data = {name: value for name, value in in_use.items() if isinstance(value, _DATA)}

    def _is_own(self, value: object) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is self.namespace

    def reset(self) -> None:
        """Give the outside variables fresh copies of the values that they had at the start."""
        for name in self._unset:
            self.namespace.pop(name, None)
        for name, value in self.data.items():
            with suppress(Exception):  # Something inside it cannot be copied, so it stays as it is.
                self.namespace[name] = copy.deepcopy(value) if isinstance(value, list | dict | set) else value

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """While this lasts, calls work on copies of the student's variables, and chance is steered."""
        with stand_ins.in_a_notebook(self.namespace), steered():
            try:
                self.reset()
                yield
            finally:
                self.reset()
                self.namespace.update(self.data)
