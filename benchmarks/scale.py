"""Upwell beside its peers, and beside itself at ten times the size, all in one run.

    python benchmarks/scale.py DATA [--documents 1000000] [--work FOLDER] [--rows NAME...]

The libraries hold altered real documents, 2,740 a day, so the larger one is a year long. Times are of whole cold
processes unless a row says otherwise; memory is that of the largest process. Needs the `bench` extra, and at the
default size about 15 minutes and 6 GB of disk. With --work, the libraries are kept for the next run.
"""

import argparse
import compileall
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import perturbed
from terminal import FIRST_ROW, UPWELL, Terminal

DAILY, REPEATS, SMALL_FETCHES = 2740, 5, 1000
JOBS = [sys.executable, str(Path(__file__).with_name("scale_jobs.py"))]
Row = tuple[str, str, str]  # the work, what was measured, and the target


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(*command: object) -> Cost:
    """Through a launcher, because a child's peak memory starts at its parent's and this process holds the corpus."""
    done = subprocess.run([*JOBS, "launch", *map(str, command)], capture_output=True, text=True, check=True)
    *output, figures = done.stdout.splitlines()
    return Cost(*json.loads(figures), "\n".join(output))


def medians(*commands: list[object], repeats: int = REPEATS) -> list[Cost]:
    """The commands take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[measure(*command) for command in commands] for _ in range(repeats)]
    return [sorted(costs)[repeats // 2] for costs in zip(*rounds, strict=True)]


def growth(small: Cost, large: Cost) -> str:
    return f"{large.seconds / small.seconds:.2f}× ({small.seconds:.2f} s to {large})"


class Bench:
    def __init__(self, data: Path, work: Path, size: int) -> None:
        self.data, self.work, self.sizes = data, work, (size // 10, size)
        self.real, self.now = perturbed.real_documents(data), datetime.now(UTC)
        self.imports: list[Cost] = []

    def file(self, count: int, seed: int, daily: int = DAILY) -> Path:
        return perturbed.write(
            self.work / f"{count}-{seed}.jsonl", perturbed.stream(self.real, count, daily, self.now, seed)
        )

    @cached_property
    def libraries(self) -> list[Path]:
        folders = [self.work / f"library-{size}" for size in self.sizes]
        for folder, size in zip(folders, self.sizes, strict=True):
            if not folder.exists():
                self.imports.append(measure(*UPWELL, "add", self.file(size, size), "--library", folder))
        return folders

    def on_both(self, *arguments: object, repeats: int = REPEATS) -> list[Cost]:
        return medians(*([*UPWELL, *arguments, "--library", folder] for folder in self.libraries), repeats=repeats)

    def row_file(self) -> Iterator[Row]:
        path = self.work / "corpus.jsonl"
        sources = [self.data / "streams/reuters-1987.jsonl.gz", *sorted(self.data.glob("medline/[dp]*.jsonl.gz"))]
        path.write_bytes(b"".join(gzip.decompress(source.read_bytes()) for source in sources))
        ranking = [*UPWELL, "terms", path, "--statistic", "likelihood", "--bin", "1y", "--top", 1000]
        ours, theirs = medians(ranking, [*JOBS, "scikit-learn", path], repeats=3)
        ratios = f"{theirs.seconds / ours.seconds:.1f}× as fast in 1/{theirs.megabytes / ours.megabytes:.1f} the memory"
        yield "file to ranked 1–3-grams, against scikit-learn's counting", f"{ratios} ({ours}; {theirs})", "4×, 1/3"

    def row_import(self) -> Iterator[Row]:
        large = self.libraries[1]
        if len(self.imports) == 2:
            yield "first import", growth(*self.imports), "12×, 1 GB"
        index = sum(path.stat().st_size for path in (large / "index").iterdir())
        text = int(measure(*JOBS, "text-bytes", large).output)
        yield "index on disk, against the text", f"{index / text:.2f}× ({index >> 20} MB, {text >> 20} MB)", "1.5×"

    def row_counts(self) -> Iterator[Row]:
        large, table = self.libraries[1], self.work / "postings.parquet"
        measure(*JOBS, "export", large, table)
        ours, theirs = medians([*JOBS, "count", large], [*JOBS, "duckdb", table], repeats=3)
        if ours.output != theirs.output:
            sys.exit(f"The counts differ: {ours.output} against {theirs.output}.")
        ratio = f"{theirs.seconds / ours.seconds:.1f}× as fast ({ours}; {theirs})"
        yield "all terms × all days, against DuckDB on Parquet", ratio, "3×, 500 MB"

    def row_morning(self) -> Iterator[Row]:
        yield "`stories --since 1d`", growth(*self.on_both("stories", "--since", "1d")), "1.5×"
        yield "`digest`", growth(*self.on_both("digest", "--peek")), "1.5×"
        times: list[list[float]] = [[], []]
        for _ in range(REPEATS):
            for own, folder in zip(times, self.libraries, strict=True):
                with Terminal([*UPWELL, "--library", str(folder)], (80, 24), self.work) as terminal:
                    own.append(terminal.seconds_until(FIRST_ROW))
        small, large = map(statistics.median, times)
        yield "the app's first rows", f"{large / small:.2f}× ({small:.2f} s to {large:.2f} s)", "1.5×"

    def row_history(self) -> Iterator[Row]:
        yield "whole-history `stories`", growth(*self.on_both("stories", repeats=3)), "12×, 1 GB"

    def row_browsing(self) -> Iterator[Row]:
        for work, seconds in json.loads(measure(*JOBS, "browse", self.libraries[0]).output).items():
            yield f"{work}, in a running process at the smaller size", f"{1000 * seconds:.0f} ms", "200 ms"

    def row_fetches(self) -> Iterator[Row]:
        path, folders = self.file(self.sizes[0] // 2, 7), [self.work / "at-once", self.work / "in-pieces"]
        for folder, pieces in zip(folders, (1, SMALL_FETCHES), strict=True):
            shutil.rmtree(folder, ignore_errors=True)
            measure(*JOBS, "feed", folder, path, pieces)
        for question in (["stories", "--since", "1d"], ["terms", "--statistic", "likelihood"]):
            costs = medians(*([*UPWELL, *question, "--library", folder] for folder in folders))
            yield f"`{' '.join(question)}` after {SMALL_FETCHES:,} small fetches", growth(*costs), "1.5×"

    def row_adding(self) -> Iterator[Row]:
        rounds = []
        for _ in range(REPEATS):
            path = self.file(1000, time.time_ns(), daily=4 * DAILY)
            rounds.append(self.on_both("add", path, repeats=1))
        small, large = (sorted(costs)[REPEATS // 2] for costs in zip(*rounds, strict=True))
        yield "adding 1,000 documents", growth(small, large), "1.5×"

    def row_help(self) -> Iterator[Row]:
        bare, ours = medians([sys.executable, "-c", "pass"], [*UPWELL, "--help"], repeats=15)
        yield "`upwell --help`", f"{ours.seconds:.3f} s, {ours.seconds / bare.seconds:.1f}× bare Python", "0.15 s or 4×"


def main() -> None:
    rows = [name.removeprefix("row_") for name in vars(Bench) if name.startswith("row_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    arguments = parser.parse_args()
    for source in ("analytics", "tui"):  # as an installation would
        compileall.compile_dir(Path(__file__).parents[1] / source, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CONFIG_HOME": scratch, "XDG_DATA_HOME": scratch, "OPENBLAS_NUM_THREADS": "1"}
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.data, work, arguments.documents)
        print("| work | measured | target |\n| --- | --- | --- |")
        for name in arguments.rows:
            for row in getattr(bench, f"row_{name}")():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
