"""A stream of any length, made from real documents that are altered so that they are not copies of each other."""

import gzip
import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

_ALTERED_SHARE = 0.08
_LETTERS = "bcdfghjklmnpqrtvwxz"


def real_documents(data: Path) -> list[tuple[str, str]]:
    paths = [*sorted(data.glob("streams/*.jsonl.gz")), *sorted(data.glob("medline/[dp]*.jsonl.gz"))]
    rows = (json.loads(line) for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    return [(row["title"], row["text"]) for row in rows if row["title"]]


def stream(real: list[tuple[str, str]], count: int, daily: int, end: datetime, seed: int) -> Iterator[dict[str, Any]]:
    """`count` documents from 40 sources, `daily` a day, up to `end`."""
    rng = random.Random(seed)
    for number in range(count):
        title, text = rng.choice(real)
        yield {
            "id": f"{seed}-{number}",
            "date": (end - timedelta(days=(count - number) / daily)).isoformat(timespec="seconds"),
            "title": _altered(title, rng),
            "text": _altered(text, rng),
            "source": f"outlet {rng.randrange(40)}",
        }


def _altered(text: str, rng: random.Random) -> str:
    """Some words move, which makes new phrases, and one may gain a suffix from a long tail, which makes new words."""
    words = text.split()
    for _ in range(round(len(words) * _ALTERED_SHARE)):
        words[rng.randrange(len(words))] = rng.choice(words)
    if words and (word := words[place := rng.randrange(len(words))]).isalpha():
        words[place] = word + "".join(_LETTERS[int(digit)] for digit in str(int(rng.paretovariate(0.4))))
    return " ".join(words)


def write(path: Path, documents: Iterator[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(document) + "\n" for document in documents)
    return path
