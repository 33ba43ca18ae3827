"""Mistakes in counting greens and yellows. To add a second form of a mistake, decorate it with the first."""

from mastermind.feedback.mistakes.entry import Mistake
from mastermind.rules import count_pegs

Counts = tuple[int, int]


def _not_green(secret: str, guess: str) -> tuple[int, list[str], list[str]]:
    """The number of greens, and what is left of the secret and the guess."""
    places = [place for place in range(3) if secret[place] != guess[place]]
    return 3 - len(places), [secret[place] for place in places], [guess[place] for place in places]


@Mistake(
    "yellow for any digit in the secret", "counts", 4,
    "The {digit} in the secret already earned a colour, and your code gave it a yellow too.",
    ("What should happen to a digit once it is used?", "Find the greens first, and cross out each digit they use."),
)  # fmt: skip
def anywhere(secret: str, guess: str) -> Counts:
    greens, _, guess_left = _not_green(secret, guess)
    return greens, sum(digit in secret for digit in guess_left)


@Mistake(
    "yellow for any digit in the guess", "counts", 4,
    "Your code goes through the secret, and the one {digit} in the guess earns a colour for every {digit} it finds.",
    ("How many colours can one guessed digit earn?", "Cross a guessed digit out once it has earned a colour."),
)  # fmt: skip
def anywhere_in_guess(secret: str, guess: str) -> Counts:
    greens, secret_left, _ = _not_green(secret, guess)
    return greens, sum(digit in guess for digit in secret_left)


@Mistake(
    "one digit gives two yellows", "counts", 4,
    "The secret has only one {digit} to give, but both of the {digit}s in the guess got a yellow from it.",
    ("You set the greens aside. What about a digit that a yellow has used?", "A yellow must cross its digit out too."),
)  # fmt: skip
def two_yellows(secret: str, guess: str) -> Counts:
    greens, secret_left, guess_left = _not_green(secret, guess)
    return greens, sum(digit in secret_left for digit in guess_left)


@Mistake(
    "a yellow takes a later green's digit", "counts", 4,
    "An early {digit} in the guess took a yellow from the secret's {digit}, which belongs to a green further along.",
    ("Which colour gets to claim first?", "One loop cannot know what comes later. Do the greens, then start again."),
)  # fmt: skip
def one_pass(secret: str, guess: str) -> Counts:
    free, greens, yellows = list(secret), 0, 0
    for place, digit in enumerate(guess):
        if digit == free[place]:
            greens, free[place] = greens + 1, ""
        elif digit in free:
            yellows, free[free.index(digit)] = yellows + 1, ""
    return greens, yellows


@one_pass
def one_pass_keeping_the_green(secret: str, guess: str) -> Counts:
    free, greens, yellows = list(secret), 0, 0
    for place, digit in enumerate(guess):
        if digit == secret[place]:
            greens, free[place] = greens + 1, ""
        elif digit in free:
            yellows, free[free.index(digit)] = yellows + 1, ""
    return greens, yellows


@one_pass
def one_pass_with_a_tally(secret: str, guess: str) -> Counts:
    greens = _not_green(secret, guess)[0]
    return greens, sum(d != secret[at] and guess[:at].count(d) < secret.count(d) for at, d in enumerate(guess))


@Mistake(
    "the yellow pass revisits greens", "counts", 4,
    "The {digit} in the guess earned a green, and then went looking for a yellow as well.",
    ("You cross out the secret's digit. What about the guess's?", "The second loop should skip the green places."),
)  # fmt: skip
def revisits(secret: str, guess: str) -> Counts:
    greens, secret_left, _ = _not_green(secret, guess)
    return greens, sum(min(guess.count(digit), secret_left.count(digit)) for digit in set(guess))


@revisits
def revisits_without_crossing_out(secret: str, guess: str) -> Counts:
    greens, secret_left, _ = _not_green(secret, guess)
    return greens, sum(digit in secret_left for digit in guess)


@Mistake(
    "green goes by a digit's first place", "counts", 4,
    "Your code decides on green from where the {digit} first appears, but there is more than one {digit}.",
    ("What do index() and find() give when a digit is there twice?", "Compare the two digits at the same position."),
)  # fmt: skip
def first_place(secret: str, guess: str) -> Counts:
    greens = sum(secret.find(digit) == place for place, digit in enumerate(guess))
    return greens, sum(digit in secret for digit in guess) - greens


@first_place
def first_place_in_both(secret: str, guess: str) -> Counts:
    greens = sum(secret.find(digit) == guess.find(digit) for digit in guess)
    return greens, sum(digit in secret for digit in guess) - greens


@Mistake(
    "a digit guessed too often is dropped", "counts", 4,
    "The guess has more {digit}s than the secret, so your code gave them no yellow at all. One of them has earned it.",
    ("How many of them could still claim a digit?", "Let them claim one at a time, until there is none left."),
)  # fmt: skip
def dropped(secret: str, guess: str) -> Counts:
    greens, _, guess_left = _not_green(secret, guess)
    return greens, sum(guess.count(digit) <= secret.count(digit) for digit in guess_left)


