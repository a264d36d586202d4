"""Bursts: windows of time in which a term is in many more documents than its past predicts."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats, Ints, Keys, best_of_runs, expand_ranges, run_starts
from upwell.index.counts import Counts
from upwell.index.postings import Postings
from upwell.stories.exposure import Exposure
from upwell.stories.screening import FLOOR, LEAST_RATIO, Windows, dispersion, screen
from upwell.text.terms import lengths_of

_GREATEST_ODDS = 1e6
_LEAST_TRUST = 0.2
_REPORTS_A_BIN = 8  # more than this from one outlet on one subject is a live chat or a campaign
_CONVINCING = 16
_THEME_EVIDENCE = 60
_LITTLE_PAST = 0.8  # a source with this much of its output inside the window neither confirms nor dilutes it
_OCCURRENCES_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Bursts:
    """One array element a burst."""

    keys: Keys
    start: Ints
    end: Ints  # the bin after the window
    length: Ints  # of the window, in calendar bins
    count: Ints
    expected: Floats
    baseline_count: Ints
    baseline_documents: Ints
    evidence: Floats  # a log-likelihood ratio, after every discount
    main_source_share: Floats
    main_source_row: Ints  # one of that source's documents

    def take(self, chosen: NDArray[Any]) -> "Bursts":
        return Bursts(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @classmethod
    def stack(cls, parts: Sequence["Bursts"]) -> "Bursts":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.keys)


def _in_time_order(postings: Postings, bin_of: Ints) -> Postings:
    """The same postings, with each term's rows by bin."""
    codes = (postings.terms.astype(np.int64) << 32) | bin_of[postings.rows]
    if (codes[1:] >= codes[:-1]).all():
        return postings
    order = np.argsort(codes, kind="stable")
    return Postings(postings.keys, postings.starts, postings.rows[order], postings.sections[order])


def find_bursts(postings: Postings, exposure: Exposure) -> tuple[Bursts, Postings, Postings]:
    """The bursts with evidence of FLOOR or more, of which one term's never overlap, and the documents of each.

    Also the documents of each theme: a word's long run of very many documents, within which many events may fall.
    """
    postings = _in_time_order(postings, exposure.timeline.bin_of)
    windows = screen(Counts.of(postings, exposure.timeline), exposure)

    step = np.cumsum(windows.last - windows.first) // _OCCURRENCES_AT_ONCE
    bursts = Bursts.stack([_weigh(windows.take(step == n), postings, exposure) for n in np.unique(np.append(step, 0))])
    strong = np.flatnonzero(bursts.evidence >= FLOOR)
    kept = strong[_strongest_apart(windows.term[strong], bursts.take(strong), exposure)]
    is_theme = (bursts.length > exposure.sudden_length) & (bursts.evidence >= _THEME_EVIDENCE)
    themes = np.flatnonzero(is_theme & (lengths_of(bursts.keys) == 1))
    themes = themes[_apart(windows.term[themes], bursts.take(themes), bursts.evidence[themes])]

    def documents(chosen: Ints) -> Postings:
        sizes = bursts.count[chosen]
        members = expand_ranges(windows.begin[chosen], sizes)
        return Postings.of_sizes(bursts.keys[chosen], sizes, postings.rows[members], postings.sections[members])

    return bursts.take(kept), documents(kept), documents(themes)


