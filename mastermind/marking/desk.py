"""The marking desk: one student at a time, in a notebook.

The browser holds every student's boxes, so that it can go on while Python is busy. It sends each entry with the id of
the student who was on screen, and keeps it until Python says that it is in the record.
"""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mastermind.boards import drawing
from mastermind.marking import entries, outputs, record, transfers
from mastermind.marking.entries import ADJUSTMENT, COMMENT, COUNTS, MARK, OWNER
from mastermind.marking.gradebooks.sheets import write_number
from mastermind.marking.hand_ins.hand_in import HandIn
from mastermind.marking.marks import Mark, kits_mark
from mastermind.marking.migration import open_class
from mastermind.marking.pages import reports
from mastermind.marking.results import Results

_TEMPLATES = Path(__file__).with_name("pages") / "templates"
_SECONDS_TO_WAIT = 1
_ACCEPT = "="
_PAGES = {
    "Class page": outputs.INDEX,
    "Every student's page": outputs.EVERY_PAGE,
    "Questions": outputs.QUESTIONS,
    "Alike": outputs.ALIKE,
}


class Desk(anywidget.AnyWidget):  # type: ignore[misc, unused-ignore]
    """Settle the marks in a results folder that `mark` has written."""

    _esm = (_TEMPLATES / "desk.js").read_text(encoding="utf-8")
    _css = drawing.STYLE + (_TEMPLATES / "desk.css").read_text(encoding="utf-8")
    _folder: Any = traitlets.Unicode().tag(sync=True)  # It names this desk's unsaved entries in the browser.

    def __init__(self, out: str | os.PathLike[str]) -> None:
        self._path = Path(out).resolve()
        if not any((self._path / name).exists() for name in (outputs.RECORD, outputs.BACKUP, outputs.MARKS)):
            raise ValueError(f"{self._path} holds no class. Mark into it first.")
        self._as_of: object = None
        self._sent: dict[str, Mark] = {}
        with record.locked(self._path, _SECONDS_TO_WAIT):
            self._catch_up()
        super().__init__(_folder=outputs.digest(str(self._path)))
        self.on_msg(lambda _widget, request, _buffers: self._receive(request))

    def _stamps(self) -> object:
        paths = [self._path / outputs.RECORD, self._path / outputs.OVERRIDES]
        return [(path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.exists()]

    def _catch_up(self) -> None:
        """The class may have been marked again, and overrides.csv saved from a spreadsheet."""
        if self._stamps() != self._as_of:
            room = open_class(self._path)
            inbox = room.read_inbox()
            room.save()
            self._results = Results(room, inbox)
            self._results.publish()
            self._as_of = self._stamps()

    def _receive(self, request: dict[str, Any]) -> None:
        """Answer a request: to open the desk, to save an entry, or to show a student's work or a page."""
        try:
            with record.locked(self._path, _SECONDS_TO_WAIT):
                self._catch_up()
                if "open" in request:
                    self._sent = {}
                if "entry" in request:
                    self._save(request["entry"])
                self.send(self._news() | self._shown(request))
                if "entry" in request:
                    self._results.publish()
        except (ValueError, OSError) as problem:  # An exception in a callback is invisible, so it goes on the desk.
            self.send({"trouble": str(problem)})

    def _save(self, entry: dict[str, Any]) -> None:
        try:
            self._enter(entry)
            self._results.room.save()
        except (ValueError, OSError) as problem:
            self._as_of = self._as_of if isinstance(problem, ValueError) else None
            self.send(self._news() | {"refused": entry["key"], "why": str(problem)})
            return
        self._as_of = self._stamps()
        self.send(self._news() | {"saved": entry["key"]})

    def _enter(self, entry: dict[str, Any]) -> None:
        """Check all of an entry, and only then store it."""
        results, room = self._results, self._results.room
        if entry["student"] not in results.marks:
            raise ValueError("That student is no longer in this class.")
        mark = results.marks[entry["student"]]
        typed = {box: value.strip() for box, value in entry["changes"].items()}
        self._check(mark, typed, entry)
        owner = typed.pop(OWNER, "")
        accept = typed.get(MARK) == _ACCEPT and typed.pop(MARK)
        picked = next((one for one in mark.versions.all if one.id == typed.get(COUNTS)), mark.hand_in)
        if accept and not mark.overridden and self._kits_mark(picked) is None:
            raise ValueError("There is no mark to accept. Type one.")
        owners = room.owners() if owner else None
        if owners:
            transfers.owner_meant(owners, owner)

        entries.enter(room.record, mark.student, typed, room.scheme)
        if accept or typed.get(MARK):
            entries.confirm(room.record, mark.student, room.scheme)
        results.settle(mark.student)
        now = results.marks[mark.student.id]
        if accept and not now.settled and not now.overridden and not mark.student.question:
            entries.enter(room.record, mark.student, {MARK: write_number(now.unadjusted or 0)}, room.scheme)
            results.settle(mark.student)
        if owners:
            transfers.set_owners(room.record, owners, {mark.student: owner})
            results.settle_all()

    def _check(self, mark: Mark, typed: dict[str, str], entry: dict[str, Any]) -> None:
        now = self._values(mark)
        if entry["about"] != self._about(mark) or not typed.keys() <= now.keys():
            raise ValueError("New work or a new scheme has come meanwhile. Look again, and press Enter to save this.")
        for box, value in typed.items():
            if now[box] not in (entry["before"][box], value):
                raise ValueError(f"Meanwhile the {box} was changed to: {now[box]}. Press Enter again to replace that.")
            if value != _ACCEPT and (problem := entries.problem_with(box, value, mark.scheme)):
                raise ValueError(problem)

    def _about(self, mark: Mark) -> str:
        return outputs.digest([mark.scheme.key, [one.id for one in mark.versions.all]])

    def _kits_mark(self, hand_in: HandIn) -> float | None:
        any_mark = next(iter(self._results.marks.values()))
        return kits_mark(hand_in, any_mark.examined, any_mark.scheme).mark

    def _values(self, mark: Mark) -> dict[str, str]:
        values = dict.fromkeys(entries.boxes(mark.scheme), "")
        for box, entry in mark.entries.items():
            if not entry.out_of or entries.fits(box, entry, mark.scheme):
                values[box] = entry.value
        return values | {COUNTS: "" if mark.versions.undecided else mark.hand_in.id}

    def _news(self) -> dict[str, Any]:
        """The students who have changed since the browser last heard, and what is true of the whole class."""
        results, room = self._results, self._results.room
        changed = [mark for id, mark in results.marks.items() if self._sent.get(id) is not mark]
        gone = list(self._sent.keys() - results.marks.keys())
        self._sent = dict(results.marks)
        labels = {row: f"{row}, out of {worth:g}" for row, worth in room.scheme.by_hand.items()}
        labels |= {MARK: f"Your mark, out of {room.scheme.total:g}", ADJUSTMENT: "Adjustment, such as -2"}
        labels |= {COMMENT: "Comment", OWNER: "Owner, if not theirs"}
        comments = Counter(mark.comment for mark in results.marks.values() if mark.comment)
        news = {
            "students": [self._summary(mark) for mark in sorted(changed, key=lambda mark: mark.settled)],
            "gone": gone,
            "labels": list(labels.items()),
            "comments": [comment for comment, _ in comments.most_common(30)],
            "pages": list(_PAGES.items()),
            "notes": results.notes,
        }
        if len(changed) == len(results.marks):
            listed = [room.book.label(person) for person in room.book.people.values()] if room.book else []
            news["owners"] = [*(listed or (mark.name for mark in changed)), transfers.NEW, transfers.NOBODY]
        return news

    def _summary(self, mark: Mark) -> dict[str, Any]:
        versions = mark.versions.worth_examining
        return {
            "id": mark.student.id,
            "name": mark.name,
            "settled": mark.settled,
            "asksOwner": bool(mark.student.question),
            "about": self._about(mark),
            "values": self._values(mark),
            "files": [[one.id, self._describe(one)] for one in versions] if len(versions) > 1 else [],
            "page": f"{outputs.PAGES}/{mark.stem}.html",
            "heading": reports.render("desk-heading.html", mark=mark),
        }

    def _describe(self, hand_in: HandIn) -> str:
        """The mark comes first, since a long file name is cut off."""
        return f"Kit: {write_number(self._kits_mark(hand_in)) or 'no mark'} · {'/'.join(hand_in.label.split('/')[-2:])}"

    def _shown(self, request: dict[str, Any]) -> dict[str, Any]:
        marks = self._results.marks
        shown: dict[str, Any] = {}
        if ids := [id for id in request.get("work", []) if id in marks]:
            shown["work"] = {id: reports.render("desk-body.html", mark=marks[id]) for id in ids}
        pages = {*_PAGES.values(), *(f"{outputs.PAGES}/{mark.stem}.html" for mark in marks.values())}
        if request.get("page") in pages:
            shown["page"] = (self._path / request["page"]).read_text(encoding="utf-8")
        return shown

    def __repr__(self) -> str:
        return "Desk: run this cell in JupyterLab to use it"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return {**data, "text/plain": repr(self)}, metadata
