"""Whether two documents are one text, or two reports that merely resemble each other."""

import re
from functools import cached_property
from itertools import pairwise, product

from upwell.document import Document
from upwell.periods import DAY
from upwell.text.fingerprints import identifiers
from upwell.text.wordlists import ENGLISH_STOP

# A headline or a standing form of words that comes again later than this is a new report.
SHORT_TEXT_SECONDS, LONG_TEXT_SECONDS = 2 * DAY, 4 * DAY
_LONG_TEXT_WORDS = 20
_COMPARED_CHARACTERS = 6000
_SHARED_PAIRS = 0.7
_ADDRESS = re.compile(r"(?:https?:|www\.)\S*|@\w+:?|\bRT\b")
_LABEL = re.compile(r"^\W*(?:UPDATE \d+-|[\w-]+(?: [\w-]+)?:\s)")
_CREDIT = re.compile(r"(?: [-–—|] | via | \()(?:\S+ ?){1,5}+$|(?: +#\w+)++$")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\W*$")
_FEWEST_IF_ONE_TRIMMED, _FEWEST_IF_BOTH_TRIMMED = 5, 7
_WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*\b|\w+")


def _words(text: str) -> list[str]:
    return _WORD.findall(_ADDRESS.sub(" ", text[:_COMPARED_CHARACTERS]).lower())


class Wording:
    """A document, prepared for comparison with several others."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.title, self.body = _words(document.title), _words(document.text)
        self.doi, self.pmid, self.cited_title = identifiers(document)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.body if len(self.body) >= _LONG_TEXT_WORDS else self.title + self.body))

    @cached_property
    def trimmed(self) -> list[list[str]]:
        """Its words as they are, and without a label before the title, a credit after it, or both."""
        title = _ADDRESS.sub("", self.document.title[:_COMPARED_CHARACTERS]).strip()
        titles = {title, _LABEL.sub("", title)}
        return [_words(form) + self.body for form in titles | {_CREDIT.sub("", form) for form in titles}]

    @cached_property
    def vocabulary(self) -> set[str]:
        return {*self.title, *self.body}

    @cached_property
    def subject(self) -> set[str]:
        """Words of the title that the text takes up; failing those, names."""
        shared = (set(self.title) & set(self.body)) - ENGLISH_STOP
        names = re.findall(r"(?<=[a-z,] )[A-Z]\w+", f"{self.document.title}. {self.document.text[:400]}")
        return {word for word in shared or map(str.lower, names) if not word[0].isdigit()}

    @cached_property
    def figures(self) -> set[str]:
        return {word for word in self.vocabulary if word[0].isdigit()}


def are_copies(a: Wording, b: Wording, seconds_apart: float) -> bool:
    """Syndicated, retweeted, lightly updated, or the same article from another database."""
    is_long = min(len(a.title) + len(a.body), len(b.title) + len(b.body)) >= _LONG_TEXT_WORDS
    if (a.pmid and a.pmid == b.pmid) or (
        len(a.body) >= 2 * _LONG_TEXT_WORDS and (a.title, a.body) == (b.title, b.body)
    ):
        return True
    if a.doi and a.doi == b.doi:  # the abstracts of one conference can share a DOI
        return 2 * len(set(a.title) & set(b.title)) >= min(len(set(a.title)), len(set(b.title)))
    if (a.doi and b.doi) or (a.pmid and b.pmid):
        return False
    if a.cited_title and a.cited_title == b.cited_title:
        return seconds_apart <= 2 * 366 * DAY
    if seconds_apart > (LONG_TEXT_SECONDS if is_long else SHORT_TEXT_SECONDS):
        return False
    return _is_same_headline(a, b) or (is_long and _is_same_report(a, b))


def _is_same_headline(a: Wording, b: Wording) -> bool:
    """One word changed makes another headline; a label before it, a credit after it or a cut-off end does not."""
    whole, trimmed = ([wording.title + wording.body for wording in (a, b)], [wording.trimmed for wording in (a, b)])
    if whole[0] == whole[1]:
        return bool(whole[0])
    # "Cholera - Haiti" and "Cholera - Yemen" also differ only in what looks like a credit.
    fewest = _FEWEST_IF_BOTH_TRIMMED if a.document.source != b.document.source else 1 << 30
    for one, other in product(*trimmed):
        if one == other and len(one) >= (_FEWEST_IF_ONE_TRIMMED if one in whole else fewest):
            return True
    for cut, full in ((a, b), (b, a)):
        opening = (cut.title + cut.body)[:-1]
        is_cut = _CUT_OFF.search(_ADDRESS.sub("", cut.document.text or cut.document.title))
        if is_cut and len(opening) >= _FEWEST_IF_BOTH_TRIMMED and opening == (full.title + full.body)[: len(opening)]:
            return True
    return False


def _is_same_report(a: Wording, b: Wording) -> bool:
    if len(a.pairs & b.pairs) < _SHARED_PAIRS * min(len(a.pairs), len(b.pairs)):
        return False
    if a.subject - b.vocabulary and b.subject - a.vocabulary:  # one template, filled in for another place or firm
        return False
    fewest_figures = min(len(a.figures), len(b.figures))
    if fewest_figures >= 3 and 2 * len(a.figures & b.figures) < fewest_figures:  # the next day's table
        return False
    # An outlet can put the same standing text under every headline.
    titles = [set(wording.title) - ENGLISH_STOP for wording in (a, b)]
    titles_agree = 3 * len(titles[0] & titles[1]) >= 2 * min(map(len, titles))
    return (
        titles_agree
        or all(2 * len(title & set(a.body)) >= len(title) for title in titles)
        or (a.document.source != b.document.source)
    )
