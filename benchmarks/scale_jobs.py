"""The pieces of work that scale.py times, each in a process of its own and importing only what it needs."""

import json
import os
import sys
import time
from collections.abc import Callable

FEWEST_DOCUMENTS = 3


def launch(*command: str) -> None:
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    print(json.dumps([time.perf_counter() - began, usage.ru_maxrss / 1024]))
    sys.exit(os.waitstatus_to_exitcode(status))


def scikit_learn(path: str) -> None:
    from pathlib import Path

    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(binary=True, ngram_range=(1, 3), min_df=FEWEST_DOCUMENTS, stop_words="english")
    with Path(path).open(encoding="utf-8") as lines:
        counter.fit_transform(f"{row['title']}. {row['text']}" for row in map(json.loads, lines))


def _daily(library: str):
    from upwell.corpus import Corpus
    from upwell.periods import Span

    selection = Corpus.from_library(library).select()
    return selection, selection.timeline(Span(1, "d"))


def count(library: str) -> None:
    """Prints the non-zero cells and their sum, for comparison with DuckDB's."""
    from upwell.index.counts import Counts

    selection, timeline = _daily(library)

    def sums(block):
        values = Counts.of(block, timeline).values
        return len(values), int(values.sum())

    print(*map(sum, zip(*selection.index.scan_with(sums, timeline.placed, FEWEST_DOCUMENTS), strict=True)))


def export(library: str, table: str) -> None:
    """One row for each term of each document, in the order of the documents' segments, as a pipeline would write it."""
    import duckdb
    import numpy as np

    selection, timeline = _daily(library)
    database = duckdb.connect()
    database.execute("CREATE TABLE postings (term UBIGINT, day SMALLINT)")
    for segment, first in selection.index.segments_with(timeline.placed):
        own = segment.postings
        terms, days = own.keys[own.terms], timeline.bin_of[own.rows.astype(int) + first].astype(np.int16)
        kept = (days >= 0) & (terms & np.uint64(3) > 0)
        database.register("part", {"term": terms[kept], "day": days[kept]})
        database.execute("INSERT INTO postings SELECT * FROM part")
    database.table("postings").write_parquet(table)


def duckdb(table: str) -> None:
    import duckdb

    query = """
        WITH cells AS (SELECT term, day, count(*) AS n FROM read_parquet($1) GROUP BY term, day),
             terms AS (SELECT count(*) AS cells, sum(n) AS total FROM cells GROUP BY term HAVING total >= $2)
        SELECT sum(cells), sum(total) FROM terms
    """
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    print(*database.execute(query, [table, FEWEST_DOCUMENTS]).fetchone())


def text_bytes(library: str) -> None:
    from upwell.corpus import Corpus
    from upwell.filters import Filters

    documents = Corpus.from_library(library).select(Filters(keep_duplicates=True)).documents()
    print(sum(len(f"{document.title}{document.text}".encode()) for document in documents))


def feed(library: str, path: str, pieces: str) -> None:
    from datetime import UTC, datetime

    from upwell.corpus import Corpus
    from upwell.corpus.corpus import read_files

    documents, corpus = list(read_files([path])), Corpus.from_library(library)
    step = -(-len(documents) // int(pieces))
    for start in range(0, len(documents), step):
        corpus.library.intake(datetime.now(UTC), origin=path).store(documents[start : start + step])
        corpus = corpus.refreshed()


def browse(library: str) -> None:
    """What the app's workers do when the cursor moves, once the first answers have been given. Medians."""
    from statistics import median

    from upwell.corpus.related import related_in_documents, related_in_time
    from upwell.corpus.terms import profiles, rank_terms
    from upwell.periods import Span
    from upwell.scoring import Scoring
    from upwell.text.finding import snippet
    from upwell.text.query import Words

    selection, timeline = _daily(library)
    first, *terms = map(
        selection.term, ["cancer", "ebola", "oil", "vaccine", "police", "trial", "protein", "bank", "flu", "dollar"]
    )
    related_in_time(selection, first, timeline)

    def snippets(term):
        for document in selection.corpus.documents(selection.newest_first(selection.rows_of([term]))[:20]):
            snippet(document.text or document.title, [Words(term.text)])

    def profile_anew(width):
        profiles(selection, terms, selection.timeline(width))

    def seconds(work: Callable, cases: list) -> float:
        times = []
        for case in cases:
            began = time.perf_counter()
            work(case)
            times.append(time.perf_counter() - began)
        return median(times)

    widths = [Span(12, "h"), Span(2, "d"), Span(3, "d")]
    figures = {
        "related terms in time": seconds(lambda term: related_in_time(selection, term, timeline), terms),
        "related terms in documents": seconds(lambda term: related_in_documents(selection, term, timeline), terms),
        "20 snippets": seconds(snippets, terms),
        "a new bin width: profiles": seconds(profile_anew, widths),
        "a new bin width: related terms": seconds(
            lambda w: related_in_time(selection, first, selection.timeline(w)), widths
        ),
        "a new bin width: the ranking": seconds(lambda w: rank_terms(selection, Scoring(bin=str(w))), widths),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
