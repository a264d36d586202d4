"""`upwell classify` and `upwell mesh`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from upwell.errors import InputError, UsageError
from upwell.filters import LEVELS, Filters
from upwell.medical.methods import METHODS
from upwell_tui.cli.diagnostics import say, show_progress
from upwell_tui.cli.options import Input, Output, filter_options, input_options, output_options

if TYPE_CHECKING:
    from upwell.document import Document

_HEADINGS_IN_A_TABLE = 3


@click.command("classify")
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=METHODS[0],
    show_default=True,
    help="Upwell's own model, or one of the paper's three.",
)
@click.option("--first-terms", type=click.IntRange(1), metavar="N", help="With --method keyword: read only N terms.")
@click.option("--evaluate", is_flag=True, help="Score the method against the files' labels, or your corrections.")
@click.option("--label-column", default="label", metavar="NAME", show_default=True, help="What --evaluate reads.")
@output_options(top=0)
@filter_options
@input_options
def classify_command(
    given: Input,
    filters: Filters,
    output: Output,
    method: str,
    first_terms: int | None,
    evaluate: bool,
    label_column: str,
) -> None:
    """Say whether each document is medical, for which reader, and under which MeSH headings.

    The levels are non-medical, lay, general and expert; text that is not in English is unjudged.

    \b
    Example:
      upwell classify samples/demo.jsonl.gz --mesh infections --top 10
    """
    from upwell.medical.evaluating import evaluation_rows, parse_labels
    from upwell.medical.judging import check_method, judge
    from upwell.medical.rows import classification_rows

    check_method(method, first_terms or 0)
    if method != METHODS[0] and filters.levels:
        raise UsageError("--level selects by the default model's levels; leave out either it or --method.")
    if evaluate:
        documents, labels = _labelled(given, filters, label_column)
        scores = evaluation_rows(parse_labels(labels), judge(documents, method, first_terms or 0).level)
        output.print(scores, ("measure", "percent", "of", *LEVELS))
        return
    rows = classification_rows(given.documents(filters), method, first_terms or 0, show_progress)
    if output.format in ("table", "markdown"):
        rows = (row | {"mesh": "; ".join(h["name"] for h in row["mesh"][:_HEADINGS_IN_A_TABLE])} for row in rows)
    output.print(rows, ("level", "confidence", "title", "mesh"))


def _labelled(given: Input, filters: Filters, label_column: str) -> tuple[list["Document"], list[str]]:
    from upwell.sources.files import default_source

    if not given.files:
        corrected = [document for document in given.documents(filters) if document.corrected_level in LEVELS[:4]]
        return corrected, [document.corrected_level for document in corrected]
    if filters.sources:
        raise UsageError("--evaluate does not read the sources of files; leave out --source.")
    # A document has no field for a label, so it is read as the source; a row without one gets the file's name.
    try:
        documents = list(replace(given, reading=replace(given.reading, source_column=label_column)).documents(filters))
    except InputError as error:
        raise InputError(str(error).replace("--source-column", "--label-column")) from error
    blanks = {default_source(file) for file in given.files} - {*LEVELS, "medical"}
    labelled = [document for document in documents if document.source not in blanks]
    if len(labelled) < len(documents):
        say(f"Left out {len(documents) - len(labelled):,} of {len(documents):,} documents, which have no label.")
    return labelled, [document.source for document in labelled]


@click.group("mesh")
def mesh_command() -> None:
    """Look up MeSH headings, or load a newer release.

    \b
    Example:
      upwell mesh show "bird flu"
    """


@mesh_command.command("show")
@click.argument("heading", nargs=-1, required=True)
@click.option("--below", is_flag=True, help="List the headings that --mesh HEADING selects, not its terms.")
@output_options(top=0)
def show_command(heading: tuple[str, ...], below: bool, output: Output) -> None:
    """List a heading's terms with their grades: 1 not medical, 2 lay, 3 general, 4 specialist.

    \b
    Example:
      upwell mesh show "bird flu"
    """
    from upwell.medical.rows import subtree_rows, term_rows

    if below:
        output.print(subtree_rows(" ".join(heading)), ("id", "name", "trees"))
    else:
        output.print(term_rows(" ".join(heading)), ("id", "name", "term", "grade"))


@mesh_command.command("load")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def load_command(file: Path) -> None:
    """Use the descriptors in an XML file from NLM. Stored levels and headings are redone when next needed.

    \b
    Example:
      upwell mesh load desc2026.gz
    """
    from upwell.medical.releases import load_release

    loaded = load_release(file, show_progress)
    say(f"Read {loaded.read:,} descriptors: {loaded.added:,} new, {loaded.removed:,} removed, {loaded.total:,} in all.")


@mesh_command.command("reset")
def reset_command() -> None:
    """Go back to the MeSH that came with Upwell.

    \b
    Example:
      upwell mesh reset
    """
    from upwell.medical.releases import reset_release
    from upwell.medical.vocabulary import load_vocabulary

    reset_release()
    say(f"Using {load_vocabulary().release}.")
