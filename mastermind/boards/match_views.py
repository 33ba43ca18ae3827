"""Parts of a match as HTML, shared by the players' board and the projector."""

from collections.abc import Callable, Sequence
from html import escape

from mastermind import drawing
from mastermind.boards.screen import button, field
from mastermind.game import plural
from mastermind.match.client import history
from mastermind.match.protocol import IN_PLAY, WAITING, Json
from mastermind.rules import colour_words

_SHOWN_IN_LOBBY = 30


def seated(game: Json) -> list[str]:
    return [player for player in game["players"] if player is not None]


def name(player: str) -> str:
    return f"<bdi>{escape(player)}</bdi>"


def size(game: Json) -> str:
    return f"{plural(game['slots'], 'digit')}, 0 to {game['colors'] - 1}"


def progress(game: Json) -> str:
    if game["status"] == WAITING:
        return f"{len(seated(game))} of {plural(len(game['players']), 'seat')} taken"
    if game["status"] == IN_PLAY:
        return f"Round {game['round']}: {sum(game['guessed'].values())} of {len(game['players'])} have guessed"
    return "Game over"


def lobby(games: Sequence[Json], action: Callable[[Json], str]) -> str:
    """Newest first. `action` gives a game's button, or nothing to leave the game out."""
    rows = [(name(game["creator"]), size(game), progress(game), action(game)) for game in games[::-1] if action(game)]
    if not rows:
        return '<p class="mm-soft">No game is open yet.</p>'
    return drawing.table(("Made by", "Secret", "Now", ""), rows[:_SHOWN_IN_LOBBY])


def new_game_form(players: int) -> str:
    boxes = field("players", "Players", players) + field("slots", "Digits", 3) + field("colors", "Colours", 10)
    return f"<form>{boxes}{button('create', 'Create a game')}</form>"


def read_form(**boxes: str) -> dict[str, int]:
    if not all(text.strip().isdecimal() and len(text) < 10 for text in boxes.values()):
        raise ValueError("Players, digits and colours must each be a whole number.")
    return {box: int(text) for box, text in boxes.items()}


def players(game: Json, controls: Callable[[str], str] = lambda _player: "") -> str:
    tiles = ""
    for player in seated(game):
        done = game["status"] == WAITING or game["guessed"][player]
        state = "" if game["status"] == WAITING else "✓ guessed" if done else "… thinking"
        tiles += f'<li class="{"mm-done" * done}">{name(player)} <small>{state}</small>{controls(player)}</li>'
    return f'<ul class="mm-players">{tiles}</ul>'


def guesses(game: Json, player: str) -> str:
    rows = [
        (drawing.digits(guess, coloured=True), drawing.pegs(colour_words(greens, yellows)), number)
        for number, (guess, greens, yellows) in enumerate(history(game, player), 1)
    ]
    table = drawing.table(("Guess", "Evaluation", "Attempts"), rows)
    return f'<div style="font-size: {min(1, 4 / game["slots"]) ** 0.5:.2f}em">{table}</div>'


def result(game: Json) -> str:
    winners = game["winners"]
    if not winners:
        return "The game ended with no winner."
    return f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'tie'} in round {game['round']}!"


def ending(game: Json) -> str:
    cards = "".join(
        f"<section><strong>{name(player)}{' ★' * (player in game['winners'])}</strong>{guesses(game, player)}</section>"
        for player in sorted(seated(game), key=lambda player: player not in game["winners"])
    )
    return drawing.note(result(game), "good") + f'<div class="mm-everyone">{cards}</div>'
