"""`upwell digest`."""

import sys

import click

from upwell.filters import Filters
from upwell.scoring import SENSITIVITIES, Scoring
from upwell_tui.cli.diagnostics import Exit, clear_progress, say, show_progress
from upwell_tui.cli.options import (
    Input,
    Output,
    filter_options,
    input_options,
    output_options,
    require_burst,
    scoring_options,
)
from upwell_tui.cli.output import FORMATS, print_rows


@click.command("digest")
@click.option("-q", "--quiet", is_flag=True, help="Print nothing unless there is an alert or a watched item.")
@click.option("--exit-code", is_flag=True, help="Exit with 3 if there is an alert or a watched item.")
@click.option("--peek", is_flag=True, help="Remember nothing, so that the next digest tells it all again.")
@click.option("--ascii", is_flag=True, help="Write only ASCII. Automatic outside UTF-8 locales.")
@click.option("--sensitivity", type=click.Choice(SENSITIVITIES, case_sensitive=False), help="How readily to alert.")
@output_options(top=5, formats=("text", *FORMATS))
@filter_options
@scoring_options
@input_options
def digest_command(
    given: Input,
    filters: Filters,
    scoring: Scoring,
    output: Output,
    quiet: bool,
    exit_code: bool,
    peek: bool,
    ascii: bool,
    sensitivity: str | None,
) -> int:
    """Tell what is new since the last digest.

    It gives every alert, new items on what you watch, the --top other stories, and failing sources. An alert comes
    again only if it has grown. With --since, --until or files it replays that period, and remembers nothing.

    \b
    Examples:
      upwell digest samples/demo.jsonl.gz
      upwell fetch; upwell digest --quiet
    """
    from upwell.settings import load_settings
    from upwell.triage.desk import Desk
    from upwell.triage.digest import make_digest
    from upwell_tui.digest_layout import MarkdownLayout, TextLayout
    from upwell_tui.plain import needs_ascii

    require_burst(scoring)
    settings = load_settings()
    digest = make_digest(
        Desk(given.open(), tz=filters.tz),
        filters,
        scoring,
        top=output.top,
        sensitivity=sensitivity or settings.sensitivity,
        is_check=quiet,
        progress=show_progress,
    )
    clear_progress()
    if quiet and not digest.has_alert:
        pass
    elif output.format in ("text", "table", "markdown"):
        layout = MarkdownLayout if output.format == "markdown" else TextLayout
        sys.stdout.writelines(f"{line}\n" for line in layout(ascii or settings.ascii or needs_ascii()).lines(digest))
    else:
        rows = list(digest.rows())
        blank = dict.fromkeys(key for row in rows for key in row) if output.format == "csv" else {}
        print_rows((blank | row for row in rows), output.format, ("kind", "alert"))
        if digest.note:
            say(digest.note)
    # An alert that could not be written must come again.
    sys.stdout.flush()
    if not peek:
        digest.remember()
    return Exit.ALERT if exit_code and digest.has_alert else 0
