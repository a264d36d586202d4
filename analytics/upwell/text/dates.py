"""Dates as people and programs write them, each at its own precision. Nothing is filled in from the clock."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal

from upwell.document import Date, Precision
from upwell.text.date_words import MONTHS, SEASONAL_ZONES, SEASONS, WEEKDAYS, ZONE_HOURS

DateOrder = Literal["dmy", "mdy", "ymd"]
YEARS = range(1500, 2200)  # outside these, a date is a placeholder such as 0001-01-01 or 9999-12-31

_LONGEST = 100
_CENTURY_PIVOT = 50
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d(?::\d\d[\d:.,]*)?(?:Z|[+-][\d:]+)?)?|\d{8}T\d{4,6}(?:Z|[+-]\d+)?")
_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?(e\+?\d\d?)?", re.IGNORECASE)
_TIME = re.compile(
    r"(?:(?<=\d)T|(?<![\d:+]))(?P<hour>\d\d?)"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?:\.(?P<dotted>\d\d))?(?=\s*[ap]\.?m\b))"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?|uhr\b|h\b|hrs\b)?"
    r"\s*\(?(?P<zone>[a-z]+/[a-z_]+|(?-i:[A-Z]{1,5})\b|(?:utc|gmt|z)\b)?\)?"
    r"\s*(?:(?P<sign>[+−-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/.]))?(?:\s*[(\[].*[)\]]|\s*(?-i:[A-Z]{3,4})$)?",
    re.IGNORECASE,
)
_DOTTED_TIME = re.compile(r"(?<=\d\d),? +(?:[01]?\d|2[0-3])(?:\.[0-5]\d){1,2}(?= *(?:$|[Uu]hr|[A-Z]{3}))")
_YEAR_LAST = re.compile(r"(?:([a-z]{3})[a-z]*[.,]*\s*)?(\d\d?)([-/. ]) ?(\d\d?)\3 ?(\d{4}|\d\d)(?:\W+at)?\W*")
_YEAR_FIRST = re.compile(
    r"(?:[a-z]+, )?(\d{4})(?:[-/. 年년] ?(\d\d?)(?:[-/. 月월] ?(\d\d?)[日일]?)?)?月?(?:/+\D*|\W+at\W*|\W*)"
)
_MONTH_THEN_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_WEEK = re.compile(r"(\d{4})[- ]?w(\d\d?)(?:-(\d))?")
_QUARTER = re.compile(r"\bq([1-4])\b|\b([1-4])(?:st|nd|rd|d|th) quart")
_FOUR_DIGIT_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")


@lru_cache(maxsize=4096)
def parse_date(text: str, order: DateOrder | None = None) -> Date | None:
    """None if `text` is no date, or if it could be two (03/04/2024) and `order` does not say which.

    A time without a zone is UTC. A range gives its start.
    """
    try:
        date = _parse(text.strip(), order) if len(text) <= _LONGEST else None
    except (ValueError, OverflowError):
        return None
    return date if date and date.moment.year in YEARS else None


def parse_citation_date(text: str) -> Date | None:
    """A citation's date, or failing that its year: "2019-2020", "2019 Suppl 2"."""
    return parse_date(text) or parse_date(year_in(text))


def year_in(text: str) -> str:
    found = _FOUR_DIGIT_YEAR.search(text)
    return found[0] if found else ""


def with_year(text: str, year: str) -> str:
    """Complete a date such as "SEP 22", whose year an export keeps in another field."""
    return f"{year} {text}" if year and not year_in(text) and re.match(r"(?:\d\d? )?[^\W\d]", text) else text


@lru_cache(maxsize=4096)
def possible_orders(text: str) -> frozenset[DateOrder] | None:
    """The orders in which `text` is a real date; None if its reading does not depend on one."""
    found = len(text) <= _LONGEST and not text[:4].isdigit() and _YEAR_LAST.fullmatch(_without_time(text))
    if not found:
        return None
    # Of two-digit years, only the hyphenated form is commonly written year first.
    orders: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd") if found[3] == "-" and len(found[5]) == 2 else ("dmy", "mdy")
    return frozenset(order for order in orders if parse_date(text, order))


def _parse(text: str, order: DateOrder | None) -> Date | None:
    if _ISO.fullmatch(text) and "T24" not in text:
        if len(text) == 10:
            return Date(datetime.fromisoformat(text + "T00Z"), Precision.DAY)
        return _instant(datetime.fromisoformat(text))
    if (tidied := _tidied(text)) != text:
        return _parse(tidied, order)
    if (number := _NUMBER.fullmatch(text)) and (date := _from_number(number)):
        return date
    if order is None and (orders := possible_orders(text)) is not None:
        readings = {parse_date(text, each) for each in orders}
        return readings.pop() if len(readings) == 1 else None
    day = _calendar_date(_without_time(text), order)
    time = _TIME.search(text)
    return _at_time(day, time) if day and time and day.precision == Precision.DAY else day


def _tidied(text: str) -> str:
    """Without what keeps a cell as text ('2024-03-05), and with a word processor's dashes and 14.30 made plain."""
    text = re.sub(r"(?<=\d)[‐-―−](?=\d)", "-", text.strip("='\"’ "))
    return _DOTTED_TIME.sub(lambda time: time[0].replace(".", ":"), text)


def _without_time(text: str) -> str:
    return " ".join(_TIME.sub(" ", _tidied(text), count=1).lower().split())


