"""Fitting the paper's classifiers, on whole items only."""

import numpy as np
from material import SEED
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from upwell.medical.paper_methods import keyword_scores, six_features
from upwell.medical.reading import read


def fit_paper_methods(items, *combinations):
    """A set of weights for each choice of the grades that the fifth and sixth features combine."""
    items = [item for item in items if not item.is_view and item.source.startswith(("full", "short"))]
    reading, levels = read([item.document for item in items]), np.array([item.level for item in items])
    # The paper's thresholds are for articles.
    is_article = np.array([item.source.startswith("full") for item in items])
    thresholds = _fit_thresholds(*(values[is_article] for values in (*keyword_scores(reading), levels)))
    return [thresholds | _fit_classifiers(six_features(reading, combined), levels) for combined in combinations]


def _fit_thresholds(density, difficulty, levels):
    cuts = sorted(_best_cut(difficulty[levels > 0], levels[levels > 0] > level) for level in (1, 2))
    return {"keyword_thresholds": np.array([_best_cut(density, levels > 0), *cuts])}


def _fit_classifiers(features, levels):
    tree = DecisionTreeClassifier(max_depth=6, min_samples_leaf=40, class_weight="balanced", random_state=SEED)
    nodes, bayes = tree.fit(features, levels).tree_, GaussianNB().fit(features, levels)
    return {
        "tree_children": np.column_stack([nodes.children_left, nodes.children_right]),
        "tree_features": nodes.feature,
        "tree_thresholds": nodes.threshold,
        "tree_chances": nodes.value[:, 0],
        "bayes_means": bayes.theta_,
        "bayes_variances": bayes.var_,
    }


def _best_cut(scores, is_above):
    """The threshold with the best mean of the two classes' recalls."""
    order = np.argsort(scores)
    gain = np.cumsum(np.where(is_above, -1 / is_above.sum(), 1 / (~is_above).sum())[order])
    return scores[order][gain.argmax()]
