"""Made-up student programs. In each .txt file, a line `=== name | what is expected` starts the next one."""

import linecache
from pathlib import Path

from mastermind.feedback.guard import Watch, sealed


def read(file_name):
    programs = {}
    for part in Path(__file__).with_name(file_name).read_text(encoding="utf-8").split("=== ")[1:]:
        heading, _, source = part.partition("\n")
        name, *expected = (field.strip() for field in heading.split("|"))
        programs[name] = (source, *expected)
    return programs


def load(source):
    """Run a program as a notebook would, giving up at its first question."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace = {"__name__": "__main__"}
    with sealed(namespace):
        run = Watch().call(exec, compile(source, name, "exec"), namespace)
    assert run.error is None
    return namespace


SHAPES = {name: source for name, (source,) in read("right_shapes.txt").items()}
SCORERS = read("wrong_scorers.txt")  # The source, the mistakes named, and the marks under steps and bands.
_PIECES = {name: source for name, (source,) in read("pieces.txt").items()}
RIGHT_SCORER, GAME = _PIECES["scorer"], _PIECES["game"]
RIGHT = RIGHT_SCORER + GAME
# Each is the right program with some of its parts written again. Then the mistakes, the two marks and the status.
PROJECTS = {
    name: (source.replace("<scorer>\n", RIGHT_SCORER).replace("<game>\n", GAME), *expected)
    for name, (source, *expected) in read("wrong_projects.txt").items()
}

# The source, the mistakes, the marks under steps and bands, and the status.
FAULTY = {name: (source + GAME, *expected, "marked") for name, (source, *expected) in SCORERS.items()} | PROJECTS
# To keep the tests quick, one program for each outcome goes through nbval, and the others are examined directly.
ONE_FOR_EACH_OUTCOME = {tuple(expected): name for name, (_, *expected) in reversed(FAULTY.items())}.values()
