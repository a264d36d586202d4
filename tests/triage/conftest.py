import pytest

from newsroom import Newsroom
from upwell.library import Library
from upwell.locations import library_folder


@pytest.fixture
def news(private_home, monkeypatch):
    """Its library and its clock are those that commands use."""
    with Library.open(library_folder()) as library:
        room = Newsroom(library)
        monkeypatch.setattr("upwell.triage.desk.present", room.clock)
        monkeypatch.setattr("upwell_tui.plain.needs_ascii", lambda: False)
        yield room
