"""The teacher's view of a match. The server sends it no guess until the game is over."""

from html import escape

from mastermind.boards import match_views as views
from mastermind.boards.live import LiveScreen
from mastermind.boards.screen import button
from mastermind.match.connection import Connection
from mastermind.match.protocol import IN_PLAY, OVER, ROUND, SIZES, TEACHER_KEY, WAITING, Json


class Projector(LiveScreen):
    """Shows the address, the class code and a match, with the teacher's controls."""

    def __init__(self, address: str, teacher_key: str) -> None:
        server = Connection(address, {TEACHER_KEY: str(teacher_key).strip()})
        super().__init__()
        self.add_class("mm-projector")
        self._server = server
        self._room: Json = {}
        self._games: list[Json] = []
        self._game: Json = {}
        self._managing = False
        self._go_live()

    def _poll(self) -> None:
        self._room = self._server.send("GET", "/teacher/room")
        if not self._game:
            self._games = self._server.send("GET", "/games")
        elif self._game["status"] != OVER:
            self._on_show(self._game["_id"])

    def _on_create(self, **boxes: str) -> None:
        self._game = self._server.send("PUT", "/teacher/games", views.read_form(**boxes), tries=1)

    def _on_show(self, value: str) -> None:
        self._game = self._server.send("GET", f"/games/{value}")

    def _on_lobby(self) -> None:
        self._game, self._managing = {}, False

    def _on_manage(self) -> None:
        self._managing = not self._managing

    def _on_start(self) -> None:
        self._control("start")

    def _on_close_round(self, value: str) -> None:
        self._control("close-round", headers={ROUND: value})  # Named, so that a double click closes only one.

    def _on_remove(self, value: str) -> None:
        self._control("remove", {"user": value})

    def _on_free(self, value: str) -> None:
        self._control("free", {"user": value})
        self._say(f"{value} can now take the seat again, from any computer.")

    def _on_end(self) -> None:
        self._control("end")

    def _control(self, action: str, body: Json | None = None, headers: Json | None = None) -> None:
        if self._game:
            self._game = self._server.send("PUT", f"/teacher/games/{self._game['_id']}/{action}", body, headers=headers)

    def _draw(self) -> None:
        game = self._game
        if not game:
            listed = views.lobby(self._games, lambda game: button("show", "Show", game["_id"]))
            self._show("Class match", self._way_in() + views.new_game_form(SIZES["players"][1]) + listed)
            return
        buttons = ""
        if game["status"] == OVER:
            body = views.ending(game)
        else:
            body = f"{self._way_in()}<p>The secret has {views.size(game)}.</p>{views.players(game, self._for_player)}"
            if game["status"] == WAITING:
                buttons = button("start", "Start now")
            if game["status"] == IN_PLAY:
                buttons = button("close_round", "Close this round", str(game["round"]))
            buttons += button("manage", "Done with players" if self._managing else "Manage players")
            buttons += button("end", "End the game", ask="End the game for everyone?")
        status = views.progress(game)
        self._show("Class match", body, buttons + button("lobby", "All games"), status=status, speak=status)

    def _way_in(self) -> str:
        parts = {"Address": " or ".join(self._room.get("addresses", [])), "Class code": self._room.get("class_code")}
        shown = "".join(f"<span>{label} <b>{escape(text)}</b></span>" for label, text in parts.items() if text)
        return f'<p class="mm-way-in">{shown}</p>'

    def _for_player(self, player: str) -> str:
        if not self._managing:
            return ""
        remove = button("remove", f"Remove {player}", player, html="Remove", ask=f"Remove {player} from the game?")
        return remove + button("free", f"Free the seat of {player}", player, html="Free the seat")
