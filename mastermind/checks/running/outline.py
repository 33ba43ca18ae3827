"""What a syntax tree says about a program's functions, without running them."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

Definition = ast.FunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
DRAWING_CALL = re.compile(
    r"\b(rand(int|range|below|om|om_digit|om_code)?|choices?|sample|shuffle|uniform|integers|permutation) *\("
)
_KEYBOARD = {"input", "raw_input", "getpass", "stdin"}
_Node = TypeVar("_Node", bound=ast.AST)


def every(tree: ast.AST, kind: type[_Node]) -> list[_Node]:
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """What runs when this statement or function does. That leaves out any function defined inside it."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef):
            yield from own_nodes(child)


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def names_stored(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def parameters(function: ast.FunctionDef) -> list[str]:
    """Those that a caller fills in by position, which leaves out `self`."""
    names = [argument.arg for argument in (*function.args.posonlyargs, *function.args.args)]
    return [name for name in names if name not in ("self", "cls")]


def local_names(node: ast.FunctionDef) -> set[str]:
    return {*parameters(node), *names_stored(ast.walk(node))} - declared_global(node)


def declared_global(node: ast.AST) -> set[str]:
    return {name for statement in every(node, ast.Global) for name in statement.names}


def outside_names(node: ast.FunctionDef) -> list[str]:
    return sorted(names_read(ast.walk(node)) - local_names(node) | declared_global(node))


def checksum(node: ast.FunctionDef) -> str:
    """The same for two functions that differ only in comments and layout, in any version of Python."""
    return hashlib.sha256(ast.unparse(node).encode()).hexdigest()[:8]


def is_placeholder(function: ast.FunctionDef) -> bool:
    """Is there nothing in it but pass, a docstring or NotImplementedError?"""
    return all(map(_does_nothing, function.body))


def is_stub(function: ast.FunctionDef) -> bool:
    """Is it a placeholder, or a function that only returns a constant?"""
    body = function.body[1:] if ast.get_docstring(function) else function.body
    if len(body) == 1 and isinstance(body[0], ast.Return):
        return isinstance(body[0].value, ast.Constant | None)
    return is_placeholder(function)


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass) or ast.unparse(statement).startswith("raise NotImplementedError")


class Outline:
    """A program's functions, methods and nested functions, and which of them lead to which. It goes by their names."""

    def __init__(self, trees: Iterable[ast.AST]) -> None:
        self._definitions: dict[str, list[Definition]] = {}
        self._real_names: dict[str, str] = {}  # For `import x as y`.
        self._mentions: dict[ast.AST, set[str]] = {}
        self.keyboard = set(
            _KEYBOARD
        )  # The names that ask a question. A library's own are added when they are seen to.
        for tree in trees:
            if isinstance(tree, Definition):
                self._definitions.pop(tree.name, None)  # The last definition is the one that counts.
            for node in ast.walk(tree):
                if isinstance(node, Definition):
                    self._definitions.setdefault(node.name, []).append(node)
                elif isinstance(node, ast.alias) and node.asname:
                    self._real_names[node.asname] = node.name

    def named(self, name: str) -> list[Definition]:
        return self._definitions.get(name, [])

    def mentions(self, node: ast.AST) -> set[str]:
        """The names and attributes that it uses, other than its own variables."""
        if node not in self._mentions:
            nodes = list(own_nodes(node))
            names = names_read(nodes)
            if isinstance(node, ast.FunctionDef):
                names -= names_stored(nodes) | set(parameters(node))
            names |= {part.attr for part in nodes if isinstance(part, ast.Attribute)}
            self._mentions[node] = {self._real_names.get(name, name) for name in names}
        return self._mentions[node]

    def reach(self, roots: Iterable[ast.AST]) -> list[ast.AST]:
        """The roots, and every definition that running them can lead to."""
        reached = list(roots)
        for node in reached:  # The list grows while it is gone through.
            reached += [definition for definition in self._leads_to(node) if definition not in reached]
        return reached

    def _leads_to(self, node: ast.AST) -> Iterator[Definition]:
        for name in sorted(self.mentions(node)):
            yield from self.named(name)
        if isinstance(node, ast.ClassDef):  # Making an object uses methods such as __init__, which nobody names.
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name.startswith("__"):
                    yield method

    def asks(self, node: ast.AST) -> bool:
        """Can running it lead to a question for the player?"""
        return any(self.mentions(reached) & self.keyboard for reached in self.reach([node]))

    def draws(self, node: ast.AST) -> bool:
        """Can running it lead to a random number?"""
        names = (name for reached in self.reach([node]) for name in self.mentions(reached))
        return any(DRAWING_CALL.match(f"{name}(") for name in names)
