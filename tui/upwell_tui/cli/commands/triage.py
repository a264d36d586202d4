"""Marks, mutes and watches from scripts."""

import sys
from typing import TYPE_CHECKING, Literal

import click

from upwell.errors import UpwellError
from upwell.filters import LEVELS, Filters
from upwell_tui.cli.diagnostics import say, show_progress
from upwell_tui.cli.options import Output, filter_options, library_option, output_options

if TYPE_CHECKING:
    from upwell.triage.desk import Desk

_MARKS = ("read", "unread", "star", "unstar", *(level for level in LEVELS if level != "unjudged"), "judged", "undo")


def _desk(library: str | None) -> "Desk":
    from upwell.corpus import Corpus
    from upwell.settings import load_settings
    from upwell.triage.desk import Desk

    return Desk(Corpus.from_library(library, progress=show_progress), tz=load_settings().tz)


@click.command("mark")
@click.argument("mark", metavar="MARK", type=click.Choice(_MARKS, case_sensitive=False))
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Every document in the library.")
@filter_options
@library_option
def mark_command(mark: str, ids: tuple[str, ...], everything: bool, filters: Filters, library: str | None) -> None:
    """Mark documents and their copies.

    MARK is read, unread, star or unstar; or a corrected level (non-medical, lay, general or expert), or judged to
    withdraw one. `upwell mark undo` takes back the latest mark, mute or watch.

    Choose documents with the filters, or by the ids that `upwell docs --format csv` gives; `-` reads ids from standard
    input, one a line.

    \b
    Examples:
      upwell mark star --query cholera --since 7d
      upwell mark read --all
    """
    from upwell.text.cleaning import one_line
    from upwell.triage.choosing import chosen_numbers

    is_chosen = bool(ids) or everything or filters != Filters(keep_duplicates=filters.keep_duplicates, tz=filters.tz)
    if is_chosen == (mark == "undo"):
        raise click.UsageError("Undo takes no documents." if is_chosen else "Give ids, a filter, or --all.")
    desk = _desk(library)
    if mark == "undo":
        if not (undone := desk.undo()):
            raise UpwellError("There is nothing to undo.")
        say(f"{undone.said}.")
        return
    named = [one_line(line) for given in ids for line in (sys.stdin if given == "-" else [given]) if line.strip()]
    numbers = chosen_numbers(desk.corpus.select(filters), named if ids else None)
    if mark in ("read", "unread"):
        act = desk.mark_read(numbers, mark == "read")
    elif mark in ("star", "unstar"):
        act = desk.star(numbers, mark == "star")
    else:
        act = desk.correct_level(numbers, "" if mark == "judged" else mark)
    say(f"{act.said}.")


def _rule_command(action: Literal["mute", "watch"], help_text: str) -> click.Command:
    @click.command(action, help=help_text)
    @click.argument("term", nargs=-1, metavar="[TERM]...")
    @click.option("--source", metavar="NAME", multiple=True, help="A publisher or a subscription.")
    @click.option("--mesh", metavar="HEADING", multiple=True, help="A MeSH heading and those below it.")
    @click.option("--query", multiple=True, help="Whatever a search finds.")
    @click.option("--for", "lasting", metavar="WHEN", default="", help="A span such as 7d, or a last date.")
    @click.option("--remove", is_flag=True, help=f"End the {action}.")
    @output_options(top=0)
    @library_option
    def command(lasting: str, remove: bool, output: Output, library: str | None, **kinds: tuple[str, ...]) -> None:
        subjects = [(kind, value) for kind, values in kinds.items() for value in values]
        if (remove or lasting) and not subjects:
            raise click.UsageError("Give a term, --source, --mesh or --query.")
        desk = _desk(library)
        for kind, value in subjects:
            act = desk.remove_rule(action, kind, value) if remove else desk.add_rule(action, kind, value, lasting)
            say(f"{act.said}.")
        if not subjects:
            effects, unread = desk.effects(), desk.unread()
            listed = effects.mutes if action == "mute" else effects.watches
            output.print((effect.row(unread) for effect in listed), ("kind", "value", "documents", "unread", "expires"))
            for problem in filter(None, (effect.problem for effect in listed)):
                say(problem)
            if not listed:
                say(f"There is no {action} yet; add one with `upwell {action} TERM`.")

    return command


mute_command = _rule_command(
    "mute",
    """Hide a term, source or heading from the app and the digest.

    Nothing is deleted. Without arguments it lists the mutes, and how many documents each hides.

    \b
    Examples:
      upwell mute 'world cup' --for 4w
      upwell mute --remove 'world cup'
    """,
)
watch_command = _rule_command(
    "watch",
    """Bring forward every new mention of a term, source or heading.

    One mention is enough. Without arguments it lists the watches.

    \b
    Examples:
      upwell watch marburg 'bird flu' 'vaccin*'
      upwell watch --mesh 'Hemorrhagic Fevers, Viral'
    """,
)
