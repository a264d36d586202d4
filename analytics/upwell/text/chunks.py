"""Splitting a run of non-blank characters into words and the breaks between them."""

import re
import unicodedata

import regex

from upwell.text import wordlists as lists

BREAK = ""  # no phrase crosses it
PERIOD = "."  # after an initial: a break unless a lower-case word follows, as in "E. coli"

_QUOTES_AND_DASHES = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "‐": "-", "‑": "-", "\xad": None})
_PIECES = r"""(?x)
    (?P<address> (?:https?:/|www\.)[!-~]*
                 | (?=[!-~]{{0,64}}[/@])(?:[a-zA-Z\d.\-]+\.[a-z]{{2,3}}/[!-~]* | [\w.\-]*@[\w.\-]+) )
    | (?P<dotted> {letter}(?:\.{letter})++(?!{word})\.?(?:'s)? )
    | (?P<single> {unspaced} \d+(?:[.,]\d+)+ | [a-zA-Z]{{2,48}}\.(?:com|org|gov|net)\b )
    | (?P<compound> {word}++(?:['&-]{word}++)* )
    | (?P<other> . )
"""
# The same grammar twice, because `re` is several times quicker and `regex` knows scripts and combining marks.
_ASCII_PIECE = re.compile(_PIECES.format(letter="[a-zA-Z]", word="[a-zA-Z0-9]", unspaced=""))
_ANY_PIECE = regex.compile(
    _PIECES.format(
        letter=r"\p{L&}",
        word=r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]",
        unspaced=r"\p{Han} | \p{Hiragana}+ | [\p{Katakana}ー]+ |",
    ),
    regex.V1,
)
_SIMPLE = re.compile(r"([(\[<\"]?)([a-zA-Z0-9]{2,}|\d+(?:[.,]\d+)*)([.,;:)\]>\"%]*)", re.ASCII)
_DETACHED_PREFIXES = lists.PREFIXES | {"long", "post"}
_NOT_SIMPLE = lists.ABBREVIATIONS | lists.ABSTRACT_LABELS


def split_chunk(chunk: str) -> list[str]:
    """The words as written. One that a hyphen joins to the next keeps the hyphen, so that phrases can be shown.

    >>> split_chunk("(SARS-CoV-2-infected),")
    ['', 'SARS-CoV-2-', 'infected', '', '']
    """
    if chunk.isalpha() and chunk.isascii() and not chunk.isupper():
        return [chunk]
    if (simple := _SIMPLE.fullmatch(chunk)) and (word := simple[2].lower()) not in _NOT_SIMPLE:
        return [BREAK] * len(simple[1]) + ([simple[2], BREAK] if simple[3] else [simple[2]])
    if simple and word in lists.ABSTRACT_LABELS and (simple[3] == ":" or simple[2].isupper()):
        return [BREAK]
    if not chunk.isascii():
        chunk = unicodedata.normalize("NFKC", chunk.replace("™", " ")).translate(_QUOTES_AND_DASHES)
    pieces: list[str] = []
    for match in (_ASCII_PIECE if chunk.isascii() else _ANY_PIECE).finditer(chunk):
        kind, text = match.lastgroup, match[0]
        if kind == "compound":
            pieces += _split_compound(text) if "-" in text else [_without_elision(text)]
        elif kind == "single":
            pieces.append(text)
        elif kind == "dotted":
            pieces += [text.removesuffix("'s").rstrip(".") + ".", PERIOD]
        elif text == "." and pieces and len(pieces[-1]) == 1 and pieces[-1].isupper():
            pieces.append(PERIOD)
        elif not (text == "." and pieces and pieces[-1].lower() in lists.ABBREVIATIONS):
            pieces.append(BREAK)
    return pieces


def _without_elision(word: str) -> str:
    article, apostrophe, rest = word.partition("'")
    return rest if apostrophe and len(rest) > 2 and article.lower() in lists.ELISIONS else word


def _split_compound(compound: str) -> list[str]:
    """A name runs up to its last part with a digit (IL-6, SARS-CoV-2); other hyphens join separate words."""
    parts = _without_elision(compound).split("-")
    last = len(parts) - 1
    while last and (parts[last].isalpha() or not any(map(str.isdigit, parts[last]))):
        last -= 1
    first = 0
    while first < last and (parts[first].lower() in _DETACHED_PREFIXES or parts[first].isdigit()):
        first += 1
    words = [*parts[:first], "-".join(parts[first : last + 1]), *parts[last + 1 :]]
    return [word + "-" for word in words[:-1]] + words[-1:]
