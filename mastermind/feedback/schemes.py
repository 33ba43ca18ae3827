"""The two marking schemes. A mark depends on nothing but the names of the faults found."""

from collections.abc import Collection

SCHEMES = ("steps", "bands")

# In the order in which a student should fix them.
FACTS = {
    "greens": "The number of greens is right",
    "yellows": "The number of yellows is right",
    "functions": "Three functions or more, with parameters and return values",
    "repeats": "Repeated digits are scored rightly",
    "words": "The colours are shown as words",
    "order": "Greens come before yellows",
    "reds": "Red comes once, alone, and only when nothing else does",
    "zeros": "Numbers that start with 0 work",
    "win_wording": "The winning guess gets green, green, green",
    "columns": "Guess, Evaluation and Attempts are all shown",
    "attempts": "Attempts are counted rightly",
    "secret_range": "The random secret can be any number",
}
FORMAT = ("words", "order", "reds")
MINOR = (*FORMAT, "zeros", "win_wording", "columns", "attempts", "secret_range")


def mark(scheme: str, faults: Collection[str]) -> int:
    if "greens" in faults and "yellows" in faults:
        return 40
    if any(name in faults for name in ("greens", "yellows", "functions")):
        return 60
    repeats = "repeats" in faults
    if scheme == "steps":
        return 100 - 10 * (repeats + any(name in faults for name in FORMAT) + ("zeros" in faults))
    minor = sum(name in faults for name in MINOR)
    return 80 - 10 * min(minor, 1) if repeats else 100 - 10 * min(minor, 2)


def counts(scheme: str, name: str) -> bool:
    """Can this fault cost marks, or does it earn only a comment?"""
    return mark(scheme, [name]) < 100


def lines(scheme: str, faults: Collection[str], unchecked: Collection[str]) -> list[tuple[str, str, str]]:
    """The scheme line by line: what counts, whether it holds, and what it is worth."""
    rows = []
    for name, what in FACTS.items():
        rows.append(
            (what, "no" if name in faults else "not checked" if name in unchecked else "yes", _worth(scheme, name))
        )
    return rows


def _worth(scheme: str, name: str) -> str:
    if name in ("greens", "yellows"):
        return "neither: 40, one: 60, both: 80" if scheme == "steps" else "neither: 40, one: 60"
    if name == "functions":
        return "at most 60 without"
    if scheme == "bands":
        return "at most 80 without" if name == "repeats" else "minor fault without"
    return {"repeats": "+10", "zeros": "-10 without"}.get(
        name, "+10 for all three" if name in FORMAT else "comment only"
    )


def check_scheme(scheme: str) -> None:
    if scheme not in SCHEMES:
        raise ValueError(f"There is no scheme {scheme!r}. Choose steps or bands.")
