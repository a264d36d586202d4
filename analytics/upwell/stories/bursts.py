"""Bursts: windows of time in which a term is in many more documents than its past predicts."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats, Ints, Keys, best_of_runs, expand_ranges, run_starts
from upwell.index.counts import Counts
from upwell.index.postings import Postings
from upwell.stories.exposure import Exposure

P = lambda n, d: float(os.environ.get(n, d))
FEWEST_DOCUMENTS = 3
_LEAST_RATIO = 1.5
_STARTS_A_WINDOW = 4
_LENGTH_PENALTY = P("LP", 0.1)
_GREATEST_ODDS = 1e6
_OCCURRENCES_AT_ONCE = 2_000_000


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


@dataclass(frozen=True)
class _Windows:
    """Candidates. `first`, `begin` and `stop` are positions among the postings, sorted by term and time."""

    term: Ints
    start: Ints
    end: Ints
    length: Ints
    first: Ints  # of the baseline
    begin: Ints  # of the window
    stop: Ints
    recency: Floats  # how many times the recent rate exceeds the long one; at least 1
    clumping: Floats  # the term's past variance over its mean; at least 1

    def take(self, chosen: NDArray[Any]) -> "_Windows":
        return _Windows(*(getattr(self, field.name)[chosen] for field in fields(self)))


def in_time_order(postings: Postings, bin_of: Ints) -> Postings:
    """The same postings, with each term's rows by bin."""
    codes = (postings.terms.astype(np.int64) << 32) | bin_of[postings.rows]
    if (codes[1:] >= codes[:-1]).all():
        return postings
    order = np.argsort(codes, kind="stable")
    return Postings(postings.keys, postings.starts, postings.rows[order], postings.sections[order])


def find_bursts(postings: Postings, exposure: Exposure, floor: float) -> tuple[Bursts, Postings]:
    """The bursts with evidence of `floor` or more, of which one term's never overlap, and the documents of each."""
    postings = in_time_order(postings, exposure.timeline.bin_of)
    counts = Counts.of(postings, exposure.timeline)
    parts = list(_screen(counts, exposure, floor))
    windows = _Windows(*(np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(_Windows)))

    step = np.cumsum(windows.stop - windows.first) // _OCCURRENCES_AT_ONCE
    bursts = Bursts.stack([_weigh(windows.take(step == n), postings, exposure) for n in np.unique(np.append(step, 0))])
    strong = np.flatnonzero(bursts.evidence >= floor)
    kept = strong[_strongest_apart(windows.term[strong], bursts.take(strong), exposure, floor)]
    bursts, sizes = bursts.take(kept), bursts.count[kept]
    members = expand_ranges(windows.begin[kept], sizes)
    return bursts, Postings.of_sizes(bursts.keys, sizes, postings.rows[members], postings.sections[members])


def log_likelihood_ratio(count: NDArray[Any], past: NDArray[Any], chance: Floats) -> Floats:
    """For `count` of `count + past` occurrences falling in a window that each had this chance of falling in."""
    total, tiny = count + past, np.finfo(float).tiny
    ratio: Floats = count * np.log(count / (total * chance) + tiny) + past * np.log(
        past / (total * (1 - chance)) + tiny
    )
    return ratio


