"""Scoring levels against labels."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from upwell.arrays import Flags, Ints
from upwell.errors import InputError, TooLittleDataError
from upwell.filters import LEVELS

MEDICAL = len(LEVELS)  # a label that names no reader
_LABELS = {
    **dict.fromkeys(("nonmedical", "nonmed", "notmedical", "no", "false", "0"), 0),
    **{"lay": 1, "general": 2, "gen": 2, "expert": 3, "exp": 3},
    **dict.fromkeys(("medical", "yes"), MEDICAL),
}


def parse_labels(labels: Sequence[str]) -> Ints:
    """Indexes into LEVELS, or MEDICAL; in any letter case, with or without the hyphen."""
    codes = {label: _LABELS.get(re.sub(r"[\W_]", "", label.casefold())) for label in labels}
    if unknown := [label for label, code in codes.items() if code is None]:
        raise InputError(f'"{unknown[0][:40]}" is no label; use non-medical, lay, general, expert, or just medical.')
    return np.array([codes[label] for label in labels], np.intp)


def evaluation_rows(labels: Ints, levels: Ints) -> list[dict[str, Any]]:
    """The measures that these labels allow, in percent, then the levels that each label's documents were given.

    An unjudged document passes the gate, and is wrong about the reader.
    """
    if not len(labels):
        raise TooLittleDataError("No document has a label; label some, or correct some levels in the library.")
    is_medical, passes, has_reader = labels > 0, levels > 0, labels != MEDICAL
    rows = [
        _share("gate accuracy", is_medical == passes),
        _share("gate recall", passes[is_medical]),
        _share("gate precision", is_medical[passes]),
    ]
    if (is_medical & has_reader).any():
        labelled, given = labels[has_reader], levels[has_reader]
        rows.append(_share("accuracy, four classes", labelled == given))
        for name, merge in (("four", False), ("three", True)):
            rows.append(_row(f"macro accuracy, {name} classes", macro_accuracy(labelled, given, merge), len(labelled)))
    for label in np.unique(labels):
        given = levels[labels == label]
        name, is_right = ("medical", given > 0) if label == MEDICAL else (LEVELS[label], given == label)
        counts = np.bincount(given, minlength=len(LEVELS)).tolist()
        rows.append(_share(f"labelled {name}", is_right) | dict(zip(LEVELS, counts, strict=True)))
    return [row for row in rows if row["of"]]


def macro_accuracy(labels: Ints, levels: Ints, merge_lay_and_general: bool = False) -> float:
    """The mean of the classes' recalls."""
    if merge_lay_and_general:
        labels, levels = (np.where(values == 2, 1, values) for values in (labels, levels))
    return float(np.mean([np.mean(levels[labels == label] == label) for label in np.unique(labels)]))


def _share(measure: str, is_right: Flags) -> dict[str, Any]:
    return _row(measure, int(is_right.sum()) / max(len(is_right), 1), len(is_right))


def _row(measure: str, share: float, documents: int) -> dict[str, Any]:
    return {"measure": measure, "percent": round(100 * share, 1), "of": documents, **dict.fromkeys(LEVELS)}
