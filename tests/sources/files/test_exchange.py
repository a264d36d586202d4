import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.document import Document
from upwell.sources.exchange import to_ris, to_row
from upwell.sources.records import name_list
from upwell.text.cleaning import clean, one_line
from upwell.text.dates import parse_date
from upwell_tui.cli.output import write_rows

pieces = st.lists(st.sampled_from([*'aé麻 \n",;|=+-@', "'", "<b>x</b>", "&amp;", "NA", "1.0", "ER  - "])).map("".join)
line = pieces.map(one_line)
filled = line.filter(bool)
names = st.lists(pieces, max_size=3).map(name_list)
dates = st.sampled_from(["", "2024", "2024-03", "2024-03-05", "2024-03-05T09:30:01Z"]).map(parse_date)
documents = st.builds(
    Document,
    id=filled,
    title=filled,
    text=pieces.map(clean),
    date=dates,
    source=filled,
    url=st.just("https://example.org/?a=1&copy=2"),
    authors=names,
    affiliations=names,
    journal=line,
    pages=line,
    mesh=names,
    created=dates,
    first_seen=st.sampled_from([None, datetime(2024, 3, 6, 7, 8, 9, tzinfo=UTC)]),
    subscription=line,
    backlog=st.booleans(),
    read=st.booleans(),
    starred=st.booleans(),
    corrected_level=st.sampled_from(["", "lay"]),
)


@pytest.mark.parametrize("output_format", ["jsonl", "json", "csv"])
@given(exported=st.lists(documents, min_size=1, max_size=3))
def test_an_export_reads_back_equal(shared_read, output_format, exported):
    out = io.StringIO()
    write_rows(map(to_row, exported), output_format, (), out)
    assert shared_read(out.getvalue()) == exported


def test_a_row_starts_with_the_promised_keys():
    assert list(to_row(Document()))[:6] == ["id", "title", "text", "date", "source", "url"]


@given(dates, st.sampled_from(["", "J Inv"]), st.sampled_from(["One.", "One.\n\nER  -\nTI  - Two"]))
def test_ris_reads_back(shared_read, date, journal, text):
    document = Document("99000001", "Mumps", text, date, "Courier", "https://example.org/a", ("Ash, A", "Elm, B"))
    document = replace(document, affiliations=("Example Institute",), journal=journal, volume="12", pages="45-9")
    document = replace(document, doi="10.1000/x", pmid="99000001", mesh=("Mumps", "Aged, 80 and over"))
    assert shared_read(to_ris(document) * 2) == [document] * 2
