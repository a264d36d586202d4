"""Lists of feeds: OPML, and newsboat's `urls` file."""

import io
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple

from lxml import etree

from upwell.errors import InputError
from upwell.sources import limits
from upwell.sources.network.addresses import is_address
from upwell.sources.options import ReadOptions
from upwell.sources.reading import Reading, Unreadable
from upwell.text.cleaning import one_line

_OPML = re.compile(r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<opml[\s>]", re.S | re.I)
_NEWSBOAT_WORD = re.compile(r'"((?:[^"\\]|\\.)*+)"|(\S+)')
_NEWSBOAT_SPECIAL = ("query:", "exec:", "filter:")
_LINES_TO_JUDGE = 50


class ListedFeed(NamedTuple):
    address: str  # as written, and not yet checked
    name: str = ""


def read_feed_list(path: str | Path, options: ReadOptions) -> list[ListedFeed] | None:
    """The feeds that a file or "-" lists. None if it is anything else, which the readers of documents then explain."""
    with suppress(OSError):
        if path == "-" and not sys.stdin.isatty() and isinstance(piped := sys.stdin.buffer, io.BufferedReader):
            if _is_list(piped.peek().decode(errors="replace").lstrip("\ufeff")):
                return _read(io.BytesIO(piped.read(limits.RECORD + 1)), "standard input", options)
        elif Path(path).is_file():
            with Path(path).open("rb") as stream:
                return _read(stream, str(path), options)
    return None


def starter_feeds() -> list[ListedFeed]:
    return _from_opml(files(__package__).joinpath("starter-feeds.opml").read_text(encoding="utf-8"))


def to_opml(feeds: Iterable[ListedFeed]) -> str:
    """In ASCII, which every terminal and pipe passes unharmed."""
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "Upwell subscriptions"
    body = etree.SubElement(root, "body")
    for address, name in feeds:
        label = "".join(filter(str.isprintable, name))
        etree.SubElement(body, "outline", type="rss", text=label, title=label, xmlUrl=address)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, pretty_print=True).decode()


def _read(stream: BinaryIO, name: str, options: ReadOptions) -> list[ListedFeed] | None:
    reading = Reading(stream, PurePath(name), options)
    try:
        if not _is_list(reading.head_text):
            return None
        text = reading.text("the list of feeds", limits.RECORD)
    except (LookupError, UnicodeError):
        return None
    except Unreadable as error:
        raise InputError(f"{name}: {error}.") from None
    feeds = _from_opml(text) if _OPML.match(text) else _from_newsboat(text)
    if not feeds:
        raise InputError(f"{name}: it lists no feeds; export your subscriptions again.")
    return feeds


def _is_list(head: str) -> bool:
    if _OPML.match(head):
        return True
    first_words = [feed.address for feed in _from_newsboat(head[:20_000])[:_LINES_TO_JUDGE]]
    listed = [is_address(word) or word.startswith(_NEWSBOAT_SPECIAL) for word in first_words]
    is_table_without_header = all("," in word or ";" in word for word in first_words)
    return not is_table_without_header and listed[0] and sum(listed) > len(listed) / 2


def _from_opml(text: str) -> list[ListedFeed]:
    # Exports are often ill-formed, with a bare & in a title or an address. HTML's parser keeps those, and knows no
    # external entities.
    root = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    return [
        ListedFeed(address, one_line(outline.get("title") or outline.get("text") or ""))
        for outline in root.iter("outline")
        if (address := outline.get("xmlurl", "").strip())
    ]


def _from_newsboat(text: str) -> list[ListedFeed]:
    """Each line is an address and then tags, of which one that begins with ~ is the feed's name."""
    feeds = []
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            address, *tags = (bare or quoted.replace('\\"', '"') for quoted, bare in _NEWSBOAT_WORD.findall(line))
            feeds.append(ListedFeed(address, next((one_line(tag[1:]) for tag in tags if tag.startswith("~")), "")))
    return feeds
