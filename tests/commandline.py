"""Running the `upwell` command inside the test's process."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from upwell_tui.cli.main import main


class Finished(NamedTuple):
    code: int
    out: str
    err: str


def run(*args):
    out, err = io.StringIO(), io.StringIO()
    with patch.object(sys, "argv", ["upwell", *map(str, args)]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as leaving:
            return Finished(int(leaving.code or 0), out.getvalue(), err.getvalue())


def rows(*args):
    finished = run(*args, "--format", "json")
    assert finished.code == 0, finished.err
    return json.loads(finished.out)
