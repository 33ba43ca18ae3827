"""What was seen when a student's program ran. Marks and reports are worked out from this alone."""

from dataclasses import dataclass, field
from typing import Any

from mastermind.feedback import diagnosis, faults
from mastermind.feedback.answers import Answers
from mastermind.feedback.mistakes.game import LOST_ZERO
from mastermind.feedback.result import Advice, Example

Source = tuple[Answers, diagnosis.Retry]


@dataclass
class Findings:
    judged: bool = False  # Were its greens and yellows seen at all?
    faults: dict[str, Advice] = field(default_factory=dict)  # By the names that schemes.py uses.
    review: list[tuple[str, Advice]] = field(default_factory=list)  # The teacher's reason, and the student's advice.
    mistakes: list[str] = field(default_factory=list)
    method: str = ""  # What was tried, in a sentence.
    worked: list[str] = field(default_factory=list)  # Its counts on the worked examples, as words.
    unchecked: list[str] = field(default_factory=list)  # Faults that it could have, unseen.
    remarks: list[Advice] = field(default_factory=list)  # Worth fixing, but no part of any scheme.

    def fault(self, name: str, advice: Advice) -> None:
        self.faults.setdefault(name, advice)
        self._name(advice.mistake)

    def doubt(self, reason: str, advice: Advice) -> None:
        self.review.append((reason, advice))
        self._name(advice.mistake)

    def _name(self, mistake: str) -> None:
        if mistake and mistake not in self.mistakes:
            self.mistakes.append(mistake)

    def judge(self, counted: list[Source], shown: Source) -> None:
        """Note the faults in the counts of some answers, and in the layout of those that the player is shown."""
        self.judged = True
        found = faults.find_faults([answers for answers, _ in counted], shown[0])
        layout = {mistake.about: mistake for mistake in diagnosis.name_layout(shown[0])} if found else {}
        for answers, retry in dict([*counted, shown]).items():
            own = {name: test for name, (source, test) in found.items() if source is answers}
            named = diagnosis.name_counting(answers) if own else []
            counting = next((mistake for mistake in named if mistake is not LOST_ZERO), None)
            for name, test in own.items():
                lost_zero = LOST_ZERO if LOST_ZERO in named else None
                mistake = layout.get(name) if name in faults.FORMAT else lost_zero if name == "zeros" else counting
                topic = name if name in faults.FORMAT else "counts"
                self.fault(name, diagnosis.advise(answers, test, topic, mistake, retry))

    def to_fix(self) -> list[Advice]:
        """A game that cannot be played comes after wrong colours, since most students write the scorer first."""
        basics = [advice for name, advice in self.faults.items() if name in ("greens", "yellows")]
        distinct: dict[str, Advice] = {}
        for advice in [*basics, *(advice for _, advice in self.review), *self.faults.values(), *self.remarks]:
            distinct.setdefault(advice.mistake or advice.headline, advice)
        return list(distinct.values())

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Findings":
        def advice(fields: dict[str, Any]) -> Advice:
            return Advice(**{**fields, "example": fields["example"] and Example(**fields["example"])})

        found = {name: advice(fields) for name, fields in data["faults"].items()}
        review = [(why, advice(fields)) for why, fields in data["review"]]
        return cls(**{**data, "faults": found, "review": review, "remarks": list(map(advice, data["remarks"]))})
