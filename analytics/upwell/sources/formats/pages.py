"""A text, Markdown or HTML file as one document."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from upwell.document import Document
from upwell.sources import limits
from upwell.sources.date_column import settle_dates
from upwell.sources.formats.columns import find_columns
from upwell.sources.reading import Reading, Unreadable
from upwell.sources.records import name_list
from upwell.text.cleaning import clean, one_line, plain_text
from upwell.text.dates import parse_date

Fields = dict[str, str]

_LONGEST_TITLE = 200
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.*?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"""^(\w[\w -]{0,30}?) *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)
_DATE_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?!\d)")
_MARKDOWN = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^ {0,3}(?:```.*|[-=*_]{3,} *|\[[^\]\n]+\]: .*)$", ""),
        (r"^ {0,3}(?:#{1,6} +|(?:> ?)+)", ""),
        (r"!?\[([^\[\]\n]*)\]\([^()\n]*(?:\([^()\n]*\))?\)", r"\1"),
        (r"(?<![\w*`])(\*{1,3}|_{1,3}|`)(?=\S)([^*_`\n]+)(?<=\S)\1(?!\w)", r"\2"),
    )
]
_HTML_FIELDS = {
    "title": ("meta[@name='citation_title']/@content", "meta[@property='og:title']/@content", "title", "h1"),
    "date": (
        "meta[@property='article:published_time' or @itemprop='datePublished']/@content",
        "meta[@name='citation_publication_date' or @name='citation_date' or @name='date' or @name='pubdate']/@content",
        "meta[@name='dc.date' or @name='DC.date' or @name='dcterms.issued' or @name='dcterms.date']/@content",
        "time/@datetime",
    ),
    "source": ("meta[@name='citation_journal_title' or @property='og:site_name']/@content",),
    "url": ("link[@rel='canonical']/@href", "meta[@property='og:url']/@content"),
    "authors": ("meta[@name='author']/@content",),
}


def read(reading: Reading) -> Iterator[Document]:
    content = clean(reading.text("the text", limits.RECORD))
    suffix = reading.path.suffix.lower()
    if "htm" in suffix or re.match(r"<(?:!doctype html|html|head|body|\?xml)", content, re.IGNORECASE):
        fields = _html(content)
    else:
        fields = _text(content, is_markdown=suffix in (".md", ".markdown"))
    document = Document(text=fields["text"], authors=name_list([fields.get("authors", "").strip("[]")]))
    for name in ("id", "title", "source", "url"):
        setattr(document, name, one_line(fields.get(name, "")))
    if document.title or document.text:
        written = fields.get("date") or _date_in_path(reading.path)
        yield from settle_dates([(document, written)], reading.options.date_order, reading.losses, strict=False)


def _date_in_path(path: PurePath) -> str:
    """Of "2024-03-05-measles.md" or "2024/03/05/measles.md". A file's own time only says when it was copied."""
    folders = path.parent.parts
    whole_folders = (_DATE_IN_PATH.fullmatch("/".join(folders[-depth:])) for depth in (1, 3))
    dates = ("-".join(found.group(1, 3, 4)) for found in (_DATE_IN_PATH.search(path.name), *whole_folders) if found)
    return next(filter(parse_date, dates), "")


def _text(content: str, is_markdown: bool) -> Fields:
    """Fields come from front matter, or from opening lines such as "Date: 2024-03-05"."""
    if front := _FRONT_MATTER.match(content):
        fields, content = _fields(front[2]), content[front.end() :]
    else:
        opening, _, rest = content.partition("\n\n")
        fields = _fields(opening) if all(map(_FIELD.match, opening.split("\n"))) else {}
        fields, content = (fields, rest) if fields.keys() & {"title", "date"} and rest else ({}, content)
    if is_markdown:
        for pattern, replacement in _MARKDOWN:
            content = pattern.sub(replacement, content)
        content = plain_text(content.replace("\n", "<br>"))
    first, _, rest = content.strip().partition("\n")
    if "title" not in fields and len(first) <= _LONGEST_TITLE and not rest[:1].islower():
        fields["title"], content = first, rest
    if "date" not in fields:
        first, _, rest = content.strip().partition("\n")
        dateline = re.sub(r"^(?:date|published|posted)(?: on)?:? *", "", first, flags=re.IGNORECASE)
        if len(dateline.split()) <= 4 and not dateline.isdigit() and parse_date(dateline):
            fields["date"] = dateline
    return {**fields, "text": content.strip()}


def _fields(lines: str) -> Fields:
    values = dict(_FIELD.findall(lines))
    return {field: values[names[0]] for field, names in find_columns(values, {}).items() if values[names[0]]}


def _html(content: str) -> Fields:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    page = etree.fromstring(content.encode(), parser)
    if "RESOURCE_LIMIT" in str(parser.error_log):
        raise Unreadable("its HTML is nested over 2,000 levels deep; save the page as text")
    if page is None:
        return {"text": ""}
    fields = {}
    for name, paths in _HTML_FIELDS.items():
        fields[name] = next(filter(None, (str(page.xpath(f"normalize-space(//{path})")) for path in paths)), "")
    if published := re.search(r'"datePublished" *: *"([^"]+)"', content):
        fields["date"] = published[1]
    etree.strip_elements(page, "nav", "aside", "footer", "button", "select", with_tail=False)
    articles = page.findall(".//article")
    main = articles[0] if len(articles) == 1 else next(page.iterfind(".//main"), page)
    text = plain_text(etree.tostring(main, encoding="unicode", method="html", with_tail=False))
    return {**fields, "text": text.removeprefix(fields["title"] + "\n").strip()}
