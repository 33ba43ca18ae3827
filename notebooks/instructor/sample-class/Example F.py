# A made-up example, not a real student's work.
import random

from mastermind import evaluate_guess


def make_secret():
    return str(random.randint(0, 999)).zfill(3)


def play(secret=None):
    if secret is None:
        secret = make_secret()
    print("Guess  Evaluation  Attempts")
    attempts = 0
    guess = ""
    while guess != secret:
        guess = input("Your guess: ")
        attempts += 1
        print(guess, evaluate_guess(secret, guess), attempts)
    print("You win!")


play()