def _instant(moment: datetime) -> Date:
    moment = moment.astimezone(UTC) if moment.tzinfo else datetime.combine(moment, moment.time(), UTC)
    return Date(moment.replace(microsecond=0) if moment.microsecond else moment, Precision.TIME)


def _day(year: int, month: int = 0, day: int = 0) -> Date:
    if year < 100:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    precision = Precision.DAY if month and day else Precision.MONTH if month else Precision.YEAR
    return Date(datetime(year, month or 1, (month and day) or 1, tzinfo=UTC), precision)


def _from_number(number: re.Match[str]) -> Date | None:
    """A year, a spreadsheet's day number, run-together digits, or Unix time in seconds down to nanoseconds."""
    value = float(number[0].replace(",", "."))
    digits = str(int(value))
    if len(digits) == 4 and number[2] in (None, "0"):
        return _day(int(digits))
    if len(digits) == 5:
        moment = _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(value * 86400))
        return Date(moment, Precision.DAY if value.is_integer() else Precision.TIME)
    if len(digits) in (6, 8):
        return _day(int(digits[:4]), int(digits[4:6]), int(digits[6:] or 0))
    if len(digits) in (12, 14) and digits.startswith(("19", "20")):
        return _instant(datetime.fromisoformat(f"{digits[:8]}T{digits[8:]}"))
    if 9 <= len(digits) <= 19:
        return _instant(datetime.fromtimestamp(int(value) // 1000 ** ((len(digits) - 9) // 3), UTC))
    return None


def _calendar_date(text: str, order: DateOrder | None) -> Date | None:
    if order and (found := _YEAR_LAST.fullmatch(text)) and found[1] not in MONTHS:
        parts = dict(zip(order, map(int, found.group(2, 4, 5)), strict=True))
        date = _day(parts["y"], parts["m"], parts["d"])
        agrees = found[1] not in WEEKDAYS or WEEKDAYS[date.moment.weekday()] == found[1]
        return date if agrees and date.precision == Precision.DAY else None
    named = _with_month_name(text)
    if (found := _YEAR_FIRST.fullmatch(text)) and (found[2] or not named):
        return _day(*(int(part or 0) for part in found.groups()))
    if named:
        return named
    if found := _MONTH_THEN_YEAR.fullmatch(text):
        return _day(int(found[2]), int(found[1]))
    if found := _WEEK.fullmatch(text):
        monday = datetime.fromisocalendar(int(found[1]), int(found[2]), int(found[3] or 1))
        return Date(monday.replace(tzinfo=UTC), Precision.DAY)
    if (found := _QUARTER.search(text)) and year_in(text):
        return _day(int(year_in(text)), 3 * int(found[1] or found[2]) - 2)
    start, *end = re.split(r" (?:to|-|–) |(?<=-\d\d)/", text, maxsplit=1)
    return _calendar_date(start, order) if end else None


def _with_month_name(text: str) -> Date | None:
    tokens = re.findall(r"\d+|[^\W\d_]+", text)
    months = [at for at, token in enumerate(tokens) if token in MONTHS]
    if len(months) > 1 and re.match(r"mar\.?,", text):  # Tuesday, in Spanish, French and Italian
        del months[0]
    numbers = [(at, token) for at, token in enumerate(tokens) if token.isdigit()]
    year = year_in(text)
    if not months:
        season = next((SEASONS[token] for token in tokens if token in SEASONS), 0)
        return _day(int(year), season) if season and year else None
    if not year and re.fullmatch(r"[^\W\d]+-\d\d", text):  # "Mar-24", as a spreadsheet writes a month
        return _day(int(numbers[0][1]), MONTHS[tokens[0]])
    if not year:
        if len(numbers) != 2 or len(numbers[1][1]) != 2 or len(months) > 1 or re.search(r"\d-\d", text):
            return None
        year = numbers.pop()[1]
    month = MONTHS[tokens[months[0]]]
    range_end = months[1] if len(months) > 1 else len(tokens)
    if range_end < len(tokens) and MONTHS[tokens[range_end]] < month and year in tokens[range_end:]:
        year = str(int(year) - (year not in tokens[:range_end]))  # "Dec-Jan 2021" starts in 2020
    day = next((int(token) for at, token in numbers if len(token) <= 2 and at < range_end), 0)
    return _day(int(year), month, day)


def _at_time(day: Date, time: re.Match[str]) -> Date:
    hour, minute, second = int(time["hour"]), int(time["minute"] or time["dotted"] or 0), int(time["second"] or 0)
    if time["half"]:
        hour = hour % 12 + (12 if time["half"].lower() == "p" or hour > 12 else 0)
    zone = _zone(time)
    if zone is None or hour > 24 or minute > 59 or second > 60:
        return day
    return _instant(day.moment.replace(tzinfo=zone) + timedelta(hours=hour, minutes=minute, seconds=second))


def _zone(time: re.Match[str]) -> tzinfo | None:
    """None for a name that is not known, which leaves only the day certain."""
    if time["sign"]:
        offset = timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
        return timezone(offset if time["sign"] == "+" else -offset)
    name = time["zone"] or "UTC"
    if name.upper() in ZONE_HOURS:
        return timezone(timedelta(hours=ZONE_HOURS[name.upper()]))
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return ZoneInfo(SEASONAL_ZONES.get(name, name))
    except (ZoneInfoNotFoundError, OSError):
        return None
