"""Keep track of which work a Moodle worksheet describes. It has no files, and a download has only its own date."""

from collections.abc import Sequence

from mastermind.marking.gradebooks.gradebook import Gradebook, Person
from mastermind.marking.gradebooks.moodle import read_date
from mastermind.marking.hand_ins.hand_in import HandIn, Platform

_WITHDRAWN = "withdrawn"
_SAME_SITTING = 300  # Seconds. A teacher may export the worksheet first, and the hand-ins this much later.


def store_rows(work: list[HandIn], rows: list[Person], exported_at: float, is_new: bool, again: set[str]) -> None:
    """Store a student's rows on each hand-in that they describe.

    Without a date to go by, that depends on whether the worksheet `is_new`, and which hand-ins were downloaded `again`.
    """
    date, work = _latest_date(rows), _from_moodle(work)
    first_since = min((one.downloaded_at for one in work if date <= one.downloaded_at), default=0)
    for hand_in in work:
        if any(row.submitted_at in hand_in.listed for row in rows):
            is_described = True
        elif date and hand_in.downloaded_at:
            # An old worksheet may have missed a later submission. That changes nothing if this one was late already,
            # or if the program had come before it.
            is_recent = exported_at + _SAME_SITTING >= hand_in.downloaded_at
            still_holds = is_recent or any(row.late for row in rows) or hand_in.first_downloaded_at < date
            is_described = hand_in.downloaded_at == first_since and still_holds
            if is_described and date <= hand_in.first_downloaded_at:
                hand_in.listed = {}  # Any earlier date was of work that was never downloaded.
        else:
            is_described = hand_in.id in again if any(hand_in.listed) else is_new
        if is_described:
            hand_in.listed |= {row.submitted_at: row.on_time for row in rows} or {"": False}
    for hand_in in work:
        hand_in.unseen_change = _unseen_change(hand_in, work, rows)


def _unseen_change(hand_in: HandIn, work: list[HandIn], rows: list[Person]) -> str:
    as_written = {row.submitted_at for row in rows} - {""}
    is_after_every_download = 0 < max(one.downloaded_at for one in work) < _latest_date(rows)
    has_lost_its_date = any(hand_in.listed) and not as_written  # This needs no knowledge of the worksheet's language.
    has_no_work = has_lost_its_date or all(row.has_no_work for row in rows)
    if (hand_in.listed or is_after_every_download) and rows and has_no_work:
        return _WITHDRAWN
    is_missing = all(any(one.listed) for one in work) and as_written.difference(*(one.listed for one in work))
    return " ".join(sorted(as_written)) if is_missing or is_after_every_download else ""


def doubt(hand_in: HandIn, work: Sequence[HandIn], rows: Sequence[Person], late_matters: bool) -> str:
    """What only a fresh download or worksheet can settle about the hand-in that counts."""
    if hand_in.unseen_change == _WITHDRAWN:
        return (
            "The worksheet says that there is no submission, or a reopened one. Type a mark, or give a fresh worksheet."
        )
    if hand_in.unseen_change:
        return "The worksheet has a new date for this submission. Download the hand-ins again."
    is_listed = any(hand_in.listed) if any(row.submitted_at for row in rows) else hand_in.listed
    if late_matters and not is_listed:
        return "Only a worksheet from after this download says whether it is late. Give a new one with --gradebook."
    copies = [one for one in work if one.program == hand_in.program]
    first_listed = min(filter(None, (read_date(written) for one in copies for written in one.listed)), default=0)
    came_before = any(0 < (one.first_downloaded_at or one.saved_at) < first_listed for one in copies)
    if late_matters and came_before and not was_on_time(hand_in, work) and any(row.late for row in rows):
        return "It is late, but the same program had come before, and may have been on time then. Type a mark."
    return ""


def was_on_time(hand_in: HandIn, work: Sequence[HandIn]) -> bool:
    """Has any worksheet listed this program as on time?"""
    return any(any(one.listed.values()) for one in work if one.program == hand_in.program)


def came_after(hand_in: HandIn, work: Sequence[HandIn], rows: Sequence[Person]) -> bool:
    """Does the worksheet list no work for this student, or only what they sent before?"""
    is_unlisted = hand_in.origin.platform == Platform.MOODLE and not (hand_in.listed or hand_in.unseen_change)
    return is_unlisted and (any(row.has_no_work for row in rows) or any(one.listed for one in work))


def is_older(new: Gradebook, new_file_at: float, old: Gradebook, old_file_at: float) -> bool:
    """Are they worksheets of one assignment, of which the new one was exported first?"""
    if not new.platform == old.platform == Platform.MOODLE or new.sheet.rows == old.sheet.rows:
        return False
    rows = [(row, old.people[key]) for key, row in new.people.items() if key in old.people]
    has_an_earlier_date = any(0 < _latest_date([row]) < _latest_date([before]) for row, before in rows)
    return has_an_earlier_date or (bool(rows) and new_file_at < old_file_at)


def _from_moodle(work: Sequence[HandIn]) -> list[HandIn]:
    return [one for one in work if one.origin.platform == Platform.MOODLE]


def _latest_date(rows: Sequence[Person]) -> float:
    """0 if there is none that can be read."""
    return max((read_date(row.submitted_at) or 0 for row in rows), default=0)
