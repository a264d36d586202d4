from collecting_fixtures import library  # noqa: F401
