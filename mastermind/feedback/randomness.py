"""Check that the random secret can be any number, and that a game with one plays like a game with a fixed one.

Right code cannot fail by chance: it would have to miss a one-in-ten event 300 times running (odds of 1 in 10^12 for
all thirty such events together).
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import FunctionType, ModuleType

from mastermind.feedback import diagnosis, errors, launches, pairs
from mastermind.feedback.findings import Findings
from mastermind.feedback.guard import Run, Watch, replaced
from mastermind.feedback.mistakes.game import LOST_ZERO, NEVER_REPEATS, NEVER_ZERO, NEW_SECRET, ONE_SHORT
from mastermind.feedback.played import GameReader
from mastermind.feedback.player import Route, Variables, as_code, play
from mastermind.feedback.program import Program, required_parameters
from mastermind.feedback.reading import FAILED, NOTHING, Reader
from mastermind.feedback.result import Advice
from mastermind.feedback.routes import MISS, SECRET, Search

DRAWS = 300
_NO_SECRET = "Run your game with no secret. Which line should pick one, and where is it stored?"
_DEBUG_LEFT_ON = "Your game can pick a random secret, but a debug switch or a test secret stops it. Turn that off."
_JOINED = 'What is 4 + 0 + 7? What is "4" + "0" + "7"?'
Draw = Callable[[int], str]  # Given a seed, picks a secret.
Peek = Callable[[Variables], str]


def judge_secrets(draw: Draw) -> list[Advice]:
    """What is wrong with the secrets that this picks."""
    secrets = [draw(seed) for seed in range(DRAWS)]
    examples = sorted(secrets, key=lambda secret: secret.startswith("0"))[:4]  # A zero in front may be our padding.
    seen = f"It picked {DRAWS} secrets, such as {', '.join(examples)}."
    odd = next((secret for secret in secrets if len(secret) != 3), None)
    if odd is not None:
        return [Advice(f"A secret has three digits, but your code picked {odd or 'something else'}.", [seen])]
    found = []
    if not any(secret[0] == "0" for secret in secrets):
        found.append(diagnosis.about(NEVER_ZERO, seen))
    if not any(map(pairs.repeats, secrets)) and len(set(secrets)) > 1:
        found.append(diagnosis.about(NEVER_REPEATS, seen))
    lowest, highest = _extreme(draw, lambda _: 0), _extreme(draw, lambda size: size - 1)
    if highest == "998" or ("9" not in "".join(secrets) and "8" in "".join(secrets)):
        found.append(diagnosis.about(ONE_SHORT, seen))
    gaps = any(len({secret[place] for secret in secrets}) < 10 for place in range(3))
    if len(set(secrets)) < DRAWS / 2 and len(set(secrets[0] + secrets[1] + secrets[2])) < 4:
        found = []  # One digit used three times, or one secret for ever: the names above would mislead.
    if not found and (gaps or lowest == "001" or len(set(secrets)) < DRAWS / 2):
        hints = ["What are the smallest and the biggest secrets that your code can pick?"]
        found.append(Advice("Your random secret cannot be every number from 000 to 999.", [seen], hints=hints))
    return found


def _extreme(draw: Draw, pick: Callable[[int], int]) -> str:
    """The secret when one draw from a wide range lands at its very end, which chance would seldom show."""
    generator = random.randrange.__self__  # type: ignore[attr-defined]
    fair = generator._randbelow
    rigged: list[int] = []

    def below(size: int) -> int:
        if size < 800 or rigged:
            return int(fair(size))
        rigged.append(size)
        return pick(size)

    with replaced(vars(generator), "_randbelow", below):
        secret = draw(0)
    return secret if rigged else ""


def _padded(value: object) -> str:
    return as_code(value).zfill(3) if as_code(value) else ""


def draw_from(function: Callable[[], object]) -> Draw:
    def draw(seed: int) -> str:
        random.seed(seed)
        return _padded(Watch().call(function).value)

    return draw


def makers(program: Program) -> list[FunctionType]:
    """The functions that make a random secret, newest first."""
    alone = [f for f in reversed(program.functions) if not required_parameters(f) and not program.asks(f)]
    drawn = {function: set(map(draw_from(function), range(4))) for function in alone}
    return [f for f, secrets in drawn.items() if len(secrets) > 2 and all(secrets) and max(secrets) > "010"]


def check_random_secret(reader: GameReader, findings: Findings) -> None:
    program = reader.program
    tried = []
    for route, peek in _random_games(reader):
        tried.append((route, peek))

        def draw(seed: int, route: Route = route, peek: Peek = peek) -> str:
            return peek(play(program, route, SECRET, [], seed=seed).variables)

        if len(set(map(draw, range(4))) - {""}) > 2:
            if max(map(draw, range(30))) < "100":
                advice = Advice("Your random secret is never more than two digits long.", hints=[_JOINED])
                findings.doubt("The random secret is always below 100.", advice)
                findings.fault("secret_range", advice)
                return
            if not secret_changes(program, route, reader.choice.read, findings):
                _compare_with_fixed(reader, route, peek, findings)
            _report(judge_secrets(draw), findings)
            if isinstance(route.launch, launches.Setup) and not route.launch.as_it_stands:
                findings.remarks.append(Advice(_DEBUG_LEFT_ON, hints=[_NO_SECRET]))
            return
    if crash := _crash_without_a_secret(reader):
        advice = Advice("Your game breaks when it is not given a secret.", errors.explain(crash), hints=[_NO_SECRET])
        findings.doubt(f"The game works only with a fixed secret. Without one: {advice.details[0]}", advice)
        findings.fault("secret_range", advice)
        return
    always_the_same = _secret_is_written_in(reader, tried)
    program.reset()
    if always_the_same or not _can_be_random(program):
        findings.fault("secret_range", Advice("Your game never picks a random secret.", hints=[_NO_SECRET]))
    elif found := makers(program):
        _report(judge_secrets(draw_from(found[0])), findings)
    else:
        findings.unchecked.append("secret_range")


def _crash_without_a_secret(reader: GameReader) -> Run | None:
    program, fixed = reader.program, reader.route
    if required_parameters(fixed.game):
        return None
    start = replace(fixed, launch=launches.unfixed(program, fixed.game)[0], preamble=())
    routes = list(Search(program).through_menus(start, type_secret=False)) or [start]
    games = [play(program, route, SECRET, [MISS]) for route in routes]
    crash = next((game for game in games if game.crashed), None)
    if crash is None or any(game.goes_on for game in games):
        return None
    # Where the secret is a shared variable, a line outside any function may be what gives it a value.
    shared = getattr(fixed.launch, "variables", {})
    return None if shared and (crash.prompts or getattr(crash.run.error, "name", "") in shared) else crash.run


def _secret_is_written_in(reader: GameReader, games: list[tuple[Route, Peek]]) -> bool:
    program = reader.program
    written = {_padded(value) for f in program.reach(reader.route.game) for value in f.__code__.co_consts if value}
    used = {peek(play(program, route, SECRET, []).variables) for route, peek in games} - {""}
    return bool(used) and used <= written


def _report(problems: list[Advice], findings: Findings) -> None:
    for advice in problems:
        findings.fault("secret_range", advice)


def _can_be_random(program: Program) -> bool:
    names = [name for function in program.functions for name in function.__code__.co_names]
    for name, value in program.namespace.items():
        names += [name, value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))]
    return any(word in name for name in names for word in ("rand", "secrets", "numpy"))


def _random_games(reader: GameReader) -> Iterator[tuple[Route, Peek]]:
    """Ways to start the game without fixing the secret, each with a variable that held the secret when it was fixed."""
    program, fixed = reader.program, reader.route
    peeks = _peeks(play(program, fixed, SECRET, []).variables)
    search = Search(program)
    callers = [game for game in search.games() if game is not fixed.game and fixed.game in program.reach(game)]
    for game in (fixed.game, *callers):
        setups = launches.unfixed(program, game)
        setups += launches.without_test_secrets(program, setups[0])
        for setup in setups:
            for opened in search.through_menus(Route(game, setup), type_secret=False):
                route = replace(fixed, launch=setup, preamble=opened.preamble)
                if play(program, route, SECRET, []).goes_on:
                    yield from ((route, peek) for peek in peeks)


def _peeks(variables: Variables) -> list[Peek]:
    def peek(*places: tuple[str, str]) -> Peek:
        return lambda now: _padded([now.get(place) for place in places] if places[1:] else now.get(places[0]))

    whole = [peek(place) for place, value in variables.items() if as_code(value) == SECRET]
    digits = [[place for place, value in variables.items() if as_code(value) == digit] for digit in SECRET]
    return whole + [peek(*places) for places in zip(*digits, strict=False)]


def secret_changes(program: Program, route: Route, read: Reader, findings: Findings) -> bool:
    """The same guess should get the same colours all game long, unless the game is known to carry things over."""
    for seed in range(0 if findings.review else 8):
        played = play(program, route, SECRET, ["123"] * 4, seed=seed)
        # The first reply is left out, because later ones may mention the guess before.
        answers = [read(reply) for reply in played.replies[1 : len(played.prompts) - 1]]
        growing = [len(reply.splitlines()) for reply in played.replies]  # It prints its whole history each time.
        if len({answer.counts for answer in answers if answer != NOTHING}) > 1 and growing[1:2] >= growing[2:3]:
            advice = diagnosis.about(NEW_SECRET, "The guess 123 got different colours in one game.")
            findings.doubt("The secret changes in the middle of the game.", advice)
            return True
    return False


def _compare_with_fixed(reader: GameReader, route: Route, peek: Peek, findings: Findings) -> None:
    def near(variables: Variables) -> list[str]:
        secret = peek(variables)
        return [secret[0] + secret[2] + ("7" if secret[1] != "7" else "4") if len(secret) == 3 else MISS]

    for seed in range(60):
        played = play(reader.program, route, SECRET, near, seed=seed)
        secret = peek(played.variables)
        pair = int(secret + near(played.variables)[0]) if len(secret) == 3 else 0
        if pair % 1001 == 0 or reader.stuck is not None:
            continue
        answer = FAILED if played.crashed or not played.replies else reader.choice.read(played.replies[0])
        if answer.counts == reader.reading(pair).counts or reader.reading(pair) == FAILED:
            continue
        story = f"With the random secret {secret}, the guess {pair % 1000:03} did not get what it gets when fixed."
        if pairs.starts_with_zero(pair):
            findings.fault("zeros", diagnosis.about(LOST_ZERO, story))
            continue
        hints = ["Print the random secret and its type(). Is it the same kind of value as a fixed one?"]
        if played.crashed:
            advice = Advice("Your game breaks with a random secret.", errors.explain(played.run), hints=hints)
            findings.doubt(f"The game breaks with a random secret. {advice.details[0]}", advice)
            return
        advice = Advice("Your game scores a random secret differently from a fixed one.", [story], hints=hints)
        findings.doubt("The game scores a random secret differently from a fixed one.", advice)
        return
