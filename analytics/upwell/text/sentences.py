"""Finding the last sentence of a text, which in an abstract carries its conclusion."""

import re

_LOOK_BACKS = (350, 1500)  # the first nearly always does
_NOTICE_LOOK_BACK = 700
_NOTICE_HINTS = ("©", "opyright", "(c)", "(C)", "ights reserved", "TRUNCATED", "Published by")
_NOTICE = re.compile(
    r"(?:(?<=[.!?)] )|(?<=[.!?)\n]))(?:(?:Crown )?[cC]opyright:? ?)?(?:©|\([cC]\) ?(?:19|20)\d\d)"
    r"|(?<=[.!?)\n]) ?(?:Copyright:? (?:19|20)\d\d|Published by [A-Z]|This article is protected by copyright"
    r"|\([\w ]{0,40}\(c\) (?:19|20)\d\d|\(ABSTRACT TRUNCATED)| ©(?= ?(?:19|20)\d\d)|All rights reserved"
)
_SENTENCE_END = re.compile(r"[.!?][\"')\]”’]*\s+(?=[\"'(\[“‘]?(?:[A-Z0-9]|[a-z]+[A-Z0-9]))")
_ABBREVIATION = re.compile(r"(?:\b(?:vs|al|cf|ca|approx|Dr|Mrs?|Ms|St|Fig|No|Prof|spp?)|\b\w\.\w|\b[A-Z]\. [A-Z])$")
_CREDITS = re.compile(r"(?<=[.!?\"”])(?:[\s,;]*\((?:[^()]|\([^()]{0,40}\)){1,80}\)){1,12}$")
_FEWEST_WORDS = 3  # anything shorter is a sign-off or a credit


def without_notice(text: str) -> str:
    """The text up to its copyright notice, which would otherwise be the most characteristic thing in many abstracts."""
    start = max(len(text) - _NOTICE_LOOK_BACK, 1)
    notice = any(map(text[start:].__contains__, _NOTICE_HINTS)) and _NOTICE.search(text, start)
    return text[: notice.start()].rstrip() if notice else text


def before_credits(text: str) -> int:
    """Where the text ends, if credits such as "(AP) (BBC News)" follow its last sentence."""
    found = _CREDITS.search(text, max(len(text) - 300, 0)) if text.endswith(")") else None
    return found.start() if found and text[found.start()].isspace() else len(text)


def last_sentence(text: str) -> tuple[int, int]:
    """Its start and end. Sign-offs and credits that follow it lie past the end.

    >>> text = "We tested it. Fever fell, e.g. Ward 3 had none (p < 0.05). Reuter"
    >>> text[slice(*last_sentence(text))]
    'Fever fell, e.g. Ward 3 had none (p < 0.05). '
    """
    for look_back in _LOOK_BACKS:
        end = before_credits(text)
        floor = max(end - look_back, 0)
        for boundary in reversed(list(_SENTENCE_END.finditer(text, floor, end))):
            if _ABBREVIATION.search(text, max(boundary.start() - 8, 0), boundary.start()):
                continue
            if len(text[boundary.end() : end].split(None, _FEWEST_WORDS)) >= _FEWEST_WORDS:
                return boundary.end(), end
            end = boundary.end()
        if not floor:
            break
    return text.rfind(" ", 0, floor) + 1, end
