"""Turn the downloads that a teacher gives into hand-ins."""

import html
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path

from mastermind.marking.hand_ins import files, layout, platforms
from mastermind.marking.hand_ins.bundles import bundle
from mastermind.marking.hand_ins.files import File
from mastermind.marking.hand_ins.hand_in import HandIn, Origin, Parts, Platform, Unit
from mastermind.marking.hand_ins.names import tidy
from mastermind.marking.hand_ins.work import Problem

_LONGEST_TEXT = 20_000
_HALF_HOUR, _FURTHEST_ZONE, _SLOW_DOWNLOAD = 1800, 14 * 3600, 180  # Seconds.


def collect(
    paths: Sequence[Path], skip: Collection[Path] = (), unit: Unit = Unit.PROJECT, titles: Sequence[str] = ()
) -> list[HandIn]:
    """`skip` holds the teacher's own files and folders. `titles` are their lessons' files, which name no student."""
    for path in paths:
        if not path.exists():
            raise ValueError(f"There is no file or folder called {path}.")
    given = dict.fromkeys(path.resolve() for path in paths)
    hand_ins = []
    for download in (path for path in given if given.keys().isdisjoint(path.parents)):
        found = files.read(download, {path.resolve() for path in skip})
        if found and not found[0].path and isinstance(found[0].content, Problem):  # The download is a bad zip.
            if len(given) == 1:
                raise ValueError(f"{paths[0]}: {found[0].content.value}")
            found = [found[0]._replace(path=(tidy(download.name),))]
        hand_ins += _in_one_download(found, download, unit, titles)
    if paths and not hand_ins:
        raise ValueError(f"There are no hand-ins in {', '.join(map(str, paths))}.")
    return hand_ins


def _in_one_download(found: list[File], download: Path, unit: Unit, titles: Sequence[str]) -> list[HandIn]:
    is_container = download.is_dir() or files.is_zip(download.name)
    name = tidy(download.name) if is_container else ""
    origins = _named_by_a_platform(found, name)
    is_brightspace = any(origin.platform == Platform.BRIGHTSPACE for origin in origins.values())
    others = [
        file for file in found if file.path not in origins and not (is_brightspace and file.path[-1] == "index.html")
    ]
    origins |= layout.origins(others, name or tidy(download.parent.name), titles)

    attempts: dict[object, dict[Parts, File]] = defaultdict(dict)
    with_files = {origin.claim for origin in origins.values() if origin.saved_as}
    for file in found:
        origin = origins.get(file.path)
        if origin and not (platforms.is_receipt(origin) and origin.claim in with_files):
            # Canvas numbers each file, and every other platform each attempt.
            attempt = origin.late if origin.platform in (Platform.CANVAS, Platform.ANONYMOUS_CANVAS) else origin.order
            own = attempts[origin.claim, origin.folder, attempt, _came_in(file, origin)]
            own[file.path if origin.saved_as in own or not origin.saved_as else origin.saved_as] = file

    dates = _moodles_dates(found, origins, download)
    hand_ins = []
    for file in (file for own in attempts.values() for file in sorted(bundle(own), key=lambda one: one.saved_at)):
        origin = origins[file.path]
        problem = file.content if isinstance(file.content, Problem) else None
        text = _as_read(file.text or "") if problem == Problem.TYPED_IN or platforms.is_receipt(origin) else ""
        came_in = str(download.joinpath(*_came_in(file, origin))) if is_container else str(download.parent)
        label = "/".join(file.path)
        hand_ins.append(HandIn(label, origin, file.work, problem, text, file.checksum, came_in, file.saved_at, unit))
        if origin.platform == Platform.MOODLE:
            date = dates[_above_moodles_folder(file.path)]
            hand_ins[-1].first_downloaded_at = hand_ins[-1].downloaded_at = date
    return hand_ins


def _moodles_dates(found: list[File], origins: dict[Parts, Origin], download: Path) -> dict[Parts, float]:
    """When each Moodle zip was made. Moodle dates each file then, and the zip's own date gets later in a copy."""
    own_date = download.stat().st_mtime
    dates: dict[Parts, float] = defaultdict(float)
    for file in found:
        if file.path in origins and origins[file.path].platform == Platform.MOODLE:
            zipped_in = _above_moodles_folder(file.path)
            dates[zipped_in] = max(dates[zipped_in], file.saved_at or own_date)
    return {zipped_in: _in_local_time(date, own_date) for zipped_in, date in dates.items()}


def _in_local_time(date: float, zip_saved_at: float) -> float:
    """A server may keep another time zone. Then the zip was saved just a whole number of half-hours from its date."""
    gap = zip_saved_at - date
    shift = round(gap / _HALF_HOUR) * _HALF_HOUR
    return date + shift if abs(shift) <= _FURTHEST_ZONE and abs(gap - shift) < _SLOW_DOWNLOAD else date


def _above_moodles_folder(path: Parts) -> Parts:
    """A teacher's folder may hold several downloads."""
    return tuple(takewhile(lambda part: "_assignsubmission_" not in part, path[:-1]))


def _came_in(file: File, origin: Origin) -> Parts:
    """The folder or zip, inside the download, that holds what the student sent."""
    return file.path[: -max(len(origin.saved_as), 1)]


def _named_by_a_platform(found: list[File], download: str) -> dict[Parts, Origin]:
    named = {file.path: origin for file in found if (origin := platforms.origin_of(file.path))}
    if not named:  # It may be one student's folder or zip, taken out of a download.
        named = {file.path: origin for file in found if (origin := platforms.origin_of((download, *file.path)))}
    receipts = [file for file in found if file.path in named and platforms.is_receipt(named[file.path])]
    texts = {named[file.path].claim: file.text or "" for file in receipts}
    return {path: platforms.with_receipt(origin, texts.get(origin.claim, "")) for path, origin in named.items()}


def _as_read(page: str) -> str:
    """The words and the links in a piece of HTML."""
    with_links = re.sub(r"""<a\b[^<>]*?href=["']([^"']*)[^<>]*>""", r" \1 ", page)
    with_lines = re.sub(r"(?i)<br ?/?>|</(p|div|li|h\d)>", "\n", with_links)
    return html.unescape(re.sub("<[^<>]*>", "", with_lines)).strip()[:_LONGEST_TEXT]
