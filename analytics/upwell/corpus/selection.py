"""The documents that pass some filters, and what has been worked out about them so far."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import datetime
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from upwell.arrays import Flags, Ints, Keys, distinct
from upwell.corpus import searching
from upwell.document import Date, Document, Precision
from upwell.errors import TooLittleDataError, UsageError
from upwell.filters import Filters
from upwell.index.matching import word_variants
from upwell.index.naming import written_forms
from upwell.index.timeline import Timeline, build_timeline, moment
from upwell.periods import Span, resolve, zone_named
from upwell.text.query import Words
from upwell.text.terms import keys_of

if TYPE_CHECKING:
    from upwell.corpus.corpus import Corpus

Result = TypeVar("Result")
_MOST_REMEMBERED = 16
_MOST_NAMES = 200_000


class Term(NamedTuple):
    key: int
    text: str


class Selection:
    """Three sets of flags, one flag a row.

    `matching` passes every filter but `since`, copies included. `history` is that with copies counted once: the
    baseline for whatever rises. `chosen` passes `since` too. With `keep_duplicates`, copies always count.
    """

    def __init__(self, corpus: "Corpus", filters: Filters, within: Flags | None, now: datetime) -> None:
        self.corpus, self.index, self.filters = corpus, corpus.index, filters
        self.zone = zone_named(filters.tz)
        self._remembered: OrderedDict[Hashable, Any] = OrderedDict()
        self._names: dict[int, str] = {}
        self._lock = threading.Lock()

        # Spans such as "3d" count back from --until; else from now in a library, and from the last date in files.
        self.end = now if corpus.is_library else self._end_of_documents(now)
        self.until = resolve(filters.until, self.end, self.zone, is_last=True) if filters.until else None
        self.end = self.until or self.end
        self.since = resolve(filters.since, self.end, self.zone) if filters.since else None
        if self.since and self.until and self.since >= self.until:
            raise UsageError("--since is later than --until; swap them.")

        self.matching: Flags = reduce(np.logical_and, self._conditions(within), self.index.alive)
        self.history = self._counted(self.matching)
        self.chosen = (
            self._counted(self.matching & searching.dated_from(corpus, self.since)) if self.since else self.history
        )

    def _end_of_documents(self, now: datetime) -> datetime:
        times = np.where(self.index.dated, self.index.column("time"), np.iinfo(np.int64).min)
        if not self.index.dated.any():
            return now
        last = Date(moment(times.max()), Precision(self.index.column("precision")[times.argmax()]))
        return resolve(last.iso(), now, self.zone, is_last=True)

    def _conditions(self, within: Flags | None) -> Iterator[Flags]:
        if within is not None:
            yield within
        if self.until:
            yield searching.dated_before(self.corpus, self.until)
        if self.filters.query.strip():
            yield searching.matching_query(self, self.filters.query)
        for values, test in (
            (self.filters.sources, searching.from_source),
            (self.filters.levels, searching.at_level),
            (self.filters.mesh, searching.under_heading),
        ):
            if values:
                yield reduce(np.logical_or, (test(self.corpus, value) for value in values))

    def _counted(self, flags: Flags) -> Flags:
        return flags if self.filters.keep_duplicates else self.index.without_copies(flags)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.chosen))

    def documents(self) -> Iterator[Document]:
        """The chosen documents, in the order in which they were read or added."""
        rows = np.flatnonzero(self.chosen)
        return self.corpus.documents(rows[np.argsort(self.index.column("number")[rows], kind="stable")])

    def newest_first(self, rows: Ints) -> Ints:
        """An undated or future-dated document takes its place by when it was first seen."""
        times = np.where(self.index.dated[rows], self.index.column("time")[rows], self.index.column("first_seen")[rows])
        return rows[np.argsort(-times, kind="stable")]

    def remembered(self, question: Hashable, answer: Callable[[], Result]) -> Result:
        """Work something out once. Threads may share a selection; at worst two do the same work."""
        with self._lock:
            if question in self._remembered:
                self._remembered.move_to_end(question)
                return self._remembered[question]  # type: ignore[no-any-return]
        result = answer()
        with self._lock:
            self._remembered[question] = result
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered.popitem(last=False)
        return result

    def timeline(self, width: Span | None = None, *, history: bool = True) -> Timeline:
        """Bins over `history`, or else over `chosen` alone."""
        history = history or not self.since
        flags = self.history if history else self.chosen
        if not flags.any():
            raise TooLittleDataError(self.why_empty())
        return self.remembered(
            ("timeline", width, history), lambda: build_timeline(self.index, flags, self.zone, width)
        )

    def first_scored_bin(self, timeline: Timeline) -> int:
        first = timeline.first_bin_from(self.since)
        if first == len(timeline):
            last = timeline.label(len(timeline) - 1)
            raise TooLittleDataError(f"No document is dated in that period (the last is of {last}); look further back.")
        return first

    def why_empty(self) -> str:
        if len(self.corpus):
            return "No document passes the filters; loosen them."
        if self.corpus.is_library:
            return "The library is empty; name a file, add a feed with `upwell add`, or try `upwell demo`."
        return "There are no documents."

    def name(self, keys: Keys | Sequence[int]) -> list[Term]:
        """The terms with these keys, as most often written."""
        wanted: list[int] = np.asarray(keys, np.uint64).tolist()
        names = self._names if len(self._names) < _MOST_NAMES else {}
        if new := [key for key in wanted if key not in names]:
            is_replay = self.until is not None
            fetch = self.corpus.fetch
            forms = written_forms(self.index, np.array(new, np.uint64), self.history, fetch, only_chosen=is_replay)
            names.update(zip(new, forms, strict=True))
        self._names = names
        return [Term(key, names[key]) for key in wanted]

    def term(self, text: str) -> Term:
        """The term that a user means: "aids" is "aids" if the documents have it, and "AIDS" if they have only that."""
        keys = [key for key in keys_of([text, text.upper()]) if key]
        if not keys:
            raise UsageError(
                f"{text!r} is not a term; give a word, or a phrase of up to three that neither begins nor ends "
                "with a word like 'the'."
            )
        variants = word_variants(self.index, Words(text)).tolist() if len(text.split()) == 1 else []
        found = self.index.lookup(np.array(list(dict.fromkeys(keys + variants)), np.uint64), self.history).at_least(1)
        if not len(found.keys):
            raise TooLittleDataError(f"No selected document has {text!r}; check its spelling, or loosen the filters.")
        candidates = self.name(found.keys[np.argsort(-found.sizes, kind="stable")])
        return min(candidates, key=lambda t: (t.text != text, t.text.casefold() != text.casefold(), t.key != keys[0]))

    def rows_of(self, terms: Sequence[Term], among: Flags | None = None) -> Ints:
        """The rows, of `history` unless told otherwise, that hold any of the terms."""
        keys = np.array([term.key for term in terms], np.uint64)
        return distinct(self.index.lookup(keys, self.history if among is None else among).rows)
