"""Grades of terms: 1 not medical, 2 lay, 3 general, 4 specialist. A doctor graded the paper's; these follow a rule."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from upwell.errors import InputError

GRADES = (1, 2, 3, 4)
# The paper's seven categories; physics, chemistry and the earth, which MeSH has since moved under G; its examples of
# finance and administration; and kinds of publication.
PRUNED_TREES = ("H", "I", "J", "K", "L", "M", "Z", "G01", "G02", "G16", "G17", "N01", "N03.219", "N04.452", "V")
# Pruned with the rest of H and M, though they are medicine itself: its specialties, its staff and its patients.
_KEPT_TREES = ("H02", "M01.526.485", "M01.643", "N03.219.521.576.343")
# Here even an everyday word is medical: the body, microbes, diseases, drugs, care and those who give it.
_CLINICAL_TREES = (
    "A", "B03", "B04", "C", "D06", "D20.215", "D26", "D27.505", "E01", "E02", "E03", "E04", "E06", "F03", "G08.686",
    "G09", "N02", *_KEPT_TREES,
)  # fmt: skip
_LAY_ZIPF = 4.0
_GENERAL_ZIPF = 3.0


def grade(trees: Sequence[str], rarest_zipf: float) -> int:
    """From a descriptor's tree numbers and the Zipf frequency of the term's rarest word.

    >>> grade(["A03.556.875.875"], 4.4), grade(["A01.923.600"], 3.2), grade(["Z01.107"], 4.9)
    (2, 3, 1)
    """
    if all(tree.startswith(PRUNED_TREES) and not tree.startswith(_KEPT_TREES) for tree in trees):
        return 1
    if rarest_zipf >= _LAY_ZIPF:
        return 2 if any(tree.startswith(_CLINICAL_TREES) for tree in trees) else 1
    return 3 if rarest_zipf >= _GENERAL_ZIPF else 4


def read_overrides(path: Path) -> dict[str, int]:
    """The user's grades, in the file's order."""
    try:
        overrides = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}); check its permissions.") from error
    except ValueError as error:
        raise InputError(f'{path} is not TOML in UTF-8 ({error}); write lines such as "Umbilicus" = 3.') from error
    for term, value in overrides.items():
        if type(value) is not int or value not in GRADES:
            raise InputError(f'In {path}, give {term} a grade from 1 to 4, with the term in quotes: "C01.925" = 3.')
    return overrides
