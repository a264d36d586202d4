"""Fitting the ranker of headings to the headings that NLM assigned."""

import numpy as np
from material import SEED
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from upwell.arrays import locate
from upwell.medical.headings import find_candidates
from upwell.medical.reading import read

PRIOR_MENTIONS = 3
OLD_RECORD_WEIGHT = 0.3  # headings made since the 1970s could not be assigned then
PARTS = 5


def fit_headings(items):
    reading = read([item.document for item in items])
    candidates = find_candidates(reading)
    names = reading.vocabulary.names
    pairs = zip(candidates.document, candidates.row, strict=True)
    assigned = np.array([names[row] in items[document].mesh for document, row in pairs])
    keys = reading.matches.key[candidates.first_match]
    is_old = np.array([item.source == "pubmed-1970s" for item in items])[candidates.document]
    weight = np.where(is_old, OLD_RECORD_WEIGHT, 1.0)
    usual = _usual_chances(candidates.features, assigned)

    # The network must learn how far to trust a term's record on other documents, so none sees its own.
    part = candidates.document % PARTS
    records = np.zeros((len(keys), 2))
    for left_out in np.unique(part):
        rest = part != left_out
        terms, table = _term_records(keys[rest], assigned[rest], usual[rest], weight[rest])
        at, known = locate(terms, keys[~rest])
        records[~rest] = table[at] * known[:, None]
    network = MLPClassifier(
        (32,), alpha=1e-3, batch_size=512, max_iter=20, tol=1e-3, n_iter_no_change=2, random_state=SEED
    )
    network.fit(np.column_stack([candidates.features, records]), assigned, sample_weight=weight)
    terms, table = _term_records(keys, assigned, usual, weight)
    return {
        "heading_terms": terms,
        "heading_term_records": table.astype(np.float16),
        "heading_hidden": np.vstack([network.intercepts_[0], network.coefs_[0]]),
        "heading_output": np.append(network.intercepts_[1], network.coefs_[1]),
    }


def _usual_chances(features, assigned):
    return LogisticRegression(solver="newton-cholesky").fit(features, assigned).predict_proba(features)[:, 1]


def _term_records(keys, assigned, usual, weight):
    """For each term: the log of how much oftener than usual its heading was assigned, and how often it was seen."""
    terms, term = np.unique(keys, return_inverse=True)
    seen, hits, expected = (np.bincount(term, weight * values) for values in (1, assigned, usual))
    prior = PRIOR_MENTIONS / 2
    odds_ratio = (hits + prior) / (expected + prior) * (seen - expected + prior) / (np.maximum(seen - hits, 0) + prior)
    return terms, np.column_stack([np.log(odds_ratio), np.log1p(seen) / 3])
