"""`upwell docs`."""

import click

from upwell.filters import Filters
from upwell_tui.cli.options import Input, Output, filter_options, input_options, output_options


@click.command("docs")
@output_options(top=0)
@filter_options
@input_options
def docs_command(given: Input, filters: Filters, output: Output) -> None:
    """List or export documents, copies included.

    JSON Lines holds everything, marks too, and `upwell add` reads it back.

    \b
    Example:
      upwell docs samples/demo.jsonl.gz --query 'cholera AND NOT vaccin*' --top 5
    """
    from upwell.sources.exchange import to_row

    rows = map(to_row, given.documents(filters))
    if output.format in ("table", "markdown"):
        rows = (row | {"title": row["title"] or row["text"][:200]} for row in rows)  # type: ignore[assignment]
    output.print(rows, ("date", "source", "title"))
