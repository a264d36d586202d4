"""Running the burst statistic on a selection, once, for both stories and terms."""

from dataclasses import dataclass

import numpy as np

from upwell.arrays import Keys
from upwell.corpus.selection import Selection
from upwell.errors import TooLittleDataError
from upwell.index.timeline import Timeline, finest_width
from upwell.progress import Progress
from upwell.scoring import Scoring
from upwell.stories.detection import Found, detect
from upwell.stories.exposure import Exposure
from upwell.text.plurals import counted

_FEWEST_BINS, _FEWEST_DOCUMENTS = 3, 10


@dataclass(frozen=True, eq=False)
class Search:
    timeline: Timeline
    first_bin: int  # of the period asked about
    exposure: Exposure  # its timeline runs backwards in a search for what has faded
    found: Found

    def forward_bins(self, burst: int) -> tuple[int, int]:
        """The first and last bins of a burst's window, in `timeline`."""
        first, last = int(self.found.bursts.start[burst]), int(self.found.bursts.end[burst]) - 1
        if self.exposure.timeline is self.timeline:
            return first, last
        return len(self.timeline) - 1 - last, len(self.timeline) - 1 - first


def search(selection: Selection, scoring: Scoring, progress: Progress, *, backwards: bool = False) -> Search:
    """Windows of every length are tried, so the bins are as fine as the dates allow unless the user sets them."""

    def spell(keys: Keys) -> list[str]:
        return [term.text for term in selection.name(keys)]

    def run() -> Search:
        timeline = selection.timeline(
            scoring.width or finest_width(selection.index, selection.history, selection.chosen)
        )
        if len(timeline) < _FEWEST_BINS or timeline.volume.sum() < _FEWEST_DOCUMENTS:
            raise TooLittleDataError(
                f"Too little history: {counted(int(timeline.volume.sum()), 'dated document')} in "
                f"{counted(len(timeline), 'bin')} of {timeline.width.in_words()}, so nothing can rise yet; "
                "add earlier documents, or try `upwell characteristic`."
            )
        first_bin = selection.first_scored_bin(timeline)
        if backwards:
            exposure = Exposure(selection.index, _reversed(timeline), 0, scoring.window, hindsight=False)
        else:
            exposure = Exposure(selection.index, timeline, first_bin, scoring.window)
        found = detect(selection.index, exposure, selection.corpus.fetch, spell, progress)
        return Search(timeline, first_bin, exposure, found)

    return selection.remembered(("bursts", scoring.bin, scoring.window, backwards), run)


def _reversed(timeline: Timeline) -> Timeline:
    """Seen from the other end, a topic that stops is one that starts."""
    bin_of = np.where(timeline.placed, len(timeline) - 1 - timeline.bin_of, -1).astype(np.int32)
    return Timeline(timeline.width, timeline.zone, -timeline.ordinals[::-1], timeline.volume[::-1], bin_of)
