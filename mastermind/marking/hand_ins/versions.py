"""Decide which of a student's hand-ins counts."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from itertools import permutations

from mastermind.marking.hand_ins.hand_in import HandIn, Origin, Platform
from mastermind.marking.hand_ins.work import Problem

_CANVAS = (Platform.CANVAS, Platform.ANONYMOUS_CANVAS)
_HOUR = 3600
_CLOCK_ERROR = 2  # A zip rounds its times to this many seconds. A file that was saved before another cannot replace it.


class _Likeness(IntEnum):
    """How likely a file is to be the project, from least to most."""

    NO_CODE = auto()
    BLANK = auto()
    LESSON = auto()
    BLANK_HANDOUT = auto()
    SCRAP = auto()
    PROGRAM = auto()


def _likeness(hand_in: HandIn) -> _Likeness:
    if hand_in.work is None:
        return _Likeness.NO_CODE
    if hand_in.is_blank:
        return _Likeness.BLANK_HANDOUT if hand_in.is_handout else _Likeness.BLANK
    if hand_in.lesson:
        return _Likeness.LESSON
    is_program = hand_in.work.modules or re.search(r"\bdef |input\(", "\n".join(hand_in.work.cells))
    is_test = hand_in.name.startswith("test_")
    return _Likeness.PROGRAM if hand_in.is_handout or (is_program and not is_test) else _Likeness.SCRAP


def note_replacements(new: HandIn, work: Sequence[HandIn], present: Mapping[str, str], is_certain: bool) -> None:
    """Store which of a student's hand-ins a new one replaces, or is replaced by.

    `present` gives the download of each hand-in that this run found. `is_certain` is False where only a name says
    that they are one student's.
    """
    for old in work:
        if old is new or old.unit != new.unit:
            continue
        if _are_numbered(old.origin, new.origin):
            together = old.origin.platform in _CANVAS and present.get(old.id) == new.download
            if together and old.origin.late == new.origin.late:
                continue  # Canvas's download holds only the current submission, so these came together.
            first, last = sorted((old, new), key=lambda one: one.origin.order or 0)
            # Canvas numbers files, and a student may hand in one that they uploaded long ago.
            came_later = first.saved_at > last.saved_at + _HOUR or first.origin.late > last.origin.late
            if first.origin.order != last.origin.order and not (came_later and first.origin.platform in _CANVAS):
                first.replaced_by.append(last.id)
        elif _has_gone(old, new, present) and old.saved_at <= new.saved_at + _CLOCK_ERROR:
            saved_again = old.file == new.file and old.download in (new.download, "")
            # A download's date says little about when its files were sent, so only the teacher can put a program
            # that came another way before or after them.
            can_be_compared = new.origin.platform == old.origin.platform or not (new.work and old.work)
            if (is_certain and can_be_compared) or saved_again:
                old.replaced_by.append(new.id)


def _has_gone(old: HandIn, new: HandIn, present: Mapping[str, str]) -> bool:
    """Each of Canvas's downloads is complete in itself. Others may be parts of one whole."""
    return present.get(old.id) != new.download if new.origin.platform in _CANVAS else old.id not in present


def note_return(old: HandIn, again: HandIn, work: Sequence[HandIn], present: Mapping[str, str]) -> None:
    """Work that was replaced has been saved anew, or put back where its replacement was. The teacher must pick."""
    is_saved_anew = again.saved_at > old.saved_at + _CLOCK_ERROR or again.name != old.name
    is_put_back = any(one.id in old.replaced_by and one.download == again.download for one in work)
    if (is_saved_anew or is_put_back) and old.origin.order is None and present.keys().isdisjoint(old.replaced_by):
        old.replaced_by = []


def order_by_download(work: Sequence[HandIn]) -> None:
    """A Moodle download has all of a student's submission, so whatever was seen last replaces the rest."""
    for old, new in permutations([one for one in work if one.downloaded_at], 2):
        if old.unit == new.unit and old.downloaded_at < new.downloaded_at:
            old.replaced_by = list(dict.fromkeys([*old.replaced_by, new.id]))
            new.replaced_by = [id for id in new.replaced_by if id != old.id]


def _are_numbered(one: Origin, other: Origin) -> bool:
    if one.order is None or other.order is None or one.platform != other.platform:
        return False
    return one.platform != Platform.TEAMS or one.folder == other.folder  # Each assignment counts its own versions.


class Versions:
    """One student's hand-ins for the project, in the order in which they came."""

    def __init__(self, hand_ins: Sequence[HandIn], picked: str = "") -> None:
        self.all = list(hand_ins) or [HandIn("", Origin(""), problem=Problem.NO_FILE)]
        best = max(map(_likeness, self.all))
        candidates = {one.id: one for one in self.all if _likeness(one) == best}
        standing = [one for one in candidates.values() if candidates.keys().isdisjoint(one.replaced_by)]
        different = {one.program: one for one in standing or candidates.values()}
        # Those that nothing is known to replace. If there are several programs, the teacher must pick.
        self.latest = list(different.values()) if best >= _Likeness.SCRAP else list(different.values())[-1:]
        self.picked = next((one for one in self.all if picked and one.id == picked), None)
        self.counted = self.picked or self.latest[-1]

    @property
    def undecided(self) -> bool:
        return len(self.latest) > 1 and not self.picked

    @property
    def worth_examining(self) -> list[HandIn]:
        """Earlier versions too, so that the teacher can pick one without a wait."""
        projects = [one for one in self.all if not one.lesson or one in (*self.latest, self.picked)]
        return [one for one in projects if one.work and not one.is_blank]

    @property
    def others(self) -> list[HandIn]:
        return [one for one in self.all if one is not self.counted]

    def is_late(self, hand_in: HandIn) -> bool:
        """Sending the same program again after the deadline does not make it late.

        A deadline may have been moved, so the newest download has the last word on each upload.
        """
        copies = sorted((one for one in self.all if one.program == hand_in.program), key=lambda one: one.saved_at)
        return all({one.origin.order or one.id: one.origin.late for one in copies}.values())

    def newer_but_unread(self) -> list[HandIn]:
        return [one for one in self.rivals() if one.id in self.counted.replaced_by]

    def rivals(self) -> list[HandIn]:
        """Files that cannot be marked, but may be what the student meant to hand in."""
        counted = self.counted
        if counted.is_blank or counted.lesson:
            return [one for one in self.others if not one.is_blank and one.problem != Problem.EMPTY]
        rivals = []
        for other in self.others:
            # Where nothing was submitted to an assignment, a later lesson or scrap is just another file.
            may_be_meant = other.origin.id or not other.work or other.is_handout
            is_newer = other.id in counted.replaced_by and _likeness(other) < _likeness(counted)
            is_older = counted.id in other.replaced_by
            if (is_newer and may_be_meant) or (other.is_damaged and not is_older):
                rivals.append(other)
        return rivals
