"""Rebuild the shipped weights of the medical filter, after build_vocabulary.py. Seeded. Needs the `train` extra.

python scripts/medical/train.py DATA
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from heading_training import fit_headings
from material import extra_items, indexed_items, labelled_items, training_items
from model_training import Examples, WordTable, calibrate, fit_folds, fit_questions
from paper_training import fit_paper_methods

from upwell.medical.files import WEIGHTS, write_arrays


def data_arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds medical/, medline/ and streams/")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "upwell-vectors")
    return parser.parse_args()


def train(data, cache_folder):
    items = list(training_items(labelled_items(data) + extra_items(data)))
    table = WordTable(cache_folder)
    examples, everything = Examples(items, table), np.ones(len(items), bool)
    _, unseen_scores = fit_folds(examples, table)
    return {
        **fit_questions(examples, table, everything),
        "calibration": calibrate(examples, unseen_scores, everything),
        **fit_paper_methods(items),
        **fit_headings(indexed_items(data)),
    }


if __name__ == "__main__":
    arguments = data_arguments(__doc__)
    write_arrays(WEIGHTS, train(arguments.data, arguments.cache))
