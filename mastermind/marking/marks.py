"""Work out a student's mark from the findings and the teacher's entries. Nothing here runs code or touches a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from mastermind.checks.messages.findings import Findings
from mastermind.checks.messages.points import Points, points
from mastermind.checks.messages.wording import FACTS
from mastermind.checks.project.schemes import Scheme
from mastermind.checks.project.verdict import Fact
from mastermind.marking import entries, outputs, worksheet
from mastermind.marking.entries import ADJUSTMENT, COMMENT, COUNTS, MARK
from mastermind.marking.gradebooks.gradebook import Person
from mastermind.marking.gradebooks.sheets import write_number
from mastermind.marking.hand_ins.hand_in import HandIn
from mastermind.marking.hand_ins.shapes import published_scorer
from mastermind.marking.hand_ins.versions import Versions
from mastermind.marking.record import Entry, Student


class Status(StrEnum):
    MARKED = "marked"
    REVIEW = "review"
    NOT_ATTEMPTED = "not attempted"
    UNREADABLE = "unreadable"


@dataclass
class KitsMark:
    """What the kit alone makes of one hand-in."""

    status: Status
    mark: float | None = None
    reason: str = ""  # For the teacher.
    findings: Findings = field(default_factory=Findings)
    points: list[Points] = field(default_factory=list)


def kits_mark(hand_in: HandIn, examined: Mapping[str, Findings], scheme: Scheme) -> KitsMark:
    if hand_in.work is None:
        return KitsMark(Status.UNREADABLE, reason=hand_in.problem.value if hand_in.problem else "")
    if hand_in.is_blank and not hand_in.lesson:
        reason = "The handout has none of the student's code in it."
        return KitsMark(Status.NOT_ATTEMPTED, 0, reason, points=[Points("No code yet", 0)])
    findings = examined.get(hand_in.id) or Findings()
    mark = scheme.mark(findings.faults) if findings.judged else None
    doubts = [doubt.reason for doubt in findings.review]
    if hand_in.work.code_in_prose and (doubts or mark != scheme.mark(())):
        doubts.insert(0, "Some code sits in a text cell, where it does not run.")
    if copied := published_scorer(findings.excerpt or "\n".join(hand_in.work.cells)):
        doubts.append("The function {} is the same as one in {}, apart from any names and comments.".format(*copied))
    if not doubts and (unseen := scheme.undecided(findings.faults, findings.unchecked)):
        doubts.append(f"The kit could not check this: {_listed(unseen)}.")
    if hand_in.lesson and (doubts or mark is None):  # Its faults may be the lesson's own bug hunts, so none is named.
        number = hand_in.lesson[1:].partition("_")[0]
        return KitsMark(Status.REVIEW, reason=" ".join([f"This looks like lesson {number}, not the project.", *doubts]))
    if mark is None:
        return KitsMark(Status.REVIEW, None, " ".join(doubts), findings)
    rows = points(scheme, findings.faults, findings.unchecked)
    if doubts:
        return KitsMark(Status.REVIEW, mark, " ".join(doubts), findings, rows)
    unmet = [fact for fact in findings.faults if scheme.counts(fact)]
    return KitsMark(Status.MARKED, mark, f"Not met: {_listed(unmet)}." if unmet else "", findings, rows)


def _listed(facts: Sequence[Fact]) -> str:
    return "; ".join(FACTS[fact].lower().replace(". ", ", and ") for fact in facts)


@dataclass(eq=False)
class Mark:
    """Everything that is reported about one student's project."""

    student: Student
    name: str  # As the gradebook spells it, and different from every classmate's.
    people: list[Person]
    versions: Versions
    entries: dict[str, Entry]
    scheme: Scheme
    examined: Mapping[str, Findings]
    clash: str = ""  # Something in overrides.csv that could not be used.
    moodles_doubt: str = ""  # Something about the work that only a fresh download from Moodle can settle.
    alike: list[str] = field(default_factory=list)  # Other students' names.
    only_lessons: bool = False

    def __post_init__(self) -> None:
        self.hand_in = self.versions.counted
        self.kits = kits_mark(self.hand_in, self.examined, self.scheme)
        self.findings = self.kits.findings
        self.stem = outputs.file_stem(self.student.name, self.student.id)
        self.late = self._is_late(self.hand_in)
        self.comment = self.entries[COMMENT].value if COMMENT in self.entries else ""
        self._typed = {
            box: entry.points or 0
            for box, entry in self.entries.items()
            if entry.out_of and entries.fits(box, entry, self.scheme)
        }
        self.overridden = MARK in self._typed

        self.points = list(self.kits.points)  # They add up to the mark.
        self.mark: float | None = None
        self.unadjusted: float | None = None
        if self.kits.mark is not None and self.hand_in.is_blank and not self.overridden and self.versions.rivals():
            self.kits = KitsMark(Status.REVIEW)  # A blank handout beside other work must not show as 0.
        if self.kits.mark is not None or self.overridden:
            self._add_up()

        about_entries = self._doubts_about_entries()
        doubts = [
            self.student.question,
            self.clash,
            *about_entries,
            *([] if self.overridden else self._doubts_about_work()),
        ]
        self.status = Status.REVIEW if any(doubts) else Status.MARKED if self.overridden else self.kits.status
        override = f"Teacher's override. The kit gave {self._kit_gives(self.hand_in)}." if self.overridden else ""
        self.reason = " ".join(filter(None, [*doubts, override, self._unused_points(), self.kits.reason]))

    @property
    def settled(self) -> bool:
        return self.status in (Status.MARKED, Status.NOT_ATTEMPTED)

    @property
    def in_force(self) -> bool:
        """Does it go in the gradebook? The teacher's own mark does, even while newer work waits for a look."""
        return self.settled or (self.overridden and not self.student.question and not self._on_another_scale())

    def _is_late(self, hand_in: HandIn) -> bool:
        is_listed_as_late = any(person.late for person in self.people)
        was_on_time = worksheet.was_on_time(hand_in, self.versions.all)
        return self.versions.is_late(hand_in) or (is_listed_as_late and not was_on_time)

    def _add_up(self) -> None:
        def change(what: str, amount: float) -> None:
            if round(amount, 2):
                self.points.append(Points(what, round(amount, 2)))

        def so_far() -> float:
            return round(sum(row.earned or 0 for row in self.points), 2)

        if self.kits.mark is not None:
            self.points += [Points(row, self._typed.get(row), worth) for row, worth in self.scheme.by_hand.items()]
            if Fact.PLAYABLE in self.findings.faults:
                change(
                    "The most for a game that cannot be played", min(self.scheme.most_for_a_broken_game - so_far(), 0)
                )
            if self.late:
                change("Handed in late", -min(self.scheme.late, so_far()))
        self._without_override = so_far()
        if self.overridden:
            change("Your teacher's own judgement", self._typed[MARK] - so_far())
        self.unadjusted = so_far()
        adjusted = min(max(so_far() + self._typed.get(ADJUSTMENT, 0), 0), self.scheme.total)
        change("Your teacher's adjustment", adjusted - so_far())
        self.mark = so_far()

    def _kit_gives(self, hand_in: HandIn) -> str:
        mark = kits_mark(hand_in, self.examined, self.scheme).mark
        if mark and self.scheme.late and self._is_late(hand_in):
            return f"{write_number(mark)} before the late penalty"
        return write_number(mark) or "no mark"

    def _with_marks(self, hand_ins: Sequence[HandIn]) -> str:
        return "; ".join(f"{one.label} (the kit gives {self._kit_gives(one)})" for one in hand_ins)

    def _doubts_about_work(self) -> list[str]:
        """What the teacher's own mark would settle."""
        versions = self.versions
        doubts = [] if versions.undecided else [self.moodles_doubt]
        if versions.undecided:
            doubts.append(
                f"{len(versions.latest)} different hand-ins, and the kit cannot tell which should count: "
                f"{self._with_marks(versions.latest)}. Pick one at the desk, or with an x under counts in "
                f"{outputs.OVERRIDES}. If one is another student's, pick it and say whose under owner."
            )
        elif self.hand_in.work and not versions.picked and versions.rivals():
            doubts.append(f"The work may be in another file: {'; '.join(one.file for one in versions.rivals())}.")
        origins = [one.origin for one in versions.all if one.program == self.hand_in.program]
        came_another_way = not any(origin.platform or origin.late for origin in origins)
        has_late_work = self.late or any(one.origin.late for one in versions.others)
        if self.scheme.late and came_another_way and has_late_work and not versions.undecided:
            doubts.append("Their other work was late, and nothing says when this came. Type a mark.")
        is_draft = not self.hand_in.origin.submitted or any(person.draft for person in self.people)
        if is_draft and self.hand_in.work and not self.hand_in.is_blank:
            doubts.append("It is a draft or a working file, which was never handed in.")
        waiting = [f"{row} (out of {worth:g})" for row, worth in self.scheme.by_hand.items() if row not in self._typed]
        if waiting and self.kits.status in (Status.MARKED, Status.REVIEW):
            doubts.append(f"To mark by hand: {'; '.join(waiting)}.")
        return doubts

    def _on_another_scale(self) -> dict[str, Entry]:
        return {box: entry for box, entry in self.entries.items() if entry.out_of and box not in self._typed}

    def _doubts_about_entries(self) -> list[str]:
        doubts = []
        if any(entries.is_about_older_work(box, entry, self.versions) for box, entry in self.entries.items()):
            newer = self.versions.latest[-1] if COUNTS in self.entries else self.hand_in
            newer = [newer, *self.versions.newer_but_unread()][-1]
            news = f"New work came after you typed: {self._with_marks([newer])}."
            if not self.hand_in.file:
                news = "You typed while they had work that is now another student's."
            if self.hand_in.unseen_change:
                news = self.moodles_doubt if self.overridden else "Their submission changed after you typed."
            doubts.append(
                f"{news} To keep yours, type = at the desk, or a comment in their last row of {outputs.OVERRIDES}."
            )
            if COUNTS in self.entries:
                doubts.append("To take the new work, pick it.")
            if self.overridden and self.kits.mark is not None:
                doubts.append("To take the kit's mark, rub yours out.")
        for box, entry in self._on_another_scale().items():
            typed = f"{write_number(entry.points)} out of {write_number(entry.out_of)}"
            doubts.append(
                f"Under another scheme you typed {typed} for {box}. It is not used: type a new one, or = at the desk."
            )
        for box in (MARK, ADJUSTMENT):
            if box in self._typed and self.entries[box].scheme != self.scheme.key:
                typed = f"{write_number(self._typed[box])} out of {self.scheme.total:g}"
                doubts.append(
                    f"You typed the {box} {typed} under another scheme. "
                    f"To keep it, type = at the desk, or {typed} in {outputs.OVERRIDES}."
                )
        return doubts

    def _unused_points(self) -> str:
        by_hand = [row for row in self.scheme.by_hand if row in self._typed]
        if not (self.overridden and by_hand and self._without_override != self.unadjusted):
            return ""
        advice = " Rub the mark out to use the points." if self.kits.mark is not None else ""
        rows = " and ".join(by_hand)
        return f"Your mark of {write_number(self.unadjusted)} stands, so nothing is added for {rows}.{advice}"
