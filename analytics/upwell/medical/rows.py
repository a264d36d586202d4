"""The rows of `upwell classify` and `upwell mesh show`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from upwell.document import Document
from upwell.filters import LEVELS
from upwell.medical.explaining import named_headings
from upwell.medical.judging import check_method, judge
from upwell.medical.vocabulary import Vocabulary, load_vocabulary
from upwell.progress import Progress, silent

_BATCH = 1000


def classification_rows(
    documents: Iterable[Document], method: str = "model", first_terms: int = 0, progress: Progress = silent
) -> Iterator[dict[str, Any]]:
    """A row a document, in order. A correction replaces the level, and is certain."""
    check_method(method, first_terms)
    load_vocabulary()
    return _rows(iter(documents), method, first_terms, progress)


def _rows(documents: Iterator[Document], method: str, first_terms: int, progress: Progress) -> Iterator[dict[str, Any]]:
    done = 0
    while batch := list(islice(documents, _BATCH)):
        judged, vocabulary = judge(batch, method, first_terms), load_vocabulary()
        for document, level, medical, complexity, confidence, numbers, weights in zip(batch, *judged, strict=True):
            yield {
                "id": document.id,
                "level": document.corrected_level or LEVELS[level],
                "medical": round(float(medical), 4),
                "complexity": round(float(complexity), 6),
                "confidence": 1.0 if document.corrected_level else round(float(confidence), 4),
                "mesh": [heading._asdict() for heading in named_headings(vocabulary, numbers, weights)],
                "corrected": bool(document.corrected_level),
                "title": document.title or " ".join(document.text[:120].split()),
            }
        done += len(batch)
        progress("Classifying", done, 0)


def term_rows(heading: str) -> list[dict[str, Any]]:
    vocabulary = load_vocabulary()
    number = vocabulary.find(heading)
    terms = (term for term in vocabulary.terms() if term.number == number)
    return [_descriptor_row(vocabulary, number) | {"term": term.text, "grade": term.grade} for term in terms]


def subtree_rows(heading: str) -> list[dict[str, Any]]:
    vocabulary = load_vocabulary()
    rows = [_descriptor_row(vocabulary, number) for number in vocabulary.subtree(heading).tolist()]
    return sorted(rows, key=lambda row: row["name"].casefold())


def _descriptor_row(vocabulary: Vocabulary, number: int) -> dict[str, Any]:
    return {"id": vocabulary.id(number), "name": vocabulary.name(number), "trees": list(vocabulary.trees(number))}
