"""Everything that goes to stderr, and the exit codes."""

import sys
import time
from enum import IntEnum

import click


class Exit(IntEnum):
    FAILURE = 1
    USAGE = 2
    ALERT = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def say(message: str) -> None:
    """Tell the user something that is not a result. It may quote a file, so control characters are dropped."""
    clear_progress()
    click.echo("upwell: " + "".join(c if c.isprintable() else " " for c in message), err=True)


class _ProgressLine:
    """One line on a terminal, redrawn in place; work that ends quickly never shows it."""

    _REDRAW_SECONDS = 0.3

    def __init__(self) -> None:
        self._stage = ""
        self._stage_began = self._drawn_at = time.monotonic()
        self._visible = False

    def show(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._stage_began = stage, now
        if now - self._drawn_at < self._REDRAW_SECONDS or not sys.stderr.isatty():
            return
        line = f"{stage}: {done:,}"
        if total and done:
            line = f"{stage}: {done / total:.0%}, about {(now - self._stage_began) * (total - done) / done:.0f} s left"
        click.echo(f"\r{line}\x1b[K", err=True, nl=False)
        self._drawn_at, self._visible = now, True

    def clear(self) -> None:
        if self._visible:
            click.echo("\r\x1b[K", err=True, nl=False)
            self._visible = False


_line = _ProgressLine()
show_progress = _line.show
clear_progress = _line.clear
