"""Put a handed-in lesson through the kit's own checks. Its check cells, boards and predictions are never run."""

from dataclasses import replace
from typing import Any

from mastermind.checks.exercises import trying
from mastermind.checks.exercises.exercise import Exercise
from mastermind.checks.messages.result import Advice
from mastermind.checks.project.scripts import Scripts, running
from mastermind.checks.running.cells import Program
from mastermind.checks.running.needs import statements_behind, without_later_experiments

PASSED, NOT_YET, NOT_ATTEMPTED = "passed", "not yet", "not attempted"
Checked = tuple[str, str, str, str]  # One of those three; the mistake's name; what the check said; a hint.


def examine(program: Program, exercises: list[Exercise]) -> dict[str, Checked]:
    by_name, checked = {one.name: one for one in exercises}, {}

    def variables(version: Program) -> dict[str, Any]:
        return Scripts(replace(version, statements=statements_behind(version, set(by_name)))).definitions

    with running(program):
        names = variables(program)
        for name, exercise in by_name.items():
            outcome = trying.examine(exercise, names.get(name), name, names, by_name)
            # A cell further down may change a variable that was right when the student ran the check.
            if not outcome.result and (earlier := without_later_experiments(program, name)):
                then = variables(earlier)
                again = trying.examine(exercise, then.get(name), name, then, by_name)
                outcome = again if again.result else outcome
            if not (outcome.result.passed or outcome.is_own_work):
                outcome = trying.unreadable(name, [cell.text for cell in program.broken]) or outcome
            status = PASSED if outcome.result.passed else NOT_YET if outcome.is_own_work else NOT_ATTEMPTED
            advice = outcome.result.advice or Advice(outcome.result.summary)
            said = " ".join([str(advice.example or ""), advice.headline, *advice.details[:2]]).strip()
            checked[name] = status, advice.mistake, said, "".join(advice.hints[:1])
    return checked
