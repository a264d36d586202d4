"""Any size, any character set, any text; and a real terminal."""

import os
import pty
import random
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from rich.cells import cell_len

from commandline import run
from driving import TERMS, stream, using
from upwell.errors import InputError
from upwell.sources.options import ReadOptions
from upwell_tui import loading
from upwell_tui.actions.registry import COMMANDS
from upwell_tui.app import BugError
from upwell_tui.model.origin import files_origin

SNAPSHOTS = Path(__file__).parent / "snapshots"
AWKWARD = (
    "[Dengue in coastal towns].",
    "[/b] [95% CI=1.1-2.0]",
    "東京で麻疹 👩‍⚕️ café ≥5 µg",
    "\x1b[2J\x9b\u202e bell\x07",
)


def awkward():
    return stream() + [replace(stream()[-1], title=f"{title} cholera", text=title, source=title) for title in AWKWARD]


@pytest.mark.parametrize(
    ("name", "size", "keys"),
    [("terms", (80, 24), "r"), ("documents", (80, 24), "r4"), ("wide", (160, 48), "rf]"), ("tiny", (40, 10), "")],
)
async def test_the_layout_is_as_recorded(name, size, keys):
    """To record again: UPDATE_SNAPSHOTS=1 pytest tests/app"""
    async with using(stream(), TERMS, size) as user:
        await user.press(*keys)
        shown = "".join(line.rstrip() + "\n" for line in user.lines)
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(shown, encoding="utf-8")
    assert shown == path.read_text(encoding="utf-8")


async def test_each_list_has_14_rows_at_80_by_24():
    async with using(stream(), TERMS) as user:
        await user.press("r")
        for key, pane in zip("124", (user.browser.topics, user.browser.related, user.browser.documents), strict=True):
            await user.press(key)
            assert pane.cursor.page >= 14


async def test_text_stays_text_and_columns_stay_straight():
    async with using(awkward(), TERMS) as user:
        await user.press("4", "z")
        assert all(title in user.screen for title in AWKWARD[:3])
        assert not set(user.screen) & set("\x1b\x9b\x07\u202e")
        assert {cell_len(line.partition(" Mar ")[0]) for line in user.lines[2:18]} == {71}


@pytest.mark.parametrize("size", [(80, 24), (40, 10), (200, 50)])
async def test_every_command_runs_in_ascii_with_help_in_the_footer(size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SSH_TTY", "yes")
    keys = [command.keys[0] for command in COMMANDS if command.keys and command.keys[0] not in ("q", "Q", "ctrl+z")]
    random.Random(size[0]).shuffle(keys)
    async with using(awkward(), TERMS, size, ascii=True) as user:
        for key in keys:
            await user.press(key)
            assert user.screen.isascii(), key
            if user.work.dialog.sheet or user.work.footer.prompt:
                await user.press("escape")
            assert "? help" in user.lines[-1], key


async def test_what_is_written_keeps_the_terminal_true_and_is_little(monkeypatch):
    written = []
    monkeypatch.setattr("upwell_tui.app.UpwellApp.write", lambda _, update: written.append(update))
    async with using(stream(), TERMS) as user:
        terminal = [list(line) for line in user.lines]
        for key in ("j", "2", "?", "escape", "4", "s", "j", "j"):
            written.clear()
            await user.press(key)
            for y, x, text in re.findall(
                r"\x1b\[(\d+);(\d+)H([^\x1b]*)", re.sub(r"\x1b\[[\d;]*m", "", "".join(written))
            ):
                terminal[int(y) - 1][int(x) - 1 : int(x) - 1 + len(text)] = text
            assert ["".join(line) for line in terminal] == user.lines
        assert len(set(re.findall(r"\x1b\[(\d+);\d+H", "".join(written)))) <= 5
        written.clear()
        loading.look_for_changes(user.work)
        await user.press("f12")
        assert written == []


async def test_resizing_keeps_the_place():
    async with using(stream(), TERMS) as user:
        await user.press("4", "j", "enter", "?")
        before = user.screen
        for size in ((160, 48), (40, 10), (3, 2), (80, 24)):
            await user.pilot.resize_terminal(*size)
        await user.pilot.pause()
        assert user.screen == before


async def test_no_color_draws_no_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(stream(), TERMS, theme="dark") as user:
        styles = {segment.style for strip in user.app.screen._compositor.render_strips() for segment in strip}
        assert not any(style.color or style.bgcolor for style in styles)
        assert any(style.reverse for style in styles)


async def test_a_file_that_cannot_be_read_ends_the_app_with_its_error(tmp_path):
    async with using(origin=files_origin((str(tmp_path / "gone.csv"),), ReadOptions())) as user:
        assert isinstance(user.app.return_value, InputError) and "gone.csv" in str(user.app.return_value)


async def test_a_bug_is_reported_without_local_variables(monkeypatch, capsys):
    def broken(work, key):
        password = "".join(reversed("terces"))
        raise ValueError(len(password))

    monkeypatch.setattr("upwell_tui.app.receive", broken)
    with pytest.raises(BugError):
        async with using(stream()[:3]) as user:
            await user.pilot.press("j")
    report = capsys.readouterr().err
    assert "ValueError: 6" in report and "secret" not in report


def test_without_a_terminal_the_app_says_what_to_use():
    finished = run("demo")
    assert finished.code == 1 and "upwell digest" in finished.err


def test_the_command_line_charts_are_plain_in_a_pipe(tmp_path, monkeypatch):
    path = tmp_path / "news.csv"
    path.write_text("date,title\n" + "".join(f"{d.date.iso()},{d.title}\n" for d in stream()))
    monkeypatch.setattr("upwell_tui.charts.needs_ascii", lambda: True)
    profile = run("profile", "cholera", path, "--bin", "1d").out
    heights = {sum(line[x : x + 1] in ("#", "^") for line in profile.splitlines()) for x in range(80)}
    assert "peaking at 8 in the bin of 2024-03-20" in profile and heights == {0, 8, 15}
    curve = run("related", "cholera", path, "--bin", "1d", "--curve").out
    assert "nearest" in curve and (profile + curve).isascii() and "\x1b" not in profile + curve


@contextmanager
def killed_afterwards():
    """Yields a function that types keys and waits for some text."""
    near, far = pty.openpty()
    command = [sys.executable, "-c", "from upwell_tui.cli.main import main; main()", "--ascii"]
    process = subprocess.Popen(command, stdin=far, stdout=far, stderr=far, env=os.environ | {"TERM": "xterm"})

    def expect(keys, text):
        os.write(near, keys)
        seen, give_up = b"", time.monotonic() + 30
        while text not in seen:
            assert select.select([near], [], [], max(give_up - time.monotonic(), 0))[0], seen[-2000:]
            seen += os.read(near, 65536)

    try:
        yield expect
    finally:
        process.kill()
        process.wait()
        os.close(near)
        os.close(far)


def test_a_killed_process_has_saved_its_marks_and_can_undo_them(morning):
    with killed_afterwards() as expect:
        expect(b"", b"1 alert")
        expect(b"   s", b"Starred")
    assert len(morning.library.unread_numbers()) == 22 and len(morning.library.starred_numbers()) == 1
    with killed_afterwards() as expect:
        expect(b"", b"22 unread")
        expect(b"u", b"Undone")
    assert morning.library.starred_numbers() == []
