"""Rebuild the built-in background. Run it after any change to the tokeniser.

Usage: python scripts/make_background.py DATA, where DATA/medline holds pubmed-1970s.jsonl.gz and pubmed-2021.jsonl.gz.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from upwell.characteristic.builtin import ERAS, era_path
from upwell.corpus.background_building import build_from_documents
from upwell.document import Document
from upwell.sources.files import read_documents

MIN_COUNT = 3  # keeps the four files well under 5 MB


def parts_of(records: Sequence[Document]) -> dict[str, list[Document]]:
    distinct = {(record.title, record.text): record for record in records if record.title}.values()
    return {
        "titles": [replace(record, text="") for record in distinct],
        "abstracts": [record for record in distinct if record.text],
    }


def main(data: Path) -> None:
    for era in ERAS:
        for part, documents in parts_of(list(read_documents(data / "medline" / f"pubmed-{era}.jsonl.gz"))).items():
            path = era_path(era, part)
            built = build_from_documents(documents, path, MIN_COUNT)
            path.chmod(0o644)
            print(f"{path.name}: {len(documents):,} documents, {built.terms:,} terms, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
