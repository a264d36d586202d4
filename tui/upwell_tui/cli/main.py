"""The `upwell` command: finds a subcommand, runs it, and turns failures into exit codes."""

import errno
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from upwell.errors import UpwellError, UsageError
from upwell.version import __version__
from upwell_tui.cli.diagnostics import Exit, clear_progress, say

# Command name: the module of upwell_tui.cli.commands that defines it as `<name>_command`. Listed in this order.
COMMANDS = {
    "browse": "browse",
    "demo": "browse",
    "stories": "stories",
    "terms": "surprise",
    "related": "surprise",
    "profile": "surprise",
    "groups": "surprise",
    "characteristic": "characteristic",
    "bridge": "characteristic",
    "background": "background",
    "classify": "medical",
    "mesh": "medical",
    "docs": "docs",
    "add": "library",
    "fetch": "library",
    "sources": "library",
    "remove": "library",
    "digest": "digest",
    "mark": "triage",
    "mute": "triage",
    "watch": "triage",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"upwell_tui.cli.commands.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Without a command's name, open the app. A bare word that is no file is taken for a mistyped command."""
        first = args[0] if args else ""
        is_mistyped = first.isalpha() and not os.path.lexists(first)
        if not (ctx.resilient_parsing or is_mistyped or first in (*COMMANDS, "--help", "-h", "--version")):
            args = ["browse", *args]
        elif is_mistyped and first not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            nearest = "".join(f"; did you mean {name}?" for name in get_close_matches(first, COMMANDS, 1)) or "."
            ctx.fail(f"{first!r} is neither a command nor a file{nearest}")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT):
                raise
            # Python flushes stdout again on the way out, which would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno == errno.EPIPE:
                ctx.exit(Exit.BROKEN_PIPE)
            raise UpwellError("The output is incomplete because the disk is full; free some space.") from None
        return result


@click.group("upwell", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="upwell")
def upwell_command() -> None:
    """Show what is rising in a stream of text.

    With FILE arguments a command works on those files alone; without them, on your library. `upwell [FILE...]` opens
    the app.

    \b
    Example:
      upwell demo
    """


def main() -> None:
    # Nothing here gains from BLAS threads, and starting them is a good part of importing numpy on a large server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = upwell_command.main(prog_name="upwell", standalone_mode=False)
    except UpwellError as error:
        say(str(error))
        code = Exit.USAGE if isinstance(error, UsageError) else Exit.FAILURE
    except click.ClickException as error:
        error.show()
        code = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        code = Exit.INTERRUPTED
    clear_progress()
    sys.exit(code)
