"""The routes. Each runs from reading a game to saving it with no pause, so two requests never interleave."""

import json
import re
import secrets
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from mastermind.match import description as shapes
from mastermind.match.door import Door, digest, token_for
from mastermind.match.protocol import BODY_BYTES, ROUND, TOKEN, Json, Refusal, read_guess, read_name, read_sizes
from mastermind.match.rounds import Match
from mastermind.match.store import Store

_NOT_CACHED = {"Cache-Control": "no-store"}


@dataclass
class Call:
    """One request. Its parts are read only when asked for, so that refusals come in the protocol's order."""

    request: Request
    data: bytes
    token: str = ""  # To send back with a new seat.

    @property
    def game_id(self) -> str:
        return str(self.request.path_params["id"])

    @property
    def body(self) -> Json:
        try:
            body = json.loads(self.data)
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise Refusal(400, 'The body must be a JSON object in UTF-8, such as {"user": "player1"}.')
        return body

    @property
    def user(self) -> str:
        return read_name(self.body.get("user"))

    @property
    def round(self) -> int | None:
        written = self.request.headers.get(ROUND)
        if written is not None and not re.fullmatch("[0-9]{1,6}", written):
            raise Refusal(400, f"{ROUND} must be a whole number.")
        return None if written is None else int(written)

    def seat(self, match: Match, user: str) -> None:
        self.token = token_for(self.request.headers)
        match.join(user, digest(self.token))

    def check_token(self, match: Match, user: str) -> None:
        if user in match.seated and match.tokens.get(user) != digest(self.request.headers.get(TOKEN, "")):
            raise Refusal(403, "That seat is not yours: its token is missing or wrong. The teacher can free the seat.")


@dataclass
class Routes:
    store: Store
    door: Door
    addresses: Sequence[str]
    debug_secret: Sequence[int]

    def list_games(self, _call: Call) -> str:
        return self.store.lobby()

    def one_game(self, call: Call) -> Json:
        return self.store.read(call.game_id).seen_by(None)

    def create_game(self, call: Call) -> Json:
        match = self._new_match(call.user, **read_sizes(call.body))
        call.seat(match, match.creator)
        self.store.add(match)
        return match.seen_by(match.creator)

    def take_a_seat(self, call: Call) -> Json:
        with self.store.changing(call.game_id) as match:
            call.seat(match, call.user)
        return match.seen_by(call.user)

    def make_a_guess(self, call: Call) -> Json:
        with self.store.changing(call.game_id) as match:
            user, meant_for = call.user, call.round
            guess = read_guess(call.body.get("guess"), len(match.secret), match.colors)
            if self.door.class_code:
                call.check_token(match, user)
            match.guess(user, guess, meant_for)
        return match.seen_by(user)

    def your_own_guesses(self, call: Call) -> Json:
        match = self.store.read(call.game_id)
        user = read_name(call.request.query_params.get("user"))
        match.check_seated(user)
        call.check_token(match, user)
        return match.seen_by(user)

    def address_and_class_code(self, _call: Call) -> Json:
        return {"addresses": self.addresses, "class_code": self.door.class_code}

    def create_game_with_every_seat_empty(self, call: Call) -> Json:
        match = self._new_match("Teacher", **read_sizes(call.body))
        self.store.add(match)
        return match.summary()

    def start_with_empty_seats(self, call: Call) -> Json:
        return self._control(call, Match.start)

    def close_the_round(self, call: Call) -> Json:
        return self._control(call, lambda match: match.close_round(call.round))

    def remove_a_player(self, call: Call) -> Json:
        return self._control(call, lambda match: match.remove(call.user))

    def free_a_seat(self, call: Call) -> Json:
        return self._control(call, lambda match: match.free(call.user))

    def end_the_game(self, call: Call) -> Json:
        return self._control(call, Match.end)

    def _control(self, call: Call, change: Callable[[Match], None]) -> Json:
        with self.store.changing(call.game_id) as match:
            change(match)
        return match.seen_by(None)

    def _new_match(self, creator: str, players: int, slots: int, colors: int) -> Match:
        fits = len(self.debug_secret) == slots and max(self.debug_secret) < colors
        secret = list(self.debug_secret) if fits else [secrets.randbelow(colors) for _ in range(slots)]
        created = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return Match(secrets.token_hex(12), created, creator, [None] * players, colors, secret)


