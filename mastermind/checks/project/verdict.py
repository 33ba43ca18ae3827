"""What was decided about a program, as data. messages/wording.toml has the words for each fact and finding."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from mastermind.checks.project.answers import Answer, Answers
from mastermind.checks.project.pairs import Pair
from mastermind.checks.project.playing import Transcript
from mastermind.checks.running.guard import Line, Run


class Fact(StrEnum):
    """Something that should hold of a project, in the order in which a student should fix them."""

    GREENS = auto()
    YELLOWS = auto()
    FUNCTIONS = auto()
    PLAYABLE = auto()
    REPEATS = auto()
    WORDS = auto()
    ORDER = auto()
    REDS = auto()
    ZEROS = auto()
    WIN_WORDING = auto()
    COLUMNS = auto()
    ATTEMPTS = auto()
    SECRET_RANGE = auto()


COUNTING = (Fact.GREENS, Fact.YELLOWS, Fact.REPEATS)
FORMAT = (Fact.WORDS, Fact.ORDER, Fact.REDS)


@dataclass
class Counterexample:
    """The simplest pair that shows a fault, and what is known about the others that do."""

    answers: Answers
    pair: Pair
    failing: int
    shared: list[str] = field(default_factory=list)  # Features that every failing pair has.
    right: list[str] = field(default_factory=list)  # Groups of pairs that are all right.
    of_format: bool = False  # Then `failing` counts only this fault, and otherwise every wrong count.
    out_of_reach: bool = False  # The game cannot be made to play this pair.
    played: Answer | None = None  # What the game showed for this pair, where the answers are a scorer's.

    @property
    def answer(self) -> Answer:
        return self.played or self.answers.examples[self.pair]


@dataclass
class Finding:
    """One thing that the judge found, before it is put into words."""

    kind: str  # Its entry in wording.toml.
    mistake: str = ""  # Its entry in mistakes.toml, if it is a known mistake.
    example: Counterexample | None = None
    run: Run | None = None  # One that crashed or never finished.
    line: Line | None = None
    evidence: dict[str, Any] = field(default_factory=dict)  # Values for the gaps in its wording.


def finding(kind: str, mistake: str = "", run: Run | None = None, **evidence: Any) -> Finding:
    return Finding(kind, mistake, run=run, evidence=evidence)


def about_game(kind: str, game: Transcript, mistake: str = "") -> Finding:
    """A finding whose evidence is a whole game."""
    guesses = [turn.guess for turn in game.exchanges]
    run = game.run if game.crashed else None
    at_menus = [one.answer or "just Enter" for one in game.typed[: len(game.menus_answered)]]
    return finding(kind, mistake, run, secret=game.secret, guesses=guesses, shown=game.reply, at_menus=at_menus)


@dataclass
class Verdict:
    judged: bool = False  # Were its greens and yellows seen at all?
    faults: dict[Fact, Finding] = field(default_factory=dict)
    checked: set[Fact] = field(default_factory=set)  # The facts that were seen to hold, or not to.
    assumed_faults: set[Fact] = field(default_factory=set)  # Not seen, but counted until a teacher looks.
    doubts: list[Finding] = field(default_factory=list)  # Reasons for a person to look.
    remarks: list[Finding] = field(default_factory=list)  # Worth fixing, but no part of any scheme.

    def decide(self, fact: Fact, fault: Finding | None) -> None:
        """Note that a fact holds, or why it does not. The first fault found is the one that is kept."""
        self.checked.add(fact)
        if fault:
            self.faults.setdefault(fact, fault)

    def broken(self, fault: Finding) -> None:
        """Note that the game cannot be played as it should be, which caps the mark and calls for a review."""
        self.decide(Fact.PLAYABLE, fault)
        self.doubts.append(fault)

    def unread(self, limit: Finding) -> None:
        """Note that the kit could not follow the game. The mark is held back as if it were broken, with no blame."""
        self.broken(limit)
        self.assumed_faults.add(Fact.PLAYABLE)

    def fails(self, *facts: Fact) -> bool:
        return any(fact in self.faults for fact in facts)
