"""Fitting the default model.

A word's weight is a learned linear function of its pretrained vector, plus a small weight of its own. The first part
carries over to words, and so to publishers, that the training texts lack.
"""

from collections import Counter
from dataclasses import astuple, dataclass

import numpy as np
from embedding import word_vectors
from material import EXPERT, FOLDS, GENERAL, NEWS, NON_MEDICAL, SEED, pair_rows
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize
from synthetic import phrases

from upwell.arrays import locate
from upwell.medical.compiling import term_keys
from upwell.medical.features import length_share, measures, word_of_tokens, word_values
from upwell.medical.lexicon import load_lexicon
from upwell.medical.model import DIFFICULTY, GATE, blend
from upwell.medical.reading import read
from upwell.medical.vocabulary import load_vocabulary
from upwell.medical.words import read_fields

DIMENSIONS = 128
NEIGHBOURHOODS = 600
LEAST_SIMILARITY = 0.17
ACRONYMS = ("WHO", "AIDS", "US", "IT", "ALS", "MS", "PET", "ER", "OR", "STD", "GP")
INTERCEPT_FREEDOM = 0.3
PHRASE_RARITY = 7.0  # high, since nothing but its own weight speaks for it
PAIR_WEIGHT = 10.0  # against 1 for an example
BATCH = 5000


@dataclass(frozen=True)
class Freedom:
    """The prior standard deviation of each kind of weight."""

    own: float
    neighbourhood: float
    vector: float
    measure: float


# The columns of the weights. A headline's few words tell its subject and its year more than its reader, so there
# difficulty rests on the measures; an article has words enough to show a style.
FITS = (
    (GATE, Freedom(0.6, 0.9, 0.4, 0.02)),
    (DIFFICULTY, Freedom(0.15, 0.01, 0.01, 0.1)),
    (DIFFICULTY, Freedom(0.4, 0.03, 0.03, 0.1)),
)


class WordTable:
    """Each word's rarity, its vector, and its closeness to the centres of clusters of words."""

    def __init__(self, titles, cache_folder):
        keys, vectors = word_vectors(titles, cache_folder)
        rarity = (7.6 - load_lexicon().zipf(keys)).clip(0.3, 4.5)
        vectors = vectors - vectors.mean(axis=0)
        clusters = MiniBatchKMeans(NEIGHBOURHOODS, n_init=1, batch_size=4096, max_iter=5, random_state=SEED)
        centres = clusters.fit(normalize(vectors[rarity < 4.5])).cluster_centers_
        closeness = np.maximum(normalize(vectors) @ normalize(centres).T - LEAST_SIMILARITY, 0)
        _, axes = np.linalg.eigh(vectors.T @ vectors)

        # Acronyms and phrases have no vectors, only weights of their own.
        others = np.unique(term_keys([*ACRONYMS, *phrases()]))
        all_keys = np.append(keys, others)
        order, padding = np.argsort(all_keys), ((0, len(others)), (0, 0))
        self.phrase_starts = np.unique(term_keys([phrase.split()[0] for phrase in phrases()]))
        self.keys = all_keys[order]
        self.vectors = np.pad(np.hstack([vectors @ axes[:, -DIMENSIONS:], _medical_use(keys, titles)]), padding)[order]
        self.closeness = csr_array(np.pad(closeness, padding))[order]
        self.rarity = np.append(rarity, np.full(len(others), PHRASE_RARITY))[order].astype(np.float16)


def _medical_use(keys, titles):
    """What the encoder may not know of a rare word: that it names a disease or a drug, or is common in journals."""
    words = read_fields(titles)
    seen, uses = np.unique(words.keys[words.is_word], return_counts=True)
    at, is_seen = locate(seen, keys)
    excess = 9 + np.log10(uses[at] / uses.sum()) - np.maximum(load_lexicon().zipf(keys), 1.5)
    columns = [is_seen * (excess - 0.7).clip(0, 2) / 2]
    for category in ("diseases", "drugs"):
        names = [term.text for term in load_vocabulary().terms(category) if term.grade > 2]
        columns.append(np.isin(keys, term_keys(names)))
    return np.column_stack(columns).astype(np.float32)


