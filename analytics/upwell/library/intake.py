"""Storing what one file or one fetch brought, so that bringing it again changes nothing."""

import sqlite3
from collections.abc import Container, Iterable
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from typing import NamedTuple

from upwell.document import Document
from upwell.library import identity
from upwell.library.database import Database
from upwell.library.documents import next_change, remove_unstarred, witness_changes
from upwell.library.rows import (
    CONTENT_COLUMNS,
    DOCUMENT_COLUMNS,
    DOCUMENTS,
    IN_LIST,
    Content,
    listed,
    to_content,
    to_document,
    to_stamp,
)
from upwell.library.subscriptions import is_subscribed

# Only the latest holders of an id can be edited, or a file whose rows all share one would take quadratic time.
_CANDIDATES = 20


@dataclass
class Tally:
    added: int = 0
    edited: int = 0
    unchanged: int = 0
    removed: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class _Arrival(NamedTuple):
    document: Document
    content: Content
    fingerprint: int


class _NumberSet:
    """A byte for each number: a set of a million would take sixty times the memory."""

    def __init__(self) -> None:
        self._flags = bytearray()

    def add(self, number: int) -> None:
        if number >= len(self._flags):
            self._flags.extend(bytes(number + 4096 - len(self._flags)))
        self._flags[number] = 1

    def __contains__(self, number: int) -> bool:
        return number < len(self._flags) and self._flags[number] == 1


