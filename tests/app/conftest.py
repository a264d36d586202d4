from datetime import UTC, datetime, timedelta

import pytest

from newsroom import Newsroom
from upwell.library import Library
from upwell.locations import library_folder


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """The pauses that spare a held key from starting work only slow a test."""
    monkeypatch.setattr("upwell_tui.browser._SETTLING_SECONDS", 0)
    monkeypatch.setattr("upwell_tui.browser._FOLLOWING_SECONDS", 0)
    monkeypatch.setattr("upwell_tui.loading._AFTER_A_REPAINT", 0)
    monkeypatch.setattr("upwell_tui.app._SAVE_AFTER_SECONDS", 0)
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def news(private_home):
    """A month of routine news, all read at a visit yesterday. It writes to the library as cron would."""
    with Library.open(library_folder()) as library:
        room = Newsroom(library)
        room.now = datetime.now(UTC) - timedelta(days=1)
        room.routine(30)
        desk = room.desk()
        desk.arrive()
        desk.leave()
        room.wait(days=1)
        yield room


@pytest.fixture
def morning(news):
    """Overnight: an outbreak of twelve items, one mention of something watched, and twelve others."""
    news.desk().add_rule("watch", "term", "nipah")
    news.deliver(*news.items(12, "Measles outbreak"), news.item("Nipah"), *news.items(12))
    return news
