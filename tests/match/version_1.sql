-- A database as schema version 1 stores it. Every later version must open this.
BEGIN TRANSACTION;
CREATE TABLE games (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, finished INTEGER NOT NULL, changed REAL NOT NULL,
        summary TEXT NOT NULL, state TEXT NOT NULL
    );
INSERT INTO "games" VALUES(1,'000000000000000000000001',0,1.79817722909327149397e+09,'{"_id": "000000000000000000000001", "created": "2026-01-01T00:00:00.000Z", "creator": "a", "players": ["a", "b"], "colors": 10, "slots": 3, "status": 1, "round": 1, "guessed": {"a": true, "b": false}, "winners": null}','{"id": "000000000000000000000001", "created": "2026-01-01T00:00:00.000Z", "creator": "a", "players": ["a", "b"], "colors": 10, "secret": [1, 2, 3], "status": 1, "round": 1, "winners": null, "guesses": {"a": [[1, [1, 3, 4], 1, 1]], "b": []}, "tokens": {"a": "x", "b": "y"}}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE INDEX lobby ON games (finished, changed);
COMMIT;
PRAGMA application_id = 1296911940;
PRAGMA user_version = 1;
