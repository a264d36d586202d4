import os
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams import Stream, dated
from upwell.arrays import order_of_hashes
from upwell.corpus import Corpus
from upwell.corpus.terms import rank_terms
from upwell.filters import Filters
from upwell.library import Library
from upwell.scoring import Scoring
from upwell.text.terms import find_terms, lengths_of
from upwell.text.tokens import tokenise
from upwell.workers import map_in_processes

NOW = datetime(2022, 1, 1, tzinfo=UTC)


def contents(corpus, min_count=1):
    """The ids of the documents that hold each term, by scanning."""
    ids = [getattr(corpus.fetch([number]).get(number), "id", None) for number in corpus.numbers(slice(None))]
    blocks = corpus.index.scan(corpus.index.alive, min_count)
    return {
        key: {ids[row] for row in block.rows_of(n)} for block in blocks for n, key in enumerate(block.keys.tolist())
    }


def counted_one_by_one(documents, min_count=1):
    holders = defaultdict(set)
    for document in documents:
        keys = find_terms(tokenise([(document.title, document.text)]))[0]
        for key in keys[lengths_of(keys) > 0].tolist():
            holders[key].add(document.id)
    return {key: ids for key, ids in holders.items() if len(ids) >= min_count}


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "library") as opened:
        yield opened


def store(library, documents):
    library.intake(NOW, origin="file").store(documents)
    return Corpus.from_library(library)


@given(st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 9)))
def test_hashes_sort_stably(values):
    keys = np.array(values, np.uint64)
    assert order_of_hashes(keys).tolist() == np.argsort(keys, kind="stable").tolist()


def test_a_term_that_is_rare_in_each_segment_still_counts(monkeypatch):
    monkeypatch.setattr("upwell.index.building._BATCH_DOCUMENTS", 100)
    monkeypatch.setattr("upwell.index.core._POSTINGS_A_BLOCK", 1000)
    monkeypatch.setattr("upwell.index.core._POSTINGS_A_SEGMENT_VISIT", 1)
    documents = Stream(days=20).documents
    corpus = Corpus.from_documents(documents)
    assert len(corpus.index.segments) == 6
    assert contents(corpus, 3) == counted_one_by_one(documents, 3)


def test_many_small_additions_merge_and_equal_one_large_one(library):
    documents = Stream(days=6).documents
    documents += [replace(document, id=f"copy {document.id}", source="other") for document in documents[::9]]
    for start in range(0, len(documents), 5):
        corpus = store(library, documents[start : start + 5])
    assert len(corpus.index.segments) == len(list((library.folder / "index").glob("*.segment"))) <= 5
    assert contents(corpus) == counted_one_by_one(documents)
    assert (len(corpus.select()), len(corpus.select(Filters(sources=("other",))))) == (180, 20)


def test_edits_and_removals_leave_the_index(library):
    documents = [
        replace(document, id=str(1000 + n), pmid=str(1000 + n)) for n, document in enumerate(Stream(days=2).documents)
    ]
    before = store(library, documents)
    documents[50] = replace(documents[50], text="Now about cholera.")
    library.intake(NOW).withdraw(document.pmid for document in documents[:40])
    store(library, documents[50:51])
    assert contents(before.refreshed()) == counted_one_by_one(documents[40:])
    assert len(before.refreshed().index) == 20


@pytest.mark.parametrize("pattern", ["*.segment", "state", "lock"])
@pytest.mark.parametrize("damage", ["delete", "cut", "overwrite"])
def test_a_damaged_index_rebuilds_itself(library, pattern, damage):
    documents = Stream(days=3).documents
    store(library, documents[:-1])
    (path,) = (library.folder / "index").glob(pattern)
    content, middle = path.read_bytes(), path.stat().st_size // 2
    path.unlink()
    if damage != "delete":
        path.write_bytes(content[:middle] + (b"\xff" * 200 + content[middle + 200 :]) * (damage == "overwrite"))
    assert contents(store(library, documents[-1:])) == counted_one_by_one(documents)


def test_a_new_tokeniser_rebuilds_and_a_current_index_is_left_alone(library, monkeypatch):
    files = [segment.file for segment in store(library, Stream(days=2).documents).index.segments]
    assert [segment.file for segment in Corpus.from_library(library).index.segments] == files
    monkeypatch.setattr("upwell.corpus.indexing.TOKENISER_VERSION", -1)
    assert [segment.file for segment in Corpus.from_library(library).index.segments] != files


def test_index_files_are_private(library):
    store(library, Stream(days=1).documents)
    assert {path.stat().st_mode & 0o077 for path in (library.folder / "index").iterdir()} == {0}


def test_terms_are_shown_in_their_commonest_written_form():
    forms = Counter(
        {"Vaccines": 3, "vaccines": 3, "vaccine": 4, "OPEC": 5, "Opec": 2, "Hong Kong": 6, "hong kong's": 1}
    )
    titles = [*forms.elements(), *["OPEC VACCINE TALKS IN HONG KONG"] * 9]
    selection = Corpus.from_documents(dated(title, 3 * n) for n, title in enumerate(titles)).select()
    assert [selection.term(text).text for text in ("vaccine", "opec", "hong kong")] == ["vaccines", "OPEC", "Hong Kong"]


def test_a_german_stream_ranks_no_function_words():
    stream = Stream(days=20)
    for document in stream.documents:
        document.title += " und nicht"
    ranking = rank_terms(stream.add(19, 20, "die", "Grippe").corpus().select(), Scoring("likelihood"), 0)
    assert "Grippe" in (names := {row.term.text for row in ranking.terms}) and not names & {"die", "und", "nicht"}


def test_workers_keep_the_order_and_pass_on_errors():
    assert list(map_in_processes(pow, [(n, 2) for n in range(7)])) == [n * n for n in range(7)]
    assert list(map_in_processes(os.getpid, [()], isolate=True)) != [os.getpid()]
    with pytest.raises(ZeroDivisionError):
        list(map_in_processes(divmod, [(1, 1), (1, 0)], isolate=True))
