"""ASCII, for terminals and mailers that cannot be trusted with more."""

import locale
import os
import sys

from anyascii import anyascii


def needs_ascii() -> bool:
    """Outside UTF-8 locales. Python itself switches to UTF-8 in the C locale, which says nothing of the terminal."""
    was_switched = sys.flags.utf8_mode and not any(
        "utf" in os.environ.get(name, "").lower() for name in ("LC_ALL", "LANG")
    )
    return bool(was_switched) or locale.getencoding().lower().replace("-", "") != "utf8"


def to_ascii(text: str) -> str:
    """Spelled out, never dropped: 5 µg must not become 5 g."""
    return anyascii(text)
