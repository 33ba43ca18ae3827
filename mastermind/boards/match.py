"""A player's board for a match: signing in, the lobby, and the game."""

from mastermind.boards import match_views as views
from mastermind.boards.live import LiveScreen
from mastermind.boards.screen import Keypad, button, field
from mastermind.game import plural
from mastermind.match.client import Client, MatchError, history
from mastermind.match.protocol import IN_PLAY, OVER, WAITING, Json
from mastermind.rules import colour_words


class MatchBoard(LiveScreen):
    """Play against others on a match server. The board asks for whatever you leave out."""

    def __init__(self, address: str = "", user: str = "", class_code: str = "") -> None:
        super().__init__()
        self._details = {"address": address, "user": user, "class_code": class_code}
        self._client: Client | None = None
        self._games: list[Json] = []
        self._game: Json = {}
        if address and user:
            self._receive({"action": "enter", "values": self._details})
        self._go_live()

    @property
    def _me(self) -> Client:
        if self._client is None:
            raise ValueError("Enter the server's address and your name first.")
        return self._client

    def _on_enter(self, address: str, user: str, class_code: str) -> None:
        self._details = {"address": address, "user": user, "class_code": class_code}
        client = Client(address, str(user).strip(), class_code)
        try:
            self._games = client.games()
        except MatchError as problem:
            if problem.status == 401 and not class_code:
                raise ValueError("This server needs the class code. Your teacher has it.") from None
            raise
        self._client = client
        mine = [game for game in self._games if game["status"] != OVER and client.user in game["players"]]
        if mine:
            self._on_join(mine[-1]["_id"])

    def _on_leave(self) -> None:
        self._client, self._game = None, {}

    def _on_lobby(self) -> None:
        self._game = {}

    def _on_create(self, **boxes: str) -> None:
        self._game = self._me.create(**views.read_form(**boxes))

    def _on_join(self, value: str) -> None:
        self._game = self._me.join(value)
        self._me._wake_computers(self._game)

    def _on_computer(self) -> None:
        if self._game:
            self._game = self._me.add_computer(self._game["_id"])

    def _on_digits(self, typed: str) -> None:
        if self._game and len(typed) != self._game["slots"]:
            raise ValueError(f"Type {plural(self._game['slots'], 'digit')}. You typed {len(typed) or 'none'}.")
        if self._game:
            self._game = self._me.guess(self._game["_id"], typed, self._game["round"])

    def _poll(self) -> None:
        if self._client is None or self._game.get("status") == OVER:
            return
        try:
            if not self._game:
                self._games = self._client.games()
                return
            self._game = self._client.game(self._game["_id"])
        except MatchError as problem:
            if problem.status in (401, 404):  # The server was started afresh.
                self._on_leave()
            raise
        if self._client.user not in self._game["players"]:
            self._on_lobby()
            self._say("Your teacher removed you from the game.")

    def _draw(self) -> None:
        if self._client is None:
            labels = {"address": "Server address", "user": "Your name", "class_code": "Class code, if any"}
            boxes = "".join(field(name, label, self._details[name]) for name, label in labels.items())
            self._show("Join a match", f'<form class="mm-wide">{boxes}{button("enter", "Enter")}</form>')
        elif not self._game:
            body = views.lobby(self._games, self._way_in) + views.new_game_form(players=2)
            self._show("Lobby", body, button("leave", "Change name or server"), status=self._client.user)
        else:
            self._draw_game(self._game, self._client.user)

    def _way_in(self, game: Json) -> str:
        if self._me.user in game["players"]:
            return button("join", "See the result" if game["status"] == OVER else "Back to my seat", game["_id"])
        return button("join", "Join", game["_id"]) if game["status"] == WAITING else ""

    def _draw_game(self, game: Json, user: str) -> None:
        title, status, back = f"Match: {user}", views.progress(game), button("lobby", "Back to the lobby")
        if game["status"] == WAITING:
            body = f"<p>The secret will have {views.size(game)}. Waiting for players.</p>{views.players(game)}"
            self._show(title, body, button("computer", "Add a computer player") + back, status=status, speak=status)
        elif game["status"] == IN_PLAY:
            my_turn = not game["guessed"].get(user, True)
            prompt = f"Type {plural(game['slots'], 'digit')}, then Enter" if my_turn else "Waiting for the others"
            keypad = Keypad((prompt,), game["slots"], game["colors"], coloured=True, enabled=my_turn)
            last = [f"{guess} gets {', '.join(colour_words(*pegs))}." for guess, *pegs in history(game, user)[-1:]]
            speak = " ".join([*last, f"Round {game['round']}. {prompt}."])
            self._show(title, views.guesses(game, user), views.players(game) + back, keypad, status, speak)
        else:
            self._show(title, views.ending(game), back, status=status, speak=views.result(game))
