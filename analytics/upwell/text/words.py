"""What one written word is: its folded form, and the part that it can play in a term."""

import unicodedata
from enum import IntFlag
from functools import lru_cache
from hashlib import blake2b

import regex

from upwell.text import wordlists as lists

LONGEST_WORD = 48
_LONGEST_ACRONYM = 5
_CLITIC = regex.compile(r"'(?:s|re|ve|ll|d|m)$")
_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_NOT_SEARCHED = regex.compile(r"[\u0300-\u036f.'-]")
_LOOSE_WORD = regex.compile(r"\p{Han}|\w+(?:['.]\w+|-\d\w*)*")
_HAN = regex.compile(r"\p{Han}")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
# Amounts and ordinals, with or without a unit: 1.5, 40,000, 3rd, 20mg, 1980s.
_QUANTITY = regex.compile(r"[\d.,]+(?:st|nd|rd|th|s|k|m|bn|mg|ml|kg|km|mm|cm|am|pm|p)?")


class Role(IntFlag):
    SEARCHED = 1  # has postings
    RANKED = 2  # is a term on its own
    FIRST = 4  # can begin a phrase
    MIDDLE = 8
    LAST = 16
    CORE = 32  # a phrase needs one of these
    ENGLISH = 64  # evidence of the document's language
    FOREIGN = 128
    STOP_IF_FOREIGN = 256
    LOWER_CASE = 512
    FIGURE = 1024
    GRAMMAR = 2048  # a stop word


# Plain integers, because arithmetic on flags is slow and this runs for every distinct word.
_SEARCHED = int(Role.SEARCHED)
_PREFIX = int(Role.SEARCHED | Role.FIRST | Role.MIDDLE)
_NUMBER = int(Role.SEARCHED | Role.MIDDLE | Role.LAST)
LETTER = _PREFIX | _NUMBER
_IDEOGRAPH = LETTER | int(Role.CORE)
_WORD = _IDEOGRAPH | int(Role.RANKED)
_FIGURE = int(Role.FIGURE)
_LOWER_CASE = int(Role.LOWER_CASE)
_LISTED = lists.ENGLISH_STOP | lists.FOREIGN_STOP | lists.FOREIGN_STOP_AMBIGUOUS | lists.PREFIXES | lists.CALENDAR


def read_word(written: str) -> tuple[str, int]:
    """Fold case, accents, possessives and plurals, and give the word's `Role` bits.

    >>> [read_word(word)[0] for word in ("Viruses", "Alzheimer's", "COVID-19", "AIDS", "aids")]
    ['virus', 'alzheimer', 'covid19', 'aids', 'aid']
    """
    bare = written
    if bare.isalpha() and bare.isascii() and len(bare) > 1 and not bare.isupper():  # most words, so a short cut
        word = bare.lower()
        if word not in _LISTED and (word := singular(word)) not in _LISTED and len(bare) <= LONGEST_WORD:
            return word, _WORD | _LOWER_CASE if bare[0].islower() else _WORD
    elif not bare.isalpha():
        bare = _CLITIC.sub("", bare.replace("'S", "'s"))
        if bare.lower().endswith("n't"):
            return bare.lower(), int(Role.ENGLISH)
        if _QUANTITY.fullmatch(bare):
            return bare.replace(",", ""), _FIGURE | (_NUMBER if bare.isdecimal() and len(bare) <= 4 else _SEARCHED)
        bare = bare.replace("-", "").replace("'", "")
        if bare.endswith("."):
            bare = bare.replace(".", "")
    word = bare.casefold() if bare.isascii() else bare.lower()
    is_capitals = len(bare) > 1 and bare.isupper()
    case = _LOWER_CASE if written[0].islower() else 0

    if word in lists.ENGLISH_STOP and not (is_capitals and word in lists.STOP_WORD_ACRONYMS):
        evidence = 0 if word in lists.SHARED_STOP else Role.ENGLISH
        return word, int(Role.GRAMMAR | evidence | (Role.MIDDLE if word in lists.LINKING else 0)) | case
    if word in lists.FOREIGN_STOP and not is_capitals:
        return word, int(Role.GRAMMAR | Role.FOREIGN)
    if word in lists.FOREIGN_STOP_AMBIGUOUS and not is_capitals:
        case |= int(Role.STOP_IF_FOREIGN)
    if not word.isascii():
        if _HAN.match(word):
            return word, int(Role.GRAMMAR) if word in lists.CHINESE_STOP else _IDEOGRAPH
        if _HIRAGANA.match(word):
            return word, int(Role.GRAMMAR)
        word = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold())))

    if len(word) > LONGEST_WORD:
        return word[:LONGEST_WORD], 0
    if not (is_capitals and could_be_acronym(bare)):
        word = singular(word)
    if word in lists.CALENDAR:
        return word, _SEARCHED
    return word, case | (LETTER if len(word) == 1 else _PREFIX if word in lists.PREFIXES else _WORD)


def folded_words(text: str) -> set[str]:
    """The words of a term or a headline that carry meaning, for seeing whether two say the same thing."""
    readings = map(_remembered_reading, _LOOSE_WORD.findall(text.replace("’", "'")))
    return {word for word, role in readings if role & _SEARCHED}


_remembered_reading = lru_cache(maxsize=50_000)(read_word)


def could_be_acronym(capitals: str) -> bool:
    return len(capitals) < _LONGEST_ACRONYM or (len(capitals) == _LONGEST_ACRONYM and not capitals.endswith("ES"))


def singular(word: str) -> str:
    """A form shared by a noun and its plural. It is only ever a key, so it need not be a word."""
    if word in lists.IRREGULAR_PLURALS:
        return lists.IRREGULAR_PLURALS[word]
    if word[-1] != "s" or len(word) < 3 or word in lists.NOT_PLURAL or word.endswith(("ss", "us", "sis", "itis")):
        return word
    if len(word) == 3 and not any(vowel in word for vowel in "aeiou"):
        return word
    if word[:-1] not in lists.SILENT_E:
        if word.endswith("ies"):
            return word[:-3] + "y"
        if word.endswith(("sses", "shes", "ches", "xes", "oes", "zzes")):
            return word[:-2]
        if word.endswith("uses") and word[-5:-4] not in "ao":
            return word[:-2]
    return word if word[:-1] in lists.ENGLISH_STOP or word[:-1] in lists.PREFIXES else word[:-1]


def search_form(written: str) -> str:
    """Without case, accents or inner punctuation, but not folded: what a prefix is compared with."""
    if written.isascii() and written.isalnum():
        return written.lower()
    return _NOT_SEARCHED.sub("", unicodedata.normalize("NFKD", written.casefold()))


def stable_hash(text: str) -> int:
    """64 bits that are the same in every process and release."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")
