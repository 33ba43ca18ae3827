"""Find a student's scorer by its behaviour: from how their game calls it, or else by trying each function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from types import FunctionType

from mastermind.feedback import pairs
from mastermind.feedback.guard import Call, Run
from mastermind.feedback.player import Route, play
from mastermind.feedback.program import Program, required_parameters
from mastermind.feedback.reading import choose_reader
from mastermind.feedback.routes import MISS, SECRET
from mastermind.feedback.scorer import DIGIT_FORMS, FORMS, Argument, Form, Part, Scorer
from mastermind.rules import count_pegs

Expected = Callable[[int], tuple[int, int]]


@dataclass
class Candidate:
    scorer: Scorer
    agreement: float
    labelled: bool
    colours: int  # How many of green and yellow it was seen to give.
    stuck: tuple[int, Run] | None = None


def truth(pair: int) -> tuple[int, int]:
    return count_pegs(*pairs.codes(pair))


def called_by(program: Program, route: Route) -> list[Part]:
    """The functions to which the game passes the whole secret and the whole guess, outermost first."""
    functions = {function.__code__: function for function in program.functions if not program.asks(function)}
    calls = play(program, route, SECRET, [MISS], record=True).run.calls
    once = [call for call in calls if call.code in functions and sum(c.code is call.code for c in calls) == 1]
    parts = (_template(functions[call.code], call, route) for call in once)
    return [part for part in parts if part]


def _template(function: FunctionType, call: Call, route: Route) -> Part | None:
    as_typed: Form = lambda code: route.style[0].format(*code)  # noqa: E731
    forms = [*FORMS.values(), *DIGIT_FORMS[str], *DIGIT_FORMS[int], as_typed]
    options = [Argument(role, form) for role in ("secret", "guess") for form in forms]
    arguments = tuple(
        next((o for o in options if repr(o.value(SECRET, MISS)) == repr(value)), Argument("constant", value))
        for value in call.arguments
    )
    passed = "".join(repr(argument.value(SECRET, MISS)) for argument in arguments if argument.role != "constant")
    settled = all(isinstance(argument.form, int | str | None) for argument in arguments if argument.role == "constant")
    return Part(function, arguments) if settled and set(SECRET + MISS) <= set(passed) else None


def guessed_at(program: Program) -> list[Part]:
    """With no game to watch: each function, newest first, in each way that it could be called."""
    return [part for function in reversed(program.functions) if not program.asks(function) for part in ways(function)]


def ways(function: FunctionType) -> Iterator[Part]:
    names = required_parameters(function)
    guess_first = bool(names) and any(word in names[0].lower() for word in ("guess", "user", "player", "attempt"))
    first, second = ("guess", "secret") if guess_first or names[:1] in (["g"], ["g1"]) else ("secret", "guess")
    if len(names) == 2:
        forms = list(FORMS.values())[:4]
        for one, other in sorted(product(forms, forms), key=lambda both: both[0] is not both[1]):
            yield Part(function, (Argument(first, one), Argument(second, other)))
    elif len(names) == 6:
        for digits in DIGIT_FORMS.values():
            yield Part(function, tuple(Argument(role, form) for role in (first, second) for form in digits))


def candidates(program: Program, parts: list[Part], expected: Expected) -> Iterator[Candidate]:
    """Each function as a whole scorer, then each two as one for the greens and one for the yellows."""
    stuck: set[object] = set()
    alike = [(a, b) for a, b in permutations(parts, 2) if a.function is not b.function and _alike(a, b, parts)]
    for some in [*((part,) for part in parts), *alike[:60]]:
        for prints in (False, True) if len(some) == 1 else (False,):
            if not any(part.function in stuck for part in some):
                found = assess(program, Scorer(some, prints), expected)
                if found and found.stuck:
                    stuck.update(part.function for part in some)
                if found:
                    yield found


def _alike(one: Part, other: Part, parts: list[Part]) -> bool:
    """Where the forms are guesswork, two functions are tried together only with the same one throughout."""
    guesswork = len({part.function for part in parts}) < len(parts)
    return not guesswork or len({argument.form for argument in one.arguments + other.arguments}) == 1


def assess(program: Program, scorer: Scorer, expected: Expected) -> Candidate | None:
    """Settle how to read the scorer. None if it says nothing, or cannot be called alone again and again."""
    program.reset()
    runs = {}
    for pair in pairs.few():
        if pair % 1001 and not pairs.starts_with_zero(pair):
            runs[pair] = scorer.run(pair)
            if runs[pair].stuck_at:
                return Candidate(scorer, 0, True, 0, (pair, runs[pair]))
    texts = {pair: scorer.text(run) for pair, run in runs.items() if not run.failed}
    if not any(texts.values()) or any(scorer.text(scorer.run(pair)) != texts[pair] for pair in list(texts)[:6]):
        return None
    choice = choose_reader(list(texts.values()), [expected(pair) for pair in texts])
    readings = [choice.read(text) for text in texts.values()]
    if all(not reading.letters and reading.form == "words" for reading in readings):
        return None
    colours = any(reading.greens > 0 for reading in readings) + any(reading.yellows > 0 for reading in readings)
    return Candidate(
        replace(scorer, read=choice.read), choice.agreement * len(texts) / len(runs), choice.labelled, colours
    )


def best(program: Program, parts: list[Part], expected: Expected) -> Candidate | None:
    found = None
    for candidate in candidates(program, parts, expected):
        if candidate.agreement == 1:
            return candidate
        if found is None or (bool(candidate.stuck), candidate.agreement) > (bool(found.stuck), found.agreement):
            found = candidate
    return found
