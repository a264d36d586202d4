"""What earlier digests said, so that an alert comes again only when it has grown."""

import hashlib
from dataclasses import astuple, replace
from datetime import timedelta
from typing import Literal
from uuid import uuid4

from upwell.filters import Filters
from upwell.library import Library, ReportedAlert
from upwell.triage.periods import Line
from upwell.triage.recognition import Likeness, resemblance
from upwell.triage.rising import Rising

Standing = Literal["alert", "grown", "reported", "rising"]
_GROWTH, _LEAST_GROWTH = 0.5, 3
_KNOWN_BY_TERMS, _KNOWN_BY_DOCUMENTS = timedelta(days=7), timedelta(days=90)  # since it was last seen
_MOST_NUMBERS = 2000


class Memory:
    """Digests with different filters remember separately. Nothing is saved until `save`.

    There are two lines: an hourly check for alerts must not leave the daily digest with only the last hour to tell.
    """

    def __init__(self, library: Library, filters: Filters, line: Line) -> None:
        """`line` is drawn under all that this digest covers."""
        self._library, self._line, self._now = library, line, line.drawn
        self._name = "digest " + hashlib.sha256(repr(astuple(replace(filters, tz=""))).encode()).hexdigest()[:12]
        saved = library.state(self._name, {})
        self.last_full, self.last_check = (
            Line.loaded(saved[name]) if name in saved else Line.first(self._now) for name in ("full", "check")
        )
        self._earlier = [alert for alert in library.reported_alerts() if alert.key.startswith(self._name)]
        # For each alert, the last document number in the library when it was told.
        self._told_at = {alert.key: saved.get("told", {}).get(alert.key, 0) for alert in self._earlier}
        self._seen: dict[str, ReportedAlert] = {}
        self._told_now: dict[str, int] = {}

    def standing(self, rising: Rising) -> tuple[Standing, int]:
        """Also gives how many documents it has gained since it was told. It is noted, to follow it as it drifts.

        Only later documents count as growth, so stories that merge have not grown; nor has one that trickles on.
        """
        story, size = rising.likeness, len(rising.live_numbers)
        same = [alert for alert in self._earlier if resemblance(story, self._likeness(alert))]
        if not same:
            if not rising.is_alert:
                return "rising", size
            self._tell(ReportedAlert(f"{self._name} {uuid4().hex}", size, self._now), story)
            return "alert", size
        earlier = max(same, key=lambda alert: (self._told_at[alert.key], alert.size))
        gained = sum(number > self._told_at[earlier.key] for number in rising.live_numbers)
        if rising.is_alert and rising.is_at_height and gained >= max(_GROWTH * earlier.size, _LEAST_GROWTH):
            self._tell(earlier._replace(size=earlier.size + gained), story)
            return "grown", gained
        self._note(earlier, story)
        return "reported", gained

    def _tell(self, alert: ReportedAlert, story: Likeness) -> None:
        self._told_now[alert.key] = self._line.number
        self._note(alert, story)

    def _likeness(self, alert: ReportedAlert) -> Likeness:
        return Likeness(alert.terms if self._now - alert.reported <= _KNOWN_BY_TERMS else (), alert.numbers)

    def _note(self, alert: ReportedAlert, story: Likeness) -> None:
        """A story that has split is noted twice; its better part, which comes first, gives the terms."""
        so_far = self._seen.get(alert.key, alert._replace(terms=story.terms))
        numbers = tuple(sorted({*so_far.numbers, *story.numbers})[-_MOST_NUMBERS:])
        self._seen[alert.key] = so_far._replace(size=max(alert.size, so_far.size), reported=self._now, numbers=numbers)

    def save(self, *, is_full: bool) -> None:
        self._library.record_alerts(self._seen.values(), self._now - _KNOWN_BY_DOCUMENTS)
        full, told = self._line if is_full else self.last_full, self._told_at | self._told_now
        self._library.set_state(self._name, {"full": full.saved(), "check": self._line.saved(), "told": told})
