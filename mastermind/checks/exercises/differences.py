"""What can be seen by comparing a function's answer with the right one."""

import difflib
import math
import re
from typing import Any

_KINDS = {
    str: "text",
    int: "a whole number",
    float: "a number with a decimal point",
    bool: "True or False",
    list: "a list",
    tuple: "several values, because commas separate values and do not join them",
}
_SIGNS = {
    "None": "None is what a call gives when it reaches no `return`. Does every function that you call return?",
    r"^([a-z], ){2,}[a-z]\b": "`join` does this to text: it separates the letters. It needs a list of words.",
    r"\w+\([^()]*\)": "`{}` is inside quotes, so it is only text, and is not called.",
    r"\{[a-z_][^{}]*\}": "`{}` is still in the text. To put its value there, write `f` before the opening quote.",
}


def kind_of(value: object) -> str:
    return "a function" if callable(value) else _KINDS.get(type(value), f"a {type(value).__name__}")


def are_the_same(actual: Any, expected: Any) -> bool:
    """Numbers need only be very close, since 0.1 + 0.2 is not quite 0.3. Anything else must be of the same type."""
    if {type(actual), type(expected)} <= {int, float}:
        has_a_fraction = float in (type(actual), type(expected)) and max(abs(actual), abs(expected)) < 1e300
        return math.isclose(actual, expected, abs_tol=1e-12) if has_a_fraction else bool(actual == expected)
    if in_kind(actual, expected):
        return False
    if isinstance(actual, list | tuple):
        return len(actual) == len(expected) and all(map(are_the_same, actual, expected))
    if isinstance(actual, dict):
        return actual.keys() == expected.keys() and all(are_the_same(actual[key], expected[key]) for key in actual)
    return bool(actual == expected)


def in_kind(actual: object, expected: object) -> list[str]:
    is_a_kind_of = isinstance(actual, type(expected)) and not isinstance(actual, bool)  # As a Counter is of a dict.
    if is_a_kind_of or type(actual) is type(expected) or (type(actual), type(expected)) == (int, float):
        return []
    return [f"That is {kind_of(actual)}. It should be {kind_of(expected)}."]


def in_text(actual: object, expected: object) -> list[str]:
    """The exact difference, where an answer is only written wrongly."""
    if isinstance(actual, list) and list(map(str, actual)) == expected:
        return ["The items should be text, and yours are not."]
    if not isinstance(actual, str):
        return []
    if actual.lower() == str(expected).lower() and not isinstance(expected, str):
        return [f"The quotes show that this is text. It should be `{expected}` itself, with no quotes."]
    if not isinstance(expected, str):
        return []
    if actual.lower() == expected.lower():
        return ["Only the capital letters are different."]
    if " " in expected and actual.replace(" ", "") == expected.replace(" ", ""):
        return ["Only the spaces are different."]
    for sign, meaning in _SIGNS.items():
        if (found := re.search(sign, actual)) and not re.search(sign, expected):
            return [meaning.format(found[0])]
    right_words = re.findall(r"[A-Za-z]{3,}", expected)
    for word in re.findall(r"[A-Za-z]{3,}", actual):
        if word not in right_words and (close := difflib.get_close_matches(word, right_words, 1, 0.8)):
            return [f"It says `{word}` where it should say `{close[0]}`."]
    return []
