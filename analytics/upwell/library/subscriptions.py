"""The feeds and searches that the library follows, and their health."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from upwell.library.database import Database
from upwell.library.documents import remove_unstarred
from upwell.library.rows import from_stamp, to_stamp

Kind = Literal["feed", "pubmed"]


@dataclass(frozen=True)
class Subscription:
    number: int
    kind: Kind
    address: str = field(repr=False)  # a query, or a URL that may hold credentials: never show it as it is
    name: str  # empty until a feed has told its title
    added: datetime
    last_attempt: datetime | None = None
    last_success: datetime | None = None
    next_try: datetime | None = None
    hold_until: datetime | None = None  # the server asked to be left alone until then
    error: str = ""
    failures: int = 0  # in a row
    stopped: bool = False  # the server said that it is gone for good
    bookmark: Mapping[str, str] = field(default_factory=dict)  # where its client left off


class Subscriptions:
    _database: Database

    def subscriptions(self) -> list[Subscription]:
        with self._database.reading() as connection:
            return [_from_row(row) for row in connection.execute("SELECT * FROM subscriptions ORDER BY number")]

    def subscribe(self, kind: Kind, address: str, name: str, now: datetime) -> tuple[Subscription, bool]:
        """The subscription, and whether it is new."""
        with self._database.writing() as connection:
            if existing := _find(connection, kind, address):
                return existing, False
            cursor = connection.execute(
                "INSERT INTO subscriptions (kind, address, name, added) VALUES (?, ?, ?, ?)",
                (kind, address, name, to_stamp(now)),
            )
            return Subscription(cursor.lastrowid or 0, kind, address, name, now), True

    def save_subscription(self, subscription: Subscription) -> None:
        """One that has moved to the address of another absorbs it. One that was removed meanwhile stays removed."""
        s = subscription
        times = map(to_stamp, (s.last_attempt, s.last_success, s.next_try, s.hold_until))
        with self._database.writing() as connection:
            if not is_subscribed(connection, s.number):
                return
            if (twin := _find(connection, s.kind, s.address)) and twin.number != s.number:
                connection.execute(
                    "UPDATE OR IGNORE deliveries SET subscription = ? WHERE subscription = ?", (s.number, twin.number)
                )
                connection.execute("DELETE FROM subscriptions WHERE number = ?", (twin.number,))
            connection.execute(
                """UPDATE subscriptions SET address = ?, name = ?, last_attempt = ?, last_success = ?, next_try = ?,
                hold_until = ?, error = ?, failures = ?, stopped = ?, bookmark = ? WHERE number = ?""",
                (s.address, s.name, *times, s.error, s.failures, s.stopped, json.dumps(dict(s.bookmark)), s.number),
            )

    def unsubscribe(self, number: int, delete_documents: bool = False) -> int:
        """Returns how many documents went: never one that is starred, or came from elsewhere too."""
        only_its_own = """SELECT number FROM deliveries AS own JOIN documents USING (number)
            WHERE own.subscription = ?1 AND origin = '' AND NOT EXISTS
            (SELECT * FROM deliveries WHERE number = own.number AND subscription != ?1)"""
        with self._database.writing() as connection:
            doomed = connection.execute(only_its_own, (number,)).fetchall() if delete_documents else []
            connection.execute("DELETE FROM subscriptions WHERE number = ?", (number,))
            return remove_unstarred(connection, (row[0] for row in doomed))

    def delivered_counts(self) -> dict[int, int]:
        """How many documents each subscription has brought, by its number."""
        with self._database.reading() as connection:
            return dict(connection.execute("SELECT subscription, count(*) FROM deliveries GROUP BY subscription"))


def is_subscribed(connection: sqlite3.Connection, number: int) -> bool:
    return bool(connection.execute("SELECT 1 FROM subscriptions WHERE number = ?", (number,)).fetchone())


def _find(connection: sqlite3.Connection, kind: Kind, address: str) -> Subscription | None:
    row = connection.execute("SELECT * FROM subscriptions WHERE kind = ? AND address = ?", (kind, address)).fetchone()
    return _from_row(row) if row else None


def _from_row(row: tuple[Any, ...]) -> Subscription:
    number, kind, address, name, *stamps, error, failures, stopped, bookmark = row
    added, attempt, success, next_try, hold = map(from_stamp, stamps)
    return Subscription(
        number,
        kind,
        address,
        name,
        added,
        attempt,
        success,
        next_try,
        hold,
        error,
        failures,
        bool(stopped),
        json.loads(bookmark),
    )
