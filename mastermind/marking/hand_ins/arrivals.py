"""Add a run's hand-ins to the record. One that is known already only brings its dates up to date."""

from collections.abc import Sequence

from mastermind.marking.hand_ins.hand_in import HandIn, Unit
from mastermind.marking.hand_ins.owners import Owners
from mastermind.marking.hand_ins.versions import Versions, note_replacements, note_return, order_by_download
from mastermind.marking.record import Record, Student


def add(record: Record, owners: Owners, arrivals: Sequence[HandIn]) -> set[str]:
    """Returns the ids of those that were known, and have come again in a later download."""
    present: dict[str, str] = {}  # By id, the download in which this run found each hand-in.
    new, again = [], []
    for arrival in sorted(arrivals, key=lambda one: (not one.origin.id, not owners.is_in_its_place(one))):
        known = owners.same_upload(arrival, present)
        student = record.students[known.student] if known else owners.owner_of(arrival)
        same_way = [one for one in record.work_of(student) if one.origin.platform == arrival.origin.platform]
        known = known or next((one for one in same_way if one.content == arrival.content), None)
        if not known:
            owners.add(arrival, student)
            if student.removed:
                record.notes.append(f"{student.name} was removed, and is back because of {arrival.file}.")
            student.removed = False
            new.append(arrival)
        else:
            again.append((known, arrival))
        present[(known or arrival).id] = arrival.download
    downloaded_again = {known.id for known, arrival in again if arrival.downloaded_at > known.downloaded_at}
    for known, arrival in again:
        known.first_downloaded_at = min(known.first_downloaded_at or arrival.downloaded_at, arrival.downloaded_at)
        known.downloaded_at = max(known.downloaded_at, arrival.downloaded_at)
    for known, arrival in again:
        student, was_replaced = record.students[known.student], bool(known.replaced_by)
        note_return(known, arrival, record.work_of(student), present)
        order_by_download(record.work_of(student))
        if was_replaced and not known.replaced_by:
            record.notes.append(f"{student}: {known.file}, which had been replaced, is back.")
    for arrival in new:
        student = record.students[arrival.student]
        work = record.work_of(student)
        note_replacements(arrival, work, present, owners.is_certain(arrival, student))
        order_by_download(work)
        _announce(record, arrival, student, new)
    _ask_about_renamed(record, new, present)
    return downloaded_again


def _announce(record: Record, arrival: HandIn, student: Student, new: list[HandIn]) -> None:
    """Say so if it changes what an earlier run counted."""
    work, origin = record.work_of(student), arrival.origin
    replaces_work = any(arrival.id in old.replaced_by and old not in new for old in work)
    if replaces_work and Versions(record.work_of(student, Unit.PROJECT)).counted is arrival:
        comment = " Your comment stays until you change it." if "comment" in student.entries else ""
        record.notes.append(f"{student}: {arrival.file} is newer than the work before it.{comment}")
    before = [old.origin for old in work if old.saved_at <= arrival.saved_at]
    if origin.order and any(old.order == origin.order and old.late != origin.late for old in before):
        now = "late" if origin.late else "on time"
        record.notes.append(f"{student}: {arrival.file} has not changed, but is now listed as {now}.")


def _ask_about_renamed(record: Record, new: list[HandIn], present: dict[str, str]) -> None:
    """A file that has gone from its download, and come back as somebody else's, must not count for both."""
    arrived = {one.content: one for one in new if not one.is_blank}
    given_again = {one.download for one in record.hand_ins if one.id in present}
    for old in record.hand_ins:
        student, again = record.students[old.student], arrived.get(old.content)
        is_gone = old.id not in present and old.download in given_again and not old.origin.id
        if again and is_gone and record.work_of(student) == [old]:
            student.question = (
                f"{old.file} has gone, and the same file has come as {again.file}. "
                "Under owner, say whose it is, or type new to keep both."
            )
