"""From an index to scored bursts, as numbers. Naming and describing them is left to the caller."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from upwell.arrays import Floats, Keys
from upwell.index.core import Fetch, Index
from upwell.index.postings import Postings, concatenate
from upwell.progress import Progress
from upwell.stories.boilerplate import Spell, is_boilerplate
from upwell.stories.bursts import Bursts, find_bursts
from upwell.stories.exposure import Exposure
from upwell.stories.ranking import Event, burst_scores, ranked_events
from upwell.stories.screening import FEWEST_DOCUMENTS
from upwell.text.terms import lengths_of
from upwell.text.tokens import Section
from upwell.workers import map_in_threads

_PERIOD_SHARE_FOR_LOOKUP = 0.05
_KEYS_A_LOOKUP = 20_000


@dataclass(frozen=True)
class Found:
    bursts: Bursts
    documents: Postings  # of each burst
    scores: Floats
    themes: Postings

    def events(self, exposure: Exposure) -> list[Event]:
        return ranked_events(self.bursts, self.documents, self.scores, self.themes, exposure)


def detect(index: Index, exposure: Exposure, fetch: Fetch, spell: Spell, progress: Progress) -> Found:
    parts = list(_bursts_by_block(index, exposure, progress)) or [find_bursts(concatenate([]), exposure)]
    bursts = Bursts.stack([part[0] for part in parts])
    documents, themes = concatenate([part[1] for part in parts]), concatenate([part[2] for part in parts])
    news = np.flatnonzero(~is_boilerplate(bursts, documents, index, exposure, fetch, spell))
    bursts, documents = bursts.take(news), documents.take(news)

    is_word = lengths_of(bursts.keys) == 1
    words, word_of = np.unique(bursts.keys[is_word], return_inverse=True)
    is_name = np.zeros(len(bursts), bool)
    is_name[is_word] = np.array([w != w.lower() for w in spell(words)])[word_of]
    return Found(bursts, documents, burst_scores(bursts, documents, is_name, exposure), themes)


def _bursts_by_block(
    index: Index, exposure: Exposure, progress: Progress
) -> Iterator[tuple[Bursts, Postings, Postings]]:
    """For a short recent period, only its own terms need their history read."""
    period, search = exposure.timeline.bin_of >= exposure.first_bin, partial(find_bursts, exposure=exposure)
    if np.count_nonzero(period) > _PERIOD_SHARE_FOR_LOOKUP * np.count_nonzero(exposure.needed):
        yield from index.scan_with(search, exposure.needed, FEWEST_DOCUMENTS, sections=Section.LEAD, progress=progress)
        return

    def look_up(some: Keys) -> tuple[Bursts, Postings, Postings]:
        return search(index.lookup(some, exposure.needed, Section.LEAD).at_least(FEWEST_DOCUMENTS))

    keys = concatenate(list(index.scan(period, sections=Section.LEAD))).keys
    blocks = np.array_split(keys, len(keys) // _KEYS_A_LOOKUP + 1)
    for done, found in enumerate(map_in_threads(look_up, blocks)):
        progress("Counting terms", done, len(blocks))
        yield found
