"""The default model: a gate, then a complexity score, each linear in a document's words and measures."""

from functools import cache
from typing import NamedTuple

import numpy as np

from upwell.arrays import Floats, Ints
from upwell.medical.features import WordValues, by_length, length_share, measures, word_of_tokens, word_values
from upwell.medical.files import WEIGHTS, Arrays, read_arrays
from upwell.medical.headings import probability
from upwell.medical.reading import Reading

GATE, DIFFICULTY = range(2)  # the model's two scores
# Missing a medical item is worse than passing another, so the gate opens below one half: for a headline, and for
# an article. Far more headlines than articles lie in between, so the same leniency would cost them much more.
GATE_THRESHOLDS = (0.45, 0.25)
CUT_LENGTHS = (0.0, 0.45, 1.0)  # a headline, one with a teaser, and an article each have their own cuts


class Verdicts(NamedTuple):
    level: Ints
    medical: Floats
    complexity: Floats
    confidence: Floats


@cache
def load_weights() -> Arrays:
    return read_arrays(WEIGHTS)


def document_words(reading: Reading, weights: Arrays) -> WordValues:
    tokens = word_of_tokens(reading, weights["words"], weights["phrase_starts"])
    return word_values(reading, tokens, weights["word_rarity"])


def raw_scores(reading: Reading, weights: Arrays) -> Floats:
    """Documents by the two scores."""
    values = document_words(reading, weights)
    scores: Floats = measures(reading) @ weights["measure_weights"][1:] + weights["measure_weights"][0]
    for score, column in enumerate(weights["word_weights"][values.word].T):
        scores[:, score] += np.bincount(values.document, values.value * column, len(reading))
    return blend(scores, length_share(reading))


def blend(columns: Floats, length: Floats) -> Floats:
    """The two scores, from the weights' three columns: the gate, and the difficulty of short items and of articles."""
    gate, short, article = columns.T
    return np.column_stack([gate, short + (article - short) * np.interp(length, CUT_LENGTHS, (0, 0, 1))])


def decide(scores: Floats, length: Floats, weights: Arrays) -> Verdicts:
    """Complexity is 1/3 where lay meets general and 2/3 where general meets expert, at any length.

    Confidence is the chance that the level given is right.
    """
    medical = probability(by_length(scores[:, [GATE]], length) @ weights["gate_calibration"])
    lower, upper = (np.interp(length, CUT_LENGTHS, cuts) for cuts in weights["difficulty_cuts"])
    position = (scores[:, DIFFICULTY] - lower) / (upper - lower)
    complexity = probability(np.log(4) * (position - 0.5))
    band = np.searchsorted([0, 1], position)
    chances = band_chances(position, np.interp(length, CUT_LENGTHS, weights["difficulty_sharpness"]))
    passes = medical >= np.interp(length, (0, 1), GATE_THRESHOLDS)
    confidence = np.where(passes, medical * chances[np.arange(len(band)), band], 1 - medical)
    return Verdicts(np.where(passes, band + 1, 0), medical, complexity, confidence)


def band_chances(position: Floats, sharpness: Floats | float) -> Floats:
    """Of lay, general and expert, for a score at this position between the two cuts: an ordered logit."""
    above_lay, expert = probability(sharpness * position), probability(sharpness * (position - 1))
    return np.column_stack([1 - above_lay, above_lay - expert, expert])


def model_verdicts(reading: Reading, weights: Arrays) -> Verdicts:
    return decide(raw_scores(reading, weights), length_share(reading), weights)
