"""One player's side of a match. Each method returns the game as the server sent it: a dictionary."""

import hmac
import itertools
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mastermind.match.connection import Connection, MatchError, read_address
from mastermind.match.protocol import CLASS_CODE, IN_PLAY, OVER, ROUND, TOKEN, WAITING, Json, Refusal, read_name

__all__ = ["Client", "MatchError"]

History = list[tuple[str, int, int]]
COMPUTER = "Computer"
_PATIENCE = 120  # Seconds for which a bot keeps trying a server that does not answer.


class Client:
    """Client("http://192.168.1.5:8000", "your name", class_code="HK4TW9")"""

    def __init__(self, address: str, user: str, class_code: str = "") -> None:
        try:
            self.user = read_name(user)
        except Refusal as refusal:
            raise MatchError(str(refusal), refusal.status) from None
        self._class_code = str(class_code or "").strip()
        # The token can be worked out again after a restart, and is of no use on any other server.
        token = hmac.new(_private_key(), f"{read_address(address)} {user}".encode(), "sha256").hexdigest()
        self._server = Connection(address, {TOKEN: token, CLASS_CODE: self._class_code})
        self._unanswered: dict[tuple[str, str], int] = {}

    def games(self) -> list[Json]:
        return list(self._server.send("GET", "/games"))

    def game(self, game_id: str) -> Json:
        """The game, with your own guesses if you have a seat in it."""
        try:
            return self._seat(game_id)
        except MatchError as problem:
            if problem.status != 403:
                raise
        return dict(self._server.send("GET", _path(game_id)))

    def create(self, players: int = 2, slots: int = 8, colors: int = 8) -> Json:
        body = {"user": self.user, "players": players, "slots": slots, "colors": colors}
        return dict(self._server.send("PUT", "/games", body, tries=1))  # A second try might make a second game.

    def join(self, game_id: str) -> Json:
        """Take a seat, or go back to the one that you have."""
        try:
            return dict(self._server.send("PUT", f"{_path(game_id)}/players", {"user": self.user}))
        except MatchError as problem:
            if problem.status != 403:
                raise
            if self.user not in self.game(game_id)["players"]:
                raise
        return self._seat(game_id)

    def guess(self, game_id: str, guess: str | Iterable[int], round: int | None = None) -> Json:
        """Guess "042" or [0, 4, 2]. If the connection fails, make the same call again: it counts only once."""
        numbers = _as_numbers(guess)
        key = (_path(game_id), str(numbers))
        round = self._unanswered.pop(key, None) or round or self.game(game_id)["round"] or 1
        try:
            body = {"user": self.user, "guess": numbers}
            return dict(self._server.send("PUT", f"{_path(game_id)}/guesses", body, headers={ROUND: str(round)}))
        except MatchError as problem:
            if problem.status is None:
                self._unanswered[key] = round
            raise

    def play(self, game_id: str, next_guess: Callable[[History], str | Iterable[int]]) -> Json:
        """Play to the end. Each round, next_guess gets a list of your (guess, greens, yellows) so far."""
        if not callable(next_guess):
            raise MatchError("Give play the function itself: its name alone, with no brackets after it.", 400)
        game, heard = self.join(game_id), time.monotonic()
        while game["status"] != OVER:
            if self.user not in game["players"]:
                raise MatchError("You were removed from the game.", 403)
            try:
                if game["status"] == IN_PLAY and not game["guessed"][self.user]:
                    game = self.guess(game_id, next_guess(history(game, self.user)), game["round"])
                else:
                    time.sleep(1 if game["status"] == WAITING else 0.3)
                    game = self.game(game_id)
                heard = time.monotonic()
            except MatchError as problem:
                if problem.status in (403, 409):  # The teacher may have closed the round or ended the game.
                    game = self.join(game_id)
                elif problem.status not in (None, 503) or time.monotonic() - heard > _PATIENCE:
                    raise
        return game

    def add_computer(self, game_id: str) -> Json:
        """Give a seat to the computer player, which then plays in the background."""
        game = self.game(game_id)
        _solver(game, [])  # A game that is too big for it is refused before the seat is taken.
        names = itertools.chain([COMPUTER], (f"{COMPUTER} {number}" for number in itertools.count(2)))
        self._run_computer(game, next(name for name in names if name not in game["players"]))
        return self.game(game_id)

    def _wake_computers(self, game: Json) -> None:
        """Those that this player added stopped when the kernel did."""
        for name in game["players"]:
            if name and name.startswith(COMPUTER) and name != self.user and game["status"] != OVER:
                with suppress(ValueError):
                    self._run_computer(game, name)

    def _run_computer(self, game: Json, name: str) -> None:
        computer = Client(self._server.address, name, self._class_code)
        computer.join(game["_id"])

        def play() -> None:
            with suppress(MatchError):  # It was removed, or the server has gone: the board says which.
                computer.play(game["_id"], lambda so_far: _solver(game, so_far).next_guess())

        label = f"{name} in {game['_id']}"
        if not any(thread.name == label for thread in threading.enumerate()):
            threading.Thread(target=play, name=label, daemon=True).start()

    def _seat(self, game_id: str) -> Json:
        return dict(self._server.send("GET", f"{_path(game_id)}/guesses", params={"user": self.user}))


def history(game: Json, user: str) -> History:
    return [
        ("".join(map(str, entry["guess"])), entry["feedback"]["correct"], entry["feedback"]["misplaced"])
        for entry in game.get("guesses", {}).get(user, [])
    ]


def _solver(game: Json, so_far: History) -> Any:
    from mastermind.solver import Solver

    solver = Solver(game["slots"], game["colors"])
    for clue in so_far:
        solver.learn(*clue)
    return solver


def _path(game_id: object) -> str:
    if not isinstance(game_id, str) or not game_id.strip("."):
        raise MatchError('Give the game\'s id as text: game["_id"]', 400)
    return f"/games/{quote(game_id, safe='')}"


def _as_numbers(guess: Any) -> list[int]:
    items: list[Any] = [item for item in guess if str(item) not in " ,"] if isinstance(guess, Iterable) else [None]
    if not all((isinstance(item, str) and item.isdecimal()) or isinstance(item, Integral) for item in items):
        raise MatchError(f'A guess is digits as text, such as "042", or a list of numbers. This one is {guess!r}.', 400)
    return [int(item) for item in items]


def _private_key() -> bytes:
    with suppress(OSError, RuntimeError):
        path = Path.home() / ".mastermind-key"
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
        if not path.stat().st_size:
            with path.open("ab") as file:  # Appending, so that two kernels at once agree on which came first.
                file.write(secrets.token_hex(32).encode())
        return path.read_bytes()[:64]
    return _key_for_this_run()


@cache
def _key_for_this_run() -> bytes:
    return secrets.token_bytes(32)
