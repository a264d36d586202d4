"""Rebuild the shipped weights of the medical filter, after build_vocabulary.py. Seeded. Needs the `train` extra.

python scripts/medical/train.py DATA
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from calibration import calibrate
from heading_training import fit_headings
from material import extra_items, indexed_items, labelled_items, recent_titles, training_items
from model_training import Examples, WordTable, fit_folds, fit_questions
from paper_training import fit_paper_methods
from synthetic import synthetic_items

from upwell.medical.files import WEIGHTS, write_arrays
from upwell.medical.paper_methods import COMBINED_GRADES


def data_arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds medical/, medline/ and streams/")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "upwell-vectors")
    return parser.parse_args()


def prepare(data, cache_folder):
    """The training items, and the fits that leave out one fold each."""
    items = list(training_items(labelled_items(data) + extra_items(data)))
    items += synthetic_items(items)
    table = WordTable(recent_titles(data), cache_folder)
    examples = Examples(items, table)
    return items, table, examples, *fit_folds(examples, table)


def train(data, items, table, examples, unseen_scores):
    everything = np.ones(len(items), bool)
    return {
        **fit_questions(examples, table, everything),
        **calibrate(examples, unseen_scores, everything),
        **fit_paper_methods(items, COMBINED_GRADES)[0],
        **fit_headings(indexed_items(data)),
    }


if __name__ == "__main__":
    arguments = data_arguments(__doc__)
    items, table, examples, _, unseen_scores = prepare(arguments.data, arguments.cache)
    write_arrays(WEIGHTS, train(arguments.data, items, table, examples, unseen_scores))
