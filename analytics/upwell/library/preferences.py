"""Mutes, watches, saved searches, the app's place, and what the digest has reported."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, NamedTuple

from upwell.library.database import Database
from upwell.library.rows import from_stamp, listed, to_stamp

Action = Literal["mute", "watch"]


class Rule(NamedTuple):
    """Its action, kind and value identify it, whatever the value's letter case."""

    action: Action
    kind: str  # such as "term", "source" or "mesh"
    value: str
    expires: datetime | None = None


class ReportedAlert(NamedTuple):
    key: str  # the caller's name for the story
    size: int
    reported: datetime
    # A story's terms drift as it grows; these let the caller know it again.
    terms: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()


class Preferences:
    _database: Database

    def rules(self, now: datetime, action: Action | None = None) -> list[Rule]:
        """The mutes and watches in force at `now`, oldest first."""
        rows = self._all(
            "SELECT action, kind, value, expires FROM rules WHERE expires IS NULL OR expires > ? ORDER BY rowid",
            to_stamp(now),
        )
        return [Rule(row[0], row[1], row[2], from_stamp(row[3])) for row in rows if action in (None, row[0])]

    def add_rule(self, rule: Rule) -> None:
        """Adding a rule again replaces its expiry."""
        self._change("REPLACE INTO rules VALUES (?, ?, ?, ?, ?)", *_identity(rule), rule.value, to_stamp(rule.expires))

    def remove_rule(self, rule: Rule) -> bool:
        """Whether there was such a rule."""
        return self._change("DELETE FROM rules WHERE action = ? AND kind = ? AND folded = ?", *_identity(rule))

    def saved_searches(self) -> dict[str, str]:
        """Queries by name."""
        return dict(self._all("SELECT name, query FROM searches ORDER BY name"))

    def save_search(self, name: str, query: str) -> None:
        self._change("REPLACE INTO searches VALUES (?, ?)", name, query)

    def remove_search(self, name: str) -> bool:
        return self._change("DELETE FROM searches WHERE name = ?", name)

    def state(self, name: str, default: Any = None) -> Any:
        rows = self._all("SELECT value FROM state WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set_state(self, name: str, value: Any) -> None:
        """Keep a small value of any type that JSON has."""
        self._change("REPLACE INTO state VALUES (?, ?)", name, json.dumps(value))

    def reported_alerts(self) -> list[ReportedAlert]:
        return [
            ReportedAlert(key, size, from_stamp(stamp), tuple(json.loads(terms)), tuple(json.loads(numbers)))
            for key, size, stamp, terms, numbers in self._all("SELECT * FROM reported_alerts ORDER BY reported, key")
        ]

    def record_alerts(self, alerts: Iterable[ReportedAlert], forget_before: datetime | None = None) -> None:
        """Each replaces any earlier report with its key."""
        rows = [(a.key, a.size, to_stamp(a.reported), json.dumps(a.terms), listed(a.numbers)) for a in alerts]
        with self._database.writing() as connection:
            connection.execute("DELETE FROM reported_alerts WHERE reported < ?", (to_stamp(forget_before),))
            connection.executemany("REPLACE INTO reported_alerts VALUES (?, ?, ?, ?, ?)", rows)

    def _all(self, query: str, *values: object) -> list[Any]:
        with self._database.reading() as connection:
            return connection.execute(query, values).fetchall()

    def _change(self, statement: str, *values: object) -> bool:
        with self._database.writing() as connection:
            return connection.execute(statement, values).rowcount > 0


def _identity(rule: Rule) -> tuple[str, str, str]:
    return rule.action, rule.kind, " ".join(rule.value.casefold().split())
