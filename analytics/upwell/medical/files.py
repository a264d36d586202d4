"""The shipped arrays, and the user's files that change them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upwell.locations import config_folder, data_folder

Arrays = Mapping[str, NDArray[Any]]

DATA = Path(__file__).parent / "data"
SHIPPED_VOCABULARY = DATA / "vocabulary.npz"
LEXICON = DATA / "lexicon.npz"
WEIGHTS = DATA / "weights.npz"


def loaded_vocabulary_path() -> Path:
    return data_folder() / "mesh.npz"


def vocabulary_path() -> Path:
    loaded = loaded_vocabulary_path()
    return loaded if loaded.exists() else SHIPPED_VOCABULARY


def grades_path() -> Path:
    return config_folder() / "grades.toml"


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    with path.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def write_arrays(path: Path, arrays: Arrays) -> None:
    """Readers see the old file or the new one, never half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    with draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
    draft.replace(path)


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")
