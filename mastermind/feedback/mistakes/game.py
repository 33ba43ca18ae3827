"""Mistakes outside the scoring. They are found by calling or playing, so they have no implementation here."""

from mastermind.feedback.mistakes.entry import Mistake

PRINTED = Mistake(
    "printed, not returned", "", 1,
    "Your function prints its answer, but does not return it. People can see it, but the rest of the program cannot.",
    ("What does a variable hold after you store this function's result in it?", "Hand the answer back with return."),
)  # fmt: skip
GLOBAL = Mistake(
    "uses a global, not its parameter", "", 2,
    "Your function's answer depends on a variable from outside it.",
    ("Which names are in the brackets of your def line?", "Use only those, and variables made inside the function."),
)  # fmt: skip
REMEMBERS = Mistake(
    "remembers earlier calls", "", 3,
    "The same secret and guess got different answers. Something is left over from an earlier guess.",
    ("Where do your counters and lists get their starting values?", "They need a fresh start for every guess."),
)  # fmt: skip
LOST_ZERO = Mistake(
    "leading zero lost", "", 6,
    "Your code goes wrong when a number starts with 0. As a whole number, 042 is only 42.",
    ('What is int("042"), and how many digits has it?', "Keep both as text, and accept 000 to 099 like any others."),
)  # fmt: skip
NEVER_ZERO = Mistake(
    "secret never starts with 0", "", 1,
    "Your random secret never starts with 0, but 007 is a secret like any other.",
    ("What is the smallest secret your code can pick?", "Pick each of the three digits on its own, from 0 to 9."),
)  # fmt: skip
NEVER_REPEATS = Mistake(
    "secret never repeats a digit", "", 1,
    "Your random secret never has the same digit twice, but 242 is a secret like any other.",
    ("Can your code pick a digit that it has picked already?", "Pick each digit without looking at the others."),
)  # fmt: skip
ONE_SHORT = Mistake(
    "secret stops one short", "", 1,
    "Your random numbers stop one short of the top, so 999 can never be the secret.",
    ("Does the function you use include its last number?", "randint includes both ends. range and randrange do not."),
)  # fmt: skip
NEW_SECRET = Mistake(
    "a new secret for every guess", "", 5,
    "The secret changes in the middle of the game, so the clues do not fit together.",
    ("How many times does the line that picks the secret run?", "Pick it once, before the loop starts."),
)  # fmt: skip
NO_STOP = Mistake(
    "play goes on after a win", "", 5,
    "After the right guess, your game asks for another one.",
    ("What makes your loop end?", "Check whether that is really true after a winning guess."),
)  # fmt: skip
TOO_SOON = Mistake(
    "a wrong guess wins", "", 5,
    "Your game ends on a guess that is not the secret.",
    ("Try your test for a win on this guess, by hand.", "Only a guess with all three digits in place should win."),
)  # fmt: skip
FROM_ZERO = Mistake(
    "attempts counted from 0", "", 5,
    "Your game shows the first guess as attempt 0.",
    ("Which happens first: adding one, or printing?", "Count the attempt before you show it."),
)  # fmt: skip
