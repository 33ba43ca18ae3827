"""Decide whose a new hand-in is, which row of the gradebook is theirs, and whom a typed name means.

The first of these that gives exactly one student decides:

1. the platform's id, together with the name beside it;
2. the one person in the gradebook whose name, login, address or id is in the path;
3. the name of the file or folder.

Otherwise the hand-in gets a student of its own, with a question for the teacher. Different names are never merged.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from mastermind.marking.gradebooks.gradebook import Gradebook, Person
from mastermind.marking.hand_ins import names
from mastermind.marking.hand_ins.hand_in import HandIn, Platform
from mastermind.marking.record import Record, Student

_TELL_ME = "Say whose it is under owner"


class Owners:
    """The record's students, arranged for finding one."""

    def __init__(self, record: Record, book: Gradebook | None) -> None:
        self._record = record
        self._book = book
        self._by_claim: dict[str, list[HandIn]] = defaultdict(list)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_place: dict[tuple[str, str], HandIn] = {}
        self._by_person: dict[str, Student] = {}
        for hand_in in record.hand_ins:
            self._index(hand_in)
        for student in record.students.values():
            self._by_name[names.key(student.name)].add(student.id)
            if len(student.people) == 1 and not self._is_group(student):
                self._by_person[student.people[0]] = student

    def _index(self, hand_in: HandIn) -> None:
        self._by_claim[hand_in.origin.claim].append(hand_in)
        self._by_name[names.key(hand_in.origin.name)].add(hand_in.student)
        self._by_place[hand_in.download, hand_in.file] = hand_in

    def _is_group(self, student: Student) -> bool:
        return any(self._book and self._book.members(one.origin) for one in self._record.work_of(student)[:1])

    def add(self, arrival: HandIn, student: Student) -> None:
        self._record.add(arrival, student)
        self._index(arrival)

    def is_certain(self, arrival: HandIn, student: Student) -> bool:
        """Does more than a file's name say that it is this student's?"""
        if arrival.origin.id or not self._book:
            return bool(arrival.origin.id)
        if [person.key for person in self._book.find(arrival)] != student.people or not student.people:
            return False
        # maria_garcia_lopez may be a new pupil's, so only a name that the student has used before will do.
        used = [names.key(one.origin.name) for one in self._record.work_of(student) if one is not arrival]
        is_just_their_name = self._book.named(arrival.origin.name) or names.says_nothing(arrival.origin.name)
        return bool(arrival.origin.platform or is_just_their_name) or names.key(arrival.origin.name) in used

    def is_in_its_place(self, arrival: HandIn) -> bool:
        return any(one.file == arrival.file for one in self._by_claim[arrival.origin.claim])

    def same_upload(self, arrival: HandIn, present: Collection[str]) -> HandIn | None:
        """The hand-in that this is a copy of. Namesakes may send the same file, so each is claimed only once."""
        migrated = self._by_place.get(("", arrival.file))  # Only its path and its code were kept.
        if migrated and migrated.unit == arrival.unit and migrated.program in (arrival.program, ""):
            migrated.take_content_of(arrival)
            return migrated
        copies = [one for one in self._by_claim[arrival.origin.claim] if one.content == arrival.content]
        in_place = [one for one in copies if one.file == arrival.file]
        return next(iter(in_place + [one for one in copies if one.id not in present]), None)

    def owner_of(self, arrival: HandIn) -> Student:
        origin = arrival.origin
        is_an_account = origin.id or origin.platform == Platform.TEAMS  # Teams gives each student a folder.
        earlier = self._by_claim[origin.claim]
        holders = {one.student for one in earlier if not one.reassigned}
        if is_an_account and len(holders) == 1:
            return self._record.students[holders.pop()]
        people = self._book.find(arrival) if self._book else []
        # The teacher may have meant that one file, or all that come under that name. Only the gradebook can tell.
        if earlier and not holders and (not people or origin.platform == Platform.TEAMS):
            other, student = self._record.students[earlier[-1].student], self._new_student(arrival)
            student.question = f"You gave their earlier work to {other}. {_TELL_ME}, or type new to keep it apart."
            return student
        saved_again = self._by_place.get((arrival.download, arrival.file))
        if saved_again and not saved_again.reassigned:
            student = self._record.students[saved_again.student]
            # Anybody's file may be project.ipynb, and a name that the teacher had to settle may be the other student's.
            fits_others = names.says_nothing(origin.name) or any(one.key not in student.people for one in people)
            if not (student.people and fits_others):
                is_shared = self._book and not people and len(self._book.with_words(origin.name)) > 1
                return self._new_student(arrival) if is_shared else student
        if len(people) == 1 and not (self._book and self._book.members(origin)):
            listed = self._by_person.get(people[0].key)
            if listed and self._may_be_theirs(listed, arrival):
                return listed
        if people or names.says_nothing(origin.name):
            return self._new_student(arrival)
        return self._by_its_name(arrival)

    def _may_be_theirs(self, student: Student, arrival: HandIn) -> bool:
        is_in_doubt = self._has_another_id(student, arrival) or self._is_in_another_class(student, arrival)
        return not is_in_doubt and not self._is_in_anothers_folder(arrival)

    def _is_in_anothers_folder(self, arrival: HandIn) -> bool:
        """In "Jo Smith/Copy of Max Green.py", the gradebook knows only Max, but the work may well be Jo's."""
        origin = arrival.origin
        folders = "/".join([*arrival.file.split("/")[:-1], origin.name])
        if not self._book or origin.platform or self._book.find(replace(arrival, file=folders, download="")):
            return False
        names_only_them = self._book.named(names.person_in(arrival.name))
        return names.looks_like_a_full_name(origin.name) or not (names_only_them or names.says_nothing(arrival.name))

    def _by_its_name(self, arrival: HandIn) -> Student:
        namesakes = [one for one in self.called(arrival.origin.name) if not self._has_another_id(one, arrival)]
        fitting = [one for one in namesakes if not self._is_in_another_class(one, arrival)]
        if len(fitting) == 1:
            return fitting[0]
        student = self._new_student(arrival)
        if namesakes:
            others = " or ".join(str(one) for one in namesakes)
            student.question = f"This may be the work of {others}. {_TELL_ME}, or type new for another student."
        return student

    def called(self, name: str) -> list[Student]:
        """The students who have this name, or have handed work in under it."""
        found = set(self._by_name.get(names.key(name), ()))
        for spelling in [] if found else names.run_together(name):
            found |= {one.student for one in self._named_by_canvas(spelling)}
        return [self._record.students[id] for id in sorted(found) if id in self._record.students]

    def _named_by_canvas(self, spelling: str) -> list[HandIn]:
        students = [self._record.students[id] for id in self._by_name.get(spelling, ())]
        return [
            one
            for student in students
            for one in self._record.work_of(student)
            if one.origin.platform == Platform.CANVAS
        ]

    def _has_another_id(self, student: Student, arrival: HandIn) -> bool:
        origins = [one.origin for one in self._record.work_of(student) if one.unit == arrival.unit]
        ids = {origin.id for origin in origins if origin.platform == arrival.origin.platform} - {""}
        return bool(arrival.origin.id and ids) and arrival.origin.id not in ids

    def _is_in_another_class(self, student: Student, arrival: HandIn) -> bool:
        """Has the student handed in the same piece of work, in a class folder of another name?"""
        same_task = [
            one for one in self._record.work_of(student) if (one.unit, one.lesson) == (arrival.unit, arrival.lesson)
        ]
        classes = {one.origin.folder for one in same_task if not one.origin.platform} - {""}
        return (
            not arrival.origin.platform
            and bool(arrival.origin.folder and classes)
            and arrival.origin.folder not in classes
        )

    def _new_student(self, arrival: HandIn) -> Student:
        student = self._record.new_student(arrival.origin.name)
        self._link(student, [arrival])
        return student

    def link_to_gradebook(self) -> None:
        """Find a row for each student who has none in this gradebook."""
        if not (book := self._book):
            return
        unlisted = {
            student: self._record.work_of(student)
            for student in self._record.students.values()
            if not student.removed and (book.people.keys().isdisjoint(student.people) or self._is_group(student))
        }
        claims = Counter(row for work in unlisted.values() for row in {row for one in work for row in book.find(one)})
        contested = {row for row, students in claims.items() if students > 1}
        for student, work in unlisted.items():
            self._link(student, work, contested)

    def _link(self, student: Student, work: Sequence[HandIn], contested: Collection[Person] = ()) -> None:
        """`contested` rows fit several students, so only the platform's own id can give one to this student."""
        if not self._book:
            return
        if members := [person for one in work[:1] for person in self._book.members(one.origin)]:
            student.people = [person.key for person in members]
            return
        found = {person.key: person for one in work for person in self._book.find(one)}
        if student.confirmed or not work:  # The teacher has said what the name is.
            found = {person.key: person for person in self._book.named(student.name)}
        same_account = [one for one in found.values() if not any(map(one.has_another_account_than, student.people))]
        people = same_account or list(found.values())
        is_in_doubt = not student.confirmed and any(map(self._is_in_anothers_folder, work))
        is_in_doubt |= not same_account
        ids = {one.origin.id for one in work if one.origin.id}
        is_in_doubt |= not student.confirmed and any(one in contested and one.id not in ids for one in people)
        if len(people) == 1 and people[0].key not in self._by_person and not is_in_doubt:
            self._give_row(student, people[0])
        elif student.confirmed:
            return
        elif namesakes := people or self._book.named(student.name):
            listed = " or ".join(map(self._book.label, namesakes))
            student.question = f"This may be the work of {listed}. {_TELL_ME}, or type new for another student."
        elif not any(one.origin.id for one in work):
            student.question = f"Nobody in the gradebook has this name. {_TELL_ME}, or type new to keep it apart."

    def _give_row(self, student: Student, person: Person) -> None:
        student.people = [person.key]
        student.question = ""
        self._by_person[person.key] = student

    def ask_if_namesakes_fit(self, written: str, student: Student) -> None:
        """A name may have been typed before the gradebook showed that two people have it."""
        if self._book and not student.confirmed and len(people := self._book.named(written)) > 1:
            listed = " or ".join(map(self._book.label, people))
            student.question = (
                f"What you typed for {written} may be for {listed}. If it is for the other, rub it out, and add a "
                "row with one of those. Then type new under owner here."
            )

    def meant_by(self, written: str) -> Student:
        """The student whom a teacher means by a name or an id. Someone who is only in the gradebook is added."""
        if written.upper() in self._record.students:
            return self._record.students[written.upper()]
        people = self._book.named(written) if self._book else []
        if not (self._book and people):
            match self.called(written) or self._with_platform_id(written):
                case [student]:
                    return student
                case []:
                    raise ValueError(f"No student is called {written}.")
                case several:
                    raise ValueError(
                        f"{written} may be {' or '.join(one.id for one in several)}. Type one of those ids."
                    )
        if len(people) > 1:
            raise ValueError(f"{written} may be {' or '.join(map(self._book.label, people))}. Type one of those.")
        if people[0].key not in self._by_person:
            groups = [one.id for one in self._record.students.values() if people[0].key in one.people]
            student = self._record.new_student(people[0].name)
            student.group = "".join(groups[:1])
            self._give_row(student, people[0])
        return self._by_person[people[0].key]

    def successor_to(self, student: Student) -> Student:
        """A new student, with the name and the gradebook's row of one whose work turns out to be somebody else's."""
        successor = self._record.new_student(student.name)
        successor.people, student.people = student.people, []
        self._by_person |= dict.fromkeys(successor.people[:1], successor)
        return successor

    def _with_platform_id(self, written: str) -> list[Student]:
        found = {one.student for one in self._record.hand_ins if one.origin.id == written}
        return [self._record.students[id] for id in sorted(found)]

    def answers_to(self, student: Student, name: str) -> bool:
        """Is this one of the student's names: in the record, on a hand-in, or in the gradebook?"""
        listed = [person.key for person in self._book.named(name)] if self._book else []
        return student in self.called(name) or not set(listed).isdisjoint(student.people)