class Examples:
    def __init__(self, items, table):
        parts = []
        for start in range(0, len(items), BATCH):
            reading = read([item.document for item in items[start : start + BATCH]])
            tokens = word_of_tokens(reading, table.keys, table.phrase_starts)
            document, word, value = word_values(reading, tokens, table.rarity)
            parts.append((document + start, word, value, measures(reading), length_share(reading)))
        document, word, value, self.measures, self.length = map(np.concatenate, zip(*parts, strict=True))
        self.words = csr_array((value.astype(np.float32), (document, word)), (len(items), len(table.keys)))
        self.level = np.array([item.level for item in items])
        self.source = np.array([item.source for item in items])
        self.is_view = np.array([item.is_view for item in items])
        self.pairs = pair_rows(items)
        self.in_fold = np.array([[item.is_in(fold) for fold in FOLDS] for item in items])
        self.teaches_level = np.array(
            [item.teaches_level and (item.level > 0 or item.source in NEWS) for item in items]
        )

    def question(self, number):
        """Which examples it concerns, and their answers. 0: medical? 1: for experts? 2: general rather than lay?

        The model fits only the first two: a fit to the third learns house styles, and fails on other publishers.
        """
        graded = self.teaches_level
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

    def scores(self, weights):
        measured = self.measures @ weights["measure_weights"][1:] + weights["measure_weights"][0]
        return blend(self.words @ weights["word_weights"].astype(float) + measured, self.length)


def fit_question(examples, table, rows, number, freedom):
    """Logistic regression. Returns the words' weights, and the intercept followed by the measures' weights.

    Difficulty must also put pairs in order. Their subjects cancel out, so they teach only what makes writing hard.
    """
    concerned, answers = examples.question(number)
    pairs = examples.pairs[:, rows[examples.pairs].all(axis=0) & (number == DIFFICULTY)]
    rows = np.flatnonzero(rows & concerned)
    weight = np.append(examples.balance(rows, answers), np.zeros(pairs.size))
    plainer, harder = len(rows) + np.arange(pairs.size).reshape(pairs.shape)
    rows = np.append(rows, pairs)
    truth = answers[rows]
    used = np.unique(examples.words[rows].indices)
    words = examples.words[rows][:, used]
    centre, spread = examples.measures[rows].mean(axis=0), examples.measures[rows].std(axis=0) + 1e-9
    standard = (examples.measures[rows] - centre) / spread
    closeness, vectors = table.closeness[used], table.vectors[used]
    sizes = (len(used), NEIGHBOURHOODS, vectors.shape[1], len(centre), 1)
    scale = np.repeat([*astuple(freedom), INTERCEPT_FREEDOM], sizes)

    def unpack(parameters):
        return np.split((parameters * scale).astype(np.float32), np.cumsum(sizes[:-1]))

    def loss(parameters):
        own, local, direction, measured, intercept = unpack(parameters)
        scores = words @ (own + closeness @ local + vectors @ direction) + standard @ measured + intercept
        errors = (weight * (expit(scores) - truth)).astype(np.float32)
        gaps = scores[harder] - scores[plainer]
        errors[plainer] = PAIR_WEIGHT * expit(-gaps)
        errors[harder] = -errors[plainer]
        by_word = words.T @ errors
        slopes = np.concatenate([by_word, closeness.T @ by_word, by_word @ vectors, errors @ standard, [errors.sum()]])
        value = weight @ (np.logaddexp(0, scores) - truth * scores) + parameters @ parameters / 2
        value += PAIR_WEIGHT * np.logaddexp(0, -gaps).sum()
        return value, slopes * scale + parameters

    options = {"maxiter": 150, "ftol": 1e-5, "maxcor": 6}
    own, local, direction, measured, intercept = unpack(
        minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x
    )
    word_weights = table.closeness @ local + table.vectors @ direction
    word_weights[used] += own
    return word_weights, np.append(intercept - measured @ (centre / spread), measured / spread)


def fit_questions(examples, table, rows):
    fitted = [fit_question(examples, table, rows, number, freedom) for number, freedom in FITS]
    word_weights, measure_weights = map(np.column_stack, zip(*fitted, strict=True))
    return {
        "words": table.keys,
        "phrase_starts": table.phrase_starts,
        "word_rarity": table.rarity,
        # Coarse steps compress well and change no answer that matters.
        "word_weights": (np.round(word_weights * 32) / 32).astype(np.float16),
        "measure_weights": measure_weights,
    }


def fit_folds(examples, table):
    """Weights fitted without each fold, and each example's scores from those that never saw its source."""
    scores = np.full((len(examples.level), 2), np.nan)
    models = []
    for fold, left_out in zip(FOLDS, examples.in_fold.T, strict=True):
        models.append(fit_questions(examples, table, ~left_out))
        is_real = np.isin(examples.source, fold)
        scores[is_real] = examples.scores(models[-1])[is_real]
    return models, scores
