"""Choosing a time in the profile, and how time is binned and scored."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np

from upwell.errors import TooLittleDataError, UsageError
from upwell.index.timeline import WIDTHS, Timeline
from upwell.scoring import SENSITIVITIES, STATISTICS
from upwell_tui import loading
from upwell_tui.actions.registry import choose, command
from upwell_tui.layout import PROFILE
from upwell_tui.model.topics import Topic
from upwell_tui.workspace import Workspace

_GROUP = "Time and scoring"
_FEWEST_BINS, _MOST_BINS = 3, 2500


def _charted(work: Workspace) -> tuple[Topic, Timeline]:
    subject = work.browser.subject
    if not (subject and subject.timeline):
        raise TooLittleDataError("There is no profile here: choose a row whose documents have dates.")
    return subject, subject.timeline


def step_in_time(work: Workspace, step: int) -> None:
    """The first step lands on the peak. A single bin passes over those without documents."""
    (topic, timeline), period = _charted(work), work.browser.profile.period
    if period is None:
        first = last = len(timeline) - 1 if topic.charted is None else topic.peak_bin
    elif period[0] == period[1]:
        filled = np.flatnonzero(topic.counts)
        beyond = filled[(filled - period[0]) * step > 0]
        first = last = int(beyond[0 if step > 0 else -1]) if len(beyond) else period[0]
    else:
        step = step if period[0] + step >= 0 and period[1] + step < len(timeline) else 0
        first, last = period[0] + step, period[1] + step
    work.browser.choose_period((first, last))


def widen(work: Workspace, step: int) -> None:
    topic, timeline = _charted(work)
    first, last = work.browser.profile.period or (topic.peak_bin, topic.peak_bin)
    work.browser.choose_period((max(first + min(step, 0), 0), min(last + max(step, 0), len(timeline) - 1)))


def replay(work: Workspace, step: int) -> None:
    """Show things as they stood a bin earlier or later."""
    filters = work.question.filters
    whole = work.desk.select(replace(filters, until=None, since=None)).timeline(work.question.scoring.width)
    now = work.desk.select(filters).until
    last = (whole.first_bin_from(now - timedelta(seconds=1)) if now else len(whole) - 1) + step
    end = whole.end(min(max(last, 0), len(whole) - 1)) - timedelta(seconds=1)
    until = end.strftime("%Y-%m-%dT%H:%M:%S") if whole.width.unit == "h" else end.date().isoformat()
    # Today lists only the unread, which a past morning has none of.
    view = "stories" if work.question.view == "today" else work.question.view
    loading.answer(
        work,
        replace(work.question, view=view, filters=replace(filters, until=until if last < len(whole) - 1 else None)),
    )


command(_GROUP, "Documents of an earlier time", "[")(partial(step_in_time, step=-1))
command(_GROUP, "Documents of a later time", "]")(partial(step_in_time, step=1))
command(_GROUP, "Widen the time backwards", "{", "shift+left")(partial(widen, step=-1))
command(_GROUP, "Widen the time forwards", "}", "shift+right")(partial(widen, step=1))
command(_GROUP, "Replay: as it stood one bin earlier", "<")(partial(replay, step=-1))
command(_GROUP, "Replay: one bin later", ">")(partial(replay, step=1))


def _set_bin(work: Workspace, width: str) -> None:
    scoring = replace(work.question.scoring, bin=width or None)
    work.say(f"Bins of {scoring.width.in_words()}." if scoring.width else "The bin width is chosen from the data.")
    loading.rescore(work, replace(work.question, scoring=scoring))


@command(_GROUP, "Next bin width", "b")
def next_bin(work: Workspace) -> None:
    selection = work.browser.listing.selection
    timeline = selection.timeline()
    seconds = (timeline.end(-1) - timeline.start(0)).total_seconds()
    current = work.question.scoring.width or timeline.width
    widths = [width for width in WIDTHS if _FEWEST_BINS <= seconds / width.seconds <= _MOST_BINS]
    for width in sorted(widths, key=lambda width: width.seconds <= current.seconds):
        with suppress(TooLittleDataError):  # dates without times cannot be put in hours
            selection.timeline(width)
            _set_bin(work, str(width))
            return
    raise TooLittleDataError("The documents span too short a time for another bin width.")


@command(_GROUP, "Bin width: type one")
def ask_bin(work: Workspace) -> None:
    remark = "Such as 12h, 1d, 2w, 3mo or 1y; empty chooses from the data."
    work.ask("Bin width", partial(_set_bin, work), work.question.scoring.bin or "", remark)


@command(_GROUP, "Window: bins in the baseline", "B")
def ask_window(work: Workspace) -> None:
    def take(text: str) -> None:
        if text and not (text.isdecimal() and len(text) < 7):
            raise UsageError("The window is a whole number of bins, such as 28.")
        scoring = replace(work.question.scoring, window=int(text) if text else None)
        loading.rescore(work, replace(work.question, scoring=scoring))

    work.ask(
        "Window", take, str(work.question.scoring.window or ""), "Bins in the baseline; empty chooses from the data."
    )


@command(_GROUP, "Statistic for terms and groups", "=")
def choose_statistic(work: Workspace) -> None:
    def take(name: str) -> None:
        view = "groups" if work.question.view == "groups" else "terms"
        loading.answer(work, replace(work.question, view=view, scoring=replace(work.question.scoring, statistic=name)))

    choose(work, "Statistic", ((name, name) for name in STATISTICS), work.question.scoring.statistic, take)


@command(_GROUP, "Alert sensitivity")
def choose_sensitivity(work: Workspace) -> None:
    choose(
        work,
        "Alert sensitivity",
        ((name, name) for name in SENSITIVITIES),
        work.question.sensitivity,
        lambda name: loading.rescore(work, replace(work.question, sensitivity=name)),
    )


@command(_GROUP, "Five statistics under the profile", "f")
def toggle_statistics(work: Workspace) -> None:
    profile = work.browser.profile
    profile.shows_statistics = not (profile.shows_statistics and profile.is_active)
    work.browser.focus(PROFILE)


@command(_GROUP, "Overlay the nearest related terms on the profile", "V")
def toggle_overlays(work: Workspace) -> None:
    work.browser.shows_overlays = not work.browser.shows_overlays
    work.browser.focus(PROFILE)
