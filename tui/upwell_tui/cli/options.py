"""Options that mean the same on every command, declared once."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import click

from upwell.filters import LEVELS, Filters
from upwell.scoring import BURST, SENSITIVITIES, STATISTICS, Scoring
from upwell_tui.cli.diagnostics import say, show_progress
from upwell_tui.cli.families import Command, Decorator, option_family
from upwell_tui.cli.output import FORMATS, Row, print_rows
from upwell_tui.cli.reading_options import reading_options

if TYPE_CHECKING:
    from upwell.corpus import Corpus
    from upwell.document import Document
    from upwell.sources.options import ReadOptions


@dataclass(frozen=True)
class Output:
    format: str
    top: int  # 0 is all

    def print(self, rows: Iterable[Row], columns: Sequence[str]) -> None:
        print_rows(islice(rows, self.top or None), self.format, columns)


@dataclass(frozen=True)
class Input:
    """The files named on the command line, or else the library."""

    files: tuple[str, ...]
    library: str | None
    reading: "ReadOptions"

    def open(self) -> "Corpus":
        from upwell.workers import RARE_COLLECTION

        gc.set_threshold(RARE_COLLECTION)
        from upwell.corpus import Corpus

        if self.files:
            return Corpus.from_files(self.files, self.reading, progress=show_progress, report=say)
        return Corpus.from_library(self.library, progress=show_progress)

    def documents(self, filters: Filters) -> Iterator["Document"]:
        """Every document that passes the filters, copies included. Unfiltered files need no index."""
        from upwell.corpus.corpus import read_files

        filters = replace(filters, keep_duplicates=True)
        if self.files and filters == Filters(keep_duplicates=True, tz=filters.tz):
            return iter(list(read_files(self.files, self.reading, say)))
        return self.open().select(filters).documents()


library_option: Decorator = click.option(
    "--library",
    type=click.Path(file_okay=False),
    help="The library's folder. Default: UPWELL_LIBRARY, else your data folder.",
)


def input_options(command: Command) -> Command:
    """FILE arguments, --library and the reading options, passed as `given: Input`."""
    files = click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(allow_dash=True, readable=False))
    return reading_options(option_family("given", Input, files, library_option)(command))


def output_options(top: int = 25, formats: Sequence[str] = FORMATS) -> Decorator:
    """--format and --top, passed as `output: Output`."""
    return option_family(
        "output",
        Output,
        click.option("--format", type=click.Choice(formats, case_sensitive=False), default=formats[0]),
        click.option("--top", type=click.IntRange(0), default=top, show_default=True, help="Rows to print; 0 is all."),
    )


def _saved_zone() -> str:
    from upwell.settings import load_settings

    return load_settings().tz


# Passed as `filters: Filters`.
filter_options = option_family(
    "filters",
    Filters,
    click.option("--since", metavar="WHEN", help="A date, or a span back from the end such as 12h, 3d, 2w or 6mo."),
    click.option("--until", metavar="WHEN", help="The last date to include; nothing later is used."),
    click.option("--source", "sources", metavar="NAME", multiple=True, help="Only this publisher. Repeat for more."),
    click.option(
        "--level",
        "levels",
        type=click.Choice(("medical", *LEVELS), case_sensitive=False),
        multiple=True,
        help="Only this medical level. Repeat for more.",
    ),
    click.option("--mesh", metavar="HEADING", multiple=True, help="Only this MeSH heading and those below it."),
    click.option("--query", default="", help='Words, "phrases", prefix*, AND, OR, NOT, and fields such as source:.'),
    click.option("--keep-duplicates", is_flag=True, help="Count every copy of a text."),
    click.option(
        "--tz", default=_saved_zone, metavar="ZONE", help="Where days begin, such as Europe/Paris. Default: UTC."
    ),
)


sensitivity_option: Decorator = click.option(
    "--sensitivity",
    type=click.Choice(SENSITIVITIES, case_sensitive=False),
    help="How readily a story alerts. Default: your setting, else normal.",
)


def require_burst(scoring: Scoring) -> None:
    if scoring.statistic != BURST:
        raise click.UsageError("Stories use the burst statistic; for the paper's five, use `upwell terms` or `groups`.")


# Passed as `scoring: Scoring`.
scoring_options = option_family(
    "scoring",
    Scoring,
    click.option("--bin", metavar="WIDTH", help="Such as 12h, 1d, 1w, 1mo, 3mo or 1y. Default: chosen from the data."),
    click.option("--window", type=click.IntRange(1), help="Bins in the baseline. Default: chosen from the data."),
    click.option(
        "--statistic",
        type=click.Choice(STATISTICS, case_sensitive=False),
        default=BURST,
        show_default=True,
        help="Upwell's own, or for terms and groups one of the surprise paper's five.",
    ),
)
