"""`upwell stories`."""

import shutil
import sys
from collections.abc import Iterator

import click

from upwell.filters import Filters
from upwell.scoring import Scoring
from upwell_tui.cli.commands.surprise import describe_bins
from upwell_tui.cli.diagnostics import say, show_progress
from upwell_tui.cli.options import (
    Input,
    Output,
    filter_options,
    input_options,
    output_options,
    require_burst,
    scoring_options,
    sensitivity_option,
)
from upwell_tui.cli.output import Row


@click.command("stories")
@click.option("--fading", is_flag=True, help="List topics that were steady and then fell away.")
@sensitivity_option
@scoring_options
@output_options()
@filter_options
@input_options
def stories_command(
    fading: bool, sensitivity: str | None, given: Input, filters: Filters, scoring: Scoring, output: Output
) -> None:
    """Rank events, one row each, best first.

    --since asks what is rising in that period, against the history before it. With --until, nothing later is used, so
    any past morning can be replayed. A ! marks an alert.

    \b
    Example:
      upwell stories samples/demo.jsonl.gz --since 7d
    """
    from upwell.corpus.stories import find_stories
    from upwell.settings import load_settings

    require_burst(scoring)
    selection = given.open().select(filters)
    sensitivity = sensitivity or load_settings().sensitivity
    found = find_stories(selection, scoring, output.top, show_progress, sensitivity=sensitivity, fading=fading)
    rows = [story.row(found.timeline) for story in found.stories]
    describe_bins(selection, found.timeline, scoring.window)
    if not rows:
        say("Nothing has faded." if fading else "Nothing unusual.")
    if output.format == "table":
        for rank, row in enumerate(rows, 1):
            click.echo("\n".join(_fitted(line) for line in _lines(rank, row)))
    else:
        output.print(rows, ("terms", "headline", "start", "peak", "end", "shape", "status", "alert", "reason"))


def _lines(rank: int, row: Row) -> Iterator[str]:
    """Several lines to a story, since one would leave no room for the headline in 80 columns."""
    days = row["start"] if row["start"] == row["end"] else f"{row['start']} to {row['end']}, peak {row['peak']}"
    kind = row["shape"] if row["status"] == "over" else f"{row['status']} {row['shape']}"
    yield f"{rank:>3}{'!' if row['alert'] else ' '} {', '.join(row['terms'])}"
    yield f"     {row['headline']}"
    yield f"     {days}: {kind}"
    yield f"     {row['reason']}"


def _fitted(line: str) -> str:
    from rich.cells import cell_len, set_cell_size

    width = shutil.get_terminal_size().columns
    return set_cell_size(line, width - 2) + ".." if sys.stdout.isatty() and cell_len(line) > width else line
