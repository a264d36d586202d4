"""The one object through which the library is used."""

from collections.abc import Container, Iterable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Self

from upwell.library.database import Database
from upwell.library.documents import Documents
from upwell.library.folder import own_folder
from upwell.library.intake import Intake
from upwell.library.marks import Marks
from upwell.library.preferences import Preferences
from upwell.library.rows import listed
from upwell.library.subscriptions import Subscriptions


class Library(Documents, Marks, Preferences, Subscriptions):
    """Any number of threads may share one, and any number of processes may open the same folder."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._database = Database(folder)
        with self._database.reading() as connection:
            self.identity: str = connection.execute("SELECT identity FROM library").fetchone()[0]

    @classmethod
    def open(cls, folder: Path) -> Self:
        """A missing library is created, private to the user. Among other files, it gets a folder of its own."""
        return cls(own_folder(folder))

    @classmethod
    def in_memory(cls, numbers: Iterable[int] = ()) -> Self:
        """A library that keeps nothing. `numbers` stand for documents held elsewhere: unread, and open to marks."""
        library = cls(None)
        with library._database.writing() as connection:
            connection.execute("INSERT INTO marks (number) SELECT value FROM json_each(?)", (listed(numbers),))
            connection.execute("UPDATE library SET last_number = (SELECT coalesce(max(number), 0) FROM marks)")
        return library

    @property
    def folder(self) -> Path:
        if self._folder is None:
            raise ValueError("a library in memory has no folder")
        return self._folder

    def intake(
        self, now: datetime, *, origin: str = "", subscription: int | None = None, stand_ins: Container[str] = ()
    ) -> Intake:
        """Begin storing the records of one file (`origin`) or one fetch (`subscription`).

        `stand_ins` are the sources given to records that name no publisher.
        """
        return Intake(self._database, now, origin, subscription, stand_ins)

    def outside_revision(self) -> int:
        """Differs from its last value once anything but this object has written. Cheap enough to poll."""
        return self._database.outside_revision()

    def exclusive(self, job: str) -> AbstractContextManager[bool]:
        """Try for the lock that lets one thread of one process do `job`; gives whether it was free."""
        return self._database.exclusive(job)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
