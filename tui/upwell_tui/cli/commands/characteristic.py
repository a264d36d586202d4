"""`upwell characteristic` and `bridge`."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from upwell.criteria import CUTOFF, FACETS, SORTS, Criteria
from upwell.errors import UsageError
from upwell.filters import Filters
from upwell_tui.cli.diagnostics import say, show_progress
from upwell_tui.cli.families import option_family
from upwell_tui.cli.options import Input, Output, filter_options, input_options, library_option, output_options
from upwell_tui.cli.output import Row
from upwell_tui.cli.reading_options import reading_options

if TYPE_CHECKING:
    from upwell.corpus import Selection
    from upwell.corpus.backgrounds import Choice
    from upwell.corpus.characteristic import Characteristics
    from upwell.sources.options import ReadOptions

_FOR_PEOPLE = ("table", "markdown")
_LIKE_A_FILE_NAME = re.compile(r"-|[.~]*/\S*|[^\s:\"]+\.[A-Za-z]{2,6}")

_background_option = click.option(
    "--background",
    metavar="FILE|rest|built-in",
    help="Documents or a built background. Default: the rest of the library for a slice of it, else built-in.",
)
_test_options = (
    click.option("--cutoff", type=float, default=CUTOFF, show_default=True, help="Terms must have a p below this."),
    click.option("--min-count", type=click.IntRange(1), help="Documents a term must be in. Default: 3, or 2 of 25."),
    click.option(
        "--category",
        default="",
        metavar="NAME",
        help="Only MeSH terms: mesh for any, diseases, drugs, organisms, places... or a heading.",
    ),
)
_sort_option = click.option("--sort", type=click.Choice(SORTS, case_sensitive=False), default=SORTS[0])


@click.command("characteristic")
@_background_option
@click.option(
    "--show",
    type=click.Choice(("terms", "themes", "query", "sections"), case_sensitive=False),
    default="terms",
    help="The terms; the documents grouped under them; a PubMed query made of them; or where they stand.",
)
@click.option("--by", type=click.Choice(FACETS, case_sensitive=False), help="A few terms for each, against the others.")
@option_family("criteria", Criteria, *_test_options, _sort_option)
@output_options()
@filter_options
@input_options
def characteristic_command(
    given: Input,
    filters: Filters,
    criteria: Criteria,
    output: Output,
    background: str | None,
    show: str,
    by: str | None,
) -> None:
    """List the terms that set some documents apart.

    f counts the documents with a term; F counts them in the background too. p is the chance of so many, and fdr the
    share of false finds in the list down to there. * marks a term in both the title and the text of one document.
    +2 says that two fragments are folded under a phrase; the formats for programs list them too.

    \b
    Examples:
      upwell characteristic samples/demo.jsonl.gz --query cholera --background rest
      upwell characteristic samples/demo.jsonl.gz --by source
    """
    from upwell.corpus.characteristic import characterise

    if by and show != "terms":
        raise UsageError(f"--by lists terms, not {show}; choose one group with a filter such as --source instead.")
    selection = given.open().select(filters)
    against = _opened(background, given.files, given.reading)
    if by:
        _print_thumbnails(selection, by, against, criteria, output)
        return
    found = characterise(selection, against, criteria, show_progress)
    say(found.describe() + _copies_note(selection))
    {"terms": _print_terms, "themes": _print_themes, "query": _print_query, "sections": _print_sections}[show](
        found, output
    )


def _opened(background: str | None, files: Sequence[str], reading: "ReadOptions") -> "Choice":
    """Options such as --text-column are for the literature, and so for a background only if it is the same kind."""
    from upwell.corpus.backgrounds import open_background

    is_alike = not files or Path(background or "").suffix in {Path(file).suffix for file in files}
    return open_background(background, show_progress, reading if is_alike else None)


def _copies_note(selection: "Selection") -> str:
    import numpy as np

    counted = selection.index.with_copies(np.flatnonzero(selection.chosen))
    copies = int(selection.matching[counted].sum()) - len(selection)
    return f"; copies left out: {copies:,}" if copies and not selection.filters.keep_duplicates else ""


def _print_terms(found: "Characteristics", output: Output) -> None:
    from upwell.characteristic.significance import written_p
    from upwell.corpus.characteristic import characteristic_rows

    rows = characteristic_rows(found, output.top, fold=output.format in _FOR_PEOPLE)
    if output.format not in _FOR_PEOPLE:
        output.print(rows, ("term", "f", "F", "expected", "ratio", "log10_p"))
        return
    p = "corrected p" if found.criteria.sort == "corrected" else "p"
    for row in rows:
        row["term"] += " *" * row["regularised"] + (f" +{len(row['fragments'])}" if row["fragments"] else "")
        row |= {"p": written_p(row["log10_p"]), "corrected p": written_p(row["log10_p_corrected"])}
        row["fdr"] = "<0.001" if row["log10_q"] < -3 else f"{10 ** row['log10_q']:.3f}"
    output.print(rows, ("term", "f", "F", "expected", "ratio", p, "fdr"))


def _print_themes(found: "Characteristics", output: Output) -> None:
    from upwell.corpus.themes import find_themes, theme_rows

    rows = theme_rows(found.selection, find_themes(found, output.top))
    if output.format in _FOR_PEOPLE:
        rows = [row | {"theme": row["theme"] or "(the others)"} for row in rows]
    replace(output, top=0).print(rows, ("theme", "documents", "example"))


def _print_query(found: "Characteristics", output: Output) -> None:
    from upwell.corpus.boolean_query import boolean_query

    query = boolean_query(found)
    say(query.describe())
    if output.format == "table":
        click.echo(query.pubmed)
    else:
        output.print([query.row()], ("query", "coverage", "precision"))


def _print_sections(found: "Characteristics", output: Output) -> None:
    from upwell.corpus.sections import section_rows

    rows = section_rows(found, show_progress)
    if output.format in _FOR_PEOPLE:
        rows = [row | {"mean_p": None if row["mean_p"] is None else f"{row['mean_p']:.1e}"} for row in rows]
    output.print(rows, ("section", "terms", "characteristic", "density", "coverage", "mean_f", "mean_p"))


def _print_thumbnails(
    selection: "Selection", facet: str, background: "Choice", criteria: Criteria, output: Output
) -> None:
    from upwell.corpus.thumbnails import find_thumbnails, thumbnail_rows

    found = find_thumbnails(selection, facet, background, criteria, output.top, show_progress)
    say(found.describe())
    output.print(thumbnail_rows(found), (facet, "documents", "terms"))


@click.command("bridge")
@click.argument("a")
@click.argument("c")
@_background_option
@option_family("criteria", Criteria, *_test_options)
@output_options()
@filter_options
@library_option
@reading_options
def bridge_command(
    a: str,
    c: str,
    background: str | None,
    criteria: Criteria,
    output: Output,
    filters: Filters,
    library: str | None,
    reading: "ReadOptions",
) -> None:
    """List the terms that link two literatures.

    A and C are each a file, or a query on the library. Terms characteristic of exactly one come first: those of both
    are probably well known. The formats for programs cite three documents from each side.

    \b
    Example:
      upwell bridge samples/example.csv samples/demo.jsonl.gz
    """
    from upwell.corpus.bridge import bridge_rows, find_bridge

    open_library = cache(Input((), library, reading).open)

    def literature(given: str) -> "Selection":
        if os.path.lexists(given) or _LIKE_A_FILE_NAME.fullmatch(given):
            return Input((given,), None, reading).open().select(filters)
        return open_library().select(replace(filters, query=f"({given}) ({filters.query})" if filters.query else given))

    bridge = find_bridge(literature(a), literature(c), _opened(background, (a, c), reading), criteria, show_progress)
    say(bridge.describe())
    rows = bridge_rows(bridge, output.top, fold=output.format in _FOR_PEOPLE)
    if output.format in _FOR_PEOPLE:
        lines = [_bridge_line(row, side) for row in rows for side in "ac"]
        replace(output, top=0).print(lines, ("term", "of", "in", "documents", "example"))
    else:
        output.print(rows, ("term", "characteristic_of", "f_a", "f_c"))


def _bridge_line(row: Row, side: str) -> Row:
    """A line for each side leaves room to read a title."""
    heading = {"term": row["term"], "of": row["characteristic_of"]} if side == "a" else {"term": "", "of": ""}
    examples = [document["title"] for document in row[f"documents_{side}"]]
    return heading | {"in": side.upper(), "documents": row[f"f_{side}"], "example": examples[:1]}
