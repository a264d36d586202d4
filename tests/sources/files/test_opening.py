import gzip
import io
import subprocess
import sys

import pytest

from upwell.errors import InputError, UsageError
from upwell.sources import limits
from upwell.sources.files import read_documents
from upwell.sources.options import ReadOptions

TABLE = "date,title\n2024-03-05,Café gives 5 µg doses\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_character_sets(read, encoding):
    assert read.one(TABLE.encode(encoding)).title == "Café gives 5 µg doses"


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1251", "Вспышка кори в школе"),
        ("gb18030", "学校发现麻疹病例"),
        ("shift_jis", "学校で麻疹の報告がありました"),
    ],
)
def test_another_character_set_must_be_named(read, encoding, title):
    content = ("date,title\n" + "2024,A plain headline\n" * 300 + f"2024,{title}\n").encode(encoding)
    assert "--encoding" in read.refusal(content)
    assert read(content, encoding=encoding)[-1].title == title


def test_one_bad_byte_does_not_turn_utf_8_into_windows_1252(read):
    content = TABLE.encode() + b"2024,A plain headline\n" * 300 + b"2024,Cut \xe9\n"
    assert "--encoding" in read.refusal(content)
    assert read(content, encoding="utf-8")[0].title == "Café gives 5 µg doses"
    assert "some characters are not utf-8" in read.reports[0]


def test_an_unknown_character_set_is_wrong_usage(read):
    with pytest.raises(UsageError, match="klingon"):
        read(TABLE, encoding="klingon")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (b"%PDF-1.7\n", "binary"),
        (b"PK\x03\x04 not really", "archive"),
        (gzip.compress(TABLE.encode())[:-12], "cut off"),
        ("date,title\n", "no documents"),
        ("<opml><body/></opml>", "upwell add"),
        ('# mine\nhttps://example.org/feed "news"\n', "upwell add"),
        ("<catalog><book/></catalog>", "<catalog>"),
        ("1: Invented A. A title. J Inv. 2020. PMID: 99000001.\n", 'format "PubMed"'),
        ("@article{key,\n title={A}}", "RIS"),
        ("Some prose, with a comma.\nAnd more.", "not recognised"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    assert cause in read.refusal(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: there is no such file"):
        list(read_documents(tmp_path / "gone.csv"))


def test_standard_input_may_be_gzipped(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TABLE.encode()))))
    assert [document.source for document in read_documents("-")] == ["standard input"]


def test_a_document_without_a_source_takes_its_files_name(read):
    assert read.one(gzip.compress(TABLE.encode()), "ward notes.csv.gz").source == "ward notes"


def test_ids_without_one_in_the_input_depend_on_content_alone(read):
    first, second = read(TABLE + "2024-03-06,Café gives 5 µg doses\n")
    assert first.id != second.id
    assert read.one(TABLE, "other.csv").id == first.id


def test_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "RECORD", limits.MEGABYTE)
    assert "a line is larger than the limit of 1 MB" in read.refusal(TABLE + "x" * 2 * limits.MEGABYTE)
    assert "expands" in read.refusal(gzip.compress(TABLE.encode() + (b" " * 999 + b"\n") * 4000 + b" " * 4000))


def test_a_folder_is_read_in_order_passing_over_what_is_no_document(tmp_path):
    folder = tmp_path / "notes"
    (folder / "2024/03/06").mkdir(parents=True)
    (folder / "2024-03-05-mumps.txt").write_text("Mumps in town\n\nNine pupils are ill.")
    (folder / "2024/03/06/clinic.md").write_text("# Clinic opens\n\nOn Friday.")
    (folder / "export.csv").write_text(TABLE, encoding="utf-8")
    (folder / "logo.png").write_bytes(bytes(100))
    (folder / ".hidden.txt").write_text("Not this")
    reports = []
    documents = list(read_documents(folder, ReadOptions(), reports.append))
    assert [(d.title[:5], d.date.iso(), d.source) for d in documents] == [
        ("Mumps", "2024-03-05", "notes"),
        ("Café ", "2024-03-05", "export"),
        ("Clini", "2024-03-06", "notes"),
    ]
    assert reports == [f"{folder}: skipped 1 file with no documents to read (logo.png)."]


def test_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="no file in this folder"):
        list(read_documents(tmp_path))


def test_json_lines_load_no_large_parser(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"title": "A", "date": "2024-03-05"}\n' * 2)
    code = "import sys, upwell.sources.files as f; list(f.read_documents(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=True).stdout
    assert not {"lxml", "feedparser", "python_calamine", "charset_normalizer", "numpy"} & set(loaded.split())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    content = "date,title\n" + f"2024,{'A plain headline. ' * 100}\n" * 700 + "2024,Café gives 5 µg doses\n"
    assert read(content.encode(encoding))[-1].title == "Café gives 5 µg doses"


def test_utf_8_with_one_symbol_stays_utf_8(read):
    assert read.one("date,title\n2021,Adjuvant™ ISA 763A VG\n").title == "Adjuvant™ ISA 763A VG"


@pytest.mark.parametrize(
    "address", ["https://me:hush@a.invalid/feed", "https://a.invalid/?key=hush", "me:hush@a.invalid"]
)
def test_an_address_in_place_of_a_file_is_not_repeated(address):
    with pytest.raises(InputError, match="upwell add") as caught:
        read_documents(address)
    assert "hush" not in str(caught.value)
