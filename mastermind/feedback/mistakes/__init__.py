"""The catalogue of known mistakes, each matched by what it does. To add one, add one entry to a file here."""

from mastermind.feedback.mistakes import counting, game, layout
from mastermind.feedback.mistakes.entry import CATALOGUE, Mistake

__all__ = ["CATALOGUE", "Mistake", "counting", "game", "layout"]
