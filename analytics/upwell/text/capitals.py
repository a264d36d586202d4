"""Telling acronyms from ordinary words in text that is all capitals."""

import re
from string import punctuation

import regex

from upwell.text import wordlists as lists
from upwell.text.words import could_be_acronym

_LOWER_CASE_RUN = regex.compile(r"\p{Ll}\p{Ll}")
_THREE_CAPITAL_WORDS = regex.compile(r"\p{Lu}\S{0,40}\s+(?:\S{1,40}\s+)?\p{Lu}\p{Lu}\S{0,40}\s+\S{0,3}[\p{Lu}\d]")
_NEARLY_ALWAYS_ACRONYMS = frozenset({"AIDS", "US"})
_BEFORE_WHO_THE_BODY = lists.ENGLISH_STOP - {"those", "anyone", "everyone", "someone", "many", "some", "all", "one"}


def is_all_capitals(text: str) -> bool:
    return not _LOWER_CASE_RUN.search(text) and _THREE_CAPITAL_WORDS.search(text) is not None


def calm(capitals: str, context: str) -> str:
    """Lower-case the text, but for words that the mixed-case `context` or common usage shows to be acronyms.

    >>> calm("WHO SAYS MEN WHO SMOKE RISK AIDS", "")
    'WHO says men who smoke risk AIDS'
    """
    chunks = capitals.split()
    calmed = capitals.lower().split()
    for position, chunk in enumerate(chunks):
        word = chunk.removesuffix("'S").strip(punctuation).replace(".", "").rpartition("/")[2].partition("-")[0]
        if not (word.lower() in lists.STOP_WORD_ACRONYMS or (word.endswith("S") and could_be_acronym(word))):
            continue
        if word == "WHO":
            before = calmed[position - 1] if position else ":"
            is_name = before in _BEFORE_WHO_THE_BODY or before[-1] in ":;-" or chunk != word or chunk is chunks[-1]
            is_acronym = is_name and not capitals.endswith("?")
            is_acronym |= _writes(context, word) and not before.endswith(("s", "man", "men", "people", "those"))
        else:
            is_acronym = word in _NEARLY_ALWAYS_ACRONYMS and not _writes(context, word.lower())
            is_acronym |= len(word) > 1 and _writes(context, word)
        if is_acronym or chunk.count(".") > 1:
            calmed[position] = chunk
    return " ".join(calmed)


def _writes(text: str, word: str) -> bool:
    return word in text and re.search(rf"\b{re.escape(word)}\b", text) is not None
