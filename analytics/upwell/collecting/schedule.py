"""When a subscription is fetched, and what an attempt does to its record. The time is always an argument."""

from dataclasses import replace
from datetime import datetime, timedelta

from upwell.library import Subscription
from upwell.sources.network.failures import RequestFailed

# So that an hourly cron job which starts a moment early does not skip a turn.
_SLACK = timedelta(minutes=1)
_LONGEST_BACKOFF = timedelta(days=1)


def is_due(subscription: Subscription, now: datetime, force: bool = False) -> bool:
    """Force overrides our own interval, never the server's wishes."""
    if subscription.stopped or (subscription.hold_until and now < subscription.hold_until):
        return False
    clock_was_ahead = subscription.last_attempt is not None and subscription.last_attempt > now + _LONGEST_BACKOFF
    return force or clock_was_ahead or subscription.next_try is None or subscription.next_try <= now + _SLACK


def after_success(subscription: Subscription, began: datetime, interval: timedelta) -> Subscription:
    healthy = replace(subscription, error="", failures=0, hold_until=None, stopped=False)
    return replace(healthy, last_attempt=began, last_success=began, next_try=began + interval)


def after_failure(
    subscription: Subscription, failure: RequestFailed, began: datetime, now: datetime, interval: timedelta
) -> Subscription:
    """Each failure in a row doubles the wait, up to a day."""
    backoff = max(interval, min(interval * 2 ** min(subscription.failures, 10), _LONGEST_BACKOFF))
    hold_until = now + failure.wait if failure.wait else None
    is_gone = failure.status == 410
    return replace(
        subscription,
        last_attempt=began,
        next_try=None if is_gone else max(began + backoff, hold_until or began),
        hold_until=hold_until,
        error=str(failure),
        failures=subscription.failures + 1,
        stopped=is_gone,
    )
