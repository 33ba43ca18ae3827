"""Mark a class: hand-ins -> nbval -> findings -> marks -> reports."""

from mastermind.marking.batch import mark

__all__ = ["mark"]
