from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.document import Date, Precision
from upwell.text.dates import parse_citation_date, parse_date

SPELLINGS = {
    "2024": ["2024", "2024.0", "2024///", "2024/00/00"],
    "2024-03": ["2024-03", "2024/03//", "March 2024", "2024 Mar", "03/2024", "202403", "2024年3月", "2024 Mar-Apr"],
    "2024-04": ["Apr-24", "Spring 2024", "2024 Q2", "2024 2nd Quarter", "2024 Spring-Summer"],
    "2023-12": ["2023 Dec-2024 Jan", "Dec-Jan 2024", "2023 Dec-Jan"],
    "2024-03-05": [
        *("2024-03-05", " 2024-3-5 ", "2024/03/05/", "2024.03.05", "20240305", "45356", "2024-W10-2", "2024年3月5日"),
        *("5 March 2024", "March 5th, 2024", "5-Mar-24", "05MAR2024", "2024 Mar 5-11", "5-7 March 2024"),
        *("5. März 2024", "5 de marzo de 2024", "Tue, 03/05/2024", "2024-03-05 to 2024-03-09", "2024-03-05/2024-03-09"),
        *("'2024-03-05", '="2024-03-05"', "2024–03–05"),
        *("Tue, 05 Mar 2024 23:30:00 XYZT", "2024/03/05/Spring issue"),
    ],
    "2024-03-05T14:30:00Z": [
        *("2024-03-05 14.30", "5. März 2024, 14.30 Uhr"),
        *("2024-03-05T14:30:00Z", "2024-03-05 14:30", "2024-03-05T20:00:00.123456789+05:30", "20240305T143000Z"),
        *("2024-03-05 09:30:00 -0500", "2024-03-05 14:30:00 UTC", "2024-03-05t14:30:00z", "20240305143000"),
        *("Tue, 05 Mar 2024 09:30:00 EST", "Tue, 5 Mar 24 15:30 CET", "5 Mar 2024 15:30:00 +0100 (CET)"),
        *("Tue Mar 05 14:30:00 +0000 2024", "Tue Mar  5 14:30:00 2024", "March 5, 2024 at 2:30 p.m."),
        *("Mar 5, 2024 9:30am ET", "2024-03-05 15:30 Europe/Paris", "mar, 05 mar 2024 16:30:00 GMT+2"),
        *("Tue Mar 05 2024 06:30:00 GMT-0800 (Pacific Standard Time)", "Tuesday, March 5, 2024 - 14:30"),
        *("1709649000", "1709649000000", "1709649000.5", "1709649000000000000", "1.709649E+09", "45356.604166667"),
        *("Wed, 06 Mar 2024 01:30:00 AEDT", "2024-03-05T15:30:00+01:00[Europe/Paris]", "5 March 2024 2.30pm"),
    ],
    "2024-03-25T00:05:00Z": ["25/03/2024 00:05", "3/25/24 12:05 AM", "25.03.2024, 00:05"],
    "1999-06-03": ["3 Jun 99", "mar., 3 juin 1999"],
}


@pytest.mark.parametrize(("text", "iso"), [(text, iso) for iso, texts in SPELLINGS.items() for text in texts])
def test_spellings(text, iso):
    assert parse_date(text).iso() == iso


@pytest.mark.parametrize(
    "text",
    ["", "soon", "12", "3.5", "March 5", "14:30", "2024-02-30", "2024-13-01", "0001-01-01", "9999-12-31", "03/04/2024"],
)
def test_what_is_no_single_date(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(("order", "iso"), [("dmy", "2005-04-03"), ("mdy", "2005-03-04"), ("ymd", "2003-04-05")])
def test_an_order_settles_numbers_and_never_swaps_iso(order, iso):
    assert parse_date("03/04/05", order).iso() == iso
    assert parse_date("2024-03-04", order).iso() == "2024-03-04"


@pytest.mark.parametrize("text", ["2019-2020", "2019 Suppl 2", "2019 Feb 30", "03/04/2019"])
def test_a_citation_falls_back_on_its_year(text):
    assert parse_citation_date(text).iso() == "2019"


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y %b %d", "%Y%m%d"]))
def test_days_round_trip(day, pattern):
    assert parse_date(day.strftime(pattern)).iso() == day.isoformat()


@given(st.integers(400_000_000, 4_000_000_000), st.integers(-48, 56))
def test_instants_round_trip_from_any_zone(seconds, quarter_hours):
    moment = datetime.fromtimestamp(seconds, UTC)
    local = moment.astimezone(timezone(timedelta(minutes=15 * quarter_hours)))
    for text in (local.isoformat(), format_datetime(local), f"{local:%b %d %Y %I:%M:%S %p %z}", str(seconds)):
        assert parse_date(text) == Date(moment, Precision.TIME)


@given(
    st.lists(st.sampled_from([*"0123456789-/.: TZ+", "2024", "Mar", "pm", "EST", "A/B", "e9"])).map("".join) | st.text()
)
def test_any_text_gives_nothing_or_a_date_that_reads_back(text):
    if found := parse_date(text):
        assert parse_date(found.iso()) == found
