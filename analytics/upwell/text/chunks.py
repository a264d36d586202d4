"""Splitting a run of non-blank characters into words and the breaks between them."""

import unicodedata

import regex

from upwell.text import wordlists as lists

BREAK = ""  # no phrase crosses it
PERIOD = "."  # after an initial: a break unless a lower-case word follows, as in "E. coli"

_QUOTES_AND_DASHES = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "‐": "-", "‑": "-", "\xad": None})
_PIECE = regex.compile(
    r"""(?V1x)
    (?P<address> (?:https?:/|www\.)[!-~]* | [a-zA-Z\d.\-]{1,64}\.[a-z]{2,3}/[!-~]* | [a-zA-Z\d._\-]{0,64}@[\w.\-]+ )
    | (?P<dotted> \p{L&}(?:\.\p{L&})++(?![\p{L&}\d])\.?(?:'s)? )
    | (?P<single> \p{Han} | \p{Hiragana}+ | [\p{Katakana}ー]+ | \d+(?:[.,]\d+)+ | [a-zA-Z]{2,48}\.(?:com|org|gov|net)\b )
    | (?P<compound> (?&part)(?:-(?&part))* )
    | (?P<other> [^\p{L}\p{N}] )
    (?(DEFINE) (?P<part> (?&run)(?:['&](?&run))* ) (?P<run> [[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]++ ))
    """
)
_DETACHED_PREFIXES = lists.PREFIXES | {"long", "post"}


def split_chunk(chunk: str) -> list[str]:
    """The words as written. One that a hyphen joins to the next keeps the hyphen, so that phrases can be shown.

    >>> split_chunk("(SARS-CoV-2-infected),")
    ['', 'SARS-CoV-2-', 'infected', '', '']
    """
    if not chunk.isascii():
        chunk = unicodedata.normalize("NFKC", chunk.replace("™", " ")).translate(_QUOTES_AND_DASHES)
    pieces: list[str] = []
    for match in _PIECE.finditer(chunk):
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
    last = max((i for i, part in enumerate(parts) if any(map(str.isdigit, part))), default=0)
    first = 0
    while first < last and (parts[first].lower() in _DETACHED_PREFIXES or parts[first].isdigit()):
        first += 1
    words = [*parts[:first], "-".join(parts[first : last + 1]), *parts[last + 1 :]]
    return [word + "-" for word in words[:-1]] + words[-1:]
