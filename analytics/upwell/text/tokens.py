"""Many documents to one stream of tokens, as arrays. Python code runs once for each distinct chunk of text."""

import threading
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Ints, expand_ranges
from upwell.text.capitals import calm, is_all_capitals
from upwell.text.chunks import BREAK, PERIOD, split_chunk
from upwell.text.scanning import Scanned, scan
from upwell.text.sentences import before_credits, last_sentence, without_notice
from upwell.text.wordlists import LETTERED
from upwell.text.words import LETTER, Role, read_word, stable_hash

# Raise it whenever the same text would give other keys: indexes and backgrounds record it.
TOKENISER_VERSION = 1
LEAD_TOKENS = 100
_FEWEST_FIGURES_IN_A_TABLE = 4
_MOST_REMEMBERED_CHUNKS = 600_000
_BREAK_ID, _PERIOD_ID, _ARTICLE_ID = 0, 1, 2
_LETTERED = np.array([stable_hash(word) for word in LETTERED], np.uint64)


class Section(IntFlag):
    """Where in a document a term stands. BODY is all of the text, its last sentence included.

    LEAD is where a document says what it is about: the title and the opening of the text, without credits or tables.
    """

    TITLE = 1
    LEAD = 2
    BODY = 4
    LAST_SENTENCE = 8


# The parts of a document: title, its credits, the text before its last sentence, that sentence, and what follows it.
_PART_SECTIONS = np.array(
    [Section.TITLE | Section.LEAD, Section.TITLE, Section.BODY, Section.BODY | Section.LAST_SENTENCE, Section.BODY],
    np.uint8,
)
_PARTS = len(_PART_SECTIONS)


@dataclass(frozen=True)
class Tokens:
    """One array element a token, breaks included, unless noted."""

    hashes: NDArray[np.uint64]  # of the folded word; 0 for a break
    roles: NDArray[np.uint16]
    sections: NDArray[np.uint8]
    documents: NDArray[np.int32]  # position in the batch
    forms: NDArray[np.int32]  # into `written` and `folded`
    shouted: NDArray[np.bool_]  # from all-capital text, so its case says nothing
    foreign: NDArray[np.bool_]  # one for each document: it is not in English
    written: list[str]
    folded: list[str]


class _Forms(dict[str, int]):
    """Numbers each distinct written word, and remembers how it reads."""

    def __init__(self) -> None:
        super().__init__({BREAK: _BREAK_ID, PERIOD: _PERIOD_ID})
        self.written, self.folded = [BREAK, PERIOD], ["", ""]
        self.hashes, self.roles = array("Q", [0, 0]), array("H", [0, 0])
        self.__missing__("A")

    def __missing__(self, written: str) -> int:
        folded, role = read_word(written.removesuffix("-"))
        self.written.append(written)
        self.folded.append(folded)
        self.hashes.append(stable_hash(folded))
        self.roles.append(role)
        self[written] = number = len(self)
        return number


class _Lexicon(dict[str, int]):
    """Numbers each distinct chunk, and remembers the forms that it splits into, each time followed by a break."""

    def __init__(self) -> None:
        self.chunk_starts, self.chunk_forms, self.forms = array("i", [0]), array("i"), _Forms()

    def __missing__(self, chunk: str) -> int:
        self.chunk_forms.extend(map(self.forms.__getitem__, split_chunk(chunk)))
        self.chunk_forms.append(_BREAK_ID)
        self.chunk_starts.append(len(self.chunk_forms))
        self[chunk] = number = len(self)
        return number

    def read(self, scanned: Scanned) -> tuple[NDArray[np.int32], Ints]:
        """The form of every token, and where each piece's tokens end."""
        numbers = np.fromiter(map(self.__getitem__, scanned.distinct), np.int32, len(scanned.distinct))
        bounds = _gathered(self.chunk_starts, numbers), _gathered(self.chunk_starts, numbers + 1)
        sizes = (bounds[1] - bounds[0] - 1)[scanned.chunks] + scanned.closed
        forms = _gathered(self.chunk_forms, expand_ranges(bounds[0][scanned.chunks], sizes))
        return forms, np.cumsum(sizes, dtype=np.int64)[scanned.piece_ends - 1]


def _gathered(values: "array[int]", positions: Ints) -> NDArray[Any]:
    """Without copying the whole array, and without keeping a view of it, which would stop it from growing."""
    return np.frombuffer(values, values.typecode).take(positions)


