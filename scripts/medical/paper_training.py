"""Fitting the paper's classifiers, on whole items only."""

import numpy as np
from material import SEED
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from upwell.medical.paper_methods import keyword_scores, six_features
from upwell.medical.reading import read


def fit_paper_methods(items, combined=(2, 3, 4)):
    items = [item for item in items if not item.is_view and not item.source.startswith("extra")]
    reading, levels = read([item.document for item in items]), np.array([item.level for item in items])
    features, balance = six_features(reading, combined), compute_sample_weight("balanced", levels)
    tree = DecisionTreeClassifier(max_depth=6, min_samples_leaf=40, random_state=SEED)
    tree = tree.fit(features, levels, sample_weight=balance).tree_
    bayes = GaussianNB().fit(features, levels)
    # The paper's thresholds are for articles.
    is_article = np.array([item.source.startswith("full") for item in items])
    density, difficulty = (scores[is_article] for scores in keyword_scores(reading))
    levels = levels[is_article]
    cuts = sorted(_best_cut(difficulty[levels > 0], levels[levels > 0] > level) for level in (1, 2))
    return {
        "keyword_thresholds": np.array([_best_cut(density, levels > 0), *cuts]),
        "tree_children": np.column_stack([tree.children_left, tree.children_right]),
        "tree_features": tree.feature,
        "tree_thresholds": tree.threshold,
        "tree_chances": tree.value[:, 0],
        "bayes_means": bayes.theta_,
        "bayes_variances": bayes.var_,
    }


def _best_cut(scores, is_above):
    """The threshold with the best mean of the two classes' recalls."""
    order = np.argsort(scores)
    gain = np.cumsum(np.where(is_above, -1 / is_above.sum(), 1 / (~is_above).sum())[order])
    return scores[order][gain.argmax()]
