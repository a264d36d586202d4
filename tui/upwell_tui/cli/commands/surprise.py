"""`upwell terms`, `related`, `profile` and `groups`."""

from functools import partial
from typing import TYPE_CHECKING

import click

from upwell.filters import Filters
from upwell.scoring import AGGREGATES, GROUPINGS, RELATIONS, Scoring
from upwell.text.plurals import counted
from upwell_tui.cli.diagnostics import clear_progress, say, show_progress
from upwell_tui.cli.options import Input, Output, filter_options, input_options, output_options, scoring_options

if TYPE_CHECKING:
    from upwell.corpus import Selection
    from upwell.index.timeline import Timeline


def describe_bins(selection: "Selection", timeline: "Timeline", window: int | None = None) -> None:
    """Say what was chosen, and what could not be placed in time."""
    placed = int(timeline.volume.sum())
    message = f"{counted(placed, 'document')} in {counted(len(timeline), 'bin')} of {timeline.width.in_words()}"
    message += f", window {window}" if window else ""
    if left_out := int((selection.chosen & selection.history & ~timeline.placed).sum()):
        message += f"; left out {left_out:,} whose dates are missing, in the future or too coarse"
    say(message)


@click.command("terms")
@scoring_options
@output_options()
@filter_options
@input_options
def terms_command(given: Input, filters: Filters, scoring: Scoring, output: Output) -> None:
    """Rank surprising words and phrases.

    --since picks the period to score; earlier documents stay as the baseline.

    \b
    Example:
      upwell terms samples/demo.jsonl.gz --statistic likelihood --bin 1d --window 14
    """
    from upwell.corpus.terms import rank_terms, term_rows

    selection = given.open().select(filters)
    ranking = rank_terms(selection, scoring, output.top, show_progress)
    rows = list(term_rows(selection, ranking, show_progress))
    describe_bins(selection, ranking.timeline, ranking.window)
    if not rows:
        say("Nothing unusual.")
    output.print(rows, ("term", "score", "peak", "count", "expected", "direction", "topicality"))


@click.command("related")
@click.argument("term")
@click.option(
    "--by",
    type=click.Choice(RELATIONS, case_sensitive=False),
    default="time",
    show_default=True,
    help="Like profiles, or found in the same documents.",
)
@click.option("--curve", is_flag=True, help="Chart the sorted distances above the table.")
@scoring_options
@output_options()
@filter_options
@input_options
def related_command(
    term: str, by: str, curve: bool, given: Input, filters: Filters, scoring: Scoring, output: Output
) -> None:
    """List the terms nearest to TERM, by 1 - |correlation|.

    A negative correlation means that one falls as the other rises. `together` counts the documents with both.

    \b
    Example:
      upwell related cholera samples/demo.jsonl.gz --curve
    """
    from upwell.corpus.related import related_terms

    selection = given.open().select(filters)
    related = related_terms(selection, selection.term(term), by, scoring, output.top, show_progress)
    if curve and related and output.format == "table":
        from upwell_tui.charts import distance_chart, print_chart

        clear_progress()
        distances = sorted(other.distance for other in related)
        print_chart(partial(distance_chart, distances))
    output.print((other.row() for other in related), ("term", "distance", "correlation", "together", "documents"))


@click.command("profile")
@click.argument("term")
@scoring_options
@output_options(top=0)
@filter_options
@input_options
def profile_command(term: str, given: Input, filters: Filters, scoring: Scoring, output: Output) -> None:
    """Chart the documents with TERM over time.

    The other formats give each bin's count and the five statistics.

    \b
    Example:
      upwell profile cholera samples/demo.jsonl.gz --bin 1d
    """
    from upwell.corpus.terms import profile_rows

    selection = given.open().select(filters)
    chosen, timeline = selection.term(term), selection.timeline(scoring.width, history=False)
    rows = profile_rows(selection, chosen, scoring)
    describe_bins(selection, timeline)
    if output.format == "table":
        from upwell_tui.charts import print_profile

        print_profile(chosen.text, timeline, [row["count"] for row in rows])
    else:
        output.print(rows, list(rows[0])[1:])


@click.command("groups")
@click.option("--method", type=click.Choice(GROUPINGS, case_sensitive=False), default=GROUPINGS[0], show_default=True)
@click.option("--size", type=click.IntRange(2, 100), default=5, show_default=True, help="For the correlation method.")
@click.option(
    "--aggregate",
    type=click.Choice(AGGREGATES, case_sensitive=False),
    default=AGGREGATES[0],
    show_default=True,
    help="How a group's profiles become one.",
)
@scoring_options
@output_options()
@filter_options
@input_options
def groups_command(
    method: str, size: int, aggregate: str, given: Input, filters: Filters, scoring: Scoring, output: Output
) -> None:
    """Rank groups of words that rise and fall together.

    \b
    Example:
      upwell groups samples/demo.jsonl.gz --method correlation --size 4
    """
    from upwell.corpus.groups import rank_groups

    selection = given.open().select(filters)
    found = rank_groups(selection, scoring, output.top, show_progress, method=method, aggregate=aggregate, size=size)
    describe_bins(selection, found.timeline, found.window)
    if not found.groups:
        say("No words rise and fall together closely enough; try --method correlation.")
    output.print((group.row(found.timeline) for group in found.groups), ("score", "peak", "count", "expected", "terms"))
