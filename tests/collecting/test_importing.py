"""Importing files, in fair weather and foul."""

import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from collecting_fixtures import stored, titles
from commandline import run
from upwell.collecting import importing
from upwell.collecting.adding import add
from upwell.errors import InputError, LibraryError
from upwell.library import Library, Tally
from upwell.settings import Settings
from upwell.sources.exchange import to_row

IMPORTER = """
import sys
from upwell.collecting import importing
from upwell_tui.cli.main import main
importing.BATCH_RECORDS = 20
{}
sys.argv[:1] = ["upwell", "add"]
main()
"""


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def reports(count, day="2020-01-01"):
    return [{"id": str(n), "date": day, "title": f"Report {n} of {day}", "text": "Calm. " * 50} for n in range(count)]


def start_adding(path, setup=""):
    return subprocess.Popen([sys.executable, "-c", IMPORTER.format(setup), path], stderr=subprocess.PIPE, text=True)


def assert_finishes_whole(library, path, count):
    with closing(sqlite3.connect(library.folder / "library.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    saved = library.document_count()
    assert 0 < saved < count
    assert add(library, path, Settings()).tally == Tally(added=count - saved, unchanged=saved)
    assert [document.id for document in stored(library)] == [str(n) for n in range(count)]


def test_the_same_rows_under_another_name_are_nothing_new(library, tmp_path):
    run("add", write(tmp_path / "export.jsonl", reports(3)))
    assert "1 new document, 3 already there" in run("add", write(tmp_path / "export (1).jsonl", reports(4))).err
    assert "3 new documents" in run("add", write(tmp_path / "export.jsonl", reports(3, "2020-01-02"))).err


def test_one_bad_file_does_not_stop_the_others(library, tmp_path):
    finished = run("add", tmp_path / "missing.csv", write(tmp_path / "good.jsonl", reports(2)))
    assert (finished.code, "no such file" in finished.err, library.document_count()) == (1, True, 2)


def test_a_failure_part_way_says_what_was_kept(library, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_RECORDS", 2)
    article = "<PubmedArticle><PMID>{0}</PMID><ArticleTitle>Study {0}</ArticleTitle></PubmedArticle>"
    (tmp_path / "cut.xml").write_text("<PubmedArticleSet>" + "".join(map(article.format, range(1, 4))))
    with pytest.raises(InputError, match="first 2 records are in the library"):
        add(library, str(tmp_path / "cut.xml"), Settings())
    deletion = "<PubmedArticleSet><DeleteCitation><PMID>1</PMID></DeleteCitation></PubmedArticleSet>"
    (tmp_path / "update.xml").write_text(deletion)
    assert "1 withdrawn" in run("add", tmp_path / "update.xml").err
    assert titles(library) == ["Study 2"]


def test_an_archive_arrives_read_but_for_its_last_days(library, tmp_path):
    today = datetime.now(UTC).date().isoformat()
    add(library, write(tmp_path / "small.jsonl", reports(2, "2019-01-01")), Settings())
    add(library, write(tmp_path / "archive.jsonl", reports(1000) + reports(1, today)), Settings())
    assert library.unread_numbers() == [1, 2, 1003]
    assert not any(document.backlog for document in stored(library))


def test_an_export_restores_marks_into_an_empty_or_a_filled_library(library, tmp_path):
    original = write(tmp_path / "news.jsonl", reports(3))
    add(library, original, Settings())
    library.set_read([1])
    library.set_starred([2])
    library.set_corrected_level([3], "lay")
    export = write(tmp_path / "export.jsonl", map(to_row, stored(library)))
    assert add(library, export, Settings()).tally == Tally(unchanged=3)
    for paths in ([export], [original, export]):
        with Library.in_memory() as other:
            for path in paths:
                add(other, path, Settings())
            assert [replace(d, first_seen=None) for d in stored(other)] == [
                replace(d, first_seen=None) for d in stored(library)
            ]


def test_kills_and_ctrl_c_keep_what_was_saved(library, tmp_path):
    path = write(tmp_path / "many.jsonl", reports(6000))
    for how, code in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
        saved = library.last_change()
        with start_adding(path, "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)") as adding:
            while library.last_change() == saved and adding.poll() is None:
                time.sleep(0.002)
            adding.send_signal(how)
            assert (adding.communicate()[1].strip(), adding.returncode) == ("", code)
    assert_finishes_whole(library, path, 6000)


def test_a_quota_gives_a_sentence_and_keeps_what_was_saved(library, tmp_path):
    path = write(tmp_path / "many.jsonl", reports(2000))
    with start_adding(path, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))") as adding:
        message = adding.communicate()[1]
    assert (adding.returncode, message.count("\n"), "free some disk space" in message) == (1, 1, True)
    assert_finishes_whole(library, path, 2000)


def test_a_full_disk_gives_a_sentence_and_keeps_what_was_saved(library, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_RECORDS", 50)
    path = write(tmp_path / "many.jsonl", reports(2000))
    with Library.open(library.folder) as cramped:
        with cramped._database.writing() as connection:
            connection.execute("PRAGMA max_page_count = 100")  # SQLite then fails as it does on a full disk
        with pytest.raises(LibraryError, match="disk is full"):
            add(cramped, path, Settings())
    assert_finishes_whole(library, path, 2000)


def test_two_imports_at_once_while_marks_are_set(library, tmp_path):
    path = write(tmp_path / "many.jsonl", reports(1000))
    with start_adding(path) as one, start_adding(path) as other:
        while one.poll() is None or other.poll() is None:
            library.set_starred(library.unread_numbers()[-1:])
            time.sleep(0.01)
    assert (one.returncode, other.returncode, library.document_count()) == (0, 0, 1000)
