"""Where the library and the settings live."""

import os
from pathlib import Path

import platformdirs


def library_folder(chosen: str | Path | None = None) -> Path:
    """The folder given, else UPWELL_LIBRARY, else the platform's data folder."""
    folder = chosen or os.environ.get("UPWELL_LIBRARY") or data_folder() / "library"
    return Path(os.path.expanduser(folder))  # noqa: PTH111 (Path.expanduser raises on an unknown user)


def data_folder() -> Path:
    return platformdirs.user_data_path("upwell", appauthor=False)


def config_folder() -> Path:
    return platformdirs.user_config_path("upwell", appauthor=False)
