"""The invented news that `upwell demo` opens. scripts/make_demo.py writes it."""

import gzip
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from upwell.document import Date, Document, Precision

DEMO_FILE = Path(__file__).parent / "data" / "demo.jsonl.gz"
DEMO_DAYS = 70
ROUTINE_PREFIX = "routine-"
_DAY = timedelta(days=1)


def demo_documents(now: datetime) -> list[Document]:
    """The whole stream, oldest first, moved so that its last day is the UTC day of `now`.

    Events keep their distance from today. Routine news has no order, so it is rotated by up to six days to keep its
    quiet days on real weekends. The last day is squeezed into the hours that have passed, so no item is lost.
    """
    now = now.astimezone(UTC)
    today = _midnight(now)
    records = [json.loads(line) for line in gzip.decompress(DEMO_FILE.read_bytes()).splitlines()]
    last_day = _midnight(datetime.fromisoformat(records[-1]["date"]))
    rotation = (today - last_day).days % 7

    dated = []
    for record in records:
        written = datetime.fromisoformat(record.pop("date"))
        days_ago = (last_day - _midnight(written)).days
        if record["id"].startswith(ROUTINE_PREFIX):
            days_ago = (days_ago + rotation) % DEMO_DAYS
        time_of_day = written - _midnight(written)
        if days_ago == 0:
            time_of_day *= (now - today) / _DAY
        dated.append(((today - days_ago * _DAY + time_of_day).replace(microsecond=0), record))
    dated.sort(key=lambda pair: pair[0])
    return [Document(**record, date=Date(moment, Precision.TIME)) for moment, record in dated]


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)
