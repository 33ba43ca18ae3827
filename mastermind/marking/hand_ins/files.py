"""Read every file in a folder or a zip. Nothing is unpacked to disk, and nothing is changed."""

import hashlib
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from mastermind import course
from mastermind.marking import limits, outputs
from mastermind.marking.hand_ins.hand_in import Parts
from mastermind.marking.hand_ins.names import tidy
from mastermind.marking.hand_ins.work import Problem, Work, read_work, text_in

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "site-packages", "node_modules"}
_SET_ASIDE = "earlier-copies"  # Where the course's website keeps work that the student chose not to use.
_ZIP_TROUBLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_OF_THE_KIT = re.compile(
    r"(mastermind|tests|tools|docs|notebooks/(solutions|instructor))/.*|start\.py|[^/]*(?<!\.ipynb)(?<!\.py)"
)
_THE_TEACHERS = re.compile(
    rf"(.*/)?(solutions/(0\d\w+\.ipynb|{course.PROJECT})|instructor/(sample-class/.*|(mark_a_class|host_a_match)\.ipynb))"
)


class File(NamedTuple):
    path: Parts
    content: Work | Problem
    text: str | None = None  # Of a small text file that is not a notebook.
    checksum: str = ""
    saved_at: float = 0

    @property
    def work(self) -> Work | None:
        return self.content if isinstance(self.content, Work) else None


def read(download: Path, skip: Collection[Path]) -> list[File]:
    """The files in a folder or a zip, or one file alone, without anything that the kit itself wrote."""
    if download.is_dir():
        files = list(_in_folder(download, skip))
    else:
        files = list(_in_file(download, () if is_zip(download.name) else (tidy(download.name),), download.parent))
    return _without_the_kit(_without_results(files, download in skip))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _without_results(files: list[File], is_results_folder: bool) -> list[File]:
    signs = (outputs.RECORD, outputs.PAGES, outputs.NOTEBOOKS)
    results = {file.path[:at] for file in files for at, part in enumerate(file.path) if part in signs}
    if is_results_folder:
        results.add(())

    def is_a_result(path: Parts) -> bool:
        return any(path[:at] in results and part in outputs.NAMES for at, part in enumerate(path))

    return [file for file in files if not is_a_result(file.path)]


def _without_the_kit(files: list[File]) -> list[File]:
    """Some students zip their whole copy of the kit. Its source, solutions and samples are nobody's work."""
    kept = [file for file in files if not _THE_TEACHERS.fullmatch("/".join(file.path))]
    for kit in [file.path[:-3] for file in files if file.path[-3:] == ("mastermind", "match", "store.py")]:
        outside = [file for file in kept if file.path[: len(kit)] != kit]
        inside = [file for file in kept if file.path[: len(kit)] == kit]
        own = [file for file in inside if not _OF_THE_KIT.fullmatch("/".join(file.path[len(kit) :]))]
        # The kit's own folders name no student, so the work moves up out of them.
        own = [file._replace(path=(*kit, file.path[-1])) for file in own if file.work and not file.work.is_blank]
        kept = outside + (own or [File((*kit, "mastermind"), Problem.ONLY_THE_KIT)])
    return kept


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith(".ipynb.bak") or name.lower() in {*_CLUTTER, _SET_ASIDE}


def _in_folder(root: Path, skip: Collection[Path]) -> Iterator[File]:
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not _is_clutter(name) and Path(folder, name) not in skip)
        place = tuple(map(tidy, Path(folder).relative_to(root).parts))
        for name in sorted(files):
            if not _is_clutter(name) and Path(folder, name) not in skip:
                yield from _in_file(Path(folder, name), (*place, tidy(name)), root)


def _in_file(file: Path, path: Parts, root: Path) -> Iterator[File]:
    try:
        if not file.is_file() or not file.resolve().is_relative_to(root):
            yield File(path, Problem.CANNOT_OPEN)
        elif is_zip(file.name):
            with file.open("rb") as opened:
                yield from _in_zip(opened, path, limits.ZIP_BYTES)
        elif file.stat().st_size > limits.FILE_BYTES:
            yield File(path, Problem.TOO_BIG)
        else:
            yield _from_bytes(path, file.read_bytes(), file.stat().st_mtime)
    except OSError:
        yield File(path, Problem.CANNOT_OPEN)


def _from_bytes(path: Parts, data: bytes, saved_at: float) -> File:
    content = read_work(data, path[-1])
    may_be_used = len(data) <= limits.CODE_CHARACTERS and not path[-1].lower().endswith(".ipynb")
    checksum = "" if isinstance(content, Work) else hashlib.sha256(data).hexdigest()[:16]
    return File(path, content, text_in(data) if may_be_used else None, checksum, saved_at)


def _in_zip(file: IO[bytes], place: Parts, most_bytes: int) -> Iterator[File]:
    """A download may hold a student's own zip, but that may not hold another."""
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_TROUBLE:
        yield File(place, Problem.BAD_ZIP)
        return
    members = {_path_of(member): member for member in archive.infolist() if not member.is_dir()}
    if problem := _refusal(members, most_bytes):
        yield File(place, problem)
        return
    for name, member in members.items():
        inside = tuple(part for part in name.split("/") if part not in ("", "."))
        if not inside or name.endswith("/") or any(map(_is_clutter, inside)):
            continue
        path = (*place, *inside)
        if member.file_size > limits.FILE_BYTES:
            yield File(path, Problem.TOO_BIG)
            continue
        try:
            with archive.open(member) as packed:
                data = packed.read(limits.FILE_BYTES)
        except _ZIP_TROUBLE:
            yield File(path, Problem.BAD_ZIP)
            continue
        if is_zip(name) and most_bytes > limits.FILE_BYTES:
            yield from _in_zip(io.BytesIO(data), path, limits.FILE_BYTES)
        else:
            yield _from_bytes(path, data, _saved_at(member))


def _saved_at(member: zipfile.ZipInfo) -> float:
    with suppress(ValueError):
        if member.date_time[0] > 1980:  # That is how a zip says that it has no date.
            return datetime(*member.date_time).timestamp()
    return 0


def _refusal(members: dict[str, zipfile.ZipInfo], most_bytes: int) -> Problem | None:
    if not members:
        return Problem.BAD_ZIP
    if len(members) > limits.ZIP_FILES or sum(member.file_size for member in members.values()) > most_bytes:
        return Problem.HUGE_ZIP
    if any(".." in name.split("/") or re.match(r"/.|[A-Za-z]:/", name) for name in members):
        return Problem.UNSAFE_ZIP
    return None


def _path_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:  # Many programs write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return tidy(name.replace("\\", "/"))
