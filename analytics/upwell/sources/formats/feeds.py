"""RSS, RDF and Atom, well-formed or not, and JSON Feed."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urljoin, urlsplit

from upwell.document import Document
from upwell.errors import InputError
from upwell.sources import limits
from upwell.sources.date_column import Undated, first_legible, settle_dates
from upwell.sources.formats.rows import as_text
from upwell.sources.reading import Losses, Reading, Unreadable, too_large
from upwell.sources.records import complete, doi_in, name_list, page_range, pmid_in, without_credentials
from upwell.text.cleaning import field_text, one_line, plain_text

_NO_FEED = "it is not an RSS, Atom or JSON feed; look for the site's feed link"
_DATE_KEYS = ("published", "updated", "created", "prism_publicationdate", "prism_coverdate")
_ENTITY_VALUE = re.compile(rb"""<!ENTITY\s[^"'<>]*+(?:"([^"]*)|'([^']*))""")
_REPAIRS = (  # of what feedparser would get wrong
    (re.compile(rb"&#(?:[xX][dD][89a-fA-F]\w\w|55[3-9]\d\d|56\d{3}|57[0-3]\d\d);"), b""),  # halves of an emoji
    (re.compile(rb"<(?=[A-Za-z][^<>\"']*+<)"), b"&lt;"),  # "x<y", taken for a tag
    (re.compile(rb"(</?media:)description"), rb"\1caption"),  # a photo's caption, taken for the article
)
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w++;)", re.DOTALL)  # "R&D" would become "R&D;"
_OTHER_CHARSET = re.compile(rb"""encoding=["'](?!utf-8)""", re.IGNORECASE)
_FEED_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf|channel)\s*>", re.IGNORECASE)


@dataclass(frozen=True)
class Feed:
    title: str
    documents: list[Document]
    remark: str = ""  # what could not be read


def parse_feed(content: bytes, base_url: str = "", charset: str | None = None, now: datetime | None = None) -> Feed:
    """`base_url` is where the feed came from, and `charset` what its server said. Raises InputError for a non-feed."""
    base_url = without_credentials(base_url)
    losses = Losses()
    try:
        title, entries = _parse(content, base_url, charset, losses)
    except Unreadable as error:
        raise InputError(f"I{str(error)[1:]}.") from None
    source = title or urlsplit(base_url).hostname or ""
    documents = [complete(each, source) for each in settle_dates(entries, None, losses, strict=False, fetched=now)]
    return Feed(title, documents, losses.summary())


def read(reading: Reading) -> Iterator[Document]:
    content = reading.content("the feed", limits.FEED)
    _, entries = _parse(content, "", reading.options.encoding, reading.losses)
    return settle_dates(entries, reading.options.date_order, reading.losses, strict=False)


def _parse(content: bytes, base_url: str, charset: str | None, losses: Losses) -> tuple[str, list[Undated]]:
    if len(content) > limits.FEED:
        raise too_large("it", limits.FEED)
    is_json = content[:1000].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
    title, entries = _json_feed(content, base_url) if is_json else _xml_feed(content, base_url, charset)
    kept: dict[tuple[str, ...], Undated] = {}
    for number, (document, written) in enumerate(entries, 1):
        document.source = document.source or title
        if document.title or document.text:
            kept.setdefault((document.id, document.url, document.title, document.text, written), (document, written))
        else:
            losses.skipped("item", "with no title or text", f"item {number}")
    return title, list(kept.values())


def _xml_feed(content: bytes, base_url: str, charset: str | None) -> tuple[str, list[Undated]]:
    import feedparser

    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # whatever its declaration still says
        content, charset = content.decode("utf-16", "replace").encode(), "utf-8"
    elif (charset or "utf-8").lower() == "utf-8" and not _OTHER_CHARSET.search(content[:200]):
        content = _without_cut_characters(content)
    _check_entities(content)
    headers = {"content-type": "application/xml" + (f"; charset={charset}" if charset else "")}
    try:
        # A stream, since it would open bytes that look like a path. Its sanitiser would drop "<IBM>" as a tag.
        parsed = feedparser.parse(
            io.BytesIO(_repaired(content)), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, AssertionError, LookupError):  # as on the reference "&#99999999;"
        raise Unreadable("its XML is too broken to read; ask its publisher to correct it") from None
    if not parsed.get("version"):
        raise Unreadable(_NO_FEED)
    if parsed.bozo and not _FEED_END.search(content):
        raise Unreadable("it is cut off before the end of the feed; fetch it again")
    base_url = base_url or parsed.feed.get("link", "")
    return _title(parsed.feed), [_xml_entry(entry, base_url) for entry in parsed.entries]


