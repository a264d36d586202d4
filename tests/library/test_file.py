"""The file: privacy, versions, and files that are not ours."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest

from commandline import rows, run
from upwell.document import Document
from upwell.errors import LibraryError
from upwell.library import Library, schema


def execute(folder, script):
    with closing(sqlite3.connect(folder / "library.sqlite")) as connection:
        connection.executescript(script)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_everything_is_private(library):
    with library.exclusive("fetch"):
        library.set_state("a", 1)
        paths = [library.folder, *library.folder.iterdir()]
        assert len(paths) == 5
        assert not [path for path in paths if path.stat().st_mode & 0o077]


def foreign(folder):
    execute(folder, "CREATE TABLE recipes (name)")


def newer(folder):
    Library.open(folder).close()
    execute(folder, "PRAGMA user_version = 99")


def not_a_database(folder):
    (folder / "library.sqlite").write_text("My notes. " * 100)


def cut_short(folder):
    Library.open(folder).close()
    path = folder / "library.sqlite"
    path.write_bytes(path.read_bytes()[:8192])


@pytest.mark.parametrize(
    ("prepare", "message"),
    [(foreign, "another program"), (newer, "newer Upwell"), (not_a_database, "not an Upwell"), (cut_short, "damaged")],
)
def test_refused_unharmed(tmp_path, prepare, message):
    prepare(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(LibraryError, match=message):
        Library.open(tmp_path)
    assert contents(tmp_path) == before


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LibraryError, match="Cannot keep a library"):
        Library.open(tmp_path / "file")


def test_migrations_apply_together_or_not_at_all(tmp_path, monkeypatch):
    with Library.open(tmp_path) as library:
        library.intake(datetime.now(UTC)).store([Document("a", "Kept")])
    good = [*schema.MIGRATIONS, ("UPDATE documents SET title = title || '!'",)]
    monkeypatch.setattr(schema, "MIGRATIONS", [*good, ("INSERT INTO deliveries VALUES (7, 7)",)])
    with pytest.raises(LibraryError, match="unchanged"):
        Library.open(tmp_path)
    monkeypatch.setattr(schema, "MIGRATIONS", good)
    for _ in range(2):
        with Library.open(tmp_path) as library:
            assert library.documents([1])[1].title == "Kept!"


def test_many_may_create_it_at_once(tmp_path):
    def identity(folder):
        with Library.open(folder) as library:
            return library.identity

    with ThreadPoolExecutor(6) as pool:
        assert [len(set(pool.map(identity, [tmp_path / name] * 6))) for name in "abcd"] == [1] * 4


def test_a_lock_has_one_holder(library):
    with library.exclusive("a") as first, library.exclusive("a") as second, library.exclusive("b") as other:
        assert (first, second, other) == (True, False, True)
    with library.exclusive("a") as afterwards:
        assert afterwards


def test_importing_it_is_light():
    code = "import sys, upwell.library, upwell.settings; print({'numpy', 'httpx2', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_among_other_files_the_library_gets_a_folder_of_its_own(tmp_path):
    folder = tmp_path / "project"
    (folder / "index").mkdir(parents=True)
    (folder / "index/state").write_text("Mine")
    (folder / "a.csv").write_text("title,date\nMumps,2024-03-05\n")
    for _ in range(2):
        assert run("add", folder / "a.csv", "--library", folder).code == 0
    assert [row["title"] for row in rows("docs", "--library", folder)] == ["Mumps"]
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "index", "upwell-library"]
    assert (folder / "index/state").read_text() == "Mine"
    assert not (folder / "upwell-library").stat().st_mode & 0o077
