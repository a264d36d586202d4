"""Web addresses as users type them, and as they may be shown."""

import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from upwell.errors import InputError

HIDDEN = "***"

_SCHEME = re.compile(r"\s*(?:feed:)?[a-z][a-z0-9+.-]+://", re.IGNORECASE)
# Up to the last @, for a password that was typed with a bare / or # in it.
_USER = re.compile(r"(?<=://)(?:[^/?#]*|[^/?#:\[]*:(?!\d*[/?#]).*)@")
_SECRET_PARAMETER = re.compile(
    r"([?&;](?:[\w.-]*(?:key|token|secret|password|passwd|signature|credential)s?"
    r"|[\w.-]*auth|authorization|pass|pwd|pw|sig|jwt|sid|session(?:_?id)?|user(?:name)?|login|access_?code)=)([^&;#\s]+)",
    re.IGNORECASE,
)
_NUMERIC_TOKEN = re.compile(r"[0-9a-fA-F]{16}|[0-9a-fA-F]{4}-[0-9a-fA-F]{12}")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d|[A-Z][a-z])|\d(?=[A-Za-z])")
_PIECE = re.compile(r"%[0-9A-Fa-f]{2}|[\w-]{16,}", re.ASCII)
_PUBLIC_IDS = re.compile(r"https?://(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?youtube\.com)/")
_SHORTEST_TOKEN = 8


def is_address(text: str) -> bool:
    return _SCHEME.match(text) is not None


def lacks_only_scheme(text: str) -> bool:
    """Such as "www.example.org" or "example.org/feed"."""
    return re.match(r"www\.|(\S+@)?([\w-]+\.)+[a-z]{2,}(:\d+)?/", text, re.IGNORECASE) is not None


def feed_address(typed: str) -> str:
    """One spelling for each address. Refuses any but http and https."""
    address = re.sub(r"^feed:(//)?(?=http)", "", typed.strip(), flags=re.IGNORECASE)
    address = re.sub(r"^feed://", "http://", address, flags=re.IGNORECASE)
    try:
        parts = urlsplit(address)
        is_complete = bool(parts.hostname) and parts.port != 0 and address.isprintable()
    except ValueError:
        raise InputError(
            f"{shown(typed)} is not a valid address; check its host and port, and percent-encode any password."
        ) from None
    if parts.scheme not in ("http", "https") or not is_complete:
        raise InputError(f"{shown(typed)} cannot be fetched; give an address that begins with https:// or http://.")
    user, at, host = parts.netloc.rpartition("@")
    return parts._replace(netloc=user + at + host.lower(), path=parts.path or "/", fragment="").geturl()


def shown(address: str) -> str:
    """Without a login, control characters, the values of parameters named like secrets, or what looks like a token."""
    address = _USER.sub("", "".join(filter(str.isprintable, address)), count=1)
    address = _SECRET_PARAMETER.sub(rf"\1{HIDDEN}", address)
    server = re.match(r"[^/]*//[^/?#]*", address)
    if not server or _PUBLIC_IDS.match(address):
        return address
    rest = address[server.end() :]
    return server[0] + _PIECE.sub(lambda piece: HIDDEN if _is_random(piece[0]) else piece[0], rest)


def _is_random(piece: str) -> bool:
    """Words seldom change between small letters, capitals and digits; a token does every few characters."""
    return bool(_NUMERIC_TOKEN.search(piece)) or len(_CHANGE_OF_KIND.findall(piece)) >= max(4, len(piece) / 4)


def secret_remover(*addresses: str) -> Callable[[str], str] | None:
    """For the text of a feed at these addresses; None if they hold neither a login nor a parameter named as a secret.

    What only looks like a token stays: it may be a public id, without which the feed's links would be lost for good.
    """
    named = {found[2] for address in addresses for found in _SECRET_PARAMETER.finditer(address)}
    if not named and not any(map(_USER.search, addresses)):
        return None
    spellings = {spelling for value in named for spelling in (value, unquote(value))}
    tokens = sorted((value for value in spellings if len(value) >= _SHORTEST_TOKEN), key=len, reverse=True)

    def parameter(found: re.Match[str]) -> str:
        is_story_number = found[2].isdigit() and found[2] not in spellings  # as in "?sid=123"
        return found[0] if is_story_number else found[1] + HIDDEN

    def remove(text: str) -> str:
        text = _SECRET_PARAMETER.sub(parameter, text)
        for token in tokens:
            text = text.replace(token, HIDDEN)
        return text

    return remove


def host_of(address: str) -> str:
    return urlsplit(address).netloc.rpartition("@")[2]


def with_login_of(address: str, target: str) -> str:
    """`target`, with the name and password of `address` if it is the same server, or that server's https."""
    old, new = urlsplit(address), urlsplit(target)
    is_same_server = host_of(address) == host_of(target) and new.scheme in (old.scheme, "https")
    return new._replace(netloc=old.netloc).geturl() if is_same_server and "@" in old.netloc else target
