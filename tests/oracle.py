"""A scorer that shares no code and no method with the kit's: it counts digits instead of claiming them."""

WORKED = [
    ("123", "134", "green, yellow"),
    ("123", "213", "green, yellow, yellow"),
    ("123", "312", "yellow, yellow, yellow"),
    ("123", "143", "green, green"),
    ("123", "300", "yellow"),
    ("123", "555", "red"),
    ("123", "114", "green"),
    ("123", "123", "green, green, green"),
    ("242", "213", "green"),
    ("242", "443", "green"),
]
CODES = [str(number).zfill(3) for number in range(1000)]


def counts(secret, guess):
    greens = sum([a == b for a, b in zip(secret, guess, strict=True)])
    shared = sum([min(secret.count(digit), guess.count(digit)) for digit in set(guess)])
    return greens, shared - greens


def words(secret, guess):
    greens, yellows = counts(secret, guess)
    return ("green, " * greens + "yellow, " * yellows)[:-2] or "red"
