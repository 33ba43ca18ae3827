"""The class's page and each student's, as HTML that needs no other file, and the rows of marks.csv."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import jinja2
from markupsafe import Markup

from mastermind.boards import drawing
from mastermind.checks.messages.result import Advice
from mastermind.checks.messages.wording import MISTAKES, Mistake
from mastermind.checks.project.schemes import Scheme
from mastermind.game import plural
from mastermind.marking import outputs
from mastermind.marking.gradebooks.sheets import write_number
from mastermind.marking.hand_ins.hand_in import Origin, Platform
from mastermind.marking.marks import Mark, Status
from mastermind.rules import colour_words

COLUMNS = ["student", "file", "mark", "status", "mistakes", "reason", "comment", "kit mark", "id", "late", "page"]
COLUMNS += ["other files", "out of", "feedback", "alike", "only lesson answers", "name"]
_MOST_MISTAKES = 8

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, auto_reload=False
)
_TEMPLATES.filters["number"] = write_number
_TEMPLATES.filters["inline"] = lambda text: Markup(drawing.inline(text))
_TEMPLATES.globals.update(style=drawing.STYLE, outputs=outputs, today=lambda: f"{date.today():%d %B %Y}".lstrip("0"))


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def summary(marks: Sequence[Mark]) -> str:
    statuses = sorted(Counter(mark.status for mark in marks).items())
    return f"{plural(len(marks), 'student')}: {', '.join(f'{count} {status}' for status, count in statuses)}."


def article(mark: Mark, uploaded: str) -> str:
    """What one student reads."""
    costly = _costly(mark)
    limits = [advice for advice in mark.findings.to_fix() if advice.is_my_limit]
    free = [advice for advice in mark.findings.to_fix() if advice not in costly + limits]
    return render("student.html", mark=mark, uploaded=uploaded, limits=limits, costly=costly, free=free)


def page_of(articles: Sequence[str], title: str) -> str:
    return render("students.html", articles=Markup("".join(articles)), title=title)


def summary_row(mark: Mark, article: str) -> str:
    """A student's row on the class page. Their page is inside it, since JupyterLab refuses links between files."""
    return render("summary-row.html", mark=mark, article=Markup(article))


def _costly(mark: Mark) -> list[Advice]:
    """The advice that bears on the mark."""
    findings = mark.findings
    topics = {advice.topic for fact, advice in findings.faults.items() if mark.scheme.counts(fact)}
    topics |= {doubt.advice.topic for doubt in findings.review}
    return [advice for advice in findings.to_fix() if advice.topic in topics and not advice.is_my_limit]


def _feedback(mark: Mark) -> str:
    """One line for the student, to paste anywhere. It starts with the mark, so it is never taken for a formula."""
    score = f"{write_number(mark.mark)} out of {mark.scheme.total:g}"
    parts = ["No mark yet." if mark.mark is None else f"{score}." if mark.in_force else f"{score} (provisional)."]
    if costly := _costly(mark):
        parts += [f"Next to fix: {costly[0].headline}".replace("`", ""), str(costly[0].example or "")]
    elif mark.status == Status.NOT_ATTEMPTED:
        parts.append("The handout has none of your code in it.")
    elif mark.findings.judged and not mark.findings.unchecked and not mark.findings.faults:
        parts.append("Your program passed every check.")
    elif mark.hand_in.problem and not mark.overridden:
        parts.append(mark.hand_in.problem.value)
    return " ".join(" ".join([*parts, mark.comment]).split())


def cells(mark: Mark) -> list[str]:
    """The student's row of marks.csv, in the order of COLUMNS."""
    origin = next((one.origin for one in mark.versions.all if one.origin.id and not one.reassigned), Origin(""))
    is_named_by_moodle = origin.platform == Platform.MOODLE and len(mark.people) == 1 and mark.people[0].name
    return [
        mark.people[0].name if is_named_by_moodle and mark.name.startswith(mark.people[0].name) else mark.student.name,
        mark.hand_in.file,
        write_number(mark.mark),
        mark.status,
        "; ".join(mark.findings.mistakes),
        mark.reason,
        mark.comment,
        write_number(mark.kits.mark),
        origin.id,
        "late" if mark.late else "",
        f"{outputs.PAGES}/{mark.stem}.html",
        "; ".join(one.file for one in mark.versions.others),
        write_number(mark.scheme.total),
        _feedback(mark),
        "; ".join(mark.alike),
        "yes" if mark.only_lessons else "",
        mark.name,
    ]


def class_page(
    marks: Sequence[Mark],
    rows: Sequence[str],
    scheme: Scheme,
    notes: Sequence[str],
    steps: Sequence[str],
    alike: Sequence[Sequence[Mark]],
) -> str:
    tenths = Counter(max(int(round((mark.mark or 0) * 10 / scheme.total, 6)), 3) for mark in marks if mark.settled)
    bands = {tenth: f"{tenth}0 to {tenth}9%" for tenth in range(10, 2, -1)} | {10: "100%", 3: "under 40%"}
    return render(
        "index.html",
        alike=alike,
        rows=Markup("".join(rows)),
        scheme=scheme,
        steps=steps,
        notes=notes,
        summary=summary(marks),
        unsettled=[mark for mark in marks if not mark.settled],
        only_lessons=[mark.name for mark in marks if mark.only_lessons],
        spread=[(band, tenths[tenth]) for tenth, band in bands.items()],
        mistakes=_commonest(marks),
    )


def _commonest(marks: Sequence[Mark]) -> list[tuple[Mistake, str, Advice]]:
    counts = Counter(name for mark in marks for name in mark.findings.mistakes if name in MISTAKES)
    commonest = []
    for name, count in counts.most_common(_MOST_MISTAKES):
        makers = [mark.findings for mark in marks if name in mark.findings.mistakes]
        purest = min(makers, key=lambda findings: len(findings.mistakes))
        advice = next((advice for advice in purest.to_fix() if advice.mistake == name), None)
        general = Advice(MISTAKES[name].explanation.replace("{digit}", "digit"))
        commonest.append((MISTAKES[name], plural(count, "student"), _for_the_class(advice) if advice else general))
    return commonest


def _for_the_class(advice: Advice) -> Advice:
    """The example in the kit's own words, so that nobody can tell whose work it came from."""
    if not (advice.example and advice.example.colours):
        return replace(advice, example=None)
    colours = advice.example.colours
    if MISTAKES[advice.mistake].about == "counts":
        colours = colour_words(colours.count("green"), colours.count("yellow"))
    return replace(advice, example=replace(advice.example, colours=colours, actual=", ".join(colours)))
