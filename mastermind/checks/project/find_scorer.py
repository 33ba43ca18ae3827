"""Find the scorer: the function that the game was seen to give the secret and the guess, and whose answer it shows."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from operator import itemgetter
from types import FunctionType
from typing import Any

from mastermind.checks.project import pairs
from mastermind.checks.project.find_reader import choose_reader
from mastermind.checks.project.pairs import Counts, Pair
from mastermind.checks.project.playing import far_miss
from mastermind.checks.project.reading import FAILED, NOTHING
from mastermind.checks.project.scorer import Argument, Conversion, Part, Role, Scorer, SharedArgument
from mastermind.checks.project.short_games import ShortGames
from mastermind.checks.running.guard import Run
from mastermind.checks.running.tracer import Call, Tracer

_MOST_COUPLES = 40
_GUESS_WORDS = re.compile(r"guess|user|player|attempt|tried|input|^g\d?$", re.IGNORECASE)
_SECRET_WORDS = re.compile(r"secret|target|hidden|computer|^[st]\d?$", re.IGNORECASE)

_USUAL_FORMS: list[Conversion] = [str, list, lambda code: list(map(int, code)), int]
_TUPLES: list[Conversion] = [tuple, lambda code: tuple(map(int, code))]
_ONE_CHARACTER: list[Conversion] = [itemgetter(0), itemgetter(1), itemgetter(2)]
_ONE_NUMBER: list[Conversion] = [lambda code: int(code[0]), lambda code: int(code[1]), lambda code: int(code[2])]
_CONVERSIONS = [*_USUAL_FORMS, *_TUPLES, *_ONE_CHARACTER, *_ONE_NUMBER, " ".join, ",".join, ", ".join]


@dataclass
class Candidate:
    scorer: Scorer
    agreement: float  # The share of the pairs tried on which it gave the counts that were looked for.
    runs: dict[Pair, Run]
    sure_of_order: bool = True  # It is known which argument is the secret.

    @property
    def gets_stuck(self) -> bool:
        return any(run.stuck_at for run in self.runs.values())


def find_scorer(games: ShortGames | None, definitions: dict[str, Any]) -> Candidate | None:
    """In a game that shows clues, the function behind them. In one that shows none, the best that it calls.

    Failing that, or with no game, any function of the program that works as a scorer.
    """
    if games is None:
        return _without_a_call_to_watch(definitions)
    parts = _watched_parts(games)
    some = [pair for pair in games.within_reach(pairs.few()) if pair.is_ordinary]
    if games.answers(some).readings - {NOTHING, FAILED}:
        return _behind_the_clues(parts, some, games)
    if found := _best(parts, pairs.few(), _right_counts):
        return found
    if parts and games.manner.miss.crashed:  # The scorer may be what crashes the game.
        crashing = Scorer((parts[0],))
        if crashing.run(pairs.GREEN_AND_YELLOW).error:
            return Candidate(crashing, 0, crashing.runs(pairs.few()))
    return _without_a_call_to_watch(definitions)


def _right_counts(pair: Pair) -> Counts:
    return pair.right_counts


def _behind_the_clues(parts: list[Part], some: list[Pair], games: ShortGames) -> Candidate | None:
    """A right function that the game calls, or else the one whose answers it shows."""
    for expected in (_right_counts, lambda pair: games.reading(pair).counts):
        found = _best(parts, some, expected)
        if found and found.agreement == 1:
            return found
    return None


def _without_a_call_to_watch(definitions: dict[str, Any]) -> Candidate | None:
    """Any function that gives colours, or mostly the right counts, when it is called as a scorer."""
    found = _best(list(_guessed_parts(definitions)), pairs.few(), _right_counts)
    if found is None:
        return None
    if found.agreement > 0.5 or any(found.scorer.reading(run).letters for run in found.runs.values()):
        names = _required_parameters(found.scorer.parts[0].function)
        found.sure_of_order = any(_GUESS_WORDS.search(name) or _SECRET_WORDS.search(name) for name in names)
        return found
    return found if found.gets_stuck else None


def _watched_parts(games: ShortGames) -> list[Part]:
    """The functions that were called in just one way for a guess, and could see all of it and the secret."""
    pair = Pair(games.secret, far_miss(games.secret))
    tracer = Tracer()
    games.game.play(pair.secret, [pair.guess], tracer)
    parts: dict[object, dict[str, Part]] = {}  # By function, and then by arguments.
    for call in tracer.calls:
        asks_nothing = call.inputs_before == call.inputs_by_end
        if asks_nothing and call.inputs_before > len(games.game.way.menus) and (part := _as_part(call, pair)):
            parts.setdefault(call.code, {}).setdefault(repr(call.arguments), part)
    # A function that is called for each position in turn sees only part of the work.
    return [part for ways in parts.values() if len(ways) == 1 for part in ways.values()]


def _as_part(call: Call, pair: Pair) -> Part | None:
    """How to make this call again for any other pair. None if it cannot see both the secret and the guess."""
    arguments = tuple(_explained(value, pair) for value in call.arguments.values())
    lacking = {Role.SECRET, Role.GUESS} - _roles_covered(arguments, pair)
    shared = [SharedArgument(_explained(value, pair), put) for value, put in call.shared]
    needed = tuple(one for one in shared if one.argument.role in lacking)
    if lacking <= _roles_covered([one.argument for one in needed], pair):
        return Part(call.function, arguments, needed)
    return None


def _explained(value: Any, pair: Pair) -> Argument:
    """Is this value the secret, the guess or a digit of one, in some form? If not, it is taken for a constant."""
    if type(value).__name__ == "ndarray":
        items = _explained(value.tolist(), pair)
        if items.role is not Role.CONSTANT:
            return Argument(items.role, lambda code: sys.modules["numpy"].array(items.convert(code)))
    for role, convert in product((Role.SECRET, Role.GUESS), _CONVERSIONS):
        if repr(Argument(role, convert).value(pair)) == repr(value):
            return Argument(role, convert)
    return Argument(Role.CONSTANT, constant=value)


def _roles_covered(arguments: Iterable[Argument], pair: Pair) -> set[Role]:
    """Which of the two codes the arguments give in full. The two share no digit."""
    given = "".join(repr(argument.value(pair)) for argument in arguments if argument.role is not Role.CONSTANT)
    codes = {Role.SECRET: pair.secret, Role.GUESS: pair.guess}
    return {role for role, code in codes.items() if set(code) <= set(given)}


def _guessed_parts(definitions: dict[str, Any]) -> Iterator[Part]:
    """Each function of two parameters or six, newest first, in each way that it may be meant to be called."""
    two_forms = sorted(product(_USUAL_FORMS, repeat=2), key=lambda forms: forms[0] is not forms[1])
    for function in reversed(list(definitions.values())):
        if not isinstance(function, FunctionType) or function.__globals__ is not definitions:
            continue
        names = _required_parameters(function)
        if len(names) not in (2, 6):
            continue
        guess_first = _GUESS_WORDS.search(names[0]) or _SECRET_WORDS.search(names[-1])
        roles = (Role.GUESS, Role.SECRET) if guess_first else (Role.SECRET, Role.GUESS)
        if len(names) == 2:
            for forms in two_forms:
                yield Part(function, tuple(map(Argument, roles, forms)))
        else:
            for digits in (_ONE_CHARACTER, _ONE_NUMBER):
                yield Part(function, tuple(Argument(role, digit) for role in roles for digit in digits))


def _required_parameters(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return tuple(code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())])


def _best(parts: list[Part], some: Iterable[Pair], expected: Callable[[Pair], Counts]) -> Candidate | None:
    """The scorer that gives the expected counts most often. One that never returns is reported above all."""
    some = [pair for pair in some if pair.is_ordinary and expected(pair) != FAILED.counts]
    candidates = []
    for scorer in _scorers(parts):
        runs = scorer.runs(some)
        if any(run.stuck_at for run in runs.values()):
            return Candidate(scorer, 0, runs)
        texts = {pair: scorer.text(run) for pair, run in runs.items() if not run.failed}
        read, agreement = choose_reader(list(texts.values()), list(map(expected, texts)))
        if any(read(text) != NOTHING for text in texts.values()):
            candidates.append(Candidate(replace(scorer, read=read), agreement * len(texts) / len(runs), runs))
            if candidates[-1].agreement == 1:
                break
    return max(candidates, key=lambda candidate: candidate.agreement, default=None)


def _scorers(parts: list[Part]) -> Iterator[Scorer]:
    """Each function as a whole scorer, then each two as one for the greens and one for the yellows."""
    for part in parts:
        yield Scorer((part,))
        yield Scorer((part,), prints=True)

    def different_forms(couple: tuple[Part, Part]) -> int:
        arguments = [argument for part in couple for argument in part.arguments]
        return len({argument.convert for argument in arguments if argument.role is not Role.CONSTANT})

    couples = [(one, other) for one, other in permutations(parts, 2) if one.function is not other.function]
    for couple in sorted(couples, key=different_forms)[:_MOST_COUPLES]:
        yield Scorer(couple)
