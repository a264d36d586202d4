"""The default model: a gate, then a complexity score, each linear in a document's words and measures."""

from functools import cache
from typing import NamedTuple

import numpy as np

from upwell.arrays import Floats, Ints
from upwell.medical.features import WordValues, measures, word_counts, word_values
from upwell.medical.files import WEIGHTS, Arrays, read_arrays
from upwell.medical.headings import probability
from upwell.medical.reading import Reading

# The three questions: medical? if so, for experts? if not, for a general reader rather than a lay one?
GATE, EXPERT, GENERAL = range(3)
# Missing a medical item is worse than passing another, so the gate opens below one half.
GATE_THRESHOLD = 0.4
COMPLEXITY_CUTS = (1 / 3, 2 / 3)


class Verdicts(NamedTuple):
    level: Ints
    medical: Floats
    complexity: Floats
    confidence: Floats


@cache
def load_weights() -> Arrays:
    return read_arrays(WEIGHTS)


def document_words(reading: Reading, weights: Arrays) -> WordValues:
    return word_values(reading, weights["words"], weights["word_rarity"])


def raw_scores(reading: Reading, weights: Arrays) -> Floats:
    """Documents by questions."""
    values = document_words(reading, weights)
    scores: Floats = measures(reading) @ weights["measure_weights"][1:] + weights["measure_weights"][0]
    for question, column in enumerate(weights["word_weights"][values.word].T):
        scores[:, question] += np.bincount(values.document, values.value * column, len(reading))
    return scores


def length_share(reading: Reading) -> Floats:
    """0 for a headline, rising to 1 for an article."""
    share: Floats = (np.log((word_counts(reading) + 1) / 10) / np.log(20)).clip(0, 1)
    return share


def calibration_inputs(scores: Floats, length: Floats) -> Floats:
    return np.column_stack([scores * (1 - length), scores * length, 1 - length, length])


def decide(scores: Floats, length: Floats, calibration: Floats) -> Verdicts:
    """Complexity is half the expected number of steps above lay. Confidence is the chance of the level given."""
    medical, expert, general = (
        probability(calibration_inputs(scores[:, question], length) @ calibration[question]) for question in range(3)
    )
    chances = np.column_stack([(1 - expert) * (1 - general), (1 - expert) * general, expert])
    complexity = chances @ [0, 0.5, 1]
    band = np.searchsorted(COMPLEXITY_CUTS, complexity)
    passes = medical >= GATE_THRESHOLD
    confidence = np.where(passes, medical * chances[np.arange(len(band)), band], 1 - medical)
    return Verdicts(np.where(passes, band + 1, 0), medical, complexity, confidence)


def model_verdicts(reading: Reading, weights: Arrays) -> Verdicts:
    return decide(raw_scores(reading, weights), length_share(reading), weights["calibration"])
