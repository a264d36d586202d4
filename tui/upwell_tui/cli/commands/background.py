"""`upwell background build`."""

from contextlib import nullcontext
from pathlib import Path

import click

from upwell.errors import UsageError
from upwell.filters import Filters
from upwell_tui.cli.diagnostics import say, show_progress
from upwell_tui.cli.options import Input, filter_options, input_options


@click.group("background")
def background_command() -> None:
    """Make a background for `characteristic` and `bridge`.

    \b
    Example:
      upwell background build samples/demo.jsonl.gz --output demo.background
    """


@background_command.command("build")
@click.option(
    "--output", "-o", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write."
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    help="Drop terms in fewer documents. Default: 1, and one more for each 100,000 documents, up to 10.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler, such as tcp://127.0.0.1:8786.")
@filter_options
@input_options
def build_command(given: Input, filters: Filters, output: Path, min_count: int | None, scheduler: str | None) -> None:
    """Count the terms of any documents into one file.

    Files are streamed, so all of PubMed's baseline and update files fit in bounded memory. A revised PMID counts
    once, and a deleted one not at all. A cluster's workers must see the files and the output's folder at the same
    paths as this machine.

    \b
    Example:
      upwell background build samples/demo.jsonl.gz --output demo.background
    """
    from upwell.corpus.background_building import build_from_documents, build_from_files
    from upwell.corpus.backgrounds import span_of_years
    from upwell.corpus.cluster import on_cluster
    from upwell.text.plurals import counted
    from upwell.workers import map_in_processes

    if given.files and filters == Filters(tz=filters.tz):
        with on_cluster(scheduler) if scheduler else nullcontext(map_in_processes) as mapper:
            built = build_from_files(given.files, output, given.reading, min_count, show_progress, mapper)
    elif scheduler:
        raise UsageError("A cluster counts whole files; name some, and leave out the filters.")
    else:
        built = build_from_documents(given.open().select(filters).documents(), output, min_count, show_progress)
    for message in built.messages:
        say(message)
    extent, years = built.extent, span_of_years(built.extent.years)
    say(
        f"wrote {output}: {counted(extent.documents, 'document')}{years and ' of '}{years}, {built.terms:,} terms"
        + (f" that are in {extent.min_count} or more" if extent.min_count > 1 else "")
        + (f"; left out {built.superseded:,} revised, deleted or repeated" if built.superseded else "")
    )
