"""The medical filter's accuracy on sources that it was not trained on, beside a TF-IDF logistic regression and the
paper's methods. Needs the `train` extra.

python benchmarks/medical_accuracy.py DATA
"""

import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts/medical"))

import numpy as np
from calibration import calibrate
from heading_training import fit_headings
from material import FOLDS, indexed_items, labelled_items, pair_rows
from paper_training import fit_paper_methods
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from train import data_arguments, prepare

from upwell.medical.evaluating import macro_accuracy
from upwell.medical.headings import CHECK_TAGS, rank_headings
from upwell.medical.model import Verdicts, model_verdicts
from upwell.medical.paper_methods import bayes_verdicts, keyword_verdicts, six_features, tree_verdicts
from upwell.medical.reading import read

HEADING_TESTS = ("full_pubmedqa", "pubmed-2021")
HARD_SOURCES = ("extra_services", "extra_chemistry", "extra_world")
ABSTRACTS = ("full_journal_abstracts", "full_pubmedqa")
REPORTS = ("full_press_releases", "full_health_stories")
LEAST_LIKENESS = 0.12
FIRST_TERMS = (50, 100, 200)
MEASURES = ("gate", "recall", "3 classes", "4 classes")


class Baseline:
    """TF-IDF words under a logistic regression for each of three questions: medical, expert, general."""

    def __init__(self, training, examples, tests):
        vectoriser = TfidfVectorizer(sublinear_tf=True, min_df=2, dtype=np.float32)
        self.training = vectoriser.fit_transform(f"{i.document.title} {i.document.text}" for i in training)
        self.tests = vectoriser.transform(f"{i.document.title} {i.document.text}" for i in tests)
        self.examples = examples

    def verdicts(self, training_rows, test_rows):
        chances = []
        for question in range(3):
            concerned, answers = self.examples.question(question)
            rows = np.flatnonzero(training_rows & concerned)
            regression = LogisticRegression(C=3, solver="liblinear", dual=True, random_state=0)
            regression.fit(self.training[rows], answers[rows], self.examples.balance(rows, answers))
            chances.append(expit(regression.decision_function(self.tests[test_rows])))
        medical, expert, general = chances
        level = np.where(medical < 0.5, 0, np.where(expert > 0.5, 3, 1 + (general > 0.5)))
        return Verdicts(level, medical, expert, medical)


def unseen_verdicts(tests, training, examples, fold_weights, unseen_scores):
    """For each method, its verdicts on every test item, from a fit that left out the item's fold."""
    results = defaultdict(lambda: Verdicts(np.zeros(len(tests), int), *np.zeros((3, len(tests)))))
    baseline = Baseline(training, examples, tests)
    is_labelled = np.array([item.source.startswith(("full", "short")) and not item.is_view for item in training])
    for number, fold in enumerate(FOLDS):
        rows = np.flatnonzero([item.is_in(fold) for item in tests])
        reading, kept = read([tests[row].document for row in rows]), ~examples.in_fold[:, number]
        paper, as_printed = fit_paper_methods([item for item in training if not item.is_in(fold)], (2, 3, 4), (1, 2, 3))
        weights = fold_weights[number] | calibrate(examples, unseen_scores, kept)
        model = model_verdicts(reading, weights)
        verdicts = {
            "model": model,
            "TF-IDF, labelled files": baseline.verdicts(kept & is_labelled, rows),
            "TF-IDF, the model's material": baseline.verdicts(kept, rows),
            "keyword": keyword_verdicts(reading, paper),
            **{f"keyword, first {n}": keyword_verdicts(reading, paper, n) for n in FIRST_TERMS},
            "decision tree": tree_verdicts(six_features(reading), paper),
            "decision tree, grades 1+2+3": tree_verdicts(six_features(reading, (1, 2, 3)), as_printed),
            "naive Bayes": bayes_verdicts(six_features(reading), paper),
            "naive Bayes, grades 1+2+3": bayes_verdicts(six_features(reading, (1, 2, 3)), as_printed),
        }
        for method, verdict in verdicts.items():
            for whole, part in zip(results[method], verdict, strict=True):
                whole[rows] = part
    return results


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for name, *shares in rows:
        print(f"| {name} | {' | '.join(f'{100 * share:.1f}' for share in shares)} |", flush=True)


