"""Options that say how to read a file."""

import click

from upwell.sources.options import ReadOptions
from upwell_tui.cli.families import option_family

# Passed as `reading: ReadOptions`.
reading_options = option_family(
    "reading",
    ReadOptions,
    *(
        click.option(f"--{field}-column", metavar="NAME", help=f"The column or JSON key that holds the {field}.")
        for field in ("title", "text", "date", "source", "url", "id")
    ),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
        help="How to read dates such as 03/04/2024, if the file does not settle it.",
    ),
    click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
    click.option("--encoding", help="The file's character set, if not UTF-8, UTF-16 or Windows-1252."),
)
