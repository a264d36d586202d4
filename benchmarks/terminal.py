"""How quick the app is in a terminal, and how much it writes, on a library of 100,000 documents.

    python benchmarks/terminal.py DATA [--documents 100000] [--library FOLDER]

The library is the streams in DATA/streams, each moved to end now, with the newest 500 documents unread. The app runs
in a pseudo-terminal. A key's time is from writing it to the last byte of the first repaint that follows. In pane 1
that is the cursor's, so "last" gives the time to the last byte before the next key, by which the other panes have
followed. A key's bytes are all that is written until then. Starts alternate with those of a bare Textual app.
"""

import argparse
import fcntl
import os
import pty
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from upwell.corpus import Corpus
from upwell.corpus.corpus import read_files
from upwell.library import Library
from upwell.triage.desk import Desk

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("ready")
Bare().run()
"""
UPWELL = [str(Path(sys.executable).with_name("upwell"))]
FIRST_ROW = "●".encode()  # the sign of an unread document
UNREAD, STARTS, IDLE_SECONDS = 500, 7, 10
GAP_WITHIN_A_REPAINT, SECONDS_A_KEY = 0.004, 0.25
# Name: the keys that lead there, and those that are timed.
ROUNDS = {
    "move in documents": ("t1G4", "j" * 40),
    "read and advance": ("g", " " * 40),
    "star, toggle read": ("q", "sN" * 10),
    "move in stories": ("S", "j" * 30),
    "move in terms": ("T", "j" * 30),
    "change pane": ("", "\t" * 20),
}


def build_library(folder: Path, data: Path, size: int) -> None:
    now, documents = datetime.now(UTC), []
    for path in sorted((data / "streams").glob("*.jsonl.gz")):
        stream = [document for document in read_files([path]) if document.date]
        shift = timedelta(days=(now - max(document.date.moment for document in stream)).days)
        documents += [replace(one, date=one.date._replace(moment=one.date.moment + shift)) for one in stream]
    documents.sort(key=lambda document: document.date.moment)
    yesterday = now - timedelta(days=1)
    with Library.open(folder) as library:
        library.intake(yesterday, origin="history").store(documents[-size:-UNREAD])
        library.set_read(library.unread_numbers())
        desk = Desk(Corpus.from_library(library), clock=lambda: yesterday)
        desk.arrive()
        desk.leave()
        library.intake(now, origin="overnight").store(documents[-UNREAD:])
        desk.corpus.refreshed()


class Terminal:
    def __init__(self, command: list[str], size: tuple[int, int], home: Path) -> None:
        self.end, far_end = pty.openpty()
        fcntl.ioctl(far_end, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        environment = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "HOME": str(home)}
        self.began = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=far_end, stdout=far_end, stderr=far_end, env=environment)
        os.close(far_end)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.end)

    def read(self, patience: float) -> bytes:
        return os.read(self.end, 1 << 16) if select.select([self.end], [], [], max(patience, 0))[0] else b""

    def seconds_until(self, sign: bytes) -> float:
        seen = b""
        while sign not in seen:
            if not (more := self.read(60)):
                sys.exit(f"The app never showed {sign!r}.")
            seen += more
        return time.perf_counter() - self.began

    def settle(self) -> None:
        """Wait until the app has used no processor time, and written nothing, for a second."""
        before = -1
        while (used := self._ticks()) > before + 1:
            before = used
            while self.read(1):
                pass

    def _ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]))

    def press(self, key: str) -> tuple[float, float, int] | None:
        """None if the key changed nothing."""
        began = time.perf_counter()
        os.write(self.end, key.encode())
        written, painted = len(self.read(2)), time.perf_counter()
        while more := self.read(GAP_WITHIN_A_REPAINT):
            written, painted = written + len(more), time.perf_counter()
        last = painted
        while more := self.read(began + SECONDS_A_KEY - time.perf_counter()):
            written, last = written + len(more), time.perf_counter()
        return (painted - began, last - began, written) if written else None


def measure_start(command: list[str], home: Path) -> None:
    bare, own = [], []
    for _ in range(STARTS):
        with Terminal([sys.executable, "-c", BARE_APP], (80, 24), home) as terminal:
            bare.append(terminal.seconds_until(b"ready"))
        with Terminal(command, (80, 24), home) as terminal:
            own.append(terminal.seconds_until(FIRST_ROW))
    ratio = statistics.median(mine / theirs for mine, theirs in zip(own, bare, strict=True))
    print(f"First rows in {statistics.median(own):.2f} s, a bare app in {statistics.median(bare):.2f} s: ", end="")
    print(f"{ratio:.1f} times (target 2.5)")


def measure_keys(command: list[str], size: tuple[int, int], home: Path) -> None:
    name = f"{size[0]}x{size[1]}"
    print(f"\n{name:<20}{'keys':>6}{'median ms':>11}{'95% ms':>8}{'median last':>13}{'median bytes':>14}")
    everything = []
    with Terminal(command, size, home) as terminal:
        terminal.seconds_until(FIRST_ROW)
        for name, (approach, keys) in ROUNDS.items():
            for key in approach:
                terminal.press(key)
                terminal.settle()
            presses = [press for press in map(terminal.press, keys) if press]
            print_row(name, presses)
            everything += presses
        print_row("all (target 50 ms)", everything)
        terminal.settle()
        print(f"Written in {IDLE_SECONDS} idle seconds: {len(terminal.read(IDLE_SECONDS))} bytes")


def print_row(name: str, presses: list[tuple[float, float, int]]) -> None:
    first, last, written = map(statistics.median, zip(*presses, strict=True))
    slow = statistics.quantiles([press[0] for press in presses], n=20, method="inclusive")[-1]
    print(f"{name:<20}{len(presses):>6}{1000 * first:>11.0f}{1000 * slow:>8.0f}{1000 * last:>13.0f}{written:>14,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--library", type=Path, help="A folder in which to keep the built library for another run.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        built = arguments.library or home / "built"
        if not built.exists():
            build_library(built, arguments.data, arguments.documents)
        for run, size in enumerate([(80, 24), (200, 50)]):
            command = [*UPWELL, "--library", str(shutil.copytree(built, home / f"library-{run}"))]
            if not run:
                measure_start(command, home)
            measure_keys(command, size, home)


if __name__ == "__main__":
    main()