def level_scores(labels, levels):
    is_medical, passes = labels > 0, levels > 0
    gate = np.mean(is_medical == passes), np.mean(passes[is_medical])
    return *gate, macro_accuracy(labels, levels, merge_lay_and_general=True), macro_accuracy(labels, levels)


def report_neighbours(tests, results):
    """No release or story comes with its own abstract, so each is set against the nearest one in subject."""
    sources = np.array([item.source for item in tests])
    vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    rows = np.flatnonzero(np.isin(sources, [*ABSTRACTS, *REPORTS]))
    words = vectoriser.fit_transform(f"{tests[row].document.title} {tests[row].document.text}" for row in rows)
    is_abstract = np.isin(sources[rows], ABSTRACTS)
    likeness = (words[~is_abstract] @ words[is_abstract].T).toarray()
    is_near = likeness.max(axis=1) > LEAST_LIKENESS
    report, abstract = rows[~is_abstract][is_near], rows[is_abstract][likeness.argmax(axis=1)[is_near]]
    complexity = results["model"].complexity
    is_ordered = complexity[abstract] > complexity[report]
    print_table(
        ["against the nearest abstract", "the abstract scores higher"],
        [
            (f"{name}, {np.sum(sources[report] == name)}", is_ordered[sources[report] == name].mean())
            for name in REPORTS
        ],
    )


def report_levels(tests, results):
    labels, sources = np.array([item.level for item in tests]), np.array([item.source for item in tests])
    full, short = (np.char.startswith(sources, kind) for kind in ("full", "short"))
    plain, expert = pair_rows(tests)
    print_table(
        ["articles", *MEASURES, "pairs"],
        [
            (method, *level_scores(labels[full], v.level[full]), np.mean(v.complexity[expert] > v.complexity[plain]))
            for method, v in results.items()
        ],
    )
    print_table(
        ["headlines", *MEASURES], [(m, *level_scores(labels[short], v.level[short])) for m, v in results.items()]
    )
    print_table(
        ["Table 7: articles right", "non-medical", "lay", "general", "expert"],
        [
            (method, *(np.mean(v.level[full & (labels == label)] == label) for label in range(4)))
            for method, v in results.items()
            if method.startswith("keyword")
        ],
    )
    model = results["model"]
    print_table(
        ["model, by source and label", "non-medical", "lay", "general", "expert"],
        [
            (f"{source} {label}", *np.bincount(model.level[rows], minlength=4) / rows.sum())
            for source in np.unique(sources)
            for label in range(4)
            if (rows := (sources == source) & (labels == label)).any()
        ],
    )
    fifth = np.minimum(model.medical * 5, 4).astype(int)
    print_table(
        ["model's probability", "mean", "share that is medical", "share of items"],
        [
            (
                f"{20 * n} to {20 * n + 20}",
                model.medical[rows].mean(),
                np.mean(labels[rows] > 0),
                rows[full | short].mean(),
            )
            for n in range(5)
            if (rows := (fifth == n) & (full | short)).any()
        ],
    )


def report_headings(indexed):
    weights = fit_headings([item for item in indexed if item.source not in HEADING_TESTS])
    table = []
    for source in HEADING_TESTS:
        items = [item for item in indexed if item.source == source]
        reading = read([item.document for item in items])
        numbers, _ = rank_headings(reading, weights, np.ones(len(items), bool))
        names = [[reading.vocabulary.name(number) for number in row if number] for row in numbers]
        hits = [[n in item.mesh for n in row if n not in CHECK_TAGS] for row, item in zip(names, items, strict=True)]
        table.append((source, *(np.mean([any(row[:top]) for row in hits]) for top in (1, 3))))
    print_table(["headings", "the first is NLM's", "one of the first three is"], table)


if __name__ == "__main__":
    arguments = data_arguments(__doc__)
    training, _, examples, fold_weights, unseen_scores = prepare(arguments.data, arguments.cache)
    tests = labelled_items(arguments.data) + [i for i in training if i.source in HARD_SOURCES and not i.is_view]
    results = unseen_verdicts(tests, training, examples, fold_weights, unseen_scores)
    report_levels(tests, results)
    report_neighbours(tests, results)
    report_headings(indexed_items(arguments.data))
