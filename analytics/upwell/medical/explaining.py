"""Why a document was given its level, as plain values for a front end to draw."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Floats
from upwell.document import Document
from upwell.filters import LEVELS
from upwell.medical.context_tree import Node, context_tree
from upwell.medical.features import length_share, word_of_tokens
from upwell.medical.files import Arrays
from upwell.medical.judging import UNJUDGED, judge_reading
from upwell.medical.model import DIFFICULTY, GATE, blend, document_words, load_weights
from upwell.medical.reading import Reading, read
from upwell.medical.vocabulary import Vocabulary

_WORDS_SHOWN = 8  # on each side
_LEAST_SHARE_OF_STRONGEST = 0.1


class Heading(NamedTuple):
    id: str
    name: str
    weight: float


class Evidence(NamedTuple):
    word: str  # as the document writes it
    weight: float


@dataclass(frozen=True)
class Explanation:
    level: str  # the user's correction, if there is one
    model_level: str
    medical: float
    complexity: float
    confidence: float  # in `model_level`
    gate_words: tuple[Evidence, ...]  # strongest first; above zero speaks for medical
    complexity_words: tuple[Evidence, ...]  # strongest first; above zero is harder
    headings: tuple[Heading, ...]
    tree: tuple[Node, ...]


def explain(document: Document) -> Explanation:
    reading, weights = read([document]), load_weights()
    judged = judge_reading(reading, weights)
    level = int(judged.level[0])
    values = document_words(reading, weights)
    pulls = blend(weights["word_weights"][values.word] * values.value[:, None], length_share(reading))
    written = _first_uses(reading, weights)
    is_judged = level != UNJUDGED
    return Explanation(
        level=document.corrected_level or LEVELS[level],
        model_level=LEVELS[level],
        medical=float(judged.medical[0]),
        complexity=float(judged.complexity[0]),
        confidence=float(judged.confidence[0]),
        gate_words=_strongest(written, pulls[:, GATE]) if is_judged else (),
        complexity_words=_strongest(written, pulls[:, DIFFICULTY]) if is_judged and level else (),
        headings=named_headings(reading.vocabulary, judged.headings[0], judged.weights[0]),
        tree=_tree(reading, level),
    )


def named_headings(
    vocabulary: Vocabulary, numbers: NDArray[np.uint32], weights: NDArray[np.float32]
) -> tuple[Heading, ...]:
    ranked = zip(numbers.tolist(), weights.tolist(), strict=True)
    return tuple(Heading(vocabulary.id(n), vocabulary.name(n), round(weight, 3)) for n, weight in ranked if n)


def _first_uses(reading: Reading, weights: Arrays) -> list[str]:
    """How the document first writes each of the model's words and phrases that it has, in the model's order."""
    tokens = word_of_tokens(reading, weights["words"], weights["phrase_starts"])
    words, starts = np.unique(tokens, return_index=True)
    words, starts = words[words >= 0], starts[words >= 0]
    alone = np.isin(weights["words"][words], np.append(reading.words.form_keys, reading.words.form_acronym_keys))
    return [reading.words.text(start, 1 if is_alone else 2) for start, is_alone in zip(starts, alone, strict=True)]


def _tree(reading: Reading, level: int) -> tuple[Node, ...]:
    corrected = reading.documents[0].corrected_level
    return context_tree(reading) if level or corrected not in ("", LEVELS[0]) else ()


def _strongest(written: list[str], pulls: Floats) -> tuple[Evidence, ...]:
    least = _LEAST_SHARE_OF_STRONGEST * np.abs(pulls).max(initial=0)
    ranked = [Evidence(written[at], float(pulls[at])) for at in np.argsort(-np.abs(pulls)) if abs(pulls[at]) > least]
    sides = [[e for e in ranked if (e.weight > 0) == is_above][:_WORDS_SHOWN] for is_above in (True, False)]
    return tuple(evidence for evidence in ranked if evidence in sides[0] + sides[1])
