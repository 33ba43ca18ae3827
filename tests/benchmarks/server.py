"""300 players on loopback: python -m benchmarks.server, from the tests folder."""

import asyncio
import json
import random
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from helpers import serving

from mastermind.match.rounds import Match
from mastermind.match.store import Store

PLAYERS, SEATS, SECONDS = 300, 30, 30


class Player:
    """It speaks HTTP by hand, because 300 httpx clients would be slower than the server that they measure."""

    def __init__(self, name, streams):
        self.name, (self.reader, self.writer) = name, streams

    async def send(self, method, path, **fields):
        body = json.dumps({"user": self.name, **fields}) if method == "PUT" else ""
        headers = f"Host: x\r\nX-Class-Code: CODE\r\nX-Player-Token: {self.name:0>24}\r\nContent-Length: {len(body)}"
        self.writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        reply = await self.reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        assert head.startswith(b"http/1.1 200"), reply
        return reply

    async def play(self, path, start):
        """Times run from when a request was due, so a slow reply cannot hide the wait behind it."""
        times = []
        for second in range(SECONDS):
            requests = [("GET", f"{path}/guesses?user={self.name}" if second % 10 else "/games", {})]
            if second % 5 == 0:
                requests.append(("PUT", f"{path}/guesses", {"guess": [second % 8] * 8}))
            for number, (method, route, fields) in enumerate(requests):
                due = start + second + number / 2
                await asyncio.sleep(due - time.perf_counter())
                await self.send(method, route, **fields)
                times.append(time.perf_counter() - due)
        return times


async def crowd(port):
    players = [Player(f"p{n}", await asyncio.open_connection("127.0.0.1", port)) for n in range(PLAYERS)]
    paths = []
    for number, player in enumerate(players):
        if number % SEATS:
            await player.send("PUT", f"{paths[-1]}/players")
            paths.append(paths[-1])
        else:
            paths.append("/games/" + json.loads(await player.send("PUT", "/games", players=SEATS))["_id"])
    start, seeded = time.perf_counter(), random.Random(0)
    games = (player.play(path, start + seeded.random()) for player, path in zip(players, paths, strict=True))
    return [one for times in await asyncio.gather(*games) for one in times]


def store_finished_games(db, count):
    store = Store(db)
    for number in range(count):
        match = Match(f"{number:024x}", "2026-01-01T00:00:00.000Z", "a", [None, None], 8, [6] * 8)
        for user in "ab":
            match.join(user, "")
        for colour in range(7):
            for user in "ab":
                match.guess(user, [colour] * 8)
        store.add(match)
    store.close()


if __name__ == "__main__":
    for stored in (0, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            store_finished_games(Path(folder, "m.db"), stored)
            with serving(Path(folder, "m.db"), "--class-code", "CODE") as server:
                cuts = quantiles(times := asyncio.run(crowd(int(server.address.rpartition(":")[2]))), n=100)
        print(f"{stored} stored: {len(times)} requests, median {cuts[49] * 1e3:.1f} ms, p99 {cuts[98] * 1e3:.1f} ms")
