"""Documents out: a reading list in Markdown, a table, or records for a reference manager."""

import os
import re
import string
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from upwell.document import Document
from upwell.errors import UpwellError, UsageError
from upwell.sources.exchange import KEYS, to_ris, to_row
from upwell_tui.cli.output import escape_markdown, write_rows

SUFFIXES = {"markdown": ".md", "csv": ".csv", "json": ".json", "ris": ".ris", "jsonl": ".jsonl"}
_LONGEST_HEADLINE = 200
_BREAKS_A_LINK = re.compile(r"[\s()<>\[\]\\|\"`]")


class ExportError(UpwellError):
    title = "Cannot export"


class AlreadyThereError(ExportError):
    """Ask the user, and export again with `overwrite`."""


def headline(document: Document) -> str:
    return document.title or " ".join(document.text[:_LONGEST_HEADLINE].split())


def web_link(url: str, *, ascii: bool = False) -> str:
    """Nothing, unless it is a web address."""
    if not url.lower().startswith(("http://", "https://")):
        return ""
    return quote(url, safe=string.punctuation) if ascii else url


def markdown_link(text: str, url: str) -> str:
    label = escape_markdown(" ".join(text.split()) or url)
    target = _BREAKS_A_LINK.sub(lambda found: quote(found[0]), web_link(url))
    return f"[{label}]({target})" if target else label


def write_documents(documents: Iterable[Document], output_format: str, out: TextIO) -> None:
    if output_format == "ris":
        out.writelines(map(to_ris, documents))
    elif output_format == "markdown":
        out.write("| date | source | title |\n| --- | --- | --- |\n")
        for d in documents:
            day = d.date.iso() if d.date else ""
            out.write(f"| {day} | {escape_markdown(d.source)} | {markdown_link(headline(d), d.url)} |\n")
    elif output_format == "table":
        rows = (to_row(document) | {"title": headline(document)} for document in documents)
        write_rows(rows, output_format, ("date", "source", "title"), out)
    else:
        write_rows(map(to_row, documents), output_format, KEYS, out)


def suggested_path(stem: str, output_format: str, day: date) -> Path:
    """A name in the current folder that is not taken, such as upwell-starred-2024-03-05.ris."""
    name, suffix = f"upwell-{stem}-{day.isoformat()}", SUFFIXES[output_format]
    path, attempt = Path(name + suffix), 1
    while os.path.lexists(path):
        attempt += 1
        path = Path(f"{name}-{attempt}{suffix}")
    return path


def export(
    documents: Iterable[Document], path: str | Path, output_format: str = "", *, overwrite: bool = False
) -> Path:
    """Write the whole file or none of it, and return where it is. Without a format, the name's ending decides."""
    target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111  (Path's raises on an unknown user)
    output_format = output_format or _format_of(target)
    try:
        if target.exists() and not target.is_file():
            raise ExportError(f"{target} is not a file; give a file's name.")
        if target.exists() and not overwrite:
            raise AlreadyThereError(f"{target} is already there; choose another name, or agree to replace it.")
        with tempfile.TemporaryDirectory(prefix=".upwell-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            # Excel takes a CSV file for UTF-8 only if it begins with a byte-order mark.
            with draft.open("w", encoding="utf-8-sig" if output_format == "csv" else "utf-8", newline="") as out:
                write_documents(documents, output_format, out)
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise ExportError(f"Cannot write {target} ({error.strerror}); choose another folder or name.") from error
    return target


def _format_of(path: Path) -> str:
    for output_format, suffix in SUFFIXES.items():
        if path.suffix.lower() == suffix:
            return output_format
    raise UsageError(f"The name {path.name!r} does not tell the format; end it in {', '.join(SUFFIXES.values())}.")
