"""Fixtures for the tests of the library, its clients, and what joins them."""

import pytest

from eutilities import EUtilities
from loopback import serving
from upwell.library import Library
from upwell.locations import library_folder
from upwell.sources.network import pubmed


@pytest.fixture
def library(private_home):
    """The one that commands use too."""
    with Library.open(library_folder()) as opened:
        yield opened


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture
def eutils(server, monkeypatch):
    """With the client's pauses taken out."""
    monkeypatch.setattr(pubmed, "GAP_SECONDS", 0)
    monkeypatch.setattr(pubmed, "RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setenv("UPWELL_PUBMED_BASE_URL", server.url())
    return EUtilities(server)


def stored(library):
    return [change.document for change in library.changes(0) if change.document]


def titles(library):
    return sorted(document.title for document in stored(library))
