# A made-up example, not a real student's work.
import random


def score(answer, attempt):
    words = ""
    for i in range(3):
        if attempt[i] == answer[i]:
            words += "green "
        elif attempt[i] in answer:
            words += "yellow "
        else:
            words += "red "
    return words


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
        print(guess, score(secret, guess), attempts)
    print("You win!")


play()