def _screen(counts: Counts, exposure: Exposure, floor: float) -> Iterator[_Windows]:
    """A quick test with all sources pooled, on windows of each length that start where the term occurs."""
    terms, bins = counts.terms, counts.bins.astype(np.int64)
    base = terms * (counts.width + 1)
    codes = base + bins
    running = np.append(0, np.cumsum(counts.values, dtype=np.int64))
    pairs = np.append(0, np.cumsum(counts.values * (counts.values - 1.0)))
    before = exposure.before

    remaining = running[counts.starts[1:]][terms] - running[:-1]
    cells = np.flatnonzero((remaining >= FEWEST_DOCUMENTS) & (bins >= max(exposure.earliest_start, 1)))
    oldest = np.searchsorted(codes, base[cells] + exposure.baseline_start[bins[cells]])
    past = running[cells] - running[oldest]
    past_total = (before[:-1] - before[exposure.baseline_start])[bins[cells]]

    for length in exposure.lengths:
        if length > _STARTS_A_WINDOW:  # long windows need not start everywhere
            firsts = run_starts(terms[cells], exposure.timeline.ordinals[bins[cells]] // (length // _STARTS_A_WINDOW))
            cells, oldest, past, past_total = cells[firsts], oldest[firsts], past[firsts], past_total[firsts]
        ends = exposure.window_ends(length)[bins[cells]]
        after = np.searchsorted(codes, base[cells] + ends)
        count, total = running[after] - running[cells], before[ends] - before[bins[cells]]
        rising = (count >= FEWEST_DOCUMENTS) & (count * past_total > _LEAST_RATIO * past * total)
        rising &= bins[after - 1] >= exposure.first_bin
        at = np.flatnonzero(rising)
        total = total[at] * exposure.quietness(bins[cells[at]], ends[at])
        chance = total / (total + past_total[at])
        strong = log_likelihood_ratio(count[at], past[at], chance) >= floor
        at, chance = at[strong], chance[strong]

        own, start = cells[at], bins[cells[at]]
        recent_start = exposure.recent_starts(length)[start]
        recent = running[own] - running[np.searchsorted(codes, base[own] + recent_start)]
        rate = np.maximum(past[at], 1) / past_total[at]
        # One recent mention is forgiven: it is often the first report of the very event.
        recency = np.maximum((recent - 1) / (before[start] - before[recent_start]) / rate, 1)
        by_chance = rate**2 * (exposure.squares_before[start] - exposure.squares_before[exposure.baseline_start[start]])
        clumping = 1 + np.maximum(pairs[own] - pairs[oldest[at]] - by_chance, 0) / (past[at] + P("CP", 2))
        expected = past[at] * recency * chance / (1 - chance)
        evidence = log_likelihood_ratio(count[at], past[at] * recency, chance) / _dispersion(clumping, expected)
        is_rise = count[at] > _LEAST_RATIO * expected
        yield _Windows(
            terms[own], start, ends[at], np.full(len(at), length),
            running[oldest[at]], running[own], running[after[at]],
            recency, clumping,
        ).take(is_rise & (evidence >= floor))  # fmt: skip


def _dispersion(clumping: Floats, expected: Floats) -> Floats:
    """How many times wider than chance a term's counts run: its past clumping, and the drift of any common word."""
    return clumping ** P("CE", 1) + P("AL", 0.1) * expected


def _weigh(windows: _Windows, postings: Postings, exposure: Exposure) -> Bursts:
    """The test again with each source against its own past, and one common odds ratio (Mantel and Haenszel's).

    A source with no past gives no evidence, and one that stops or grows changes nothing.
    """
    size = len(windows.term)
    count, past = windows.stop - windows.begin, windows.begin - windows.first
    owner = np.repeat(np.arange(size), count + past)
    positions = expand_ranges(windows.first, count + past)
    rows, inside = postings.rows[positions], positions >= windows.begin[owner]
    strata, before = exposure.stratum_of[rows], exposure.stratum_before
    until_end = before[strata, windows.end[owner]]
    until_start = before[strata, windows.start[owner]]
    offered = (until_end - until_start) * exposure.quietness(windows.start, windows.end)[owner]
    chance = offered / (offered + (until_start - before[strata, exposure.baseline_start[windows.start][owner]]))
    weight = np.where(inside, 1, windows.recency[owner])

    def total(values: NDArray[Any]) -> Floats:
        return np.bincount(owner, values, size).astype(float)

    odds = np.clip(
        total(inside * (1 - chance)) / np.maximum(total(~inside * weight * chance), 1e-12), 1, _GREATEST_ODDS
    )
    evidence = count * np.log(odds) - total(weight * np.log1p(chance * (odds[owner] - 1)))
    expected = total(np.where(inside, chance == 1, weight * chance / np.maximum(1 - chance, 1e-12)))
    credit, share, row = _corroboration(owner[inside], rows[inside], windows, exposure)
    evidence = evidence * credit / _dispersion(windows.clumping, expected) * (odds >= _LEAST_RATIO)
    return Bursts(
        postings.keys[windows.term],
        windows.start,
        windows.end,
        windows.length,
        count,
        expected,
        past,
        evidence,
        share,
        row,
    )


def _corroboration(owner: Ints, rows: Ints, windows: _Windows, exposure: Exposure) -> tuple[Floats, Floats, Ints]:
    """The share of each burst's documents that count; the share that its main source has; and one of those.

    That source counts in full up to as many documents as all others together. Its k further ones count as 1 + ½ ln k,
    or more as it nears being the whole stream, so a library of one source works and adding a feed changes little.
    """
    if not len(owner):
        return np.zeros(0), np.zeros(0), rows
    codes = (owner.astype(np.int64) << 32) | exposure.source_of[rows]
    order = np.argsort(codes, kind="stable")
    firsts = run_starts(codes[order])
    sizes = np.diff(firsts, append=len(codes))
    main = best_of_runs(sizes, run_starts(owner[order[firsts]]))
    count, own = windows.stop - windows.begin, sizes[main]
    calm = np.add.reduceat(exposure.flood_weight[rows[order]], firsts)[main] / own

    example = rows[order[firsts[main]]]
    strata, before = exposure.stratum_of[example], exposure.stratum_before
    start, since = windows.start, exposure.recent_starts(1)[windows.start]
    usual_share = (before[strata, start] - before[strata, since]) / (exposure.before[start] - exposure.before[since])
    trust = (usual_share * exposure.stands_alone[strata]) ** 2
    alone = np.maximum(2 * own - count, 0)
    damped = np.minimum(1 + 0.5 * np.log(np.maximum(alone, 1)), alone)
    return (count - alone + damped + trust * calm * (alone - damped)) / count, own / count, example


def _strongest_apart(terms: Ints, bursts: Bursts, exposure: Exposure, floor: float) -> Ints:
    """Of each term's windows: the best, then the best that overlaps none taken, and so on."""
    # A long window wins only where the short ones within it are weak, or it would swallow separate events.
    slowness = np.maximum(bursts.length / exposure.sudden_length, 1) ** 1.5
    score = np.minimum(bursts.evidence, 2 * floor) + bursts.evidence / bursts.length**_LENGTH_PENALTY / slowness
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
