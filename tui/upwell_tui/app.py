"""The Textual app: it hands keys and finished jobs to the workspace, and paints the result."""

import os
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver
from textual.drivers.linux_driver import LinuxDriver
from textual.geometry import Size

from upwell.errors import UpwellError
from upwell.settings import Settings
from upwell_tui import loading
from upwell_tui.actions.keys import paste, receive
from upwell_tui.actions.sources import welcome
from upwell_tui.jobs import Finished
from upwell_tui.look.palette import COLOURLESS, THEMES, default_theme
from upwell_tui.model.origin import Origin
from upwell_tui.model.place import Place
from upwell_tui.model.question import Question
from upwell_tui.widgets.canvas import Look
from upwell_tui.widgets.display import Display
from upwell_tui.workspace import Workspace

_POLL_SECONDS, _PROGRESS_SECONDS, _SAVE_AFTER_SECONDS = 2.0, 0.25, 0.3


class BugError(Exception):
    """Textual's own report of a bug prints local variables, which may hold a feed's password."""

    def __rich__(self) -> Text:
        return Text("".join(traceback.format_exception(self.__cause__)))


class _Terminal(LinuxDriver):
    """Textual's driver for Linux and macOS, made known to the app so that it can write changed cells in turn."""

    def __init__(self, app: "UpwellApp", **options: Any) -> None:
        super().__init__(app, **options)
        app.terminal = self


class UpwellApp(App[UpwellError | None], inherit_bindings=False):
    """Its result is the error, if the documents could not be opened."""

    TITLE = "Upwell"
    CSS = "Screen { overflow: hidden; }"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, origin: Origin, question: Question, settings: Settings) -> None:
        super().__init__(_Terminal, ansi_color=True)
        self.terminal: Driver | None = None
        self.animation_level = "none"
        theme = default_theme(self.console.color_system, os.environ.get("COLORFGBG", ""))
        theme = settings.theme if settings.theme in THEMES else theme
        look = Look(COLOURLESS if self.no_color else theme, settings.ascii)
        self.workspace = Workspace(self, origin, question, settings, look, Display(self.write))
        self._saved: Place | None = None

    def compose(self) -> ComposeResult:
        yield self.workspace.display

    def on_mount(self) -> None:
        work = self.workspace
        self._attempt(lambda: loading.open_origin(work, work.origin, work.question, partial(welcome, work)))
        if work.settings.theme not in ("", *THEMES):
            work.say(f"The settings name no theme of Upwell's; choose from {', '.join(THEMES)}.", "alert")
        self.app_resume_signal.subscribe(self, lambda _: work.display.refresh())
        self.set_interval(_PROGRESS_SECONDS, self._show_progress)
        self.set_interval(_POLL_SECONDS, lambda: self._attempt(partial(loading.look_for_changes, work)))

    async def on_event(self, event: events.Event) -> None:
        """Keys are handled here, one by one, so that those typed ahead over a slow link mean what they would have."""
        if isinstance(event, events.Key):
            key = event.character if event.is_printable and event.character else event.key
            self._attempt(partial(receive, self.workspace, key))
        elif isinstance(event, events.Paste):
            self.workspace.typed_ahead.append(partial(paste, self.workspace, event.text))
            self._attempt()
        else:
            await super().on_event(event)

    def on_resize(self, event: events.Resize) -> None:
        self._attempt(size=event.size)

    def _show_progress(self) -> None:
        if self.workspace.jobs.publish_progress():
            self._attempt()

    def on_finished(self, finished: Finished) -> None:
        def conclude() -> None:
            if finished.error:
                self.workspace.typed_ahead.clear()  # they were meant for what has failed to come
                raise finished.error
            finished.job.then(finished.result)

        if self.workspace.jobs.claim(finished.job):
            self._attempt(conclude)

    def on_unmount(self) -> None:
        self.workspace.jobs.cancel_all()

    def write(self, update: str) -> None:
        if self.terminal:
            self.terminal.write(update)
            self.terminal.flush()

    def _attempt(self, act: Callable[[], object] = lambda: None, size: Size | None = None) -> None:
        work = self.workspace
        try:
            self._act(act)
            while work.typed_ahead and work.can_take_keys:
                self._act(work.typed_ahead.popleft())
                if work.typed_ahead:  # paging depends on what was last drawn
                    work.paint(self.size)
            work.paint(size or self.size)
            self._save_place()
        except Exception as error:
            raise BugError from error

    def _act(self, act: Callable[[], object]) -> None:
        work = self.workspace
        try:
            act()
        except UpwellError as error:
            if not work.is_ready:
                self.exit(error)
                return
            work.say(str(error), "alert")
            loading.give_up(work)

    def _save_place(self) -> None:
        work = self.workspace
        if work.is_ready and work.desk.corpus.is_library and work.place != self._saved:
            place, library = work.place, work.desk.library
            self._saved = place
            work.jobs.start("place", lambda _: place.save(library), lambda _: None, delay=_SAVE_AFTER_SECONDS)
