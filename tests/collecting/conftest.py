from collecting_fixtures import eutils, library, server  # noqa: F401
