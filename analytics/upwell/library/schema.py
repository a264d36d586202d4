"""The tables, as numbered migrations. A released step never changes: add another."""

import sqlite3

from upwell.errors import LibraryError

APPLICATION_ID = int.from_bytes(b"Upwl")

# Times are microseconds since 1970 in UTC.
_FIRST_TABLES = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    "CREATE TABLE library (identity TEXT NOT NULL, last_change INTEGER NOT NULL, last_number INTEGER NOT NULL)",
    "INSERT INTO library VALUES (lower(hex(randomblob(16))), 0, 0)",
    """CREATE TABLE documents (
        number INTEGER PRIMARY KEY,
        change INTEGER NOT NULL UNIQUE,
        origin TEXT NOT NULL,  -- the file that it came from, if any
        first_seen INTEGER NOT NULL,
        subscription TEXT NOT NULL,  -- a name, which outlives the subscription
        backlog INTEGER NOT NULL,
        id TEXT NOT NULL,
        date INTEGER,
        precision INTEGER,
        source TEXT NOT NULL,
        url TEXT NOT NULL,
        title TEXT NOT NULL,
        citation TEXT NOT NULL,  -- JSON: authors, journal, DOI and the like
        text TEXT NOT NULL
    )""",
    "CREATE INDEX documents_by_id ON documents (id)",
    "CREATE TABLE removals (change INTEGER PRIMARY KEY, number INTEGER NOT NULL)",
    # A random witness for each transaction that changed documents, under its last change.
    "CREATE TABLE history (change INTEGER PRIMARY KEY, witness INTEGER NOT NULL)",
    # Every wording of a document that was ever offered, so that an old one is known and changes nothing.
    "CREATE TABLE versions (fingerprint INTEGER PRIMARY KEY, number INTEGER NOT NULL, current INTEGER NOT NULL)",
    "CREATE INDEX versions_by_number ON versions (number)",
    """CREATE TABLE marks (
        number INTEGER PRIMARY KEY,
        read INTEGER NOT NULL DEFAULT 0,
        starred INTEGER NOT NULL DEFAULT 0,
        level TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX unread ON marks (number) WHERE NOT read",
    "CREATE INDEX starred ON marks (number) WHERE starred",
    "CREATE INDEX corrected ON marks (number) WHERE level != ''",
    """CREATE TABLE subscriptions (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        address TEXT NOT NULL,
        name TEXT NOT NULL,
        added INTEGER NOT NULL,
        last_attempt INTEGER,
        last_success INTEGER,
        next_try INTEGER,
        hold_until INTEGER,
        error TEXT NOT NULL DEFAULT '',
        failures INTEGER NOT NULL DEFAULT 0,
        stopped INTEGER NOT NULL DEFAULT 0,
        bookmark TEXT NOT NULL DEFAULT '{}',
        UNIQUE (kind, address)
    )""",
    """CREATE TABLE deliveries (
        subscription INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
        number INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        PRIMARY KEY (subscription, number)
    ) WITHOUT ROWID""",
    "CREATE INDEX deliveries_by_number ON deliveries (number)",
    """CREATE TABLE rules (
        action TEXT NOT NULL,
        kind TEXT NOT NULL,
        folded TEXT NOT NULL,
        value TEXT NOT NULL,
        expires INTEGER,
        UNIQUE (action, kind, folded)
    )""",
    "CREATE TABLE searches (name TEXT PRIMARY KEY, query TEXT NOT NULL)",
    "CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE reported_alerts (
        key TEXT PRIMARY KEY,
        size INTEGER NOT NULL,
        reported INTEGER NOT NULL,
        terms TEXT NOT NULL,
        numbers TEXT NOT NULL
    )""",
)

MIGRATIONS: list[tuple[str, ...]] = [_FIRST_TABLES]


def stored_version(connection: sqlite3.Connection, name: str) -> int:
    """The format version, 0 for an empty file. Reads only; refuses a foreign or newer file."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise LibraryError(f"{name} belongs to another program; choose another folder with --library.")
    if version > len(MIGRATIONS):
        raise LibraryError(
            f"{name} was written by a newer Upwell (format {version}; this one reads {len(MIGRATIONS)}): "
            "upgrade Upwell to open it."
        )
    return int(version)


def migrate(connection: sqlite3.Connection, name: str) -> None:
    """Apply the missing steps, inside the caller's transaction."""
    for version in range(stored_version(connection, name), len(MIGRATIONS)):
        for statement in MIGRATIONS[version]:
            connection.execute(statement)
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise LibraryError(f"{name} could not be brought to format {version + 1} and is unchanged; report this.")
        connection.execute(f"PRAGMA user_version = {version + 1}")
