"""Levels and headings for documents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upwell.document import Document
from upwell.errors import UsageError
from upwell.filters import LEVELS
from upwell.medical import paper_methods
from upwell.medical.files import Arrays
from upwell.medical.headings import rank_headings
from upwell.medical.methods import METHODS
from upwell.medical.model import Verdicts, load_weights, model_verdicts
from upwell.medical.reading import Reading, read

UNJUDGED = LEVELS.index("unjudged")
_BATCH_CHARACTERS = 1_500_000
_CHARACTERS_A_DOCUMENT = 100  # what its rows of measures cost, counted as text


class Judgements(NamedTuple):
    """One row a document. An unjudged one has a probability of one half, and no complexity or confidence."""

    level: NDArray[np.uint8]  # an index into LEVELS
    medical: NDArray[np.float32]
    complexity: NDArray[np.float32]  # 0 to 1
    confidence: NDArray[np.float32]
    headings: NDArray[np.uint32]  # descriptor numbers, best first, then zeros
    weights: NDArray[np.float32]


def judge(documents: Sequence[Document], method: str = "model", first_terms: int = 0) -> Judgements:
    """Takes no notice of `corrected_level`. `first_terms` limits how much the keyword method reads."""
    check_method(method, first_terms)
    parts = [judge_reading(read(batch), load_weights(), method, first_terms) for batch in _batches(documents)]
    return Judgements(*map(np.concatenate, zip(*parts, strict=True)))


def check_method(method: str, first_terms: int) -> None:
    if method not in METHODS:
        raise UsageError(f'There is no method called "{method}"; choose one of {", ".join(METHODS)}.')
    if first_terms < 0 or (first_terms and method != "keyword"):
        raise UsageError("Only the keyword method stops at a number of terms; give one above 0, with --method keyword.")


def judge_reading(reading: Reading, weights: Arrays, method: str = "model", first_terms: int = 0) -> Judgements:
    verdicts = _verdicts(reading, weights, method, first_terms)
    has_terms = np.bincount(reading.matches.field >> 1, minlength=len(reading)) > 0
    foreign = reading.is_foreign | (reading.is_mostly_unknown & ~(has_terms & (verdicts.level > 0)))
    headings, heading_weights = rank_headings(reading, weights, (verdicts.level > 0) | foreign)
    return Judgements(
        np.where(foreign, UNJUDGED, verdicts.level).astype(np.uint8),
        np.where(foreign, 0.5, verdicts.medical).astype(np.float32),
        np.where(foreign, 0, verdicts.complexity).astype(np.float32),
        np.where(foreign, 0, verdicts.confidence).astype(np.float32),
        headings,
        heading_weights.astype(np.float32),
    )


def _verdicts(reading: Reading, weights: Arrays, method: str, first_terms: int) -> Verdicts:
    if method == "model":
        return model_verdicts(reading, weights)
    if method == "keyword":
        return paper_methods.keyword_verdicts(reading, weights, first_terms)
    classify = paper_methods.tree_verdicts if method == "decision-tree" else paper_methods.bayes_verdicts
    return classify(paper_methods.six_features(reading), weights)


def _batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    """At least one, and each small enough to stay in the processor's cache."""
    start = characters = 0
    for end, document in enumerate(documents):
        if characters > _BATCH_CHARACTERS:
            yield documents[start:end]
            start, characters = end, 0
        characters += len(document.title) + len(document.text) + _CHARACTERS_A_DOCUMENT
    yield documents[start:]
