"""What earlier digests said, so that an alert comes again only when it has grown."""

import hashlib
from dataclasses import astuple, replace
from datetime import datetime, timedelta
from typing import Literal
from uuid import uuid4

from upwell.filters import Filters
from upwell.library import Library, ReportedAlert
from upwell.triage.periods import Line
from upwell.triage.recognition import Likeness, resemblance

Standing = Literal["alert", "grown", "reported", "rising"]
_GROWTH, _LEAST_GROWTH = 1.5, 3
_KNOWN_BY_TERMS, _KNOWN_BY_DOCUMENTS = timedelta(days=7), timedelta(days=90)  # since it was last seen
_MOST_NUMBERS = 2000


class Memory:
    """Digests with different filters remember separately. Nothing is saved until `save`.

    There are two lines: an hourly check for alerts must not leave the daily digest with only the last hour to tell.
    """

    def __init__(self, library: Library, filters: Filters, now: datetime) -> None:
        self._library, self._now = library, now
        self._name = "digest " + hashlib.sha256(repr(astuple(replace(filters, tz=""))).encode()).hexdigest()[:12]
        saved = library.state(self._name, {})
        self.last_full, self.last_check = (
            Line.loaded(saved[name]) if name in saved else Line.first(now) for name in ("full", "check")
        )
        self._earlier = [alert for alert in library.reported_alerts() if alert.key.startswith(self._name)]
        self._seen: dict[str, ReportedAlert] = {}

    def standing(self, story: Likeness, size: int, is_alert: bool) -> tuple[Standing, int]:
        """Also gives its size when it was last reported. The story is noted, to follow it as it drifts."""
        same = [alert for alert in self._earlier if resemblance(story, self._likeness(alert))]
        if not same:
            if is_alert:
                self._note(ReportedAlert(f"{self._name} {uuid4().hex}", size, self._now), story)
            return "alert" if is_alert else "rising", 0
        # Two stories that merge have not grown.
        earlier = max(same, key=lambda alert: alert.size)
        known = len({number for alert in same for number in alert.numbers} & set(story.numbers))
        has_grown = is_alert and size >= max(_GROWTH * earlier.size, earlier.size + _LEAST_GROWTH)
        has_grown = has_grown and known < len(story.numbers)
        self._note(earlier._replace(size=size) if has_grown else earlier, story)
        return "grown" if has_grown else "reported", earlier.size

    def _likeness(self, alert: ReportedAlert) -> Likeness:
        return Likeness(alert.terms if self._now - alert.reported <= _KNOWN_BY_TERMS else (), alert.numbers)

    def _note(self, alert: ReportedAlert, story: Likeness) -> None:
        """A story that has split is noted twice; its better part, which comes first, gives the terms."""
        so_far = self._seen.get(alert.key, alert._replace(terms=story.terms))
        numbers = tuple(sorted({*so_far.numbers, *story.numbers})[-_MOST_NUMBERS:])
        self._seen[alert.key] = so_far._replace(size=max(alert.size, so_far.size), reported=self._now, numbers=numbers)

    def save(self, line: Line, *, is_full: bool) -> None:
        self._library.record_alerts(self._seen.values(), self._now - _KNOWN_BY_DOCUMENTS)
        full = line if is_full else self.last_full
        self._library.set_state(self._name, {"full": full.saved(), "check": line.saved()})
