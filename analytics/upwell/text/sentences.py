"""Finding the last sentence of a text, which in an abstract carries its conclusion."""

import re

_LOOK_BACK = 1500
_NOTICE = re.compile(
    r"©|\([cC]\) (?:19|20)\d\d|Copyright (?:©|\(|\d|[A-Z])|Crown [cC]opyright|Published by [A-Z]|All rights reserved"
    r"|This article is protected|\(ABSTRACT TRUNCATED|\(Psyc(?:INFO|Info)"
)
_SENTENCE_END = re.compile(r"[.!?][\"')\]”’]*\s+(?=[\"'(\[“‘]?(?:[A-Z0-9]|[a-z]+[A-Z0-9]))")
_ABBREVIATION = re.compile(r"(?:\b(?:vs|al|cf|ca|approx|Dr|Mrs?|Ms|St|Fig|No|Prof|spp?)|\b\w\.\w|\b[A-Z]\. [A-Z])$")
_CREDITS = re.compile(r"(?<=[.!?\"”])(?:[\s,;]*\((?:[^()]|\([^()]{0,40}\)){1,80}\)){1,12}$")
_FEWEST_WORDS = 3  # anything shorter is a sign-off or a credit


def before_credits(text: str) -> int:
    """Where the text ends, if credits such as "(AP) (BBC News)" follow its last sentence."""
    found = _CREDITS.search(text, max(len(text) - 300, 0)) if text.endswith(")") else None
    return found.start() if found and text[found.start()].isspace() else len(text)


def last_sentence(text: str) -> tuple[int, int]:
    """Its start and end. Copyright lines, sign-offs and credits that follow it lie past the end.

    >>> text = "We tested it. Fever fell, e.g. Ward 3 had none (p < 0.05). © 2021 The Authors."
    >>> text[slice(*last_sentence(text))]
    'Fever fell, e.g. Ward 3 had none (p < 0.05). '
    """
    floor = max(len(text) - _LOOK_BACK, 0)
    notice = _NOTICE.search(text, max(len(text) - 300, 1))
    end = notice.start() if notice else before_credits(text)
    for boundary in reversed(list(_SENTENCE_END.finditer(text, floor, end))):
        if _ABBREVIATION.search(text, max(boundary.start() - 8, 0), boundary.start()):
            continue
        if len(text[boundary.end() : end].split(None, _FEWEST_WORDS)) >= _FEWEST_WORDS:
            return boundary.end(), end
        end = boundary.end()
    return text.rfind(" ", 0, floor) + 1, end
