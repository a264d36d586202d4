"""Where in a text some words stand, read exactly as the index reads them."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from upwell.arrays import Ints
from upwell.text.query import Words
from upwell.text.tokens import Section, Tokens, tokenise
from upwell.text.words import Role, read_word, search_form

_CHUNK_OF_ADDRESS = re.compile(r"(?:https?:/|www\.)[!-~]*|@\w+")


@lru_cache(maxsize=256)
def _pattern(words: Words) -> tuple[tuple[str, frozenset[str]], ...]:
    """For each word sought: its search form, and the folded forms that match it."""
    tokens = tokenise([(words.text, "")])
    written = [tokens.written[form].removesuffix("-") for form in tokens.forms[tokens.hashes > 0]]
    return tuple((search_form(word), frozenset(read_word(w)[0] for w in (word, word.upper()))) for word in written)


def occurrences(tokens: Tokens, words: Words) -> tuple[Ints, Ints]:
    """The first and last token of each occurrence. Punctuation within a title or a sentence is passed over."""
    pattern = _pattern(words)
    present = np.flatnonzero(tokens.hashes)
    forms, inverse = np.unique(tokens.forms[present], return_inverse=True)
    matches = np.ones(max(len(present) - len(pattern) + 1, 0) if pattern else 0, bool)
    for offset, (stem, folded) in enumerate(pattern):
        fits = [tokens.folded[form] in folded for form in forms.tolist()]
        if words.is_prefix and offset == len(pattern) - 1:
            fits = [fit or search_form(tokens.written[f]).startswith(stem) for fit, f in zip(fits, forms, strict=True)]
        elif len(pattern) == 1 and len(stem) > 3:
            fits = [fit or tokens.folded[f].rstrip("0123456789") == stem for fit, f in zip(fits, forms, strict=True)]
        matches &= np.array(fits, bool)[inverse[offset : offset + len(matches)]]
    begins = np.flatnonzero(matches)
    first, last = present[begins], present[begins + len(pattern) - 1]
    is_whole = tokens.documents[first] == tokens.documents[last]
    is_whole &= (tokens.sections[first] ^ tokens.sections[last]) & Section.TITLE.value == 0
    if len(pattern) == 1:  # "who" is found only as WHO
        is_whole &= tokens.roles[first] & Role.SEARCHED.value > 0
    return first[is_whole], last[is_whole]


def spans(text: str, sought: Iterable[Words]) -> list[tuple[int, int]]:
    """The character ranges to highlight, in order."""
    tokens = tokenise([(text, "")])
    found = [occurrences(tokens, words) for words in sought]
    if not any(len(first) for first, _ in found):
        return []
    places = _places(text, tokens, max(int(last.max(initial=0)) for _, last in found))
    pairs = {pair for first, last in found for pair in zip(first.tolist(), last.tolist(), strict=True)}
    return sorted((places[first][0], places[last][1]) for first, last in pairs if first in places and last in places)


def _places(text: str, tokens: Tokens, last_needed: int) -> dict[int, tuple[int, int]]:
    """Tokens keep no offsets, so walk the text and find each in turn."""
    haystack = "".join(c.lower()[0] for c in text).replace("’", "'") if not text.isascii() else text.lower()
    haystack = _CHUNK_OF_ADDRESS.sub(lambda match: " " * len(match[0]), haystack)
    places, position = {}, 0
    for token in np.flatnonzero(tokens.hashes[: last_needed + 1]).tolist():
        written = tokens.written[tokens.forms[token]].lower().rstrip("-.")
        start = haystack.find(written, position, position + 200 + len(written))
        if start >= 0:
            position = start + len(written)
            places[token] = (start, position)
    return places


def snippet(text: str, sought: Iterable[Words], length: int = 200) -> tuple[str, list[tuple[int, int]]]:
    """One line of about this many characters, beginning just before the first match, and its ranges to highlight."""
    line = " ".join(text.split())
    found = spans(line, sought)
    lead = length // 5
    start = line.rfind(" ", 0, found[0][0] - lead // 2) + 1 if found and found[0][0] > lead else 0
    if found and found[0][0] - start > lead:  # no spaces to cut at
        start = found[0][0] - lead // 2
    opening, end = "..." if start else "", start + length
    shift = len(opening) - start
    shown = opening + line[start:end] + ("..." if end < len(line) else "")
    return shown, [(first + shift, min(last, end) + shift) for first, last in found if start <= first < end]
