"""Tell which of the files and folders given to pytest hold students' work."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mastermind import course
from mastermind.marking import limits
from mastermind.marking.hand_ins import files, platforms
from mastermind.marking.hand_ins.work import Work, notebook_cells, read_work


def places_with_hand_ins(given: Sequence[Path]) -> list[Path]:
    """Those of pytest's files and folders in which nothing may run unprotected.

    One hand-in makes a folder a folder of hand-ins, since its neighbours may have had every sign removed.
    """
    files_near = {path.parent for path in given if path.is_file()}
    with_hand_ins = {folder for folder in files_near if any(map(_is_a_hand_in, folder.iterdir()))}
    for path in given:
        if path.is_dir() and any(map(_is_a_hand_in, _files_below(path))):
            with_hand_ins.add(path)
    return [
        path for path in given if (path if path.is_dir() else path.parent) in with_hand_ins or files.is_zip(path.name)
    ]


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        yield from (Path(parent, name) for name in names)


def work_in(path: Path) -> Work | None:
    with suppress(OSError):
        work = read_work(path.read_bytes(), path.name) if path.stat().st_size <= limits.FILE_BYTES else None
        return work if isinstance(work, Work) else None
    return None


def _is_a_hand_in(path: Path) -> bool:
    if platforms.origin_of(path.parts[-5:]) or (files.is_zip(path.name) and " - mastermind" in path.name):
        return True
    work = work_in(path) if path.suffix.lower() == ".ipynb" else None
    if work is None or is_the_kits_own(path, work):
        return False
    code = "\n".join(work.cells).lower()
    is_the_game = "green" in code and "yellow" in code and ("guess" in code or "input(" in code)
    return bool(
        work.lesson or work.is_handout or is_the_game or re.search(r"check_project|%%student|\banswers=\[", code)
    )


def is_the_kits_own(path: Path, work: Work | None) -> bool:
    """Is it one of the solutions or the teacher's notebooks, in its usual folder, with its code unchanged?"""
    own = course.NOTEBOOKS / path.parent.name / path.name
    return bool(work and own.is_file() and work.cells == notebook_cells(own.read_text(encoding="utf-8"))[0])
