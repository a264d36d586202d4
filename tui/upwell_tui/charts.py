"""Charts as lines of styled text, for the app and the command line alike. Only this module knows plotext."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from upwell.arrays import Floats
from upwell_tui.look.ascii import cell_for_cell
from upwell_tui.look.lines import Line, printable
from upwell_tui.look.palette import style_of
from upwell_tui.look.wording import amount, bin_name
from upwell_tui.plain import needs_ascii, to_ascii
from upwell_tui.sparklines import BLOCKS, sparkline

if TYPE_CHECKING:
    from upwell.index.timeline import Timeline

OVERLAYS = (("•", "other"), ("x", "good"), ("+", "alert"))  # marker and role of each overlaid term
VOLUME = ("·", "muted")
_EIGHTHS = "▁▂▃▄▅▆▇█"
# plotext is given a role's position as a colour number, and its output is read back into roles.
_ROLES = ("", "chart", "match", "muted", "other", "good", "alert")
_COLOUR_CODE = re.compile(r"\x1b\[(?:38;5;(\d+)|[\d;]*)m")
_PRINTED_HEIGHT = 16
_CELLS_A_DATE = 18


@dataclass(frozen=True)
class Profile:
    timeline: "Timeline"
    counts: Floats
    peak: int
    chosen: tuple[int, int] | None = None  # the first and last bin to pick out
    overlays: Sequence[Floats] = ()
    shows_volume: bool = True
    shown: slice = field(default_factory=lambda: slice(0, None))  # of the bins


def spark(values: Floats, width: int, peak: int | None = None) -> Line:
    """A sparkline with its peak picked out. NaN is missing. A cell shows the highest of its bins."""
    if len(values) > (width := max(width, 1)):
        edges = np.arange(width) * len(values) // width
        values = np.fmax.reduceat(values, edges)
        peak = None if peak is None else int(np.searchsorted(edges, peak, "right")) - 1
    cells = [None if isnan(value) else value for value in values.tolist()]
    before, top, after = sparkline(cells, peak=peak).partition(BLOCKS.peak)
    return [(before, "chart"), (top, "peak"), (after, "chart")]


def load_plotext() -> Any:
    """The import is slow enough to be felt, so the app calls this from a worker first."""
    import plotext

    plotext.terminal.limit(False, False)
    return plotext


def profile_chart(profile: Profile, width: int, height: int, is_ascii: bool) -> list[Line]:
    """Counts over real time, gaps included. The volume and the overlays are scaled to the same height."""
    timeline, shown = profile.timeline, profile.shown
    counts, origin = profile.counts[shown], shown.start
    top = max(float(counts.max()), 1)
    plot = _Plot(width, height, top, {0: "0", top: amount(top)})
    columns = plot.columns
    places = timeline.ordinals[shown] - timeline.ordinals[origin]
    span = int(places[-1]) + 1
    firsts = places * columns // span
    lasts = np.maximum((places + 1) * columns // span - 1, firsts)

    def by_column(values: Floats) -> Floats:
        cells = np.zeros(columns)
        for offset in range(int((lasts - firsts).max()) + 1):
            np.maximum.at(cells, np.minimum(firsts + offset, lasts), values)
        return cells

    def scaled(values: Floats) -> Floats:
        return by_column(values[shown]) * top / (values.max() or 1)

    if profile.shows_volume:
        plot.points(scaled(timeline.volume.astype(float)), *VOLUME)
    cells, picked = by_column(counts), np.zeros(columns, bool)
    if profile.chosen:
        picked[firsts[profile.chosen[0] - origin] : lasts[profile.chosen[1] - origin] + 1] = True
        plot.bars(np.where(picked, top, 0), "muted", "░")
    plot.bars(np.where(picked, 0, cells), "chart", "#" if is_ascii else "")
    plot.bars(np.where(picked, cells, 0), "match", "@" if is_ascii else "")
    for values, (marker, role) in zip(profile.overlays, OVERLAYS, strict=False):
        plot.points(scaled(values), marker, role)
    at_peak = np.arange(columns) == (firsts[profile.peak - origin] + lasts[profile.peak - origin]) // 2
    plot.points(np.where(at_peak, top, 0), "▲", "match")

    wanted = np.linspace(0, places[-1], max(columns // _CELLS_A_DATE + 1, 2))
    ticks = np.unique(np.searchsorted(places, wanted).clip(max=len(places) - 1)).tolist()
    return plot.lines({int(firsts[n] + lasts[n]) // 2: bin_name(timeline, origin + n) for n in ticks})


def distance_chart(distances: Sequence[float], width: int, height: int, is_ascii: bool) -> list[Line]:
    """Distance against rank. A knee in the curve shows where the related terms end."""
    top = max(*distances, 0.01)
    plot = _Plot(width, height, top, {0: "0", top: f"{top:.2f}"})
    ranks = np.arange(plot.columns) * len(distances) // plot.columns
    plot.bars(np.sort(distances)[ranks], "chart", "#" if is_ascii else "")
    return plot.lines({0: "nearest", plot.columns - 1: f"rank {len(distances)}"})


def print_chart(draw: Callable[[int, int, bool], list[Line]]) -> None:
    """To stdout: in colour only on a terminal without NO_COLOR, and in ASCII outside UTF-8 locales."""
    from upwell.settings import load_settings

    is_ascii = needs_ascii() or load_settings().ascii
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for line in draw(max(shutil.get_terminal_size().columns - 1, 20), _PRINTED_HEIGHT, is_ascii):
        pieces = [(cell_for_cell(printable(text)) if is_ascii else printable(text), role) for text, role in line]
        shown = (style_of("terminal", (role,)).render(text) if is_coloured and role else text for text, role in pieces)
        print("".join(shown).rstrip())


def print_profile(name: str, timeline: "Timeline", counts: Sequence[int]) -> None:
    peak = int(np.argmax(counts))
    caption = f"{name}: {sum(counts):,} documents, peaking at {counts[peak]:,} in the bin of {timeline.label(peak)}"
    legend = f"Dots are all documents, scaled so that the top is {timeline.volume.max():,}."
    profile = Profile(timeline, np.array(counts, float), peak)

    def draw(width: int, height: int, is_ascii: bool) -> list[Line]:
        title = to_ascii(caption) if is_ascii else caption
        return [[(title, "strong")], *profile_chart(profile, width, height, is_ascii), [(legend, "muted")]]

    print_chart(draw)


class _Plot:
    """A plotext figure whose x values are its columns."""

    def __init__(self, width: int, height: int, top: float, y_labels: dict[float, str]) -> None:
        self._plotext = load_plotext()
        self._margin = max(map(len, y_labels.values())) + 1
        self.columns, self._rows, self._top = max(width - self._margin, 2), max(height - 1, 1), top
        self._figure = figure = self._plotext.figure
        figure.clear()
        figure.theme("colorless").plot_size(self._margin + self.columns, self._rows).axes(False)
        figure.ruler("x").lim(0, self.columns - 1).ticks([])
        heights = [value / top * (self._rows - 1) for value in y_labels]
        figure.ruler("y").lim(0, max(self._rows - 1, 1)).ticks(heights, [f"{text} " for text in y_labels.values()])

    def points(self, values: Floats, marker: str, role: str) -> None:
        columns = np.flatnonzero(values)
        self._draw(columns, np.ceil(values[columns] / self._top * self._rows - 1e-9) - 1, marker, role)

    def bars(self, values: Floats, role: str, marker: str) -> None:
        """Without a marker, in blocks with a cap that is exact to an eighth of a row."""
        eighths = np.ceil(values / self._top * self._rows * 8 - 1e-9).astype(int)
        whole = (eighths + 7) // 8 if marker else eighths // 8
        self._draw(np.flatnonzero(whole), whole[whole > 0] - 1, marker or "█", role, is_filled=True)
        for part in () if marker else range(1, 8):
            columns = np.flatnonzero(eighths % 8 == part)
            self._draw(columns, whole[columns], _EIGHTHS[part - 1], role)

    def _draw(self, columns: Any, rows: Any, symbol: str, role: str, *, is_filled: bool = False) -> None:
        if len(columns):
            marker = self._plotext.marker(symbol, self._plotext.pixel(foreground=_ROLES.index(role)))
            signal = self._figure.signal(columns.tolist(), rows.tolist(), marker=marker)
            self._figure.draw(signal.fillx() if is_filled else signal)

    def lines(self, x_labels: dict[int, str]) -> list[Line]:
        lines = []
        for text in self._figure.build().string().splitlines()[: self._rows]:
            first, *rest = _COLOUR_CODE.split(text)
            pieces = zip([first, *rest[1::2]], [None, *rest[::2]], strict=True)
            lines.append([(piece, _ROLES[int(code)] if code else "muted") for piece, code in pieces if piece])
        return [*lines, [(" " * self._margin + self._axis(x_labels), "muted")]]

    def _axis(self, labels: dict[int, str]) -> str:
        """plotext drops a label that would cross the edge; here it moves inwards."""
        axis = ""
        for column, label in labels.items():
            start = min(max(column - len(label) // 2, 0), self.columns - len(label))
            if start > len(axis) or not axis:
                axis = axis.ljust(start) + label
        return axis
