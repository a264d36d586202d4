"""A short Boolean query that covers a literature: (a OR b OR ...), perhaps AND (c OR ...).

Queries are compared by coverage⁶ × precision, so that a point of coverage is worth six per cent more hits, less
a little for each term.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from upwell.arrays import Flags, Floats

Blocks = Sequence[Sequence[int]]  # terms joined by OR, in blocks joined by AND
_COVERAGE_POWER = 6
_COST_OF_A_TERM = 0.02
_MOST_TERMS = 10
_MOST_NARROWING_TERMS = 3
_KEPT_BY_NARROWING = 0.95  # of the documents that the first block covers
# Greedy search needs several starts: at the full power, its first choice is always a common word.
_SEARCH_POWERS = (1, 1.5, 2, 3, 6)


@dataclass(frozen=True, eq=False)
class Candidates:
    """`inside` and `outside` say which documents hold each term; with a background of counts, `outside` is None."""

    inside: Flags  # (terms, documents of the literature)
    outside: Flags | None  # (terms, documents of the background that hold any)
    counts: Floats  # documents of the background that hold each term
    background_size: int
    shares_a_word: Flags  # (terms, terms)
    stray_weight: float = 1  # documents that each one in the background stands for

    def covered(self, blocks: Blocks) -> int:
        return int(_matching(self.inside, blocks).sum())

    def strays(self, blocks: Blocks) -> float:
        """Documents of the background that match. From counts alone, an estimate."""
        return float(self._with_each(blocks[:-1], blocks[-1])[1][blocks[-1][0]])

    def value(self, blocks: Blocks) -> float:
        worth = self._worth(np.array(self.covered(blocks)), np.array(self.strays(blocks)), _COVERAGE_POWER)
        return float(worth) - _COST_OF_A_TERM * sum(map(len, blocks))

    def _worth(self, covered: Floats, strays: Floats, power: float) -> Floats:
        covered = np.maximum(covered, 1e-9)
        return np.asarray((power + 1) * np.log(covered) - np.log(covered + self.stray_weight * strays))

    def _with_each(self, fixed: Blocks, block: Sequence[int]) -> tuple[Floats, Floats]:
        """Documents covered and strays, if each term in turn joined the last block."""
        covered = _count_with_each(self.inside, fixed, block)
        if self.outside is not None:
            return covered, _count_with_each(self.outside, fixed, block)
        # Counts cannot tell how terms overlap. OR is taken at its worst; AND halfway, on a log scale, between
        # independent terms and terms that always go together.
        own = self.counts[list(block)].sum() + np.where(np.isin(np.arange(len(self.counts)), block), 0, self.counts)
        strays = np.minimum(own, self.background_size)
        for other in fixed:
            theirs = min(self.counts[list(other)].sum(), self.background_size)
            strays = np.minimum(strays, theirs) * np.sqrt(np.maximum(strays, theirs) / self.background_size)
        return covered, strays

    def grown(self, fixed: Blocks, power: float) -> list[list[int]]:
        """Ever longer blocks to join to `fixed`, each adding the best term at this power."""
        allowed = ~self.shares_a_word[[term for block in fixed for term in block]].any(axis=0)
        block: list[int] = []
        blocks = []
        # The gain from AND is only a guess without documents, so it must be a plain one.
        most = _MOST_TERMS if not fixed else 1 if self.outside is None else _MOST_NARROWING_TERMS
        while len(block) < most:
            covered, strays = self._with_each(fixed, block)
            before = self.covered([*fixed, block])
            if not (useful := allowed & (covered > before)).any():
                break
            # A term is judged by what it adds, or one that adds next to nothing would always look safest.
            more_strays = strays - (self.strays([*fixed, block]) if block else 0)
            worth = self._worth(covered - before, np.maximum(more_strays, 0), power - 1)
            block = [*block, int(np.where(useful, worth, -np.inf).argmax())]
            blocks.append(block)
        return blocks


def best_query(candidates: Candidates) -> Blocks:
    """There must be at least one candidate."""
    first = _best_block(candidates, [])
    return max([first, _best_block(candidates, first) or first], key=candidates.value)


def _best_block(candidates: Candidates, fixed: Blocks) -> Blocks:
    tried = [[*fixed, block] for power in _SEARCH_POWERS for block in candidates.grown(fixed, power)]
    needed = _KEPT_BY_NARROWING * candidates.covered(fixed) if fixed else 0
    if not (tried := [query for query in tried if candidates.covered(query) >= needed]):
        return []
    best = max(tried, key=candidates.value)
    while len(block := best[-1]) > 1:
        shorter = max(([*fixed, [t for t in block if t != dropped]] for dropped in block), key=candidates.value)
        if candidates.value(shorter) < candidates.value(best) or candidates.covered(shorter) < needed:
            break
        best = shorter
    return best


def _matching(holds: Flags, blocks: Blocks) -> Flags:
    matches = np.ones(holds.shape[1], bool)
    for block in blocks:
        matches &= holds[list(block)].any(axis=0)
    return matches


def _count_with_each(holds: Flags, fixed: Blocks, block: Sequence[int]) -> Floats:
    possible, already = _matching(holds, fixed), _matching(holds, [*fixed, block])
    return np.asarray(already.sum() + np.count_nonzero(holds & (possible & ~already), axis=1), np.float64)
