"""Cutting time into bins, and choosing their width."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property

import numpy as np

from upwell.arrays import Flags, Ints, tally
from upwell.document import Precision
from upwell.errors import TooLittleDataError
from upwell.index.core import Index
from upwell.periods import DAY, HOUR, Span

WIDTHS = tuple(map(Span.parse, ("1h", "3h", "12h", "1d", "1w", "1mo", "3mo", "1y")))
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONDAY = -3 * DAY
_PRECISION_SECONDS = np.array([0, DAY, Span(1, "mo").seconds, Span(1, "y").seconds])
_ENOUGH_BINS, _TOO_MANY_BINS, _ENOUGH_DOCUMENTS_A_BIN = 14, 400, 10
_PLACEABLE_SHARE = 0.6
_ENOUGH_TO_JUDGE = 50_000
_FEWEST_DAYS, _STRAY_SHARE = 5, 0.02


def local_times(index: Index, rows: Ints, zone: tzinfo) -> Ints:
    """Seconds on the zone's wall clock. A date without a time of day is the same date everywhere."""
    times: Ints = index.column("time")[rows]
    if zone is UTC:
        return times
    timed = np.flatnonzero(index.column("precision")[rows] == Precision.TIME)
    hours, inverse, _ = tally(times[timed] // HOUR)
    offsets = [moment(hour * HOUR).astimezone(zone).utcoffset() or timedelta() for hour in hours.tolist()]
    times[timed] += np.array([offset.total_seconds() for offset in offsets], np.int64)[inverse]
    return times


def moment(seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=int(seconds))


def wall_seconds(instant: datetime) -> int:
    """The inverse of `moment`, reading the instant on its own zone's clock."""
    return int((instant.replace(tzinfo=UTC) - _EPOCH).total_seconds())


def ordinals_of(times: Ints, width: Span) -> Ints:
    """Consecutive bins have consecutive numbers. Weeks begin on Monday, and months and years follow the calendar."""
    if width.unit in ("mo", "y"):
        unit = "M" if width.unit == "mo" else "Y"
        days, inverse, _ = tally(times // DAY)
        return (days.astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(np.int64) // width.number)[inverse]
    return (times - (_MONDAY if width.unit == "w" else 0)) // width.seconds


def starts_of(ordinals: Ints, width: Span) -> Ints:
    if width.unit in ("mo", "y"):
        unit = "M" if width.unit == "mo" else "Y"
        return (ordinals * width.number).astype(f"datetime64[{unit}]").astype("datetime64[s]").astype(np.int64)
    return ordinals * width.seconds + (_MONDAY if width.unit == "w" else 0)


@dataclass(frozen=True, eq=False)
class Timeline:
    """Only bins that hold documents: an empty one is missing data, not a count of zero."""

    width: Span
    zone: tzinfo
    ordinals: Ints  # a step of more than one is a gap
    volume: Ints  # documents in each bin
    bin_of: Ints  # for each row of the index; -1 if it is not chosen, or its date is too vague for this width

    def __len__(self) -> int:
        return len(self.ordinals)

    @cached_property
    def placed(self) -> Flags:
        return self.bin_of >= 0

    @cached_property
    def narrow_bin_of(self) -> Ints:
        """`bin_of` in the fewest bytes, so that a scan's look-ups stay in the processor's cache."""
        return self.bin_of.astype(np.min_scalar_type(-len(self)))

    @cached_property
    def starts(self) -> Ints:
        """In wall-clock seconds."""
        return starts_of(self.ordinals, self.width)

    def start(self, number: int) -> datetime:
        return moment(self.starts[number]).replace(tzinfo=self.zone)

    def end(self, number: int) -> datetime:
        return moment(starts_of(self.ordinals[[number]] + 1, self.width)[0]).replace(tzinfo=self.zone)

    def label(self, number: int) -> str:
        """The bin's start in ISO 8601."""
        start = self.start(number)
        return start.isoformat().replace("+00:00", "Z") if self.width.unit == "h" else start.date().isoformat()

    def first_bin_from(self, instant: datetime | None) -> int:
        """The first bin that reaches past the instant."""
        if instant is None:
            return 0
        ordinal = ordinals_of(np.array([wall_seconds(instant.astimezone(self.zone))]), self.width)[0]
        return int(np.searchsorted(self.ordinals, ordinal))

    def counts(self, rows: Ints) -> Ints:
        bins = self.bin_of[rows]
        return np.bincount(bins[bins >= 0], minlength=len(self))


def build_timeline(index: Index, chosen: Flags, zone: tzinfo, width: Span | None = None) -> Timeline:
    """Bin the chosen rows. Month-only and year-only dates are left out of narrower bins, where they would pile up."""
    rows = np.flatnonzero(chosen & index.dated)
    if not len(rows):
        raise TooLittleDataError(
            "None of the documents has a usable date, so nothing can rise; "
            "name a date column, or try `upwell characteristic`."
        )
    times, vagueness = local_times(index, rows, zone), _PRECISION_SECONDS[index.column("precision")[rows]]
    width = width or choose_width(times, vagueness)
    placeable = vagueness <= width.seconds
    if not placeable.any():
        raise TooLittleDataError(f"The dates are too coarse for bins of {width.in_words()}; choose a wider bin.")
    if not placeable.all():
        rows, times = rows[placeable], times[placeable]
    ordinals, bins, volume = tally(ordinals_of(times, width))
    bin_of = np.full(len(index), -1, np.int32)
    bin_of[rows] = bins
    return Timeline(width, zone, ordinals, volume, bin_of)


def usable_widths(vagueness: Ints) -> list[Span]:
    """The widths, narrowest first, into which most of these dates can be placed."""
    enough = _PLACEABLE_SHARE * len(vagueness)
    return [width for width in WIDTHS if np.count_nonzero(vagueness <= width.seconds) >= enough]


def finest_width(index: Index, history: Flags, period: Flags) -> Span | None:
    """Days, or whatever coarser width the period's dates need. None leaves it open: days would be too few."""
    rows = np.flatnonzero(history & index.dated)
    if not len(rows):
        return None
    recent = np.flatnonzero(period & index.dated)
    recent, rows = (some[:: len(some) // _ENOUGH_TO_JUDGE + 1] for some in (recent if len(recent) else rows, rows))
    width = next(w for w in usable_widths(_PRECISION_SECONDS[index.column("precision")[recent]]) if w.unit != "h")
    first, last = np.quantile(index.column("time")[rows] // DAY, [_STRAY_SHARE, 1 - _STRAY_SHARE])
    return None if width == Span(1, "d") and last - first < _FEWEST_DAYS else width


def choose_width(times: Ints, vagueness: Ints) -> Span:
    """The narrowest width, from a day up, whose bins are well filled and not too many.

    Hours are used only when days would give too few bins, since news follows the clock.
    """
    hours, _, per_hour = tally(times // HOUR)
    choices = []
    for width in usable_widths(vagueness):
        volume = np.bincount(np.unique(ordinals_of(hours * HOUR, width), return_inverse=True)[1], per_hour)
        choices.append((width, len(volume), np.median(volume)))
    long_enough = [choice for choice in choices if choice[1] >= _ENOUGH_BINS]
    for width, bins, typical in long_enough:
        if width.unit != "h" and bins <= _TOO_MANY_BINS and typical >= _ENOUGH_DOCUMENTS_A_BIN:
            return width
    if long_enough:
        return long_enough[-1][0]
    return max(choices, key=lambda choice: (choice[1], choice[0].unit != "h"))[0]
