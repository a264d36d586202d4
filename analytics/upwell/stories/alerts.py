"""Which events deserve an alert: too strong for chance, and few enough to read."""

from typing import NamedTuple

import numpy as np

from upwell.arrays import Flags, Floats, Ints
from upwell.index.timeline import Timeline
from upwell.periods import DAY
from upwell.stories.bursts import Bursts
from upwell.stories.ranking import Event


class Sensitivity(NamedTuple):
    days_between_false_alerts: float
    alerts_a_day: float


SENSITIVITY = {"low": Sensitivity(1000, 1), "normal": Sensitivity(60, 2.5), "high": Sensitivity(7, 10)}
# A document begins a test for each of its terms, but these overlap and few can reach the threshold. On shuffled
# streams, chance reached evidence T at most about 4 e^-T times a document.
_TESTS_A_DOCUMENT = 4
_FEWEST_DOCUMENTS_A_DAY = 10
_TRAILING_DAYS, _DAYS_SAVED = 28, 14


def _bins_a_day(timeline: Timeline) -> float:
    """Where bins are wider than a day, a bin is the reader's day."""
    return max(DAY / timeline.width.seconds, 1)


def thresholds(timeline: Timeline, sensitivity: Sensitivity) -> Floats:
    """For each bin, the evidence that chance alone reaches no more often than the sensitivity allows."""
    after = np.arange(1, len(timeline) + 1)
    since = np.maximum(after - int(_TRAILING_DAYS * _bins_a_day(timeline)), 0)
    before = np.append(0, np.cumsum(timeline.volume))
    daily = np.maximum(
        (before[after] - before[since]) / (after - since) * _bins_a_day(timeline), _FEWEST_DOCUMENTS_A_DAY
    )
    limits: Floats = np.log(_TESTS_A_DOCUMENT * daily * sensitivity.days_between_false_alerts)
    return limits


def strength(event: Event, bursts: Bursts, backlog: Flags) -> float:
    """The evidence to hold against the threshold. A subscription's first backlog is old news, and adds none."""
    evidence = float(bursts.evidence[event.members].max())
    return evidence * (1 - np.count_nonzero(backlog[event.rows]) / len(event.rows))


def within_budget(timeline: Timeline, starts: Ints, first_bin: int, sensitivity: Sensitivity) -> Flags:
    """Of events that are beyond chance, best first, those that the reader has time for.

    A dense stream has dozens of real events a day, and alerting on all of them would say nothing. Each day adds to an
    allowance, quiet days save it up, and a day's best events spend it.
    """
    starts = np.maximum(starts, first_bin)
    a_bin, most = sensitivity.alerts_a_day / _bins_a_day(timeline), sensitivity.alerts_a_day * _DAYS_SAVED
    allowed = np.zeros(len(starts), bool)
    allowance, previous = 2 * sensitivity.alerts_a_day, first_bin
    for number in np.argsort(starts, kind="stable").tolist():
        allowance, previous = min(allowance + a_bin * (starts[number] - previous), most), starts[number]
        allowed[number] = allowance >= 1
        allowance -= allowed[number]
    return allowed
