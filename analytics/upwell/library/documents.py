"""Reading documents, following their changes, and removing them."""

import sqlite3
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from upwell.document import Document
from upwell.library.database import Database
from upwell.library.rows import DOCUMENT_COLUMNS, DOCUMENTS, IN_LIST, listed, to_document

_PAGE = 1000


class Change(NamedTuple):
    change: int
    number: int  # the document's permanent key, from 1 and never reused
    document: Document | None  # None if it was removed


class Documents:
    _database: Database

    def last_change(self) -> int:
        """Rises with each insert, edit or removal of a document, and never with a mark."""
        with self._database.reading() as connection:
            return int(connection.execute("SELECT last_change FROM library").fetchone()[0])

    def witness(self, change: int) -> int:
        """A value to keep beside a change's number. It differs later only if the library was restored to before it."""
        query = "SELECT witness FROM history WHERE change >= ?1 AND ?1 > 0 ORDER BY change LIMIT 1"
        with self._database.reading() as connection:
            row = connection.execute(query, (change,)).fetchone()
        return row[0] if row else 0

    def changes(self, after: int) -> Iterator[Change]:
        """The latest change of each document that has one past `after`, in order.

        No transaction is held between pages, so a document that is edited meanwhile comes again.
        """
        while page := self._page_of_changes(after):
            yield from page
            after = page[-1].change

    def documents(self, numbers: Iterable[int]) -> dict[int, Document]:
        """Numbers that the library does not hold are left out."""
        with self._database.reading() as connection:
            rows = connection.execute(
                f"SELECT number, {DOCUMENT_COLUMNS} FROM {DOCUMENTS} WHERE number {IN_LIST}", (listed(numbers),)
            )
            return {row[0]: to_document(row[1:]) for row in rows}

    def document_count(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT count(*) FROM documents").fetchone()[0])

    def numbers_for_id(self, document_id: str) -> list[int]:
        """Several documents may share an id."""
        with self._database.reading() as connection:
            rows = connection.execute("SELECT number FROM documents WHERE id = ? ORDER BY number", (document_id,))
            return [number for (number,) in rows]

    def _page_of_changes(self, after: int) -> list[Change]:
        page = f"WHERE change > ? ORDER BY change LIMIT {_PAGE}"
        with self._database.reading() as connection:
            kept = connection.execute(f"SELECT change, number, {DOCUMENT_COLUMNS} FROM {DOCUMENTS} {page}", (after,))
            changes = [Change(row[0], row[1], to_document(row[2:])) for row in kept]
            removed = connection.execute(f"SELECT change, number FROM removals {page}", (after,))
            changes += [Change(change, number, None) for change, number in removed]
        return sorted(changes, key=attrgetter("change"))[:_PAGE]


def next_change(connection: sqlite3.Connection) -> int:
    connection.execute("UPDATE library SET last_change = last_change + 1")
    return int(connection.execute("SELECT last_change FROM library").fetchone()[0])


def witness_changes(connection: sqlite3.Connection) -> None:
    """The last step of any transaction that may have changed documents."""
    connection.execute("INSERT OR IGNORE INTO history SELECT last_change, random() FROM library")


def remove_unstarred(connection: sqlite3.Connection, numbers: Iterable[int]) -> int:
    """Returns how many went."""
    query = f"SELECT number FROM marks WHERE number {IN_LIST} AND NOT starred"
    doomed = connection.execute(query, (listed(numbers),)).fetchall()
    for (number,) in doomed:
        connection.execute("INSERT INTO removals VALUES (?, ?)", (next_change(connection), number))
    for table in ("documents", "marks", "versions"):
        connection.executemany(f"DELETE FROM {table} WHERE number = ?", doomed)
    witness_changes(connection)
    return len(doomed)
