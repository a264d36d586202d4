"""Each way that a request fails, in a sentence. None quotes an address or a body, which may hold a secret."""

import socket
import ssl
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import httpx2

from upwell.errors import FetchError

_LONGEST_HOLD = timedelta(days=7)
_STATUSES = {
    401: "The server wants a login (401); give it in the address, as https://NAME:PASSWORD@host/feed.",
    403: "The server refuses Upwell (403); check whether the address needs a login.",
    404: "There is nothing at this address (404); look for the new one on the publisher's site.",
    407: "The proxy wants a login (407); give it in HTTPS_PROXY and HTTP_PROXY.",
    410: "The publisher has withdrawn this address (410), so it is no longer tried; remove it.",
    429: "The server asks for fewer requests (429); Upwell will wait and try again.",
}


class RequestFailed(FetchError):
    def __init__(self, message: str, *, passing: bool = False, status: int = 0, wait: timedelta | None = None) -> None:
        super().__init__(message)
        self.passing = passing  # the same request may well succeed later
        self.status = status
        self.wait = wait  # as the server asked, in Retry-After


def cut_off() -> RequestFailed:
    return RequestFailed("The answer was cut off before its end; Upwell will try again.", passing=True)


def too_slow(setting: str) -> RequestFailed:
    return RequestFailed(f"The request timed out; if the server is always slow, raise {setting}.", passing=True)


def refused(response: httpx2.Response) -> RequestFailed:
    status = response.status_code
    if status >= 500:
        message = f"The server has a fault of its own ({status}); Upwell will try again."
    else:
        message = _STATUSES.get(status, f"The server did not accept the request ({status}); check the address.")
    passing = status >= 500 or status in (407, 408, 429)
    return RequestFailed(message, passing=passing, status=status, wait=_retry_after(response.headers))


def broken(error: httpx2.HTTPError) -> RequestFailed:
    if isinstance(error, httpx2.TimeoutException):
        return too_slow("timeout_seconds")
    if _caused_by(error, ssl.SSLCertVerificationError):
        message = "The server's TLS certificate is not trusted; if your network signs its own, set SSL_CERT_FILE."
    elif _caused_by(error, socket.gaierror):
        message = "The server's name was not found; check the address and your network."
    elif isinstance(error, httpx2.ProxyError):
        message = "The proxy refused the request; check HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
    elif isinstance(error, httpx2.ConnectError) and _caused_by(error, ssl.SSLError):
        message = "No secure (TLS) connection could be agreed with the server; check the address."
    elif isinstance(error, httpx2.ConnectError):
        message = "Cannot connect to the server; check the address, your network and any proxy."
    elif isinstance(error, httpx2.DecodingError):
        message = "The compressed answer is damaged; Upwell will try again."
    else:
        return cut_off()
    return RequestFailed(message, passing=True)


def _caused_by(error: BaseException | None, kind: type[BaseException]) -> bool:
    return error is not None and (isinstance(error, kind) or _caused_by(error.__cause__ or error.__context__, kind))


def _retry_after(headers: httpx2.Headers) -> timedelta | None:
    """Seconds or a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        if value.isdecimal():
            return timedelta(seconds=min(float(value), _LONGEST_HOLD.total_seconds()))
        moment = parsedate_to_datetime(value)
        wait = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
    except (ValueError, OverflowError):
        return None
    return min(max(wait, timedelta()), _LONGEST_HOLD)
