"""Where the documents come from."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from upwell.corpus import Corpus
from upwell.progress import Progress
from upwell.sources.files import Report
from upwell.sources.options import ReadOptions


@dataclass(frozen=True)
class Origin:
    title: str
    open: Callable[[Progress, Report], Corpus]


def library_origin(folder: str | Path | None) -> Origin:
    return Origin("Library", lambda progress, _: Corpus.from_library(folder, progress=progress, isolate=True))


def files_origin(paths: tuple[str, ...], options: ReadOptions) -> Origin:
    def read(progress: Progress, report: Report) -> Corpus:
        return Corpus.from_files(paths, options, progress=progress, report=report, isolate=True)

    first = "Standard input" if paths[0] == "-" else Path(paths[0]).name
    return Origin(first + (f" and {len(paths) - 1} more" if paths[1:] else ""), read)


def demo_origin(now: datetime | None = None) -> Origin:
    def read(progress: Progress, _: Report) -> Corpus:
        from upwell.sources.demo import demo_documents

        return Corpus.from_documents(demo_documents(now or datetime.now(UTC)), progress=progress)

    return Origin("Demo: invented news", read)