def _check_entities(content: bytes) -> None:
    values = [found[1] or found[2] or b"" for found in _ENTITY_VALUE.finditer(content.replace(b"\0", b""))]
    is_nested = any(re.search(rb"&(?!#\w+;$)", value) for value in values)
    if is_nested or max(map(len, values), default=0) * content.count(b"&") > limits.RECORD:
        raise Unreadable("it defines XML entities that multiply its size; ask its publisher for a feed without them")


def _repaired(content: bytes) -> bytes:
    for pattern, replacement in _REPAIRS:
        content = pattern.sub(replacement, content)
    return _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", content).lstrip()


def _without_cut_characters(content: bytes) -> bytes:
    """A summary that was cut inside a character would make feedparser read all of a UTF-8 feed as Windows-1252."""
    text = content.decode(errors="replace")
    broken, unusual = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return text.encode() if 0 < broken <= unusual / 2 else content


def _title(element: Any) -> str:
    return one_line(_text(element.get("title_detail") or {}))


def _text(detail: Any) -> str:
    value = detail.get("value") or ""
    # Some publishers escape their HTML twice.
    return field_text(plain_text(value) if "html" in detail.get("type", "") else value)


def _xml_entry(entry: Any, base_url: str) -> Undated:
    fields = dict(entry)  # without feedparser's aliases
    bodies = [*fields.get("content", []), fields.get("summary_detail") or {"value": fields.get("summary", "")}]
    link = fields.get("link", "")
    if fields.get("guidislink") and not link.startswith(("http://", "https://")):
        link = ""
    identifier = fields.get("dc_identifier", "")
    document = Document(
        id=one_line(fields.get("id", "")),
        title=_title(entry),
        text=max(map(_text, bodies), key=len) or field_text(as_text(fields.get("media_caption"))),
        source=_title(fields.get("source", {})) or one_line(fields.get("source", {}).get("title", "")),
        url=_resolved(link, base_url),
        authors=name_list(field_text(author.get("name", "")) for author in fields.get("authors", [])),
        journal=one_line(fields.get("prism_publicationname", "")),
        volume=one_line(fields.get("prism_volume", "")),
        issue=one_line(fields.get("prism_number", "")),
        pages=one_line(page_range(fields.get("prism_startingpage", ""), fields.get("prism_endingpage", ""))),
        doi=doi_in(fields.get("prism_doi") or identifier),
        pmid=pmid_in(fields["id"]) if fields.get("id", "").startswith("pubmed:") else "",
    )
    if document.pmid:
        document.source = document.journal = document.journal or one_line(fields.get("dc_source", ""))
    return document, first_legible([fields[key] for key in _DATE_KEYS if fields.get(key)])


def _json_feed(content: bytes, base_url: str) -> tuple[str, list[Undated]]:
    try:
        feed = json.loads(content, strict=False)
        if not isinstance(feed.get("items"), list) or "jsonfeed" not in as_text(feed.get("version")):
            raise Unreadable(_NO_FEED)
        base_url = base_url or as_text(feed.get("home_page_url"))
        items = (item if isinstance(item, dict) else {} for item in feed["items"])
        return one_line(as_text(feed.get("title"))), [_json_item(item, base_url) for item in items]
    except (ValueError, RecursionError):
        raise Unreadable("its JSON is broken, cut off or nested too deeply; fetch it again") from None


def _json_item(item: dict[str, Any], base_url: str) -> Undated:
    def first(*keys: str) -> str:
        return next(filter(None, (as_text(item.get(key)) for key in keys)), "")

    document = Document(
        id=one_line(first("id")),
        title=one_line(field_text(first("title"))),
        text=field_text(first("content_text")) or plain_text(first("content_html")) or field_text(first("summary")),
        url=_resolved(first("url", "external_url"), base_url),
        authors=name_list(first("authors", "author").split("\n\n")),
    )
    return document, first("date_published", "date_modified")


def _resolved(link: str, base_url: str) -> str:
    """Only web links are kept: a feed must not hand the user's browser a `javascript:` or `file:` address."""
    with suppress(ValueError):
        if link and urlsplit(url := urljoin(base_url, one_line(link))).scheme in ("http", "https"):
            return one_line(url)
    return ""
