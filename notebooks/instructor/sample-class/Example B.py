# A made-up example, not a real student's work.
import random


def colours(guess, secret):
    greens = []
    yellows = []
    for i in range(3):
        if guess[i] == secret[i]:
            greens.append("green")
        elif guess[i] in secret:
            yellows.append("yellow")
    return greens + yellows or ["red"]


def make_secret():
    return str(random.randint(100, 999))


def play(secret=None):
    if secret is None:
        secret = make_secret()
    print("Guess  Evaluation  Attempts")
    attempts = 0
    guess = ""
    while guess != secret:
        guess = input("Your guess: ")
        attempts += 1
        print(guess, " ".join(colours(guess, secret)), attempts)
    print("You win!")


play()
