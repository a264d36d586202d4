"""Fitting the default model.

A word's weight is a learned linear function of its pretrained vector, plus a small weight of its own. The first part
carries over to words, and so to publishers, that the training texts lack.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from embedding import word_vectors
from material import EXPERT, FOLDS, GENERAL, NON_MEDICAL
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from upwell.medical.features import measures, word_values
from upwell.medical.lexicon import load_lexicon
from upwell.medical.model import calibration_inputs, length_share
from upwell.medical.reading import read
from upwell.medical.words import key_of

DIMENSIONS = 256
ACRONYMS = ("WHO", "AIDS", "US", "IT", "ALS", "MS", "PET", "ER", "OR", "STD", "GP")
BATCH = 5000


@dataclass(frozen=True)
class Freedom:
    """The prior standard deviation of each kind of weight."""

    own: float
    vector: float
    measure: float


FREEDOMS = (Freedom(1.0, 1.0, 0.3), Freedom(0.7, 0.5, 1.0), Freedom(1.0, 0.5, 0.3))


class WordTable:
    def __init__(self, cache_folder):
        keys, _, vectors = word_vectors(cache_folder)
        vectors = vectors - vectors.mean(axis=0)
        _, axes = np.linalg.eigh(vectors.T @ vectors)
        vectors = vectors @ axes[:, -DIMENSIONS:]
        rarity = (7.6 - load_lexicon().zipf(keys)).clip(0.3, 4.5)
        keys = np.append(keys, np.array([key_of(acronym) for acronym in ACRONYMS], np.uint64))
        order = np.argsort(keys)
        self.keys = keys[order]
        self.vectors = np.pad(vectors, ((0, len(ACRONYMS)), (0, 0)))[order]
        self.rarity = np.append(rarity, np.full(len(ACRONYMS), 3.5))[order].astype(np.float16)


class Examples:
    def __init__(self, items, table):
        parts = []
        for start in range(0, len(items), BATCH):
            reading = read([item.document for item in items[start : start + BATCH]])
            document, word, value = word_values(reading, table.keys, table.rarity)
            parts.append((document + start, word, value, measures(reading), length_share(reading)))
        document, word, value, self.measures, self.length = map(np.concatenate, zip(*parts, strict=True))
        self.words = csr_array((value.astype(np.float32), (document, word)), (len(items), len(table.keys)))
        self.level = np.array([item.level for item in items])
        self.source = np.array([item.source for item in items])
        self.is_view = np.array([item.is_view for item in items])
        self.teaches_level = np.array([item.teaches_level for item in items])

    def question(self, number):
        """Which examples it concerns, and their answers."""
        graded = (self.level != NON_MEDICAL) & self.teaches_level
        concerned = (np.ones(len(graded), bool), graded, graded & (self.level != EXPERT))[number]
        return concerned, (self.level != NON_MEDICAL, self.level == EXPERT, self.level == GENERAL)[number]

    def balance(self, rows, answers):
        """Weights with mean 1. Among articles, and among short items, each answer weighs the same; within an answer,
        a source weighs the square root of its size."""
        is_long = self.length[rows] > 0.7
        groups = list(zip(is_long, answers[rows], self.source[rows], strict=True))
        sizes = Counter(groups)
        weight = np.array([sizes[group] ** -0.5 for group in groups])
        cell = 2 * is_long + answers[rows]
        weight /= np.bincount(cell, weight)[cell]
        return weight / weight.mean()

    def scores(self, word_weights, measure_weights):
        return self.words @ word_weights + self.measures @ measure_weights[1:] + measure_weights[0]


def fit_question(examples, table, rows, number, freedom):
    """Logistic regression. Returns the words' weights, and the intercept followed by the measures' weights."""
    concerned, answers = examples.question(number)
    rows = np.flatnonzero(rows & concerned)
    weight, truth = examples.balance(rows, answers), answers[rows]
    used = np.unique(examples.words[rows].indices)
    words = examples.words[rows][:, used]
    centre, spread = examples.measures[rows].mean(axis=0), examples.measures[rows].std(axis=0) + 1e-9
    standard = (examples.measures[rows] - centre) / spread
    vectors = table.vectors[used]

    def unpack(parameters):
        own, direction, measured, intercept = np.split(parameters, np.cumsum([len(used), DIMENSIONS, len(centre)]))
        return own * freedom.own, direction * freedom.vector, measured * freedom.measure / 10, intercept[0]

    def loss(parameters):
        own, direction, measured, intercept = unpack(parameters)
        scores = (
            words @ (own.astype(np.float32) + vectors @ direction.astype(np.float32)) + standard @ measured + intercept
        )
        errors = weight * (expit(scores) - truth)
        by_word = words.T @ errors.astype(np.float32)
        slopes = [by_word * freedom.own, by_word @ vectors * freedom.vector, errors @ standard * freedom.measure / 10]
        penalised = np.append(parameters[:-1], 0)
        value = weight @ (np.logaddexp(0, scores) - truth * scores) + penalised @ penalised / 2
        return value, np.concatenate([*slopes, [errors.sum()]]) + penalised

    start = np.zeros(len(used) + DIMENSIONS + len(centre) + 1)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150, "ftol": 1e-5, "maxcor": 6})
    own, direction, measured, intercept = unpack(best.x)
    word_weights = table.vectors @ direction.astype(np.float32)
    word_weights[used] += own
    return word_weights, np.append(intercept - measured @ (centre / spread), measured / spread)


def fit_questions(examples, table, rows):
    fitted = [fit_question(examples, table, rows, number, freedom) for number, freedom in enumerate(FREEDOMS)]
    word_weights, measure_weights = map(np.column_stack, zip(*fitted, strict=True))
    return {
        "words": table.keys,
        "word_rarity": table.rarity,
        # Coarse steps compress well and change no answer that matters.
        "word_weights": (np.round(word_weights * 32) / 32).astype(np.float16),
        "measure_weights": measure_weights,
    }


def fit_folds(examples, table):
    """Weights fitted without each fold, and each example's scores from those that never saw its source."""
    scores = np.full((len(examples.level), 3), np.nan)
    models = []
    for fold in FOLDS:
        left_out = np.isin(examples.source, fold)
        models.append(fit_questions(examples, table, ~left_out))
        scores[left_out] = examples.scores(models[-1]["word_weights"].astype(float), models[-1]["measure_weights"])[
            left_out
        ]
    return models, scores


def calibrate(examples, unseen_scores, rows):
    """Platt scaling by length, on scores for unseen sources."""
    calibration = [[1, 1, 0, 0]] * 3
    concerned, answers = examples.question(0)
    chosen = np.flatnonzero(rows & concerned & ~np.isnan(unseen_scores[:, 0]))
    inputs = calibration_inputs(unseen_scores[chosen, 0], examples.length[chosen])
    scaling = LogisticRegression(fit_intercept=False).fit(inputs, answers[chosen], examples.balance(chosen, answers))
    calibration[0] = scaling.coef_[0]
    return np.array(calibration, float)
