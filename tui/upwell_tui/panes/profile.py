"""Pane 3: the current topic over time."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from upwell.errors import TooLittleDataError
from upwell_tui.charts import OVERLAYS, VOLUME, Profile, profile_chart, spark
from upwell_tui.look.lines import Line, cut, fit, joined, wrapped
from upwell_tui.look.wording import amount, bin_name, range_name
from upwell_tui.model.topics import Topic
from upwell_tui.widgets.pane import Pane

_STATISTICS_LINES, _LEAST_CHART_LINES, _LINES_FOR_LEGEND = 6, 5, 8
_BINS_AROUND_A_STORY = 120


class ProfilePane(Pane):
    NUMBER = 3
    HELP = (
        "Documents in each bin, with ▲ over the peak. Dots are all documents and other marks are related terms, "
        "each scaled to the chart's height. [ and ] choose a time for the documents pane; { and } widen it."
    )
    HINTS = (("[ ]", "time"), ("{ }", "widen"), ("b", "bin"), ("f", "five statistics"), ("V", "overlay"))

    topic: Topic | None = None
    period: tuple[int, int] | None = None
    overlays: Sequence[Topic] = ()
    window: int | None = None
    shows_statistics = False
    can_chart = False

    def title(self, width: int) -> Line:
        return [(" Profile", "strong")]

    def remark(self) -> Line:
        topic = self.topic
        if not (topic and topic.timeline):
            return []
        if self.period:
            return [(range_name(topic.timeline, *self.period), "match")]
        peak = topic.peak_bin
        return [(f"peak {bin_name(topic.timeline, peak)}", "muted")]

    def summary(self, width: int) -> Line:
        if not (self.topic and self.topic.timeline):
            return []
        return [*spark(self.topic.counts, width - 26, self.topic.peak), (" ", ""), *self.remark()]

    def body(self, width: int, height: int) -> list[Line]:
        topic = self.topic
        if not topic:
            return []
        if not topic.timeline:
            return wrapped([(" No usable dates.", "muted")], width, 1)
        if not self.can_chart or height < 3 or width < 16:
            return [[(" ", ""), *spark(topic.counts, width - 2, topic.peak)]]
        is_tall = height >= _LINES_FOR_LEGEND
        below = [self._legend(topic, width)] if is_tall else []
        if self.shows_statistics and topic.charted is not None and height >= _STATISTICS_LINES + _LEAST_CHART_LINES:
            below += _statistics(topic, self.window, self.period[1] if self.period else topic.peak_bin, width)
        overlays = tuple(self.overlays) if is_tall else ()
        return _chart(topic, self.period, overlays, width - 1, height - len(below), self.look.is_ascii) + below

    def _legend(self, topic: Topic, width: int) -> Line:
        assert topic.timeline
        name = "all documents" if topic.charted is None else topic.terms[0].text if topic.story else topic.label
        entries = [(("█", "chart"), f"{name} per {topic.timeline.width.in_words().removeprefix('1 ')}")]
        entries += [(marker, other.label) for marker, other in zip(OVERLAYS, self.overlays, strict=False)]
        entries += [(VOLUME, f"all (to {amount(int(topic.timeline.volume.max()))})")] * (topic.charted is not None)
        parts = (cut([marker, (f" {text}", "muted")], width // 2) for marker, text in entries)
        return [(" ", ""), *joined(parts, ("  ", ""))]


@lru_cache(maxsize=64)
def _chart(
    topic: Topic, period: tuple[int, int] | None, overlays: tuple[Topic, ...], width: int, height: int, is_ascii: bool
) -> list[Line]:
    assert topic.timeline
    shows_volume = topic.charted is not None and height > _LEAST_CHART_LINES
    others = [other.counts for other in overlays]
    profile = Profile(
        topic.timeline, topic.counts, topic.peak_bin, period, others, shows_volume, _bins_shown(topic, period)
    )
    return profile_chart(profile, width, height, is_ascii)


def _bins_shown(topic: Topic, period: tuple[int, int] | None) -> slice:
    """Among years of days a story would be one column, so its chart is of the months around it."""
    if not topic.story:
        return slice(0, None)
    start, end = topic.story.start, topic.story.end
    span = max(_BINS_AROUND_A_STORY, 3 * (end - start))
    first = max(min(end + span // 4, len(topic.counts)) - span, 0)
    chosen = period or (start, end)
    return slice(min(first, chosen[0]), max(first + span, chosen[1] + 1))


@lru_cache(maxsize=16)
def _statistics(topic: Topic, window: int | None, at: int, width: int) -> list[Line]:
    """The paper's five side by side: each over time, at the chosen bin, and at its highest."""
    from upwell.corpus.terms import five_statistics
    from upwell.surprise.peaks import choose_window

    assert topic.timeline
    try:
        window = choose_window(topic.timeline, window)
    except TooLittleDataError as error:
        return wrapped([(f" {error}", "muted")], width, 1)
    cells = max(width - 38, 1)
    heading = f" {f'window {window}':<{15 + cells}}{bin_name(topic.timeline, at):>13}{'highest':>8}"
    lines = [[(heading, "muted")]]
    for name, scores in five_statistics(topic.counts, topic.timeline.volume, window).items():
        here = "-" if np.isnan(scores[at]) else f"{scores[at]:.1f}"
        values = [(f"{here:>8}", "strong"), (f"{np.nanmax(scores):>8.1f}", "")]
        lines.append([(f" {name:<20}", ""), *fit(spark(scores, cells), cells), *values])
    return lines
