"""`upwell [FILE...]` and `upwell demo`: the app."""

import gc
import os
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from upwell.errors import UpwellError
from upwell.filters import Filters
from upwell.scoring import Scoring
from upwell_tui.cli.options import Input, filter_options, input_options, scoring_options

if TYPE_CHECKING:
    from upwell_tui.model.origin import Origin

_SWITCH_SECONDS = 0.0002  # how long a scoring thread may keep a key press waiting, each time that they meet
_NO_TERMINAL = "The app needs a terminal; use `ssh -t`, or `upwell stories` or `upwell digest` for plain output."

_ascii_option = click.option(
    "--ascii", "is_ascii", is_flag=True, help="Draw with ASCII only. Automatic outside UTF-8 locales."
)


@click.command("browse")
@_ascii_option
@scoring_options
@filter_options
@input_options
def browse_command(given: Input, filters: Filters, scoring: Scoring, is_ascii: bool) -> None:
    """Open the app on files, or on your library. The word `browse` may be left out.

    \b
    Example:
      upwell samples/demo.jsonl.gz
    """
    from upwell_tui.model.origin import files_origin, library_origin

    origin = files_origin(given.files, given.reading) if given.files else library_origin(given.library)
    if "-" in given.files or (given.files and not _has_terminal()):
        corpus = given.open()
        origin = replace(origin, open=lambda progress, report: corpus)
    if "-" in given.files:
        _take_keys_from_terminal()
    _run(origin, filters, scoring, is_ascii)


@click.command("demo")
@_ascii_option
@scoring_options
@filter_options
def demo_command(filters: Filters, scoring: Scoring, is_ascii: bool) -> None:
    """Open the app on ten weeks of invented news. Nothing is saved.

    \b
    Example:
      upwell demo
    """
    from upwell_tui.model.origin import demo_origin

    _run(demo_origin(), filters, scoring, is_ascii)


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _take_keys_from_terminal() -> None:
    """Standard input held the documents."""
    try:
        os.dup2(os.open("/dev/tty", os.O_RDWR), 0)
    except OSError:
        raise UpwellError(_NO_TERMINAL) from None


def _run(origin: "Origin", filters: Filters, scoring: Scoring, is_ascii: bool) -> None:
    if not _has_terminal():
        raise UpwellError(_NO_TERMINAL)
    gc.disable()  # collections would only walk, again and again, what the imports make
    from upwell.settings import load_settings
    from upwell_tui.app import UpwellApp
    from upwell_tui.model.question import Question
    from upwell_tui.plain import needs_ascii

    gc.freeze()
    gc.enable()
    settings = load_settings()
    settings = replace(settings, ascii=is_ascii or settings.ascii or needs_ascii())
    view = "terms" if scoring.statistic != Scoring().statistic else ""
    app = UpwellApp(origin, Question(view, filters, scoring, settings.sensitivity), settings)
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Without mouse reporting, the terminal's own selection copies links and text.
    if error := app.run(mouse=False):
        raise error
    if app.return_code:
        raise click.exceptions.Exit(app.return_code)