class Intake:
    """One file or one fetch, in as many batches as it takes. Two different records of it are two stories."""

    def __init__(
        self, database: Database, now: datetime, origin: str, subscription: int | None, stand_ins: Container[str]
    ) -> None:
        self.tally = Tally()
        self._database = database
        self._now = now
        self._origin = origin
        self._subscription = subscription
        self._stand_ins = stand_ins
        self._claimed = _NumberSet()  # documents that a record of this intake has turned out to be
        self._old_versions: set[int] = set()

    def store(self, documents: Iterable[Document]) -> None:
        """One transaction. New documents take the marks, first-seen time and backlog flag that they carry."""
        arrivals = [_Arrival(d, content := to_content(d), identity.fingerprint(content)) for d in documents]
        with self._database.writing() as connection:
            if self._subscription is None or is_subscribed(connection, self._subscription):
                self._store(connection, arrivals)
                witness_changes(connection)

    def withdraw(self, pmids: Iterable[str]) -> None:
        """Remove the records that PubMed has deleted, unless they are starred."""
        query = "SELECT number FROM documents WHERE id = ? AND json_extract(nullif(citation, ''), '$.pmid') = id"
        with self._database.writing() as connection:
            numbers = [number for pmid in pmids for (number,) in connection.execute(query, (pmid,))]
            self.tally.removed += remove_unstarred(connection, numbers)

    def _store(self, connection: sqlite3.Connection, arrivals: list[_Arrival]) -> None:
        query = f"SELECT fingerprint, number FROM versions WHERE fingerprint {IN_LIST} AND current"
        current = dict(connection.execute(query, (listed(a.fingerprint for a in arrivals),)))
        # Claimed first, so that a story which is still there is not taken for the old wording of its neighbour.
        for number in current.values():
            self._claimed.add(number)
        for arrival in arrivals:
            if arrival.fingerprint in current:
                number = current[arrival.fingerprint]
                self.tally.unchanged += 1
                self._meet_again(connection, number, arrival.document)
            else:
                number = current[arrival.fingerprint] = self._place(connection, arrival)
                self._claimed.add(number)
            if self._subscription is not None:
                connection.execute("INSERT OR IGNORE INTO deliveries VALUES (?, ?)", (self._subscription, number))

    def _place(self, connection: sqlite3.Connection, arrival: _Arrival) -> int:
        """Store a record that is no document's current wording, and return its number."""
        number = self._earlier_version(connection, arrival)
        if number is not None:
            self.tally.unchanged += 1
        elif match := self._match(connection, arrival.document):
            number, old = match
            self._edit(connection, number, old, arrival)
        elif (number := self._under_another_id(connection, arrival.document)) is not None:
            connection.execute("REPLACE INTO versions VALUES (?, ?, 1)", (arrival.fingerprint, number))
            self.tally.unchanged += 1
        else:
            return self._insert(connection, arrival)
        self._meet_again(connection, number, arrival.document)
        return number

    def _earlier_version(self, connection: sqlite3.Connection, arrival: _Arrival) -> int | None:
        row = connection.execute(
            f"SELECT number, {DOCUMENT_COLUMNS} FROM versions JOIN documents USING (number) JOIN marks USING (number) "
            "WHERE fingerprint = ?",
            (arrival.fingerprint,),
        ).fetchone()
        if row is None:
            return None
        # Listed beside what replaced it, it was another story after all.
        is_rival = row[0] in self._claimed and arrival.fingerprint not in self._old_versions
        if is_rival and not identity.is_same_record(to_document(row[1:]), arrival.document):
            return None
        self._old_versions.add(arrival.fingerprint)
        return int(row[0])

    def _match(self, connection: sqlite3.Connection, new: Document) -> tuple[int, Document] | None:
        rows = connection.execute(
            f"""SELECT number, (?1 != '' AND origin = ?1) OR EXISTS
                (SELECT * FROM deliveries AS d WHERE d.subscription = ?2 AND d.number = documents.number),
                {DOCUMENT_COLUMNS} FROM {DOCUMENTS} WHERE id = ?3 ORDER BY number DESC LIMIT {_CANDIDATES}""",
            (self._origin, self._subscription, new.id),
        )
        candidates = [(row[0], bool(row[1]), to_document(row[2:])) for row in rows]
        for number, _, old in candidates:
            if identity.is_same_record(old, self._comparable(new, old)):
                return number, old
        weak_id = bool(candidates) and identity.has_weak_id(
            new, [old for *_, old in candidates], from_file=self._subscription is None
        )
        for number, same_origin, old in candidates:
            if number not in self._claimed and identity.is_edit(old, self._comparable(new, old), same_origin, weak_id):
                return number, old
        return None

    def _comparable(self, new: Document, old: Document) -> Document:
        """A source that is only the file's name says nothing against its being the same publisher."""
        return replace(new, source=old.source) if new.source in self._stand_ins else new

    def _under_another_id(self, connection: sqlite3.Connection, document: Document) -> int | None:
        if (fingerprint := identity.fingerprint_without_id(document, self._subscription)) is None:
            return None
        row = connection.execute("SELECT number FROM versions WHERE fingerprint = ?", (fingerprint,)).fetchone()
        return row[0] if row and row[0] not in self._claimed else None

    def _insert(self, connection: sqlite3.Connection, arrival: _Arrival) -> int:
        document = arrival.document
        connection.execute("UPDATE library SET last_number = last_number + 1, last_change = last_change + 1")
        cursor = connection.execute(
            f"""INSERT INTO documents (number, change, origin, first_seen, subscription, backlog, {CONTENT_COLUMNS})
            SELECT last_number, last_change, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM library""",
            (
                self._origin,
                to_stamp(document.first_seen or self._now),
                document.subscription,
                document.backlog,
                *arrival.content,
            ),
        )
        number = cursor.lastrowid or 0
        marks = (number, document.read, document.starred, document.corrected_level)
        connection.execute("INSERT INTO marks VALUES (?, ?, ?, ?)", marks)
        connection.execute("REPLACE INTO versions VALUES (?, ?, 1)", (arrival.fingerprint, number))
        if fingerprint := identity.fingerprint_without_id(document, self._subscription):
            connection.execute("REPLACE INTO versions VALUES (?, ?, 0)", (fingerprint, number))
        self.tally.added += 1
        return number

    def _edit(self, connection: sqlite3.Connection, number: int, old: Document, arrival: _Arrival) -> None:
        document = identity.revised(old, arrival.document)
        if document == old:
            self.tally.unchanged += 1
        else:
            content = to_content(document)
            connection.execute(
                f"UPDATE documents SET (change, {CONTENT_COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE number = ?",
                (next_change(connection), *content, number),
            )
            connection.execute("UPDATE versions SET current = 0 WHERE number = ?", (number,))
            connection.execute("REPLACE INTO versions VALUES (?, ?, 1)", (identity.fingerprint(content), number))
            self.tally.edited += 1
        connection.execute("REPLACE INTO versions VALUES (?, ?, 1)", (arrival.fingerprint, number))

    def _meet_again(self, connection: sqlite3.Connection, number: int, document: Document) -> None:
        if self._origin:
            # It no longer depends on a subscription, so it stays when that is removed with its documents.
            connection.execute(
                "UPDATE documents SET origin = ? WHERE number = ? AND origin = ''", (self._origin, number)
            )
        if document.first_seen:
            # An export adds its marks to ours, and takes none away.
            connection.execute(
                """UPDATE marks SET read = read OR ?, starred = starred OR ?, level = coalesce(nullif(level, ''), ?)
                WHERE number = ?""",
                (document.read, document.starred, document.corrected_level, number),
            )
