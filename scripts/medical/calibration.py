"""Turning scores into probabilities and levels, using only scores for sources that the weights never saw."""

import numpy as np
from material import LAY
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from upwell.medical.features import by_length
from upwell.medical.model import DIFFICULTY, GATE, band_chances

LENGTH_GROUPS = (0.2, 0.7)
SIDE_WEIGHT = 0.25  # of a view or an unlabelled file's item, against a labelled item
LEAST_GENERAL_BAND = 1.0


def calibrate(examples, unseen_scores, rows):
    rows = rows & ~np.isnan(unseen_scores[:, GATE])
    _, is_medical = examples.question(GATE)
    graded = examples.teaches_level & is_medical
    group = np.searchsorted(LENGTH_GROUPS, examples.length)
    fits = [_fit_bands(examples, unseen_scores[:, DIFFICULTY], rows & graded & (group == n)) for n in range(3)]
    lower, upper, sharpness = np.transpose(fits)
    return {
        "gate_calibration": _fit_gate(examples, unseen_scores[:, [GATE]], is_medical, rows),
        "difficulty_cuts": np.array([lower, upper]),
        "difficulty_sharpness": sharpness,
    }


def _fit_gate(examples, scores, is_medical, rows):
    """Platt scaling. Headlines get no offset: one fitted to some publishers fails on others."""
    chosen = np.flatnonzero(rows & ~examples.is_view & ~np.char.startswith(examples.source, "extra"))
    inputs = by_length(scores[chosen], examples.length[chosen]) * [1, 0, 1, 1]
    platt = LogisticRegression(fit_intercept=False)
    return platt.fit(inputs, is_medical[chosen], examples.balance(chosen, is_medical)).coef_[0]


def _fit_bands(examples, scores, rows):
    """The cuts with the best macro accuracy over two and three levels together; then the likeliest sharpness."""
    scores, band = scores[rows], examples.level[rows] - LAY
    _, source, sizes = np.unique(examples.source[rows], return_inverse=True, return_counts=True)
    is_side = examples.is_view[rows] | np.char.startswith(examples.source[rows], "extra")
    weight = sizes[source] ** -0.5 * np.where(is_side & (examples.length[rows] < LENGTH_GROUPS[1]), SIDE_WEIGHT, 1)
    weight /= np.bincount(band, weight)[band]

    grid = np.arange(-6, 5, 0.05)
    # Smoothed, so that a cut does not hang on a few items.
    below = 1 / (1 + np.exp((scores[:, None] - grid) / 0.3))
    lay, general, expert = (weight[band == n] @ below[band == n] for n in range(3))
    three = (lay - general)[:, None] + general + 1 - expert
    two = (lay + general) / 2 + 1 - expert
    merit = np.where(grid - grid[:, None] >= LEAST_GENERAL_BAND, three / 4 + two / 3, 0)
    lower, upper = grid[list(np.unravel_index(merit.argmax(), merit.shape))]

    def surprise(sharpness):
        chances = band_chances((scores - lower) / (upper - lower), sharpness)
        return -weight @ np.log(chances[np.arange(len(band)), band] + 1e-9)

    return lower, upper, minimize_scalar(surprise, bounds=(0.1, 20)).x
