import gzip
import re
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from upwell.sources.demo import DEMO_FILE, demo_documents

ROOT = Path(__file__).parents[2]
NOW = datetime(2031, 6, 11, 15, 30, tzinfo=UTC)
CALENDAR_WORDS = re.compile(
    r"\b((Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|January|February|March|April|May|June|July|August"
    r"|September|October|November|December)"
)


@pytest.fixture(scope="module")
def documents():
    return demo_documents(NOW)


def days_ago(documents, word, now=NOW):
    return [(now.date() - d.date.moment.date()).days for d in documents if word in f"{d.title} {d.text}"]


def test_the_shipped_file_is_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/make_demo.py", tmp_path / "demo.gz"], check=True)
    # Compressed bytes depend on the zlib build.
    assert gzip.decompress((tmp_path / "demo.gz").read_bytes()) == gzip.decompress(DEMO_FILE.read_bytes())
    assert (ROOT / "samples/demo.jsonl.gz").read_bytes() == DEMO_FILE.read_bytes()


def test_ten_weeks_from_eight_outlets(documents):
    assert len({d.id for d in documents}) == len(documents) >= 2000
    assert len({d.source for d in documents}) == 8
    assert set(days_ago(documents, "")) == set(range(70))


def test_it_is_labelled_as_invented(documents):
    assert "invented" in documents[-1].title
    assert all(d.url.startswith("https://example.org/invented/") for d in documents)


@pytest.mark.parametrize(
    "now",
    [
        datetime(2030, 1, 1, tzinfo=UTC),
        datetime(2028, 2, 29, 0, 5, tzinfo=UTC),
        datetime(2020, 7, 5, 23, 59, 59, 999999, tzinfo=UTC),
        datetime(2030, 1, 1, 9, tzinfo=timezone(timedelta(hours=13))),
    ],
)
def test_it_ends_today_and_loses_nothing_at_any_hour(documents, now):
    shifted = demo_documents(now)
    moments = [d.date.moment for d in shifted]
    assert moments == sorted(moments)
    assert moments[-1] <= now
    assert moments[-1].date() == now.astimezone(UTC).date()
    assert len(shifted) == len(documents)
    assert days_ago(shifted, "Kestrel Bay", now.astimezone(UTC)) == days_ago(documents, "Kestrel Bay")


@pytest.mark.parametrize("offset", range(7))
def test_quiet_days_fall_on_real_weekends(offset):
    weekdays = Counter(d.date.moment.weekday() for d in demo_documents(NOW + timedelta(days=offset)))
    assert {day for day, _ in weekdays.most_common()[-2:]} == {5, 6}


def test_no_text_names_a_day_or_month_or_shows_its_template(documents):
    texts = [f"{d.title} {d.text}" for d in documents]
    assert [text for text in texts if CALENDAR_WORDS.search(text) or re.search(r"[{}<>|~]|  ", text)] == []


@pytest.mark.parametrize(
    ("word", "first", "last"),
    [
        ("Grimsund", 69, 49),
        ("Thistlewick", 56, 53),
        ("nicotine pouch", 52, 0),
        ("Valdrôme", 45, 41),
        ("Ganderholt", 39, 35),
        ("Skarholm", 33, 0),
        ("Tollhaven", 20, 16),
        ("Maréva", 13, 5),
        ("Brackenfell", 8, 2),
        ("Kestrel Bay", 1, 0),
    ],
)
def test_events_keep_to_their_days(documents, word, first, last):
    days = days_ago(documents, word)
    assert (max(days), min(days)) == (first, last)


def test_the_ramp_rises_and_the_step_holds(documents):
    ramp = Counter(day // 14 for day in days_ago(documents, "icotine pouch"))
    assert ramp[0] > ramp[1] > ramp[2] > 0
    assert set(days_ago(documents, "Skarholm")) == set(range(34))


def test_the_chatty_outlet_floods_one_day(documents):
    (_, flood), (_, next_busiest) = Counter(days_ago(documents, "#NatterOn")).most_common(2)
    assert flood > 5 * next_busiest


def test_only_syndicated_copies_are_near_duplicates(documents):
    columns = {}
    cells = [
        (row, columns.setdefault(pair, len(columns)))
        for row, d in enumerate(documents)
        for pair in set(pairwise(re.findall(r"\w+", f"{d.title} {d.text}".lower())))
    ]
    matrix = csr_array((np.ones(len(cells)), tuple(zip(*cells, strict=True))))
    shared = (matrix @ matrix.T).toarray()
    sizes = shared.diagonal()
    alike = np.argwhere(np.triu(shared / (sizes[:, None] + sizes - shared), 1) >= 0.5)
    pairs = [(documents[i], documents[j]) for i, j in alike]

    assert all(a.title == b.title and a.source == "Ostrel Wire" != b.source for a, b in pairs)
    exact = sum(a.text == b.text for a, b in pairs)
    assert exact > 30
    assert len(pairs) - exact > 30