class _PerThread(threading.local):
    lexicon: _Lexicon | None = None


_remembered = _PerThread()


def tokenise(documents: Iterable[tuple[str, str]]) -> Tokens:
    """Tokenise (title, text) pairs. A document's tokens never depend on the rest of the batch."""
    if _remembered.lexicon is None or len(_remembered.lexicon) > _MOST_REMEMBERED_CHUNKS:
        _remembered.lexicon = _Lexicon()
    lexicon = _remembered.lexicon
    pieces, shouted_parts = _parts(documents)
    forms, token_ends = lexicon.read(scan(pieces))
    part_sizes = np.diff(token_ends, prepend=0)
    parts = np.repeat(np.arange(len(part_sizes), dtype=np.int32), part_sizes)
    sections = np.repeat(np.tile(_PART_SECTIONS, len(part_sizes) // _PARTS), part_sizes)
    roles = _gathered(lexicon.forms.roles, forms)
    text_starts, text_ends = token_ends[1::_PARTS], token_ends[3::_PARTS]
    sections[_prose_openings(text_starts, text_ends, roles)] |= Section.LEAD.value

    periods = np.flatnonzero(forms == _PERIOD_ID)
    if len(inner := periods[roles[periods + 1] & Role.LOWER_CASE.value > 0]):
        kept = np.ones(len(forms), bool)
        kept[inner] = False
        forms, roles, parts, sections = forms[kept], roles[kept], parts[kept], sections[kept]
    hashes, owners = _gathered(lexicon.forms.hashes, forms), parts // _PARTS

    articles = np.flatnonzero(forms == _ARTICLE_ID)
    roles[articles[np.isin(hashes[articles - 1], _LETTERED)]] = LETTER
    foreign = _silence_foreign_stop_words(roles, owners, len(text_starts))
    shouted = shouted_parts[parts]
    return Tokens(hashes, roles, sections, owners, forms, shouted, foreign, lexicon.forms.written, lexicon.forms.folded)


def _parts(documents: Iterable[tuple[str, str]]) -> tuple[list[str], Flags]:
    """The parts of all documents, each closed by a break, and which of them were in capitals."""
    pieces: list[str] = []
    shouted: list[bool] = []
    for title, whole_text in documents:
        text = without_notice(whole_text)
        shouted_title, shouted_text = is_all_capitals(title), is_all_capitals(text)
        if shouted_text:
            text = calm(text, "")
        if shouted_title:
            title = calm(title, "" if shouted_text else text)
        credits, (start, end) = before_credits(title), last_sentence(text) if text else (0, 0)
        parts = (title[:credits], title[credits:], text[:start], text[start:end], text[end:])
        pieces += [part.replace("\n\n", " | ") + " |" for part in parts]
        shouted += [shouted_title, shouted_title, shouted_text, shouted_text, shouted_text]
    return pieces, np.array(shouted, bool)


def _prose_openings(starts: Ints, ends: Ints, all_roles: Ints) -> Ints:
    """The first tokens of each text, unless it is or begins as a table: full of figures, short of function words."""
    sizes = np.minimum(ends - starts, LEAD_TOKENS)
    positions = expand_ranges(starts, sizes)
    roles, firsts = all_roles[positions], np.cumsum(sizes) - sizes
    running = [
        np.append(0, np.cumsum(roles & r.value > 0, dtype=np.int32)) for r in (Role.FIGURE, Role.GRAMMAR, Role.SEARCHED)
    ]
    is_table = np.zeros(len(starts), bool)
    for length in (sizes, np.minimum(sizes, LEAD_TOKENS // 3)):
        figures, grammar, words = (sums[firsts + length] - sums[firsts] for sums in running)
        is_table |= (figures >= np.maximum(grammar, _FEWEST_FIGURES_IN_A_TABLE)) & (5 * figures >= words)
    return np.compress(np.repeat(~is_table, sizes), positions)


def _silence_foreign_stop_words(roles: NDArray[np.uint16], owners: NDArray[np.int32], count: int) -> NDArray[np.bool_]:
    english, other = (np.bincount(owners[roles & r.value > 0], minlength=count) for r in (Role.ENGLISH, Role.FOREIGN))
    foreign: NDArray[np.bool_] = other > english
    ambiguous = np.flatnonzero(roles & Role.STOP_IF_FOREIGN.value)
    roles[ambiguous[foreign[owners[ambiguous]]]] = 0
    return foreign
