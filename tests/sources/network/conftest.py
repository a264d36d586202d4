from collecting_fixtures import eutils, server  # noqa: F401