@dropped
def dropped_before_greens_are_subtracted(secret: str, guess: str) -> Counts:
    greens = _not_green(secret, guess)[0]
    return greens, max(sum(guess.count(digit) <= secret.count(digit) for digit in guess) - greens, 0)


@Mistake(
    "leftovers sorted and compared", "counts", 3,
    "Your code sorts the leftovers and compares them place by place, so it misses a {digit} that is out of line.",
    ("Sort the leftovers by hand. Do the equal digits line up?", "Look for each leftover among all of the others."),
)  # fmt: skip
def sorted_leftovers(secret: str, guess: str) -> Counts:
    greens, secret_left, guess_left = _not_green(secret, guess)
    return greens, sum(a == b for a, b in zip(sorted(secret_left), sorted(guess_left), strict=True))


@Mistake(
    "never yellow", "counts", 3,
    "Your greens are right, but your code never gives a yellow, even for a digit that the secret has somewhere else.",
    ("Can the line that gives a yellow ever be reached?", "When a digit is not green, look for it elsewhere."),
)  # fmt: skip
def never_yellow(secret: str, guess: str) -> Counts:
    return count_pegs(secret, guess)[0], 0


@Mistake(
    "red returned inside the loop", "counts", 3,
    "One digit that misses makes your code answer red, and the colours of the other digits are lost.",
    ("What happens to a loop when return runs?", "You only know that it is red after looking at all three digits."),
)  # fmt: skip
def red_too_soon(secret: str, guess: str) -> Counts:
    return count_pegs(secret, guess) if guess[0] in secret else (0, 0)


@red_too_soon
def red_for_any_miss(secret: str, guess: str) -> Counts:
    return count_pegs(secret, guess) if set(guess) <= set(secret) else (0, 0)


@red_too_soon
def red_too_soon_and_anywhere(secret: str, guess: str) -> Counts:
    greens = _not_green(secret, guess)[0]
    return (greens, 3 - greens) if set(guess) <= set(secret) else (0, 0)


@red_too_soon
def red_when_nothing_is_free(secret: str, guess: str) -> Counts:
    return count_pegs(secret, guess) if sorted(guess) == sorted(secret) else (0, 0)


@Mistake(
    "text compared with numbers", "counts", 2,
    "Your code never finds a match, even between equal digits. The usual cause is comparing text with a number.",
    ('Is "7" == 7 true in Python?', "Print the type() of a digit from each side. Make them the same kind of value."),
)  # fmt: skip
def always_red(secret: str, guess: str) -> Counts:
    return 0, 0


@Mistake(
    "a green is counted as a yellow too", "counts", 3,
    "The {digit} is in the right place, and your code gave it a green and a yellow.",
    ("How many colours can one digit earn?", "Ask about yellow only when the digit is not green."),
)  # fmt: skip
def green_and_yellow(secret: str, guess: str) -> Counts:
    return _not_green(secret, guess)[0], sum(digit in secret for digit in guess)


@green_and_yellow
def greens_not_subtracted(secret: str, guess: str) -> Counts:
    greens, yellows = count_pegs(secret, guess)
    return greens, greens + yellows


@Mistake(
    "each digit is counted once", "counts", 4,
    "Both numbers have the {digit} more than once, but your code counts it only once.",
    ("What does a set do with a digit that is there twice?", "Every copy of a digit can claim a copy of its own."),
)  # fmt: skip
def once_each(secret: str, guess: str) -> Counts:
    greens = _not_green(secret, guess)[0]
    return greens, max(len(set(secret) & set(guess)) - greens, 0)


@Mistake(
    "a yellow for every miss", "counts", 3,
    "Every digit that is not green gets a yellow from your code, even one that is not in the secret at all.",
    ("Can your test for yellow ever be False?", "Each side of an `or` must be a whole comparison of its own."),
)  # fmt: skip
def always_yellow(secret: str, guess: str) -> Counts:
    greens = _not_green(secret, guess)[0]
    return greens, 3 - greens


@Mistake(
    "the last digit is skipped", "counts", 2,
    "Your code never gives a colour to the last digit of the guess.",
    ("Print the position inside your loop. Which ones does it reach?", "range stops just before its last number."),
)  # fmt: skip
def two_places(secret: str, guess: str) -> Counts:
    return count_pegs(secret, guess[:2])


@two_places
def two_places_and_anywhere(secret: str, guess: str) -> Counts:
    greens = count_pegs(secret, guess[:2])[0]
    return greens, sum(digit in secret for digit in guess[:2]) - greens


@Mistake(
    "returns at the first colour", "counts", 2,
    "Your code gives one colour at most. It stops before it has looked at the other digits.",
    ("What happens to a loop when return runs?", "Collect the colours inside the loop, and return after it."),
)  # fmt: skip
def first_digit_only(secret: str, guess: str) -> Counts:
    return (1, 0) if guess[0] == secret[0] else (0, int(guess[0] in secret))


@first_digit_only
def first_that_matches(secret: str, guess: str) -> Counts:
    place = next((place for place in range(3) if guess[place] in secret), 0)
    return (1, 0) if guess[place] == secret[place] else (0, int(guess[place] in secret))
