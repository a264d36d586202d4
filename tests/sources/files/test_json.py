import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.errors import InputError

FIRST = {"id": 1, "title": "Mumps", "date": "2024-03-05"}
SECOND = {"id": 2, "title": "Flu", "date": 1709649000}


@pytest.mark.parametrize(
    "content",
    [
        f"{json.dumps(FIRST)}\n\n{json.dumps(SECOND)}",
        f"// exported\r\n{json.dumps(FIRST)},\r\n{json.dumps(SECOND)}\r\n",
        json.dumps([FIRST, SECOND]),
        json.dumps(FIRST, indent=0) + json.dumps(SECOND, indent=2),
        json.dumps({"title": "My export", "tags": [{"name": "x"}] * 3, "items": [FIRST, SECOND]}, indent=1),
        json.dumps({"response": {"total": 2, "found": [FIRST, SECOND]}}),
        json.dumps({"hits": {"hits": [{"_source": FIRST}, {"_source": SECOND}]}}),
        json.dumps({"1": FIRST, "2": SECOND}),
        json.dumps({key: {"0": FIRST[key], "1": SECOND[key]} for key in FIRST}),
        f"{json.dumps({'data': [FIRST]})}\n{json.dumps({'data': [SECOND]})}\n",
    ],
)
def test_shapes_of_the_same_records(read, content):
    assert [(d.id, d.title, d.date.iso()[:10]) for d in read(content)] == [
        ("1", "Mumps", "2024-03-05"),
        ("2", "Flu", "2024-03-05"),
    ]
    assert not read.reports


def test_nested_values(read):
    record = {
        "title": {"rendered": "Salt &amp; sugar"},
        "content": ["<p>One</p>", "<p>Two</p>"],
        "source": {"id": None, "name": "Courier"},
        "author": [{"family": "Ash", "given": "A"}],
        "issued": {"date-parts": [[2024, 3]]},
        "meta": {"seen": "2020-01-02"},
    }
    document = read.one(json.dumps(record))
    assert (document.title, document.text, document.source) == ("Salt & sugar", "One\n\nTwo", "Courier")
    assert (document.authors, document.date.iso()) == (("Ash, A",), "2024-03")
    assert read.dates(json.dumps(record), date_column="meta.seen") == ["2020-01-02"]


def test_bad_lines_are_counted_even_the_first(read):
    assert len(read(f'{{"title": "cut\n{json.dumps(FIRST)}\n42\n{{"title": null}}\n{{"title": "cut')) == 1
    assert "2 lines of invalid JSON (first: line 1)" in read.reports[0]
    assert "1 line with no JSON object (line 3)" in read.reports[0]
    assert "1 line with no title or text (line 4)" in read.reports[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"title": "A"}, {"title"', "line 1 column"),
        ('{"title":' + "[" * 100_000, "nested"),
        ('{"words": "A"}\n{"words": "B"}', '"words"; name one with --text-column'),
        ("[]", "no documents"),
    ],
    ids=["cut off", "deep", "no text", "empty"],
)
def test_refusals(read, content, cause):
    assert cause in read.refusal(content)


def test_a_password_in_a_link_is_dropped(read):
    document = read.one('{"title": "A", "url": "https://me:secret@example.org/a@b"}')
    assert document.url == document.id == "https://example.org/a@b"


keys = st.sampled_from(["title", "text", "date", "year", "source", "authors", "id", "items", "name", "date-parts"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=10,
)


@given(st.lists(st.dictionaries(keys, values, max_size=4), max_size=3))
def test_any_values_give_text_or_a_message(shared_read, records):
    try:
        documents = shared_read("\n".join(map(json.dumps, records)))
    except InputError as error:
        assert "input.dat: " in str(error)
    else:
        assert all(isinstance(field, str) for d in documents for field in (d.id, d.title, d.text, d.source, *d.authors))
