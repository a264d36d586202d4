"""Dates and numbers, short enough for a column."""

from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from upwell.document import Date, Precision

if TYPE_CHECKING:
    from upwell.index.timeline import Timeline


def amount(value: float) -> str:
    if value >= 9999.5:
        return f"{value / 1000:.0f}k"
    if 0 < value < 0.1:
        return "<0.1"
    return f"{value:.0f}" if value >= 9.95 or value == int(value) else f"{value:.1f}"


def when(moment: datetime | None, now: datetime, zone: tzinfo) -> str:
    """A clock time and not "5 minutes ago", which would need repainting while idle."""
    if moment is None:
        return "never"
    local = moment.astimezone(zone)
    return f"{local:%H:%M}" if local.date() == now.astimezone(zone).date() else f"{local.day} {local:%b %H:%M}"


def short_date(date: Date | None, end: datetime, zone: tzinfo) -> str:
    """The time on the last day, the day within the last year, and else the month."""
    if date is None:
        return ""
    moment = date.moment.astimezone(zone) if date.precision == Precision.TIME else date.moment
    if date.precision == Precision.YEAR:
        return str(moment.year)
    if date.precision == Precision.MONTH or abs((end - moment).days) > 330:
        return f"{moment:%b %Y}"
    if date.precision == Precision.TIME and moment.date() == end.astimezone(zone).date():
        return f"{moment:%H:%M}"
    return f"{moment.day} {moment:%b}"


def long_date(date: Date | None, zone: tzinfo) -> str:
    if date is None:
        return "undated"
    moment = date.moment.astimezone(zone) if date.precision == Precision.TIME else date.moment
    return moment.strftime(("%a %d %b %Y, %H:%M %Z", "%a %d %b %Y", "%B %Y", "%Y")[date.precision])


def bin_name(timeline: "Timeline", number: int) -> str:
    """With the year only where the timeline is long enough to need it."""
    start, unit = timeline.start(number), timeline.width.unit
    if unit in ("y", "mo"):
        return f"{start:%Y}" if unit == "y" else f"{start:%b %Y}"
    day = f"{start.day} {start:%b}"
    if unit == "h":
        return f"{day} {start:%H}h"
    return f"{day} {start:%Y}" if (timeline.start(-1) - timeline.start(0)).days > 330 else day


def range_name(timeline: "Timeline", first: int, last: int) -> str:
    return bin_name(timeline, first) + (f" to {bin_name(timeline, last)}" if last > first else "")
