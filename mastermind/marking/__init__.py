"""Mark a class. Start at mark.py.

    downloads --add--> class.json <--entries-- the desk, and rows typed in overrides.csv
                           |
                           +--> marks.csv, pages and uploads, which are always safe to delete

record, classroom   class.json; the same, opened with its scheme and gradebook
hand_ins/           read the downloads, and say whose each hand-in is
entries, transfers  what the teacher types; giving work to the owner whom they name
overrides, inbox    the rows of overrides.csv; from its cells to entries
running/            examine each program under nbval
worksheet, partners what only Moodle's worksheet says; members who each have a copy of their group's work
marks, results      from findings and entries to marks; from marks to files
pages/, gradebooks/ what is written
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mastermind.marking.desk import Desk
    from mastermind.marking.mark import mark

__all__ = ["Desk", "mark"]


def __getattr__(name: str) -> object:
    """Load each on first use. The sandbox and the pytest plugin import this package too, and need neither."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{name.lower()}"), name)  # It takes the place of mark.py.
    return globals()[name]
