"""Mistakes in laying the colours out. They start from the program's own counts, so they combine with any other."""

from itertools import combinations

from mastermind.feedback.mistakes.entry import Mistake


@Mistake(
    "colours in digit order", "order", 3,
    "Your colours come in the order of the digits, which tells the player which digit earned what.",
    ("Which colour should always be listed first?", "Count the colours first, and build the answer afterwards."),
)  # fmt: skip
def digit_order(secret: str, guess: str, greens: int, yellows: int) -> set[str]:
    others = [place for place in range(3) if secret[place] != guess[place]]
    return {
        "".join("Y" if place in chosen else "" if place in others else "G" for place in range(3))
        for chosen in combinations(others, yellows)
    }


@Mistake(
    "yellows before greens", "order", 3,
    "Your code lists the yellows first. The greens should lead.",
    ("Which colour does your code add to the answer first?", "Swap the two steps that build the answer."),
)  # fmt: skip
def yellows_first(secret: str, guess: str, greens: int, yellows: int) -> set[str]:
    return {"Y" * yellows + "G" * greens}


@Mistake(
    "a red for every miss", "reds", 3,
    "Your code gives a red to each digit that misses. Red is about the whole guess: it comes once, and alone.",
    ("When exactly does a guess get red?", "Decide about red after the loop, when you know if anything was earned."),
)  # fmt: skip
def red_for_every_miss(greens: int, yellows: int) -> int:
    return max(3 - greens - yellows, 0)


@Mistake(
    "nothing for no match", "reds", 3,
    "When no digit matches, your code gives nothing at all. The player should see one red.",
    ("What is in your answer when there is no green and no yellow?", "Check for that case just before the end."),
)  # fmt: skip
def no_red(greens: int, yellows: int) -> int:
    return 0


@Mistake(
    "red whenever there is no green", "reds", 3,
    "Your code gives a red when there is no green, even though there is a yellow.",
    ("Which two things must both be true for red?", "Your test for red needs to ask about the yellows too."),
)  # fmt: skip
def red_without_green(greens: int, yellows: int) -> int:
    return int(greens == 0)
