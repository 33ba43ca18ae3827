"""What a student's program is made of: its functions, what they call, and the variables they share."""

import builtins
import copy
import dis
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from mastermind.feedback.guard import Call, sealed

_DATA = (bool, int, float, str, list, tuple, dict, set, type(None))


@cache
def _instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def global_names(code: CodeType) -> list[str]:
    steps = (step for part in _nested(code) for step in _instructions(part))
    return list(dict.fromkeys(step.argval for step in steps if step.opname.endswith(("_GLOBAL", "LOAD_NAME"))))


def _steps(code: CodeType) -> list[tuple[str, str]]:
    return [(s.opname, s.argrepr) for s in _instructions(code) if s.opname not in ("NOP", "COPY_FREE_VARS")]


# Each Python has its own instructions for doing nothing, so they are taken from examples.
_EMPTY = [_steps(example.__code__) for example in (lambda: None, lambda: ...)]
_CONSTANT = [_steps(example.__code__) for example in (lambda: 0, lambda: 1000, lambda: "red", lambda: True)]
_IDLE = {name for steps in _EMPTY + _CONSTANT for name, _ in steps}


def is_stub(code: CodeType) -> bool:
    """Does it do nothing but pass, return a constant or raise NotImplementedError?"""
    return code.co_names == ("NotImplementedError",) or all(name in _IDLE for name, _ in _steps(code))


def is_untouched(code: CodeType) -> bool:
    """A stub that gives no answer at all. One that returns a constant is a first try."""
    return is_stub(code) and (bool(code.co_names) or _steps(code) in _EMPTY)


def value_is_used(call: Call) -> bool:
    caller, place = call.caller
    following = next((step.opname for step in _instructions(caller) if step.offset > place), "")
    return call.value is not None and following != "POP_TOP"


def required_parameters(function: Callable[..., object]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def namespace_of(function: Callable[..., object]) -> dict[str, Any]:
    return getattr(inspect.unwrap(function), "__globals__", {})


class Program:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        found = (self._own(value) for name, value in list(namespace.items()) if not name.strip("_").isdigit())
        self.functions = list(dict.fromkeys(f for f in found if f and not is_stub(f.__code__)))
        shared = {name for function in self.functions for name in self.names_used(function)}
        self._unset = sorted(name for name in shared if name not in namespace and not hasattr(builtins, name))
        self.data = {name: namespace[name] for name in sorted(shared) if isinstance(namespace.get(name, ...), _DATA)}
        self.shared = [*self.data, *self._unset]

    def _own(self, value: object) -> FunctionType | None:
        if isinstance(value, FunctionType) or type(value).__name__ == "_lru_cache_wrapper":
            value = inspect.unwrap(value)  # type: ignore[arg-type]
        return value if isinstance(value, FunctionType) and value.__globals__ is self.namespace else None

    def reach(self, function: FunctionType) -> list[FunctionType]:
        """The function, and all of the student's that it can lead to."""
        reached = [function]
        for current in reached:
            for name in global_names(current.__code__):
                value = self.namespace.get(name)
                members = vars(value).values() if isinstance(value, type) else [value]
                for member in members:
                    own = self._own(getattr(member, "__func__", member) if isinstance(value, type) else member)
                    if own and own not in reached:
                        reached.append(own)
        return reached

    def names_used(self, function: FunctionType) -> list[str]:
        return list(dict.fromkeys(name for part in self.reach(function) for name in global_names(part.__code__)))

    def asks(self, function: FunctionType) -> bool:
        names = self.names_used(function)
        return "input" in names or any(self.namespace.get(name) is builtins.input for name in names)

    def written(self, roots: list[FunctionType]) -> set[CodeType]:
        """The real functions behind these, with those defined inside others."""
        reached = {function.__code__ for root in roots for function in self.reach(root)}
        inner = {part for code in reached for part in _nested(code) if not part.co_name.startswith("<")}
        return {code for code in reached | inner if not is_stub(code)}

    def reset(self) -> None:
        """Give the shared variables fresh copies of the values they had at the start."""
        for name in self._unset:
            self.namespace.pop(name, None)
        for name, value in self.data.items():
            with suppress(Exception):  # Something inside it cannot be copied, so it stays as it is.
                self.namespace[name] = copy.deepcopy(value) if isinstance(value, list | dict | set) else value

    def changed(self) -> list[str]:
        """The shared variables that are no longer as they were."""
        altered = [name for name, value in self.data.items() if repr(self.namespace.get(name)) != repr(value)]
        return altered + [name for name in self._unset if name in self.namespace]

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Run the program as often as needed, and leave the student's variables as they were."""
        with sealed(self.namespace):
            try:
                self.reset()
                yield
            finally:
                self.reset()
                self.namespace.update(self.data)
