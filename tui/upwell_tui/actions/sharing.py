"""Links and exports."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from shutil import which

import numpy as np

from upwell.document import Document
from upwell.errors import UsageError
from upwell.progress import Progress
from upwell.text.plurals import counted
from upwell_tui.actions.registry import command
from upwell_tui.exporting import AlreadyThereError, export, suggested_path, web_link
from upwell_tui.layout import TOPICS
from upwell_tui.model.topics import EVERYTHING
from upwell_tui.widgets.dialog import Item, Sheet, paragraph
from upwell_tui.workspace import Workspace

_GROUP = "Out"
_FORMATS = {"markdown": "Markdown", "csv": "CSV", "json": "JSON", "ris": "RIS"}


def _link(work: Workspace) -> str:
    document = work.browser.documents.current
    if not (document and document.url):
        raise UsageError("This document has no link.")
    if not (link := web_link(document.url, ascii=work.look.is_ascii)):
        raise UsageError(f"Its link is not an http or https address, so it is left alone: {document.url}")
    return link


def _copy(work: Workspace, remark: str) -> None:
    link = _link(work)
    work.app.copy_to_clipboard(link)
    work.say(remark, "muted", link)


command(_GROUP, "Copy the link, and show it", "y")(partial(_copy, remark="Copied, if your terminal allows it."))


def _opener() -> str | None:
    """The desktop's own program for links; none over SSH, where it would open on the wrong machine."""
    if any(os.environ.get(name) for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY")):
        return None
    if sys.platform == "darwin":
        return which("open")
    return which("xdg-open") if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") else None


@command(_GROUP, "Open the link in a local browser", "o")
def open_link(work: Workspace) -> None:
    link = _link(work)
    if opener := _opener():
        quiet = subprocess.DEVNULL
        subprocess.Popen([opener, link], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
        work.say("Opened in your browser.", "muted", link)
    else:
        _copy(work, "No browser is opened on this host; the link is copied instead.")


@command(_GROUP, "Export the view or the starred items", "e")
def choose_export(work: Workspace) -> None:
    desk, browser = work.desk, work.browser
    corpus, topics = browser.listing.selection.corpus, [t for t in browser.topics.topics if t.key != EVERYTHING]
    whole = np.concatenate([t.rows for t in topics or browser.topics.topics] + [np.zeros(0, np.int64)])
    in_view = list(dict.fromkeys(corpus.numbers(whole)))
    scopes = [
        ("view", "Every document of this view", in_view),
        ("documents", "The documents in pane 4", browser.documents.numbers.tolist()),
        ("starred", "Starred items", desk.corpus.numbers(desk.starred_rows())),
    ]
    items = [
        Item([(label, "")], partial(_choose_format, work, stem, numbers), aside=f"{len(numbers):,}")
        for stem, label, numbers in scopes
    ]
    work.show(Sheet("Export", items, [("Enter", "choose")], start=0 if browser.active == TOPICS else 1))


def _choose_format(work: Workspace, stem: str, numbers: list[int]) -> None:
    if not numbers:
        raise UsageError("There is nothing to export there.")

    def ask_path(output_format: str) -> None:
        path = suggested_path(stem, output_format, work.desk.clock().date())
        work.ask("Export to", partial(_write, work, numbers, output_format), str(path))

    items = [Item([(label, "")], partial(ask_path, name)) for name, label in _FORMATS.items()]
    work.show(Sheet("Export as", items, [("Enter", "choose")]))


def _write(work: Workspace, numbers: list[int], output_format: str, path: str, *, overwrite: bool = False) -> None:
    desk = work.desk

    def write(progress: Progress) -> Path | None:
        living = np.flatnonzero(desk.corpus.flags(numbers))
        row_of = dict(zip(desk.corpus.numbers(living), living.tolist(), strict=True))
        rows = np.array([row_of[number] for number in numbers if number in row_of], np.int64)
        try:
            return export(
                _reported(desk.documents(rows), len(rows), progress), path, output_format, overwrite=overwrite
            )
        except AlreadyThereError:
            return None

    def written(target: Path | None) -> None:
        if target:
            work.say(f"Exported {counted(len(numbers), 'document')} to {target}")
            return
        again = partial(work.ask, "Export to", partial(_write, work, numbers, output_format), path)
        replace_it = partial(_write, work, numbers, output_format, path, overwrite=True)
        choices = [Item([("Choose another name", "")], again), Item([("Replace it", "")], replace_it)]
        work.show(Sheet("Export", [paragraph(f"{path} is already there."), *choices]))

    work.jobs.start("export", write, written)


def _reported(documents: Iterable[Document], total: int, progress: Progress) -> Iterator[Document]:
    for done, document in enumerate(documents):
        progress("Exporting", done, total)
        yield document
