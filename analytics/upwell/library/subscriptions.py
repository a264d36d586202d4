"""The feeds and searches that the library follows, and their health."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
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

    def subscribe(
        self, kind: Kind, address: str, name: str, now: datetime, bookmark: Mapping[str, str] = {}
    ) -> tuple[Subscription, bool]:
        """The subscription, and whether it is new."""
        with self._database.writing() as connection:
            if existing := _find(connection, kind, address):
                return existing, False
            cursor = connection.execute(
                "INSERT INTO subscriptions (kind, address, name, added, bookmark) VALUES (?, ?, ?, ?, ?)",
                (kind, address, name, to_stamp(now), json.dumps(dict(bookmark))),
            )
            return Subscription(cursor.lastrowid or 0, kind, address, name, now, bookmark=bookmark), True

    def save_subscription(self, subscription: Subscription) -> None:
        """Everything but its address. One that was removed meanwhile stays removed."""
        s = subscription
        times = map(to_stamp, (s.last_attempt, s.last_success, s.next_try, s.hold_until))
        with self._database.writing() as connection:
            connection.execute(
                """UPDATE subscriptions SET name = ?, last_attempt = ?, last_success = ?, next_try = ?,
                hold_until = ?, error = ?, failures = ?, stopped = ?, bookmark = ? WHERE number = ?""",
                (s.name, *times, s.error, s.failures, s.stopped, json.dumps(dict(s.bookmark)), s.number),
            )

    def move_subscription(self, subscription: Subscription, address: str) -> Subscription:
        """Returns the subscription at the new address. If there was one already, it absorbs this one."""
        number = subscription.number
        with self._database.writing() as connection:
            twin = _find(connection, subscription.kind, address)
            if twin is None or twin.number == number:
                connection.execute("UPDATE subscriptions SET address = ? WHERE number = ?", (address, number))
                return replace(subscription, address=address)
            connection.execute(
                "UPDATE OR IGNORE deliveries SET subscription = ? WHERE subscription = ?", (twin.number, number)
            )
            connection.execute("DELETE FROM subscriptions WHERE number = ?", (number,))
            return twin

    def undelivered(self, number: int, ids: Sequence[str]) -> list[str]:
        """Those of the document ids that this subscription has not brought."""
        query = """SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT * FROM documents CROSS JOIN deliveries
            USING (number) WHERE documents.id = value AND deliveries.subscription = ?)"""
        with self._database.reading() as connection:
            return [row[0] for row in connection.execute(query, (json.dumps(ids), number))]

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
