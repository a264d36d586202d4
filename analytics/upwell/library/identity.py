"""Whether an arriving record is an edit of a stored one with the same id, or another story.

Publishers reuse ids and exports number their rows from 1, so an id alone proves nothing. In doubt both are kept:
a spare copy is folded into its duplicate cluster, but an overwritten story is lost.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from hashlib import blake2b

from upwell.document import Document, Precision
from upwell.library.rows import to_stamp

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+")
_ROW_NUMBER = re.compile(r"\D{0,8}\d{0,7}")
_HOME_PAGE = re.compile(r"https?://[^/?#]+/?")
_NEXT_DAY = timedelta(hours=20)
_NEXT_WEEK = timedelta(days=6)
_ENOUGH_WORDS_TO_TELL = 8
_REVISABLE = (
    *("title", "text", "url", "authors", "affiliations"),
    *("journal", "volume", "issue", "pages", "doi", "pmid", "mesh"),
)


def fingerprint(content: tuple[str | int | None, ...]) -> int:
    """Stored, so it can change only with a migration."""
    spelled = "\0".join(map(str, content)).encode()
    return int.from_bytes(blake2b(spelled, digest_size=8).digest(), signed=True)


def fingerprint_without_id(document: Document, subscription: int | None) -> int | None:
    """Knows an item again in a feed that has changed all its ids. Only a time to the second makes that safe."""
    if subscription is None or not document.date or document.date.precision != Precision.TIME:
        return None
    return fingerprint((subscription, to_stamp(document.date.moment), document.source, document.title, document.text))


def is_same_record(old: Document, new: Document) -> bool:
    """True even of two records side by side in one file or feed."""
    if old.pmid and old.id == old.pmid == new.pmid:
        return True
    return (old.source, old.date, old.title, old.text) == (new.source, new.date, new.title, new.text)


def has_weak_id(document: Document, holders: Sequence[Document], from_file: bool) -> bool:
    """Whether its id may well be another story's too: a row number, a home page, or one that is shared already."""
    if sum(holder.source == document.source for holder in holders) > 1 or _HOME_PAGE.fullmatch(document.id):
        return True
    has_own_link = bool(document.url) and not _HOME_PAGE.fullmatch(document.url)
    return from_file and not has_own_link and _ROW_NUMBER.fullmatch(document.id) is not None


def is_edit(old: Document, new: Document, same_origin: bool, weak_id: bool) -> bool:
    """`same_origin` says that one file or subscription brought both."""
    if (old.doi and new.doi and old.doi.lower() != new.doi.lower()) or not (same_origin or old.source == new.source):
        return False
    same_link = bool(new.url) and old.url == new.url
    same_text = bool(new.text) and old.text == new.text
    if weak_id or (new.url and not same_link):
        return old.date == new.date and _plainly_carries_over(old, new, same_origin)
    if old.title == new.title and old.text == new.text:
        return True
    if old.date and old.date == new.date and old.date.precision == Precision.TIME and same_link:
        return True
    gap = abs(new.date.moment - old.date.moment) if old.date and new.date else timedelta()
    if gap >= _NEXT_WEEK and not same_text:
        return False
    if gap >= _NEXT_DAY and _is_next_instalment(old.title, new.title):
        return False
    return _alike(old.text, new.text) or (_alike(old.title, new.title) and not _unrelated(old.text, new.text))


def revised(old: Document, new: Document) -> Document:
    """The new wording with the first date, publisher and marks. What the new record leaves out is kept."""
    wording = {name: value for name in _REVISABLE if (value := getattr(new, name))}
    if old.url and old.url.partition("?")[0] == new.url.partition("?")[0]:
        del wording["url"]  # tracking parameters that change with every fetch
    return replace(old, **wording, date=old.date or new.date, created=old.created or new.created)


def _plainly_carries_over(old: Document, new: Document, same_origin: bool) -> bool:
    if old.url and new.url and old.url != new.url:
        return old.title == new.title and _alike(old.text, new.text)
    if old.title == new.title:
        return _extends(old.text, new.text) or (same_origin and bool(new.title) and not _unrelated(old.text, new.text))
    if _extends(old.title, new.title):
        return old.text == new.text or _alike(old.text, new.text)
    if not (same_origin and new.text and old.text == new.text):
        return False
    return _alike(old.title, new.title) or len(_words(new.text)) >= _ENOUGH_WORDS_TO_TELL


def _is_next_instalment(old_title: str, new_title: str) -> bool:
    """As "Situation report 13" follows "Situation report 12"."""
    return bool(set(_NUMBER.findall(old_title)) - set(_NUMBER.findall(new_title)))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _extends(old: str, new: str) -> bool:
    """Words were added and none taken away."""
    return _words(old) <= _words(new)


def _alike(one: str, other: str) -> bool:
    ours, theirs = _words(one), _words(other)
    return len(ours & theirs) > 0.6 * min(len(ours), len(theirs))


def _unrelated(one: str, other: str) -> bool:
    ours, theirs = _words(one), _words(other)
    fewest = min(len(ours), len(theirs))
    return fewest >= _ENOUGH_WORDS_TO_TELL and len(ours & theirs) < 0.3 * fewest
