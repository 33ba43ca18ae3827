import itertools

import pytest

from mastermind import play


@pytest.fixture
def typed(monkeypatch, capsys):
    def play_with(answers, **options):
        answers = iter(answers)

        def answer(prompt):
            value = next(answers, EOFError())
            if isinstance(value, BaseException):
                raise value
            return value

        monkeypatch.setattr("builtins.input", answer)
        play("123", **options)
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return play_with


def test_the_table(typed):
    assert typed(["134", "5 5 5", "1,2,3"])[1:] == [
        "Guess Evaluation Attempts",
        "134 green, yellow 1",
        "555 red 2",
        "123 green, green, green 3",
        "You win! You found 123 in 3 attempts.",
    ]


def test_a_bad_guess_is_explained_and_costs_nothing(typed):
    lines = typed(["12", "1a3", "123"])
    assert lines[1:3] == ["Type three digits, such as 042. You typed 2.", "'a' is not a digit. Use only 0 to 9."]
    assert "123 green, green, green 1" in lines


def test_per_digit_asks_again_for_only_the_bad_digit(typed):
    assert "123 green, green, green 1" in typed(["1", "22", "2", "3"], per_digit=True)


def test_only_debug_shows_the_secret_at_the_start(typed):
    assert "Debug: the secret is 123" in typed([], debug=True)
    assert not any("123" in line for line in typed(["555"])[:-1])


@pytest.mark.parametrize("answers", [[], [KeyboardInterrupt()], itertools.repeat("")])
def test_the_game_ends_cleanly(typed, answers):
    assert typed(answers)[-1] == "Game stopped. The secret was 123."
