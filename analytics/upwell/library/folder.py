"""The library's folder, which is private, and holds nothing of anyone else's."""

from contextlib import suppress
from pathlib import Path

from upwell.errors import LibraryError

FILE_NAME = "library.sqlite"
PERMISSIONS = "check its permissions and the free disk space, or choose another folder with --library"
_NESTED = "upwell-library"


def own_folder(chosen: Path) -> Path:
    """`chosen`, unless it has other files and no library, as with `--library .`: the index would overwrite some."""
    try:
        names = {path.name for path in chosen.iterdir() if not path.name.startswith(".")}
    except OSError:
        return chosen
    if FILE_NAME in names or all(_is_left_by_a_library(chosen / name) for name in names):
        return chosen
    return chosen / _NESTED


def _is_left_by_a_library(path: Path) -> bool:
    return path.name.startswith((FILE_NAME, "fetch-")) or (path.name == "index" and (path / "lock").exists())


def create_privately(folder: Path, name: str = FILE_NAME) -> Path:
    path = folder.absolute() / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            with suppress(PermissionError):
                folder.chmod(0o700)
        # An existing file is never opened here: closing it would drop the locks that SQLite holds on it.
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise LibraryError(f"Cannot keep a library in {folder} ({error.strerror}): {PERMISSIONS}.") from error
    return path
