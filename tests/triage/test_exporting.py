from datetime import date

import pytest

from commandline import rows, run
from newsroom import Newsroom
from upwell.errors import UsageError
from upwell_tui.exporting import AlreadyThereError, ExportError, export, markdown_link, suggested_path


@pytest.mark.parametrize("name", ["list.csv", "list.json", "list.RIS"])
def test_an_export_reads_back(tmp_path, name):
    documents = Newsroom().items(3, "Fièvre, 5 µg")
    path = export(documents, tmp_path / name)
    assert [(row["title"], row["url"]) for row in rows("docs", path)] == [(d.title, d.url) for d in documents]


def test_a_file_is_replaced_only_on_request_and_only_whole(tmp_path):
    def failing():
        yield Newsroom().item()
        raise OSError(28, "No space left on device")

    path = tmp_path / "notes.md"
    path.write_text("mine")
    with pytest.raises(AlreadyThereError):
        export([], path)
    with pytest.raises(ExportError, match="No space"):
        export(failing(), path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    export([Newsroom().item()], path, overwrite=True)
    assert "](https://example.org/1)" in path.read_text()


def test_bad_destinations_are_explained(tmp_path):
    with pytest.raises(UsageError, match=r"\.ris"):
        export([], tmp_path / "list.doc")
    for path in (tmp_path, tmp_path / "absent" / "list"):
        with pytest.raises(ExportError):
            export([], path, "csv", overwrite=True)


def test_a_suggested_name_is_free(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [export([], suggested_path("starred", "ris", date(2024, 3, 5))).name for _ in range(2)]
    assert names == ["upwell-starred-2024-03-05.ris", "upwell-starred-2024-03-05-2.ris"]


def test_markdown_keeps_text_as_text_and_links_only_to_the_web():
    assert markdown_link("[a|b]", "https://example.org/x_(y) z") == r"[\[a\|b\]](https://example.org/x_%28y%29%20z)"
    assert markdown_link("a", "javascript:alert(1)") == "a"


def test_docs_exports_a_reading_list(news):
    news.deliver(news.item(), news.item("Measles", starred=True))
    ris = run("docs", "--query", "is:starred", "--format", "ris").out
    assert ris.count("TY  - ") == 1
    assert "TI  - Measles" in ris
    assert "](https://example.org/2)" in run("docs", "--query", "is:starred", "--format", "markdown").out
