# A made-up example, not a real student's work.
from random import randrange


def bulls(a, b):
    return sum(x == y for x, y in zip(a, b, strict=True))


def cows(a, b):
    return sum(min(a.count(d), b.count(d)) for d in set(a)) - bulls(a, b)


def main(code=None):
    code = code or [randrange(10) for _ in range(3)]
    for turn in range(1, 21):
        digits = [int(input(f"Digit {n}: ")) for n in (1, 2, 3)]
        words = ["Green"] * bulls(code, digits) + ["Yellow"] * cows(code, digits)
        print("Guess:", *digits, "Evaluation:", *(words or ["Red"]), "Attempts:", turn)
        if digits == code:
            print("Cracked it!")
            return


main()
