"""Which terms are surprising, and what a term's history looks like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from upwell.arrays import Floats, Ints
from upwell.corpus.bursting import search
from upwell.corpus.selection import Selection, Term
from upwell.corpus.wording import without_repeats
from upwell.errors import TooLittleDataError
from upwell.index.counts import Counts
from upwell.index.postings import Postings
from upwell.index.timeline import Timeline
from upwell.progress import Progress, silent
from upwell.scoring import BURST, PAPER_STATISTICS, Scoring
from upwell.surprise.peaks import Peaks, choose_window, find_peaks, over_time
from upwell.surprise.topicality import topicality

MIN_COUNT = 3
_NAMED_FOR_EACH_SHOWN = 4
_FRAGMENT_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class RankedTerm:
    term: Term
    score: float
    peak: int  # a bin of the ranking's timeline
    count: float  # documents at the peak; for the burst statistic, over the whole burst
    expected: float

    @property
    def direction(self) -> str:
        return "up" if self.count >= self.expected else "down"


@dataclass(frozen=True, eq=False)
class Ranking:
    timeline: Timeline
    window: int | None  # the burst statistic has several, unless the user sets one
    terms: list[RankedTerm]


def rank_terms(
    selection: Selection, scoring: Scoring, top: int = 25, progress: Progress = silent, *, words_only: bool = False
) -> Ranking:
    """The `top` most surprising terms (0 is all) that are in three documents or more."""
    if scoring.statistic == BURST:
        return _rank_bursts(selection, scoring, top, progress)
    timeline = selection.timeline(scoring.width)
    window = choose_window(timeline, scoring.window)
    first_bin = selection.first_scored_bin(timeline)
    peaks = _paper_peaks(selection, timeline, scoring.statistic, window, first_bin, top, progress, words_only)
    columns = (peaks.score, peaks.bin, peaks.observed, peaks.expected)
    terms = map(RankedTerm, selection.name(peaks.keys), *(column.tolist() for column in columns))
    return Ranking(timeline, window, list(terms))


def _rank_bursts(selection: Selection, scoring: Scoring, top: int, progress: Progress) -> Ranking:
    """Each term at its best burst. Unless all are wanted, a phrase stands for the fragments that it explains."""
    done = search(selection, scoring, progress)
    bursts, scores = done.found.bursts, done.found.scores
    order = np.lexsort((bursts.keys, -scores.round(9)))
    order = order[np.sort(np.unique(bursts.keys[order], return_index=True)[1])][: _NAMED_FOR_EACH_SHOWN * top or None]
    terms = selection.name(bursts.keys[order])
    shown = without_repeats(terms, bursts.count[order].tolist(), _FRAGMENT_SHARE)[:top] if top else range(len(terms))
    ranked = []
    for burst, term in ((order[n], terms[n]) for n in sorted(shown)):
        peak = int(done.timeline.counts(done.found.documents.rows_of(burst)).argmax())
        ranked.append(
            RankedTerm(term, float(scores[burst]), peak, int(bursts.count[burst]), float(bursts.expected[burst]))
        )
    return Ranking(done.timeline, scoring.window, ranked)


def _paper_peaks(
    selection: Selection,
    timeline: Timeline,
    statistic: str,
    window: int,
    first_bin: int,
    top: int,
    progress: Progress,
    words_only: bool,
) -> Peaks:
    needed = timeline.bin_of >= max(first_bin - window, 0)

    def best_of(block: Postings) -> Peaks:
        return find_peaks(statistic, Counts.of(block, timeline), timeline.volume, window, first_bin).best(top)

    lengths = (1,) if words_only else (1, 2, 3)
    return Peaks.stack(list(selection.index.scan_with(best_of, needed, MIN_COUNT, lengths, progress=progress))).best(
        top
    )


def profiles(selection: Selection, terms: Sequence[Term], timeline: Timeline) -> Floats:
    """Documents with each term in each bin, of shape (terms, bins)."""
    keys = np.array([term.key for term in terms], np.uint64)
    return Counts.of(selection.index.lookup(keys, timeline.placed), timeline).dense()


def five_statistics(profile: Floats, volume: Ints, window: int) -> dict[str, Floats]:
    """Each of the paper's statistics in each bin; NaN in the first `window`, which have no baseline."""
    unscored = np.full(window, np.nan)
    return {name: np.append(unscored, over_time(name, profile, volume, window).score) for name in PAPER_STATISTICS}


def topicalities(selection: Selection, terms: Sequence[Term], progress: Progress = silent) -> Floats:
    return topicality(selection.index, np.array([term.key for term in terms], np.uint64), selection.history, progress)


def term_rows(selection: Selection, ranking: Ranking, progress: Progress = silent) -> Iterator[dict[str, Any]]:
    ratings = topicalities(selection, [ranked.term for ranked in ranking.terms], progress).tolist()
    labels = {peak: ranking.timeline.label(peak) for peak in {ranked.peak for ranked in ranking.terms}}
    for ranked, rating in zip(ranking.terms, ratings, strict=True):
        yield {
            "term": ranked.term.text,
            "score": ranked.score,
            "peak": labels[ranked.peak],
            "count": round(ranked.count),
            "expected": ranked.expected,
            "direction": ranked.direction,
            "topicality": rating,
        }


def profile_rows(selection: Selection, term: Term, scoring: Scoring) -> list[dict[str, Any]]:
    """One row for each bin that has documents, with the five statistics where there is a baseline."""
    timeline = selection.timeline(scoring.width, history=False)
    profile = profiles(selection, [term], timeline)[0]
    try:
        scores = five_statistics(profile, timeline.volume, choose_window(timeline, scoring.window))
    except TooLittleDataError:
        scores = dict.fromkeys(PAPER_STATISTICS, np.full(len(timeline), np.nan))
    return [
        {"term": term.text, "bin": timeline.label(n), "count": int(profile[n]), "documents": int(timeline.volume[n])}
        | {name: None if np.isnan(values[n]) else float(values[n]) for name, values in scores.items()}
        for n in range(len(timeline))
    ]
