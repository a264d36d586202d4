"""`upwell docs`."""

import sys
from itertools import islice

import click

from upwell.filters import Filters
from upwell_tui.cli.diagnostics import clear_progress
from upwell_tui.cli.options import Input, Output, filter_options, input_options, output_options
from upwell_tui.cli.output import FORMATS


@click.command("docs")
@output_options(top=0, formats=(*FORMATS, "ris"))
@filter_options
@input_options
def docs_command(given: Input, filters: Filters, output: Output) -> None:
    """List or export documents, copies included.

    JSON Lines holds everything, marks too, and `upwell add` reads it back. Markdown has links, and RIS is for reference
    managers.

    \b
    Example:
      upwell docs samples/demo.jsonl.gz --query 'cholera AND NOT vaccin*' --top 5
      upwell docs --query is:starred --format ris
    """
    from upwell_tui.exporting import write_documents

    documents = islice(given.documents(filters), output.top or None)
    clear_progress()
    write_documents(documents, output.format, sys.stdout)
