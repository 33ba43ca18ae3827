"""Every way in which a student might let the secret be fixed, and might start a game without fixing it."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from types import FunctionType

from mastermind.feedback.player import as_code
from mastermind.feedback.program import Program, required_parameters
from mastermind.feedback.scorer import DIGIT_FORMS, FORMS, Form

_SECRET_WORDS = ("secret", "target", "code", "answer", "fixed", "number", "solution")
_SWITCH_WORDS = ("debug", "test", "show", "cheat", "mode", "digit", "verbose", "reveal")


@dataclass(frozen=True)
class Setup:
    """A call of the game. Each form turns the secret into the value that goes in that place."""

    game: FunctionType
    arguments: dict[str, Form] = field(default_factory=dict)
    variables: dict[str, Form] = field(default_factory=dict)
    constant: tuple[FunctionType, int, Form] | None = None  # A secret written into a function, and its place there.

    @property
    def as_it_stands(self) -> bool:
        return not (self.variables or self.constant or self.arguments.keys() - required_parameters(self.game))

    @contextmanager
    def __call__(self, secret: str) -> Iterator[Callable[[], object]]:
        self.game.__globals__.update({name: form(secret) for name, form in self.variables.items()})
        function, place, form = self.constant or (self.game, 0, None)
        code = function.__code__
        if form:
            function.__code__ = code.replace(
                co_consts=(*code.co_consts[:place], form(secret), *code.co_consts[place + 1 :])
            )
        try:
            yield partial(self.game, **{name: form(secret) for name, form in self.arguments.items()})
        finally:
            function.__code__ = code


def always(value: object) -> Form:
    return lambda _secret: value


def _named_like(name: str, words: tuple[str, ...]) -> bool:
    return any(word in name.lower() for word in words)


def _filler(name: str) -> Form:
    """A value for a parameter that the game needs, but that is not taking the secret."""
    return always(None if _named_like(name, _SECRET_WORDS) else False if _named_like(name, _SWITCH_WORDS) else 10)


def unfixed(program: Program, game: FunctionType) -> list[Setup]:
    """The game as it stands, and with each switch flipped."""
    plain = Setup(game, {name: _filler(name) for name in required_parameters(game)})
    setups = [plain]
    for name, parameter in inspect.signature(game).parameters.items():
        value = plain.arguments[name]("") if name in plain.arguments else parameter.default
        if isinstance(value, bool):
            setups.append(replace(plain, arguments={**plain.arguments, name: always(not value)}))
    for name, value in variables(program, game).items():
        if isinstance(value, bool) or (value in (0, 1) and _named_like(name, _SWITCH_WORDS)):
            setups.append(replace(plain, variables={name: always(not value)}))
    return setups


def without_test_secrets(program: Program, plain: Setup) -> Iterator[Setup]:
    """The game with each secret that was left in a variable or a default taken out."""
    for name, value in variables(program, plain.game).items():
        if len(as_code(value)) == 3:
            yield replace(plain, variables={name: always(None)})
    for name, parameter in inspect.signature(plain.game).parameters.items():
        if len(as_code(parameter.default)) == 3:
            yield from (replace(plain, arguments={**plain.arguments, name: always(empty)}) for empty in (None, ""))


def variables(program: Program, game: FunctionType) -> dict[str, object]:
    used = program.names_used(game)
    return {name: program.data.get(name) for name in used if name in program.shared}


def fixed(program: Program, game: FunctionType, usual: dict[str, object]) -> Iterator[Setup]:
    """The likeliest come first. The game as it stands is among them, since it may ask for the secret.

    `usual` is what the game's variables hold when no secret is given.
    """
    bases = unfixed(program, game)
    parameters = inspect.signature(game).parameters
    defaults = {name: p.default for name, p in parameters.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    for base in bases:
        for places in _places(
            {name: None if v is inspect.Parameter.empty else v for name, v in defaults.items()}, usual
        ):
            yield replace(base, arguments=base.arguments | places)
    for base in bases:
        for places in _places(variables(program, game), usual):
            yield replace(base, variables=base.variables | places)
    yield from bases
    for function in program.reach(game):
        for place, constant in enumerate(function.__code__.co_consts):
            if len(as_code(constant)) == 3:
                yield from (replace(base, constant=(function, place, _form_of(constant))) for base in bases)


def _form_of(value: object) -> Form:
    return next((form for form in FORMS.values() if form(as_code(value)) == value), str)


def _could_hold_a_secret(name: str, value: object) -> bool:
    if value is True or value is False:
        return not value and _named_like(name, _SECRET_WORDS)
    return not value or value == -1 or bool(as_code(value)) or _named_like(name, _SECRET_WORDS)


def _places(values: dict[str, object], usual: dict[str, object]) -> Iterator[dict[str, Form]]:
    """Each name that could hold a secret, in each form; then each three names in a row, with a digit each."""
    names = [name for name, value in values.items() if _could_hold_a_secret(name, value)]
    for name in sorted(names, key=lambda name: not _named_like(name, _SECRET_WORDS)):
        # Where the game shows which form it works with, another could hide a mix-up of text and numbers.
        forms = list(FORMS.values())
        if len(as_code(values[name])) == 3:
            forms = [_form_of(values[name])]
        elif len(as_code(usual.get(name))) == 3:
            forms = list(dict.fromkeys([str, _form_of(usual[name]), int]))
        yield from ({name: form} for form in forms)
    for start in range(len(names) - 2):
        kinds = [kind for kind in DIGIT_FORMS if isinstance(values[names[start]], kind)] or list(DIGIT_FORMS)
        yield from (dict(zip(names[start:], DIGIT_FORMS[kind], strict=False)) for kind in kinds)
