"""Ranking the headings whose terms a document uses, by the chance that NLM's indexers would assign them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Floats, Ints, locate, run_starts
from upwell.medical.files import Arrays
from upwell.medical.reading import Reading
from upwell.medical.vocabulary import BRANCHES

HEADINGS = 16  # kept for a document
# Indexers put these on most records, so they say little of any one.
CHECK_TAGS = (
    "Humans", "Animals", "Female", "Male", "Infant, Newborn", "Infant", "Child, Preschool", "Child", "Adolescent",
    "Young Adult", "Adult", "Middle Aged", "Aged", "Aged, 80 and over",
)  # fmt: skip
_CHECK_TAG_NUMBERS = (
    1006801, 1000818, 1005260, 1008297, 1007231, 1007223, 1002675, 1002648, 1000293, 1055815, 1000328, 1008875,
    1000368, 1000369,
)  # fmt: skip
_CHECK_TAG_DISCOUNT = 0.25
_PLACES = list(BRANCHES).index("Z")
_PLACE_DISCOUNT = 0.7  # indexers assign a place whenever one is named, but it is seldom the subject
_LEAST_WEIGHT = 0.1


class Candidates(NamedTuple):
    """A row for each descriptor that each document mentions."""

    document: Ints
    row: Ints
    first_match: Ints
    features: Floats


def find_candidates(reading: Reading) -> Candidates:
    matches, rows = reading.matches, len(reading.vocabulary.numbers)
    pairs = (matches.field >> 1) * rows + matches.row
    order = np.argsort(pairs, kind="stable")
    runs = run_starts(pairs[order])
    mentions = np.diff(runs, append=len(order))
    first, last = order[runs], order[runs + mentions - 1]
    document, row = matches.field[first] >> 1, matches.row[first]
    tokens = np.bincount(reading.document, minlength=len(reading))[document]
    most_mentions = np.ones(len(reading))
    np.maximum.at(most_mentions, document, mentions)
    start, end = matches.start[first], matches.start[first] + matches.length[first]
    zipfs = reading.form_zipfs[reading.words.form]
    features = np.column_stack([
        np.log(mentions),
        mentions / most_mentions[document],
        reading.in_title[start],
        reading.in_title[reading.starts[document]] & reading.words.is_word[reading.starts[document]],
        np.log1p(reading.place[start]) / 3,
        reading.place[matches.start[last]] / tokens,
        np.log(tokens) / 3,
        np.log(matches.length[first]),
        np.minimum(zipfs[start], zipfs[end - 1]) / 3,
        # Beside another content word, a term may be only part of the name of something else.
        reading.is_content_word[start - 1],
        reading.is_content_word[end],
        matches.grade[first] == 1,
        reading.vocabulary.branches[row],
    ])  # fmt: skip
    return Candidates(document, row, first, features)


def candidate_weights(reading: Reading, candidates: Candidates, weights: Arrays) -> Floats:
    """A network of one hidden layer, over the features and the term's own record with indexers."""
    at, known = locate(weights["heading_terms"], reading.matches.key[candidates.first_match])
    inputs = np.column_stack([candidates.features, weights["heading_term_records"][at] * known[:, None]])
    hidden = np.maximum(inputs @ weights["heading_hidden"][1:] + weights["heading_hidden"][0], 0)
    return probability(hidden @ weights["heading_output"][1:] + weights["heading_output"][0])


def probability(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds.clip(-50, 50)))
    return chances


def rank_headings(reading: Reading, weights: Arrays, wanted: Flags) -> tuple[NDArray[np.uint32], Floats]:
    """Descriptor numbers and weights, documents by HEADINGS. A record's own headings replace those that are found;
    other documents get some only if `wanted`."""
    candidates = find_candidates(reading)
    document, row = candidates.document, candidates.row
    weight = candidate_weights(reading, candidates, weights)
    own_document, own_row = _own_headings(reading)
    rows = len(reading.vocabulary.numbers)
    at, mentioned = locate(document * rows + row, own_document * rows + own_row)
    own_weight = np.full(len(own_row), 0.5)
    own_weight[mentioned] += weight[at[mentioned]] / 2

    kept = wanted[document] & ~np.isin(document, own_document)
    is_own = np.repeat([False, True], [int(kept.sum()), len(own_row)])
    document, weight = np.append(document[kept], own_document), np.append(weight[kept], own_weight)
    row = np.append(row[kept], own_row)
    numbers = reading.vocabulary.numbers[row]
    is_likely = is_own | (weight >= _LEAST_WEIGHT)
    weight[np.isin(numbers, _CHECK_TAG_NUMBERS)] *= _CHECK_TAG_DISCOUNT
    weight[reading.vocabulary.branches[row, _PLACES]] *= _PLACE_DISCOUNT

    order = np.lexsort((-weight, document))
    rank = np.empty(len(order), np.intp)
    rank[order] = np.arange(len(order)) - np.searchsorted(document[order], document[order])
    order = order[(is_likely | (rank == 0))[order]]
    column = np.arange(len(order)) - np.searchsorted(document[order], document[order])
    order, column = order[column < HEADINGS], column[column < HEADINGS]
    ranked, ranked_weights = np.zeros((len(reading), HEADINGS), np.uint32), np.zeros((len(reading), HEADINGS))
    ranked[document[order], column], ranked_weights[document[order], column] = numbers[order], weight[order]
    return ranked, ranked_weights


def _own_headings(reading: Reading) -> tuple[Ints, Ints]:
    pairs = {
        (number, row)
        for number, document in enumerate(reading.documents)
        for name in document.mesh
        if (row := reading.vocabulary.row_named(name)) is not None
    }
    table = np.array(sorted(pairs), np.intp).reshape(-1, 2)
    return table[:, 0], table[:, 1]
