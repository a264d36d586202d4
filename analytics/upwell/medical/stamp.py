"""Telling, without loading anything, whether stored levels and headings are out of date."""

import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from upwell.medical.files import LEXICON, WEIGHTS, grades_path, vocabulary_path
from upwell.medical.grading import read_overrides
from upwell.version import __version__


def model_stamp() -> str:
    """Changes whenever `judge` might answer differently."""
    parts = [__version__, *map(_checksums, (WEIGHTS, LEXICON, vocabulary_path())), read_overrides(grades_path())]
    return f"{zlib.crc32(repr(parts).encode()):08x}"


def _checksums(path: Path) -> list[int]:
    """From the archive's directory, without reading its arrays. Loading a damaged one says what to do."""
    try:
        with ZipFile(path) as archive:
            return [member.CRC for member in archive.infolist()]
    except (OSError, BadZipFile):
        return []
