"""Learn functions, parameters and return values by building Mastermind."""

from mastermind.console import play
from mastermind.rules import evaluate_guess, is_green, is_yellow, random_digit

__all__ = ["evaluate_guess", "is_green", "is_yellow", "play", "random_digit"]
