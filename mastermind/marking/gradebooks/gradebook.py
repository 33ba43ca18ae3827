"""The people in a gradebook, and which of them a hand-in or a typed name means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from mastermind.marking.gradebooks.sheets import Sheet
from mastermind.marking.hand_ins import names
from mastermind.marking.hand_ins.hand_in import HandIn, Origin, Platform

_LONGEST_NAME = 8  # Words. An e-mail address can have several.


@dataclass(eq=False)
class Person:
    row: int  # In the sheet.
    name: str
    id: str = ""  # The platform's own.
    logins: list[str] = field(default_factory=list)  # E-mail addresses, usernames and school numbers.
    groups: list[str] = field(default_factory=list)
    draft: bool = False
    has_no_work: bool = False  # As far as the platform knew when this was exported.
    submitted_at: str = ""  # As the platform writes it.
    late: bool = False
    locked: bool = False
    key: str = ""  # The same in next week's export.

    @property
    def on_time(self) -> bool:
        return not (self.late or self.draft or self.has_no_work)

    def has_another_account_than(self, key: str) -> bool:
        """Is that the key of a namesake in another gradebook: with another address, or another number?"""
        accounts = [one.rpartition("|")[2].casefold() for one in (key, self.key)]
        are_of_a_kind = all("@" in one for one in accounts) or all(map(str.isdecimal, accounts))
        return are_of_a_kind and accounts[0] != accounts[1]


@dataclass
class Column:
    """Where the marks go."""

    place: int
    heading: str
    maximum: float | None


class Gradebook:
    """A gradebook or a roster. Each kind says which of its columns could take the marks."""

    platform = Platform.NONE
    comments: int | None = None  # The column for them.

    def __init__(self, sheet: Sheet, name: str, people: Iterable[Person]) -> None:
        self.sheet = sheet
        self.name = name
        self.people: dict[str, Person] = {}
        self._by_id: dict[str, set[Person]] = defaultdict(set)
        self._as_written: dict[str, set[Person]] = defaultdict(set)
        self._in_any_order: dict[str, set[Person]] = defaultdict(set)
        self._by_word: dict[str, set[Person]] = defaultdict(set)
        self._by_group: dict[str, list[Person]] = defaultdict(list)
        people = list(people)
        self._uses = Counter(person.name for person in people)
        for person in people:
            self._add(person)

    def _add(self, person: Person) -> None:
        person.key = "|".join([person.name, person.id or "".join(person.logins[:1])])
        if self._uses[person.name] > 1 and not (person.id or person.logins):
            person.key = "|".join(self.sheet.rows[person.row])  # Only the rest of the row tells them apart.
        while person.key in self.people:
            person.key += "|"
        self.people[person.key] = person
        for login in [*person.logins, *(login.partition("@")[0] for login in person.logins)]:
            index = self._by_id if login.isdecimal() else self._as_written
            index["".join(names.plain_words(login))].add(person)
        self._by_id[person.id].add(person)
        for spelling in names.run_together(person.name):
            self._in_any_order[spelling].add(person)
        self._as_written["".join(names.plain_words(person.name))].add(person)
        for word in names.plain_words(person.name):
            self._by_word[word].add(person)
        for group in person.groups:
            self._by_group["".join(names.plain_words(group))].append(person)

    def column(self, asked: str, remembered: str, maximum: float | None) -> Column:
        raise NotImplementedError

    def kept_columns(self, column: Column) -> list[int]:
        """Those that go in the upload."""
        return list(range(len(self.sheet.headings)))

    def uses_decimal_commas(self, column: Column) -> bool:
        return self.sheet.delimiter == ";"

    def label(self, person: Person) -> str:
        """A name that no other row has."""
        if not person.name:
            return f"Participant {person.id}"  # Blind marking gives no names.
        if self._uses[person.name] == 1:
            return person.name
        return f"{person.name} ({next(iter(person.logins), '') or person.id or f'row {self.sheet.lines[person.row]}'})"

    def members(self, origin: Origin) -> list[Person]:
        """The people in the Moodle group that handed this in. A group's id may also be some participant's."""
        if origin.platform != Platform.MOODLE or self._with_id(origin.id) & self._spelled(origin.name):
            return []
        return self._by_group.get("".join(names.plain_words(origin.name)), [])

    def named(self, written: str) -> list[Person]:
        """Those whose name, label, login or id is just this."""
        found = self._spelled(written) or self._with_id(written)
        if (not found and "(" in written) or written.startswith("Participant "):
            found = {one for one in self.people.values() if written in (self.label(one), f"{one.name} ({one.id})")}
        return sorted(found, key=lambda person: person.row)

    def with_words(self, written: str) -> set[Person]:
        """Those whose name has all of these words, as every Ben has "Ben"."""
        having = [self._by_word[word] for word in names.plain_words(written)]
        return set.intersection(*having) if having else set()

    def find(self, hand_in: HandIn) -> list[Person]:
        """Those whom a hand-in's path names. It is theirs if there is exactly one."""
        origin = hand_in.origin
        if origin.platform:
            parts = [origin.name, origin.id] if origin.platform == Platform.BLACKBOARD else [origin.name]
        else:
            parts = hand_in.file.split("/")
            parts += [] if any(self._mentions(parts, origin)) else [origin.name, PurePath(hand_in.download).name]
        mentions = list(self._mentions(parts, origin))
        found = set.intersection(*mentions) or set.union(*mentions) if mentions else set()
        if origin.platform and origin.platform == self.platform:
            found = self._by_account(origin, found)
        elif not found and origin.name.isdecimal():
            found = self._with_id(origin.name)
        if len(found) > 1:
            found = {person for person in found if self._is_told_apart(person, found, hand_in)} or found
        return sorted(found, key=lambda person: person.row)

    def _by_account(self, origin: Origin, named: set[Person]) -> set[Person]:
        """The platform's own id decides, unless the name beside it is somebody else's."""
        with_id = self._with_id(origin.id)
        if named:
            return with_id & named
        # In room_101_106_9006_game.py, the group is room_101 if the class has a student 106.
        has_third_number = origin.saved_as and re.match(r"\d{3,}_", origin.saved_as[0])
        return (has_third_number and self._with_id(str(origin.order))) or with_id

    def _with_id(self, id: str) -> set[Person]:
        return self._by_id.get(id, set()) if id else set()

    def _spelled(self, written: str) -> set[Person]:
        """Word order counts where it can, so that Kim Lee is never taken for her classmate Lee Kim."""
        spelling = "".join(names.plain_words(written))
        return (self._as_written.get(spelling) or self._in_any_order.get(spelling, set())) if spelling else set()

    def _mentions(self, parts: list[str], origin: Origin) -> Iterator[set[Person]]:
        """For each name or login in these parts of a path, the people who have it."""
        if origin.platform == Platform.CANVAS:  # It puts the surname first, and does not show where that ends.
            yield from filter(None, [self._in_any_order.get("".join(names.plain_words(origin.name)))])
        for phrase in (phrase for part in parts for phrase in re.split(r" - |[()\[\]]", names.stem(part))):
            if origin.platform != Platform.CANVAS or "_" in phrase:
                yield from self._mentions_in(phrase.strip())

    def _mentions_in(self, phrase: str) -> Iterator[set[Person]]:
        """The longest runs of words that are somebody's name. "Mary Ann Lee" is not Ann Lee's, though."""
        words = names.plain_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", phrase))
        shortest = len(words) if names.looks_like_a_full_name(phrase) else 1
        taken: set[int] = set()
        for length in range(min(len(words), _LONGEST_NAME), max(shortest, 1) - 1, -1):
            runs = [range(start, start + length) for start in range(len(words) - length + 1)]
            for run in [run for run in runs if not taken >= set(run)]:
                written = " ".join(words[run.start : run.stop])
                if (people := self._spelled(written)) and not names.says_nothing(written):
                    taken.update(run)
                    yield people | self._also_meant(people, written, words[: run.start] + words[run.stop :])

    def _also_meant(self, people: set[Person], written: str, beside: list[str]) -> set[Person]:
        """ana_silva_c may be Ana Silva's file, or Ana Silva Costa's."""
        with_those_words, matched = self.with_words(written), written.split()
        if people.isdisjoint(with_those_words):  # Ann Li's login, ali, is also Ali Khan's name.
            return with_those_words
        found = set()
        for person in with_those_words:
            if any(word.startswith(tuple(beside)) for word in names.plain_words(person.name) if word not in matched):
                found.add(person)
        return found

    def _is_told_apart(self, person: Person, namesakes: set[Person], hand_in: HandIn) -> bool:
        """Does the path have something of this person's that no namesake has: an accent, an id, or a class?"""
        in_path = {names.key(folder) for folder in hand_in.file.split("/")[:-1]}
        in_path |= {names.key(hand_in.origin.name), hand_in.origin.id, *re.findall(r"\d{3,}", hand_in.origin.name)}

        def has(who: Person) -> set[str]:
            cells = zip(self.sheet.headings, self.sheet.rows[who.row], strict=False)
            return {
                names.key(text) for heading, cell in cells if cell for text in (cell, f"{heading} {cell}")
            } & in_path

        return bool(has(person).difference(*(has(other) for other in namesakes - {person})))
