"""Lengths of time and dates as users type them in options: 12h, 3mo, 2024-03."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from upwell.errors import UsageError

HOUR, DAY = 3600, 86_400
_UNIT_SECONDS = {"h": HOUR, "d": DAY, "w": 7 * DAY, "mo": 2_629_746, "y": 31_556_952}
_UNIT_NAMES = {"h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
_SPAN = re.compile(r"(\d{0,4})\s*(?:(h)(?:ours?|rs?)?|(d)(?:ays?)?|(w)(?:eeks?)?|(mo)(?:nths?)?|(y)(?:ears?|rs?)?)")
_CALENDAR_PERIOD = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


class Span(NamedTuple):
    number: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> "Span":
        match = _SPAN.fullmatch(text.strip().lower())
        if not match or not int(match[1] or 1):
            raise UsageError(f"{text!r} is not a length of time; write it like 12h, 1d, 1w, 3mo or 1y.")
        return cls(int(match[1] or 1), match[match.lastindex or 0])

    @property
    def seconds(self) -> int:
        """Months and years at their mean length."""
        return self.number * _UNIT_SECONDS[self.unit]

    def in_words(self, times: int = 1) -> str:
        number = self.number * times
        return f"{number} {_UNIT_NAMES[self.unit]}{'' if number == 1 else 's'}"

    def __str__(self) -> str:
        return f"{self.number}{self.unit}"


def zone_named(name: str) -> tzinfo:
    if name.upper() in ("UTC", "Z"):
        return UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError(f"{name!r} is not a time zone; use a name such as Europe/Paris or UTC.") from None


def resolve(when: str | datetime, end: datetime, zone: tzinfo, *, is_last: bool = False) -> datetime:
    """The instant at which a period begins, or with `is_last` the one just after it. Spans count back from `end`."""
    if isinstance(when, datetime):
        return (when if when.tzinfo else when.replace(tzinfo=zone)).astimezone(zone)
    text = when.strip().lower()
    if text in ("today", "yesterday"):
        text = (end.astimezone(zone) - timedelta(days=text == "yesterday")).date().isoformat()
    try:
        if _SPAN.fullmatch(text):
            return (end - timedelta(seconds=Span.parse(text).seconds)).astimezone(zone)
        if not (match := _CALENDAR_PERIOD.fullmatch(text)):
            return resolve(datetime.fromisoformat(text.upper()) + timedelta(seconds=is_last), end, zone)
        first = datetime(int(match[1]), int(match[2] or 1), int(match[3] or 1), tzinfo=zone)
        if not is_last or match[3]:
            return first + timedelta(days=is_last)
        return (first + timedelta(days=31 if match[2] else 366)).replace(day=1)
    except (ValueError, OverflowError):
        raise UsageError(
            f"{when!r} is not a date or a span; write it like 2024-03-05, 2024-03, 2024-03-05T09:00, 3d or 6mo."
        ) from None
