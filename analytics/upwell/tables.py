"""One call from files to each table that the commands print, as a list of dicts with the same keys.

The first argument is a path, several paths, a `Corpus` (to ask several questions of one index), or None for the
user's library. Keyword arguments that are not listed are filters, such as `since`, `source` and `query`.
"""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

from upwell.corpus import Corpus, Selection
from upwell.corpus.backgrounds import open_background
from upwell.corpus.bridge import bridge_rows, find_bridge
from upwell.corpus.characteristic import characterise, characteristic_rows
from upwell.corpus.groups import rank_groups
from upwell.corpus.related import related_terms
from upwell.corpus.stories import find_stories
from upwell.corpus.terms import profile_rows, rank_terms, term_rows
from upwell.criteria import Criteria
from upwell.filters import Filters
from upwell.medical.rows import classification_rows
from upwell.scoring import AGGREGATES, BURST, GROUPINGS, Scoring
from upwell.sources.exchange import to_row

Files = str | Path | Iterable[str | Path] | Corpus | None
Rows = list[dict[str, Any]]
_PLURALS = {"source": "sources", "level": "levels"}


def _select(files: Files, filters: dict[str, Any]) -> Selection:
    if files is None:
        corpus = Corpus.from_library()
    elif isinstance(files, Corpus):
        corpus = files
    else:
        corpus = Corpus.from_files([files] if isinstance(files, str | Path) else files)
    fields = {_PLURALS.get(name, name): value for name, value in filters.items()}
    for name, value in fields.items():
        if name in ("sources", "levels", "mesh"):
            fields[name] = (value,) if isinstance(value, str) else tuple(value)
        elif type(value) is date:
            fields[name] = value.isoformat()
    return corpus.select(Filters(**fields))


def docs(files: Files = None, **filters: Any) -> Rows:
    return [to_row(document) for document in _select(files, filters | {"keep_duplicates": True}).documents()]


def stories(
    files: Files = None,
    *,
    top: int = 25,
    bin: str | None = None,
    window: int | None = None,
    sensitivity: str = "normal",
    fading: bool = False,
    **filters: Any,
) -> Rows:
    scoring = Scoring(BURST, bin, window)
    found = find_stories(_select(files, filters), scoring, top, sensitivity=sensitivity, fading=fading)
    return [story.row(found.timeline) for story in found.stories]


def terms(
    files: Files = None,
    *,
    top: int = 25,
    statistic: str = BURST,
    bin: str | None = None,
    window: int | None = None,
    **filters: Any,
) -> Rows:
    selection = _select(files, filters)
    return list(term_rows(selection, rank_terms(selection, Scoring(statistic, bin, window), top)))


def related(
    term: str, files: Files = None, *, top: int = 25, by: str = "time", bin: str | None = None, **filters: Any
) -> Rows:
    selection = _select(files, filters)
    return [other.row() for other in related_terms(selection, selection.term(term), by, Scoring(bin=bin), top)]


def profile(
    term: str, files: Files = None, *, bin: str | None = None, window: int | None = None, **filters: Any
) -> Rows:
    selection = _select(files, filters)
    return profile_rows(selection, selection.term(term), Scoring(bin=bin, window=window))


def groups(
    files: Files = None,
    *,
    top: int = 25,
    method: str = GROUPINGS[0],
    aggregate: str = AGGREGATES[0],
    size: int = 5,
    statistic: str = BURST,
    bin: str | None = None,
    window: int | None = None,
    **filters: Any,
) -> Rows:
    scoring = Scoring(statistic, bin, window)
    found = rank_groups(_select(files, filters), scoring, top, method=method, aggregate=aggregate, size=size)
    return [group.row(found.timeline) for group in found.groups]


def characteristic(
    files: Files = None,
    *,
    top: int = 25,
    background: str | Path | None = None,
    criteria: Criteria | None = None,
    **filters: Any,
) -> Rows:
    return characteristic_rows(characterise(_select(files, filters), open_background(background), criteria), top)


def bridge(
    a: Files, c: Files, *, top: int = 25, background: str | Path | None = None, criteria: Criteria | None = None
) -> Rows:
    return bridge_rows(find_bridge(_select(a, {}), _select(c, {}), open_background(background), criteria), top)


def classify(files: Files = None, *, method: str = "model", first_terms: int = 0, **filters: Any) -> Rows:
    return list(
        classification_rows(_select(files, filters | {"keep_duplicates": True}).documents(), method, first_terms)
    )
