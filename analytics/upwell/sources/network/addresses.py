"""Web addresses as users type them, and as they may be shown."""

import re
from urllib.parse import urlsplit

from upwell.errors import InputError

_SCHEME = re.compile(r"\s*(?:feed:)?[a-z][a-z0-9+.-]+://", re.IGNORECASE)
# Up to the last @, for a password that was typed with a bare / or # in it.
_USER = re.compile(r"(?<=://)(?:[^/?#]*|[^/?#:\[]*:(?!\d*[/?#]).*)@")
_SECRET_PARAMETER = re.compile(
    r"([?&;](?:[\w.-]*(?:key|token|secret|password|passwd|signature|credential)s?"
    r"|[\w.-]*auth|authorization|pass|pwd|pw|sig|jwt|sid|session(?:_?id)?|user(?:name)?|login|access_?code)=)[^&;#]+",
    re.IGNORECASE,
)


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
    """Without a user name, a password, control characters, or the value of a parameter that is named like a secret."""
    printable = "".join(filter(str.isprintable, address))
    return _SECRET_PARAMETER.sub(r"\1***", _USER.sub("", printable, count=1))


def host_of(address: str) -> str:
    return urlsplit(address).netloc.rpartition("@")[2]


def with_login_of(address: str, target: str) -> str:
    """`target`, with the name and password of `address` if it is the same server, or that server's https."""
    old, new = urlsplit(address), urlsplit(target)
    is_same_server = host_of(address) == host_of(target) and new.scheme in (old.scheme, "https")
    return new._replace(netloc=old.netloc).geturl() if is_same_server and "@" in old.netloc else target