def make_app(routes: Routes) -> FastAPI:
    # FastAPI's own documentation pages are off because they load their scripts from the internet.
    app = FastAPI(title="Mastermind matches", version="1", docs_url=None, redoc_url=None)

    def add(route: str, handler: Callable[[Call], Json | str], *parameters: str, body: Json | None = None) -> None:
        method, path = route.split()
        reply = {"GET /games": shapes.LOBBY, "GET /teacher/room": shapes.ROOM}.get(route, shapes.GAME)
        endpoint = _endpoint(handler, routes.door, for_teacher=path.startswith("/teacher"), has_body=body is not None)
        extra = shapes.operation(path, body, reply, parameters)
        app.add_api_route(path, endpoint, methods=[method], name=handler.__name__, openapi_extra=extra)

    add("GET /games/{id}", routes.one_game)
    add("GET /games", routes.list_games)
    add("PUT /games", routes.create_game, TOKEN, body=shapes.NEW_GAME)
    add("PUT /games/{id}/players", routes.take_a_seat, TOKEN, body=shapes.USER)
    add("PUT /games/{id}/guesses", routes.make_a_guess, TOKEN, ROUND, body=shapes.GUESS)
    add("GET /games/{id}/guesses", routes.your_own_guesses, TOKEN, "user")
    add("GET /teacher/room", routes.address_and_class_code)
    add("PUT /teacher/games", routes.create_game_with_every_seat_empty, body=shapes.EMPTY_GAME)
    add("PUT /teacher/games/{id}/start", routes.start_with_empty_seats)
    add("PUT /teacher/games/{id}/close-round", routes.close_the_round, ROUND)
    add("PUT /teacher/games/{id}/remove", routes.remove_a_player, body=shapes.USER)
    add("PUT /teacher/games/{id}/free", routes.free_a_seat, body=shapes.USER)
    add("PUT /teacher/games/{id}/end", routes.end_the_game)

    @app.exception_handler(HTTPException)
    async def no_such_route(_request: Request, problem: HTTPException) -> Response:
        text = f"{problem.detail}. This is a Mastermind server: give its address to MatchBoard, or see /openapi.json."
        return PlainTextResponse(text, problem.status_code, {**_NOT_CACHED, **(problem.headers or {})})

    return app


def _endpoint(
    handler: Callable[[Call], Json | str], door: Door, for_teacher: bool, has_body: bool
) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            if for_teacher and not door.is_teacher(request.headers):
                raise Refusal(403, "Only the teacher can do that: the teacher's key is missing or wrong.")
            door.admit(request.headers, request.client.host if request.client else "")
            call = Call(request, await _read_body(request) if has_body else b"")
            reply = handler(call)
        except Refusal as refusal:
            return PlainTextResponse(str(refusal), refusal.status, _NOT_CACHED)
        except sqlite3.Error as problem:
            return PlainTextResponse(f"The server's database cannot be used just now: {problem}.", 503, _NOT_CACHED)
        headers = {**_NOT_CACHED, TOKEN: call.token} if call.token else _NOT_CACHED
        return Response(reply if isinstance(reply, str) else json.dumps(reply), 200, headers, "application/json")

    return answer


async def _read_body(request: Request) -> bytes:
    data = b""
    try:
        async for piece in request.stream():
            data += piece
            if len(data) > BODY_BYTES:
                raise Refusal(413, f"The body is over the limit of {BODY_BYTES:,} bytes.")
    except ClientDisconnect:
        raise Refusal(400, "The body was cut short.") from None
    return data
