"""What the user has said about documents. Each call is one transaction, saved when it returns."""

from collections.abc import Iterable
from typing import Any

from upwell.library.database import Database
from upwell.library.rows import IN_LIST, listed


class Marks:
    _database: Database

    def set_read(self, numbers: Iterable[int], read: bool = True) -> list[int]:
        """Returns the numbers that changed; to undo, give those the opposite."""
        return list(self._set("read", numbers, read))

    def set_starred(self, numbers: Iterable[int], starred: bool = True) -> list[int]:
        """Returns the numbers that changed; to undo, give those the opposite."""
        return list(self._set("starred", numbers, starred))

    def set_corrected_level(self, numbers: Iterable[int], level: str) -> dict[int, str]:
        """An empty level withdraws the correction. Returns the earlier correction of each number that changed."""
        return self._set("level", numbers, level)

    def unread_numbers(self) -> list[int]:
        return self._numbers("NOT read")

    def unread_among(self, numbers: Iterable[int]) -> list[int]:
        return self._numbers(f"number {IN_LIST} AND NOT read", listed(numbers))

    def starred_numbers(self) -> list[int]:
        return self._numbers("starred")

    def corrected_levels(self) -> dict[int, str]:
        with self._database.reading() as connection:
            return dict(connection.execute("SELECT number, level FROM marks WHERE level != ''"))

    def _numbers(self, condition: str, *values: str) -> list[int]:
        with self._database.reading() as connection:
            rows = connection.execute(f"SELECT number FROM marks WHERE {condition} ORDER BY number", values)
            return [number for (number,) in rows]

    def _set(self, column: str, numbers: Iterable[int], value: bool | str) -> dict[int, Any]:
        differing = f"number {IN_LIST} AND {column} != ?"
        chosen = (listed(numbers), value)
        with self._database.writing() as connection:
            before = dict(connection.execute(f"SELECT number, {column} FROM marks WHERE {differing}", chosen))
            connection.execute(f"UPDATE marks SET {column} = ? WHERE {differing}", (value, *chosen))
        return before
