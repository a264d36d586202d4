"""Whether storing and marking cost the same in a large library as in one a tenth of its size.

    python benchmarks/library_growth.py [--documents 1000000]

The documents are synthetic, 160 words each, with random ids: the worst order for the index on ids.
"""

import argparse
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from upwell.collecting.importing import BATCH_RECORDS
from upwell.document import Date, Document, Precision
from upwell.library import Library

NOW = datetime(2024, 3, 4, tzinfo=UTC)
RANDOM = random.Random(1)
TEXT = " ".join(f"w{RANDOM.randrange(30_000)}" for _ in range(160))


def invent(count: int, read: bool) -> list[Document]:
    ids = (f"https://example.org/{RANDOM.getrandbits(64):x}" for _ in range(count))
    return [Document(url, f"Story at {url}", TEXT, Date(NOW, Precision.DAY), "Wire", url, read=read) for url in ids]


def grow(library: Library, size: int) -> None:
    intake = library.intake(NOW, origin="archive")
    for _ in range(size // BATCH_RECORDS):
        intake.store(invent(BATCH_RECORDS, read=True))


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def one_morning(folder: Path) -> dict[str, float]:
    with Library.open(folder) as library:
        seen, batch = library.last_change(), invent(1000, read=False)
        times = {"store 1,000 documents": seconds(lambda: library.intake(NOW, origin="today").store(batch))}
        times["read their changes"] = seconds(lambda: list(library.changes(seen)))
        times["list the unread"] = seconds(library.unread_numbers)
        times["mark them read"] = seconds(partial(library.set_read, library.unread_numbers()))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1_000_000)
    large = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, str(size)) for size in (large // 10, large)}
        for size, folder in folders.items():
            began = time.process_time()
            with Library.open(folder) as library:
                wall = seconds(partial(grow, library, size))
            megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
            print(f"{size:,} documents: {time.process_time() - began:.0f} CPU s, {wall:.0f} s, {megabytes:,.0f} MB")
        # In turns, so that both sizes meet the same load on the machine.
        mornings = [[one_morning(folder) for folder in folders.values()] for _ in range(9)]
    for task in mornings[0][0]:
        small, big = (statistics.median(morning[i][task] for morning in mornings) * 1000 for i in (0, 1))
        print(f"{task}: {small:.1f} ms and {big:.1f} ms, ratio {big / small:.2f}")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
