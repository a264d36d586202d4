"""The paper's three classifiers. It prints none of its thresholds or trees, so these are fitted to our material."""

import numpy as np

from upwell.arrays import Flags, Floats, Ints
from upwell.medical.files import Arrays
from upwell.medical.headings import probability
from upwell.medical.model import Verdicts
from upwell.medical.reading import Reading

COMBINED_GRADES = (2, 3, 4)  # the paper prints 1, 2 and 3, which counts the non-medical terms
_DEPTH_WEIGHT = 0.1
_KEYWORD_STEEPNESS = 4.0


def keyword_scores(reading: Reading, first_terms: int = 0) -> tuple[Floats, Floats]:
    """The context tree's whole weight for each term read, and the mean grade and depth of its mentions.

    Terms are the words left without stop words; `first_terms` reads only that many, and 0 all.
    """
    matches, size = reading.matches, len(reading)
    terms = reading.total(reading.is_content_word)
    counted = matches.grade > 1
    if first_terms:
        terms_before: Ints = np.cumsum(reading.is_content_word) - reading.is_content_word
        counted &= terms_before[matches.start] - terms_before[reading.starts[matches.field >> 1]] < first_terms
        terms = np.minimum(terms, first_terms)
    document, grade = matches.field[counted] >> 1, matches.grade[counted]
    depth = reading.vocabulary.depths[matches.row[counted]]
    difficulty = np.bincount(document, grade + _DEPTH_WEIGHT * depth, size)
    mentions = np.bincount(document, minlength=size)
    return np.bincount(document, grade, size) / np.maximum(terms, 1), difficulty / np.maximum(mentions, 1)


def keyword_verdicts(reading: Reading, weights: Arrays, first_terms: int = 0) -> Verdicts:
    """Its probability and confidence only say how far the scores lie from the thresholds."""
    density, difficulty = keyword_scores(reading, first_terms)
    least_density, *cuts = weights["keyword_thresholds"]
    odds = (density / least_density) ** 2
    medical = odds / (1 + odds)
    clearance = probability(_KEYWORD_STEEPNESS * np.abs(difficulty[:, None] - cuts).min(axis=1))
    passes = density >= least_density
    level = np.where(passes, 1 + np.searchsorted(cuts, difficulty), 0)
    return Verdicts(
        level, medical, ((difficulty - 2) / 3).clip(0, 1), np.where(passes, medical * clearance, 1 - medical)
    )


def six_features(reading: Reading, combined: tuple[int, ...] = COMBINED_GRADES) -> Floats:
    """The shares of words in terms of each grade; then of the `combined` grades in the text, and in the title."""
    matches = reading.matches
    fields = 2 * len(reading)
    graded = np.bincount(matches.field * 4 + matches.grade - 1, matches.length, fields * 4).reshape(-1, 2, 4)
    terms = np.bincount(reading.words.field, reading.is_content_word, fields).reshape(-1, 2)
    together = graded[:, :, np.subtract(combined, 1)].sum(axis=2) / np.maximum(terms, 1)
    return np.column_stack([graded.sum(axis=1) / np.maximum(terms.sum(axis=1), 1)[:, None], together[:, ::-1]])


def tree_verdicts(features: Floats, weights: Arrays) -> Verdicts:
    node = np.zeros(len(features), np.intp)
    while (going := np.flatnonzero(weights["tree_children"][node, 0] >= 0)).size:
        at = node[going]
        is_above: Flags = features[going, weights["tree_features"][at]] > weights["tree_thresholds"][at]
        node[going] = weights["tree_children"][at, is_above.astype(np.intp)]
    return _likeliest(weights["tree_chances"][node])


def bayes_verdicts(features: Floats, weights: Arrays) -> Verdicts:
    """Normal densities, and equal priors."""
    means, variances = weights["bayes_means"], weights["bayes_variances"]
    logs = -0.5 * ((features[:, None] - means) ** 2 / variances + np.log(variances)).sum(axis=2)
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
    return _likeliest(likelihoods / likelihoods.sum(axis=1, keepdims=True))


def _likeliest(chances: Floats) -> Verdicts:
    medical = chances[:, 1:].sum(axis=1)
    complexity = chances[:, 1:] @ [0, 0.5, 1] / np.maximum(medical, 1e-12)
    return Verdicts(chances.argmax(axis=1), medical, complexity, chances.max(axis=1))
