"""Matches in SQLite. Each change is one transaction, written before the player is answered."""

import json
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mastermind.match.protocol import FINISHED_IN_LOBBY, MOST_GAMES, MOST_UNFINISHED, OVER, Refusal
from mastermind.match.rounds import Match

SCHEMA_VERSION = 1
_APPLICATION = 0x4D4D4E44  # "MMND" marks a file as ours.
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE games (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, finished INTEGER NOT NULL, changed REAL NOT NULL,
        summary TEXT NOT NULL, state TEXT NOT NULL
    );
    CREATE INDEX lobby ON games (finished, changed);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {SCHEMA_VERSION};
    COMMIT;
"""
_HOUR, _FORTNIGHT = 3600, 14 * 24 * 3600


class Store:
    """For one thread at a time. With no path, the matches last until it is closed."""

    def __init__(self, path: Path | None) -> None:
        try:
            self._db = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False, timeout=2)
            self._prepare(path)
        except sqlite3.Error as problem:
            raise ValueError(f"{path} cannot be used as the match database: {problem}.") from None

    def _prepare(self, path: Path | None) -> None:
        if not self._one("SELECT count(*) FROM sqlite_master"):
            self._db.executescript(_SCHEMA)
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise ValueError(f"{path} is another program's database. Choose another file.")
        if self._one("PRAGMA user_version") > SCHEMA_VERSION:
            raise ValueError(f"{path} was written by a newer version of the kit. Upgrade, or choose another file.")
        # A write then survives the program being killed, without waiting for the disk on every guess.
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")

    def close(self) -> None:
        self._db.close()

    def setting(self, name: str, first_value: str) -> str:
        self._db.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", (name, first_value))
        return str(self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()[0])

    def lobby(self) -> str:
        """As JSON, oldest first: every unfinished game, and the last to finish."""
        rows = self._db.execute(
            """SELECT number, summary FROM games WHERE finished = 0 UNION ALL
            SELECT * FROM (SELECT number, summary FROM games WHERE finished = 1 ORDER BY changed DESC LIMIT ?)""",
            (FINISHED_IN_LOBBY,),
        )
        return f"[{','.join(summary for _, summary in sorted(rows))}]"

    def read(self, game_id: str) -> Match:
        if re.fullmatch("[0-9a-f]{24}", game_id):
            for (state,) in self._db.execute("SELECT state FROM games WHERE id = ?", (game_id,)).fetchall():
                return Match(**json.loads(state))
        raise Refusal(404, "There is no such game.")

    def add(self, match: Match) -> None:
        with self._transaction():
            if self._one("SELECT coalesce(max(number), 0) FROM games") >= MOST_GAMES:
                raise Refusal(403, f"This server has its limit of {MOST_GAMES:,} games. Start it with a new database.")
            self._end_abandoned(_HOUR if self._is_crowded() else _FORTNIGHT)
            if self._is_crowded():
                raise Refusal(429, f"This server has its limit of {MOST_UNFINISHED:,} unfinished games. Join one.")
            self._save(match)

    @contextmanager
    def changing(self, game_id: str) -> Iterator[Match]:
        """After an exception, nothing has changed."""
        with self._transaction():
            match = self.read(game_id)
            yield match
            self._save(match)

    def _is_crowded(self) -> bool:
        return self._one("SELECT count(*) FROM games WHERE finished = 0") >= MOST_UNFINISHED

    def _end_abandoned(self, seconds: int) -> None:
        query = "SELECT id FROM games WHERE finished = 0 AND changed < ?"
        for (game_id,) in self._db.execute(query, (time.time() - seconds,)).fetchall():
            match = self.read(game_id)
            match.end()
            self._save(match)

    def _save(self, match: Match) -> None:
        self._db.execute(
            """INSERT INTO games (id, finished, changed, summary, state) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET finished = excluded.finished, changed = excluded.changed,
            summary = excluded.summary, state = excluded.state""",
            (match.id, match.status == OVER, time.time(), json.dumps(match.summary()), json.dumps(vars(match))),
        )

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def _one(self, query: str) -> int:
        return int(self._db.execute(query).fetchone()[0])
