"""The kit's pytest plugin. With --nbval or --nbval-lax, it marks hand-ins in place of running them.

pytest loads this file on every run in the kit's environment, so the rest is imported only when it is needed.
"""

from collections.abc import Generator
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--marking-scheme", default="steps", help="For Mastermind hand-ins: steps, bands, or a rubric.")
    parser.addoption("--add-lesson", action="append", default=[], help="A solved notebook of your own, to mark by.")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    """This comes before pytest runs anything, even a conftest.py, which a student could have handed in."""
    options = parser.parse_known_args(args)
    if getattr(options, "nbval", False) or getattr(options, "nbval_lax", False):
        from mastermind.marking.running import nbval_tests
        from mastermind.marking.running.places import places_with_hand_ins

        start = early_config.invocation_params.dir
        given = [Path(start, str(path).partition("::")[0]).resolve() for path in options.file_or_dir] or [
            start.resolve()
        ]
        if places := places_with_hand_ins(given):
            early_config.known_args_namespace.noconftest = True
            early_config.pluginmanager.register(nbval_tests.Marking(places))
    return (yield)