def _weigh(windows: Windows, postings: Postings, exposure: Exposure) -> Bursts:
    """The test again with each source against its own past, and one common odds ratio (Mantel and Haenszel's).

    A source with no past gives no evidence, and one that stops or grows changes nothing.
    """
    size = len(windows.term)
    count, occurrences = windows.stop - windows.begin, windows.last - windows.first
    owner, positions = np.repeat(np.arange(size), occurrences), expand_ranges(windows.first, occurrences)
    rows, inside = postings.rows[positions], (positions >= windows.begin[owner]) & (positions < windows.stop[owner])
    edges = exposure.baseline_start[windows.start], windows.start, windows.end, windows.horizon
    earlier, during, later = np.diff(
        [exposure.stratum_before[exposure.stratum_of[rows], e[owner]] for e in edges], axis=0
    )
    offered = during * exposure.quietness(windows.start, windows.end)[owner]
    chance = offered / np.maximum(offered + earlier + later * (earlier > 0), 1)
    weight = np.where(inside, 1, windows.recency[owner] * (earlier > 0))

    def total(values: NDArray[Any]) -> Floats:
        return np.bincount(owner, values, size).astype(float)

    odds = np.clip(
        total(inside * (1 - chance)) / np.maximum(total(~inside * weight * chance), 1e-12), 1, _GREATEST_ODDS
    )
    evidence = count * np.log(odds) - total(weight * np.log1p(chance * (odds[owner] - 1)))
    predicted = total(~inside * weight * chance / np.maximum(1 - chance, 1e-12))
    expected = predicted + total(inside & (earlier == 0))
    telling = inside & (chance < _LITTLE_PAST)
    telling |= inside & (total(telling) == 0)[owner]
    credit, share, row = _corroboration(owner[telling], rows[telling], windows, exposure)
    slowness = np.maximum(windows.length / exposure.sudden_length, 1)
    # The first document only places the window, so it is no evidence.
    evidence *= (credit - 1 / count) * (odds >= LEAST_RATIO)
    evidence /= dispersion(windows.clumping, windows.drift, predicted, slowness)
    before = np.diff(exposure.before[np.array(edges)], axis=0)
    baseline = occurrences - count, before[0] + before[2]
    span = windows.start, windows.end, windows.length
    return Bursts(postings.keys[windows.term], *span, count, expected, *baseline, evidence, share, row)


def _corroboration(owner: Ints, rows: Ints, windows: Windows, exposure: Exposure) -> tuple[Floats, Floats, Ints]:
    """The share of each burst's documents that count; the share that its main source has; and one of those.

    That source counts in full up to as many documents as all others together. Its k further ones count as 1 + ½ ln k
    if it is flooding. Otherwise they count a fifth each, and more as it nears being the whole stream, so a library of
    one source works and adding a feed changes little.
    """
    if not len(owner):
        return np.zeros(0), np.zeros(0), rows
    codes = (owner.astype(np.int64) << 32) | exposure.source_of[rows]
    order = np.argsort(codes, kind="stable")
    firsts = run_starts(codes[order])
    sizes = np.diff(firsts, append=len(codes))
    main = best_of_runs(sizes, run_starts(owner[order[firsts]]))
    count, own = np.bincount(owner), sizes[main]
    calm = np.add.reduceat(exposure.flood_weight[rows[order]], firsts)[main] / own

    example = rows[order[firsts[main]]]
    share = exposure.recent_share(exposure.source_of[example], windows.start)
    least = _LEAST_TRUST * np.minimum(_REPORTS_A_BIN * (windows.end - windows.start) / own, 1) ** 2
    trust = least + (1 - least) * share**2
    alone = np.maximum(2 * own - count, 0)
    damped = np.minimum(1 + 0.5 * np.log(np.maximum(alone, 1)), alone)
    return (count - alone + damped + trust * calm * (alone - damped)) / count, own / count, example


def _strongest_apart(terms: Ints, bursts: Bursts, exposure: Exposure) -> Ints:
    """Of each term's windows: the best, then the best that overlaps none taken, and so on."""
    # A long window wins only where the short ones within it are weak, or it would swallow separate events.
    slowness = np.maximum(bursts.length / exposure.sudden_length, 1) ** 1.5
    score = np.minimum(bursts.evidence, _CONVINCING) + bursts.evidence / bursts.length**0.1 / slowness
    return _apart(terms, bursts, score)


def _apart(terms: Ints, bursts: Bursts, score: Floats) -> Ints:
    remaining = np.argsort(terms, kind="stable")
    kept = [remaining[:0]]
    while len(remaining):
        firsts = run_starts(terms[remaining])
        kept.append(remaining[best_of_runs(score[remaining], firsts)])
        best = np.repeat(kept[-1], np.diff(firsts, append=len(remaining)))
        remaining = remaining[
            (bursts.start[remaining] >= bursts.end[best]) | (bursts.end[remaining] <= bursts.start[best])
        ]
    return np.concatenate(kept)
