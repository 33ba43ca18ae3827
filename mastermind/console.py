"""The typed game."""

from mastermind.game import LENGTH, PLACES, Game, plural, read_digits

# Some programs answer every question with an empty line for ever, instead of saying that the input has ended.
MOST_EMPTY_ANSWERS = 10
ROW = "{:<8}{:<26}{}"


def play(secret: str | None = None, per_digit: bool = False, debug: bool = False) -> None:
    """Play one game by typing. `per_digit` asks for each digit on its own, and `debug` shows the secret."""
    game = Game(secret)
    print("Find my three digits. Each is 0 to 9, and they may repeat.")
    if debug:
        print(f"Debug: the secret is {game.secret}")
    try:
        while not game.won:
            turn = game.guess(_ask_for_guess(per_digit))
            if len(game.turns) == 1:
                print(ROW.format("Guess", "Evaluation", "Attempts"))
            print(ROW.format(turn.guess, turn.evaluation, len(game.turns)))
    except (EOFError, KeyboardInterrupt, NotImplementedError):  # The last is a kernel with no keyboard, as in nbval.
        print(f"\nGame stopped. The secret was {game.secret}.")
    else:
        print(f"You win! You found {game.secret} in {plural(len(game.turns), 'attempt')}.")


def _ask_for_guess(per_digit: bool) -> str:
    if per_digit:
        return "".join(_ask(f"Your {place} digit: ", 1) for place in PLACES)
    return _ask("Your guess: ", LENGTH)


def _ask(prompt: str, count: int) -> str:
    empty_answers = 0
    while empty_answers < MOST_EMPTY_ANSWERS:
        try:
            typed = input(prompt)
            empty_answers = 0 if typed.strip() else empty_answers + 1
            return read_digits(typed, count)
        except UnicodeDecodeError:
            print("That is not a digit. Use only 0 to 9.")
        except ValueError as problem:
            print(problem)
    raise EOFError
