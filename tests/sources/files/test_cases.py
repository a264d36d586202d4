import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upwell.errors import InputError
from upwell.sources.files import read_documents
from upwell.text.cleaning import clean

CASES = Path(__file__).with_name("cases")
SAMPLES = Path(__file__).parents[3] / "samples"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_files_are_read_whatever_they_are_called(read, name, pack):
    documents = read(pack((CASES / name).read_bytes()))
    for document, expected in zip(documents, EXPECTED[name]["documents"], strict=True):
        assert document.title == expected["title"]
        assert expected["text_contains"] in document.text
        assert f"{document.date.moment:%Y-%m-%dT%H:%M:%SZ}" == expected["date"]
        assert document.url == expected.get("url", document.url)
    assert not read.reports


@pytest.mark.parametrize(("name", "count"), [("example.csv", 5), ("example-feed.xml", 3)])
def test_the_format_examples(name, count):
    documents = list(read_documents(SAMPLES / name))
    assert len(documents) == count
    assert all(d.title and d.text and d.date and d.url and d.source.startswith("Example") for d in documents)


@settings(max_examples=300)
@given(
    st.sampled_from(sorted(EXPECTED)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=3)), min_size=1, max_size=4),
)
def test_a_damaged_file_gives_clean_documents_or_a_message(shared_read, name, edits):
    content = (CASES / name).read_bytes()
    for place, cut, inserted in edits:
        at = int(place * len(content))
        content = content[:at] + inserted + content[at + cut :]
    try:
        documents = shared_read(content)
    except InputError as error:
        assert "input.dat: " in str(error)
    else:
        assert all(d.id and d.source and (d.title or d.text) and clean(d.text) == d.text for d in documents)
