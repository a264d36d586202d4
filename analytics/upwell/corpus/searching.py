"""Turning filters and queries into flags, one for each row of a corpus."""

from datetime import datetime
from difflib import get_close_matches
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from upwell.arrays import Flags, distinct, rows_holding
from upwell.document import Precision
from upwell.errors import UsageError
from upwell.filters import LEVELS
from upwell.index.matching import rows_with
from upwell.index.segment import UNDATED
from upwell.index.timeline import wall_seconds
from upwell.periods import DAY, resolve
from upwell.scoring import require_choice
from upwell.text.query import Query, Words, parse

if TYPE_CHECKING:
    from upwell.corpus.corpus import Corpus
    from upwell.corpus.selection import Selection


def matching_query(selection: "Selection", query: str) -> Flags:
    found = _evaluate(selection, parse(query))
    if found is None:
        raise UsageError(f"{query!r} has only punctuation or words too common to search for; add a word.")
    return found


def _evaluate(selection: "Selection", query: Query) -> Flags | None:
    """None where a part says nothing, as "the" does; the parts around it then stand alone."""
    if isinstance(query, Words):
        return _words(selection, query)
    parts = [found for part in query.parts if (found := _evaluate(selection, part)) is not None]
    if not parts:
        return None
    if query.operator == "NOT":
        return ~parts[0]
    return reduce(np.logical_and if query.operator == "AND" else np.logical_or, parts)


def _words(selection: "Selection", words: Words) -> Flags | None:
    corpus, value = selection.corpus, words.text
    match words.field:
        case "source" | "subscription":
            return named(corpus, words.field, value + "*" * words.is_prefix)
        case "level":
            return at_level(corpus, value.lower())
        case "mesh":
            return under_heading(corpus, value)
        case "since":
            return dated_from(corpus, resolve(value, selection.end, selection.zone))
        case "until":
            return dated_before(corpus, resolve(value, selection.end, selection.zone, is_last=True))
        case "is":
            require_choice("mark", value.lower(), ("unread", "read", "starred"))
            if value.lower() == "starred":
                return corpus.flags(corpus.library.starred_numbers())
            return corpus.flags(corpus.library.unread_numbers()) ^ (value.lower() == "read")
    return rows_with(corpus.index, words, corpus.fetch)


def named(corpus: "Corpus", column: str, wanted: str) -> Flags:
    """The source or subscription of that name, in any case. Failing that, all whose names hold it."""
    names = [name.casefold() for name in corpus.index.names(column)]
    sought = wanted.strip().casefold()
    if sought.endswith("*"):
        hits = [name.startswith(sought[:-1]) for name in names]
    else:
        hits = [name == sought if sought in names else sought in name for name in names]
    flags: Flags = np.array(hits, bool)[corpus.index.column(column)]
    return flags


def from_source(corpus: "Corpus", wanted: str) -> Flags:
    """As `named`, but a name that matches nothing is a mistake worth pointing out."""
    flags = named(corpus, "source", wanted)
    if not flags.any():
        flags = named(corpus, "subscription", wanted)
    if len(corpus) and not flags.any():
        nearest = get_close_matches(wanted, corpus.index.names("source"), cutoff=0)
        raise UsageError(f"No source is named {wanted!r}; the nearest are {', '.join(nearest)}.")
    return flags


def at_level(corpus: "Corpus", level: str) -> Flags:
    require_choice("level", level, ("medical", *LEVELS))
    wanted = np.array([name != "non-medical" if level == "medical" else name == level for name in LEVELS])
    return wanted[corpus.levels()]


def under_heading(corpus: "Corpus", heading: str) -> Flags:
    from upwell.medical.vocabulary import load_vocabulary

    subtree, flags = distinct(load_vocabulary().subtree(heading)), np.zeros(len(corpus.index), bool)
    if len(flags):
        flags[rows_holding(corpus.judged("headings"), subtree)] = True
    return flags


def dated_from(corpus: "Corpus", instant: datetime) -> Flags:
    """A document dated only by its day counts if any of that day is included."""
    times, precision = corpus.index.column("time"), corpus.index.column("precision")
    day_start = wall_seconds(instant) // DAY * DAY
    return (times >= np.where(precision == Precision.TIME, instant.timestamp(), day_start)) & (precision < UNDATED)


def dated_before(corpus: "Corpus", instant: datetime) -> Flags:
    times, precision = corpus.index.column("time"), corpus.index.column("precision")
    limits = np.where(precision == Precision.TIME, instant.timestamp(), wall_seconds(instant))
    return (times < limits) & (precision < UNDATED)
