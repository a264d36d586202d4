"""Knowing a story again, although its terms drift and its documents turn over from day to day."""

from collections.abc import Collection
from typing import NamedTuple

_LEADING_TERMS = 3
_SHARED_DOCUMENTS = 0.5


class Likeness(NamedTuple):
    terms: tuple[str, ...]  # best first
    numbers: Collection[int]


def resemblance(story: Likeness, earlier: Likeness) -> float:
    """Zero for another story. It is the same one if half of the smaller's documents are in the other, or if the two
    share two of their first three terms. One term is enough only with a shared document: measles in a second town
    is a second story."""
    shared = len(set(story.numbers) & set(earlier.numbers)) / max(min(len(story.numbers), len(earlier.numbers)), 1)
    own, other = ([term.casefold() for term in terms[:_LEADING_TERMS]] for terms in (story.terms, earlier.terms))
    common = len(set(own) & set(other))
    is_same = shared >= _SHARED_DOCUMENTS or common >= 2 or (shared and own[:1] == other[:1])
    return shared + common / _LEADING_TERMS if is_same else 0.0
