"""A digest for people: as text of 80 columns, or as Markdown."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from rich.cells import cell_len, chop_cells

from upwell.document import Document
from upwell.text.plurals import counted
from upwell.triage.digest import Digest, Entry, Mentions
from upwell.triage.rising import RECENT_BINS
from upwell.triage.rules import described
from upwell_tui.cli.output import escape_markdown
from upwell_tui.exporting import markdown_link, web_link
from upwell_tui.plain import to_ascii
from upwell_tui.sparklines import sparkline

WIDTH = 80
_TERMS = 4


class TextLayout:
    def __init__(self, ascii: bool) -> None:
        self._ascii = ascii
        self._fold: Callable[[str], str] = to_ascii if ascii else str

    def lines(self, digest: Digest) -> Iterator[str]:
        yield from self._opening(f"Upwell digest, {digest.until:%a %Y-%m-%d %H:%M %Z}", _summary(digest))
        for title, entries in (
            ("Alerts", [entry for entry in digest.entries if entry.is_alert]),
            ("Watched", digest.mentions),
            ("Rising", [entry for entry in digest.entries if entry.standing == "rising"]),
            ("Already reported", [entry for entry in digest.entries if entry.standing == "reported"]),
        ):
            if entries:
                yield from ("", self._heading(title))
            for entry in entries:
                yield from self._story(entry) if isinstance(entry, Entry) else self._mentions(entry)
        if digest.status.failing:
            yield from ("", self._heading("Failing sources"), "")
            for trouble in _troubles(digest):
                yield from self._bullet(trouble)

    def _story(self, entry: Entry) -> Iterator[str]:
        rising = entry.rising
        span = f"{len(rising.counts) * rising.timeline.width.number}{rising.timeline.width.unit}"
        chart = f"{span} {sparkline(rising.counts, RECENT_BINS, ascii=self._ascii)}"
        yield from self._subheading(", ".join(rising.likeness.terms[:_TERMS]), chart)
        yield from self._paragraph(_reason(entry))
        for document in entry.items:
            yield from self._item(document)

    def _mentions(self, mentions: Mentions) -> Iterator[str]:
        yield from self._subheading(f"{described(mentions.rule)}: {counted(mentions.count, 'new item')}", "")
        for document in mentions.items:
            yield from self._item(document)
        if mentions.count > len(mentions.items):
            yield from self._bullet(f"and {mentions.count - len(mentions.items):,} more")

    def _opening(self, title: str, summary: str) -> Iterator[str]:
        yield title
        yield from self._wrapped(summary, "", "")

    def _heading(self, title: str) -> str:
        return f"{title.upper()} ".ljust(WIDTH, "-" if self._ascii else "─")

    def _subheading(self, text: str, chart: str) -> Iterator[str]:
        first, *rest = self._wrapped(text, "", "", WIDTH - len(chart) - 2)
        yield from ("", (first + " " * (WIDTH - cell_len(first) - len(chart)) + chart).rstrip(), *rest)

    def _paragraph(self, text: str) -> Iterator[str]:
        return self._wrapped(text, "  ", "  ")

    def _bullet(self, text: str) -> Iterator[str]:
        return self._wrapped(text, "  - ", "    ")

    def _item(self, document: Document) -> Iterator[str]:
        """A link is never broken, however long."""
        yield from self._bullet(document.title + _credit(document))
        if link := web_link(document.url, ascii=self._ascii):
            yield f"    {link}"

    def _wrapped(self, text: str, first: str, later: str, width: int = WIDTH) -> Iterator[str]:
        room, line = width - len(later), ""
        for word in (piece for whole in self._fold(text).split() for piece in chop_cells(whole, room)):
            if line and cell_len(f"{line} {word}") > room:
                yield first + line
                first, line = later, ""
            line = f"{line} {word}".lstrip()
        yield first + line


class MarkdownLayout(TextLayout):
    def _escaped(self, text: str) -> str:
        return escape_markdown(" ".join(self._fold(text).split()))

    def _opening(self, title: str, summary: str) -> Iterator[str]:
        yield from (f"# {title}", "", self._escaped(summary))

    def _heading(self, title: str) -> str:
        return f"## {title}"

    def _subheading(self, text: str, chart: str) -> Iterator[str]:
        yield from ("", f"### {self._escaped(text)}" + (f" `{chart}`" if chart else ""), "")

    def _paragraph(self, text: str) -> Iterator[str]:
        yield from (self._escaped(text), "")

    def _bullet(self, text: str) -> Iterator[str]:
        yield f"- {self._escaped(text)}"

    def _item(self, document: Document) -> Iterator[str]:
        link = markdown_link(self._fold(document.title), web_link(document.url, ascii=self._ascii))
        yield f"- {link} {self._escaped(_credit(document))}".rstrip()


def _summary(digest: Digest) -> str:
    alerts = sum(entry.is_alert for entry in digest.entries)
    mentions = sum(found.count for found in digest.mentions)
    findings = [counted(count, noun) for count, noun in ((alerts, "alert"), (mentions, "watched item")) if count]
    is_blind = digest.note or (digest.status.failing and not digest.new)
    sentences = [" and ".join(findings) + "."] if findings else [] if is_blind else ["Nothing unusual."]
    arrivals = counted(digest.new, "new item") if digest.new else "No new items"
    period = f" since {digest.since:%a %Y-%m-%d %H:%M}" if digest.since else ""
    sentences.append(f"{arrivals}{period}{f', and {digest.muted:,} muted' if digest.muted else ''}.")
    if digest.status.failing:
        sentences.append(f"{len(digest.status.failing):,} of {counted(digest.status.subscriptions, 'source')} failing.")
    if (fetched := digest.status.last_fetch) and (digest.until - fetched).days >= 1:
        sentences.append(f"Nothing has been fetched for {counted((digest.until - fetched).days, 'day')}.")
    return " ".join([*sentences, digest.note]).strip()


def _reason(entry: Entry) -> str:
    reason = entry.rising.story.reason.rstrip(".")
    if entry.standing == "grown":
        return f"{reason}. Grown by {entry.gained:,} since it was reported."
    return f"{reason}. {entry.new:,} new." if entry.standing == "reported" else f"{reason}."


def _credit(document: Document) -> str:
    return f" ({document.source})" if document.source else ""


def _troubles(digest: Digest) -> Iterator[str]:
    """Sources that fail alike, as when the network is down, share an item."""
    names = defaultdict(list)
    for name, error, worked in digest.status.failing:
        when = f"Last worked {worked.astimezone(digest.until.tzinfo):%Y-%m-%d}." if worked else "Never worked."
        names[f"{error} {when}"].append(name)
    return (f"{', '.join(alike)}: {trouble}" for trouble, alike in names.items())
