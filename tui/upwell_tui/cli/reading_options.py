"""Options that say how to read a file."""

import click

from upwell.sources.options import ReadOptions
from upwell_tui.cli.families import option_family

# Passed as `reading: ReadOptions`.
reading_options = option_family(
    "reading",
    ReadOptions,
    click.option("--encoding", help="The file's character set, if not UTF-8, UTF-16 or Windows-1252."),
)
