"""Some versions of Moodle give each member a copy of their group's work, in a folder called "Group 1-Name".

Each member is then a student with a mark of their own, so the kit asks when their work or their marks may differ.
"""

from collections import defaultdict
from collections.abc import Mapping

from mastermind.marking.classroom import Classroom
from mastermind.marking.entries import ADJUSTMENT, MARK
from mastermind.marking.hand_ins.hand_in import HandIn
from mastermind.marking.record import Student


class Partners:
    def __init__(self, room: Classroom, counted: Mapping[str, HandIn]) -> None:
        """`counted` gives each student's work, by their id."""
        self._room = room
        self._students = room.record.students
        self._counted = counted
        members = defaultdict(list)
        for id, hand_in in counted.items():
            for person in room.people_of(self._students[id]):
                for group in person.groups:
                    if hand_in.origin.folder.startswith(f"{group}-"):
                        members[group].append(id)
        self._team = {id: team for team in members.values() for id in team}

    def of(self, id: str) -> list[str]:
        return [other for other in self._team.get(id, []) if other != id]

    def doubt(self, student: Student) -> str:
        for id in self.of(student.id):
            own, theirs = self._counted[student.id], self._counted[id]
            is_newer = (theirs.saved_at, len(theirs.id), theirs.id) > (own.saved_at, len(own.id), own.id)
            if is_newer and theirs.work and theirs.program != own.program:
                return f"Their group also handed in {theirs.file}, which is different. Download the whole group's work."
            if _is_changed(self._students[id]) and not _is_changed(student):
                partner = self._room.people_of(self._students[id])[0]
                return (
                    f"You changed the mark of their partner, {partner.name}. "
                    "Type a mark or an adjustment here too. An adjustment of 0 keeps the kit's mark."
                )
        return ""


def _is_changed(student: Student) -> bool:
    return MARK in student.entries or ADJUSTMENT in student.entries
