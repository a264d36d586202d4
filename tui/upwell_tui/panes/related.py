"""Pane 2: terms that go with the current one."""

from collections.abc import Sequence

from upwell_tui.charts import distance_chart, spark
from upwell_tui.look.lines import Line, fit, joined, width_of
from upwell_tui.look.wording import amount
from upwell_tui.model.neighbours import Neighbour
from upwell_tui.widgets.pane import ListPane

_CURVE_LINES, _LEAST_HEIGHT_FOR_CURVE = 5, 19


class RelatedPane(ListPane):
    NUMBER = 2
    HELP = (
        'Terms found in the same documents ("12 of 15": 12 of its 15 are shared), or with r those whose profiles '
        "are alike: the distance is 1 - |correlation|, the sign says whether they rise together, and the curve "
        "shows the distances in order. Enter follows a term, and Esc comes back."
    )
    HINTS = (("Enter", "follow"), ("Esc", "back"), ("r", "by time or documents"), ("m", "mute"), ("w", "watch"))

    neighbours: Sequence[Neighbour] = ()
    in_time = False
    can_chart = False

    @property
    def count(self) -> int:
        return len(self.neighbours)

    @property
    def current(self) -> Neighbour | None:
        return self.neighbours[self.cursor.at] if self.neighbours else None

    def show(self, neighbours: Sequence[Neighbour], notice: str = "") -> None:
        self.neighbours, self.notice, self.cursor.at = neighbours, notice, 0

    def title(self, width: int) -> Line:
        return [(" Related", "strong")]

    def remark(self) -> Line:
        return [("like profiles" if self.in_time else "same documents", "muted")]

    def summary(self, width: int) -> Line:
        return joined(([(neighbour.topic.label, "")] for neighbour in self.neighbours[:12]), (", ", ""))

    def body(self, width: int, height: int) -> list[Line]:
        if not (self.in_time and self.can_chart and self.count > 2 and height >= _LEAST_HEIGHT_FOR_CURVE):
            return super().body(width, height)
        lines = super().body(width, height - _CURVE_LINES)
        distances = [neighbour.related.distance for neighbour in self.neighbours]
        curve = distance_chart(distances, width - 1, _CURVE_LINES, self.look.is_ascii)
        return lines + [[]] * (height - _CURVE_LINES - len(lines)) + curve

    def rows(self, positions: range, width: int, lines: int) -> list[list[Line]]:
        return [[self._row(self.neighbours[position], width)] for position in positions]

    def _row(self, neighbour: Neighbour, width: int) -> Line:
        related, topic = neighbour.related, neighbour.topic
        cells = min(width // 4, 24)
        tail = [(" ", ""), *fit(spark(topic.counts, cells), cells)] if topic.timeline else []
        if self.in_time:
            tail += [(f" {related.distance:.2f} ", ""), ("+", "good") if related.correlation > 0 else ("-", "alert")]
        else:
            tail += [(f"{amount(related.together):>4}", ""), (f" of {amount(related.documents):<4}", "muted")]
        return fit(self.look.spelled([(topic.label, "")]), width - width_of(tail)) + tail
