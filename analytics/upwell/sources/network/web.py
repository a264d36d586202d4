"""HTTP with manners and limits: one request at a time to a host, timeouts, a size cap, and only http and https."""

import threading
from collections.abc import Mapping
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Self

import httpx2

from upwell.errors import FetchError
from upwell.settings import Settings
from upwell.sources import limits
from upwell.sources.network import failures
from upwell.sources.network.addresses import with_login_of
from upwell.sources.network.background import in_background
from upwell.sources.network.failures import RequestFailed
from upwell.version import __version__

_MOST_REDIRECTS = 10
_PERMANENT = (301, 308)


@dataclass(frozen=True)
class Answer:
    content: bytes | None  # None if not modified
    headers: httpx2.Headers
    charset: str | None
    url: str  # where it came from, without credentials
    address: str  # what to ask for next time, after any permanent redirects


class Web:
    """Threads may share one. Proxies and certificates come from the environment."""

    def __init__(self, settings: Settings) -> None:
        self._download_seconds = settings.download_seconds
        self._turns: dict[bytes, threading.Lock] = {}
        try:
            self._client = httpx2.Client(
                headers={"User-Agent": f"Upwell/{__version__} (feed reader)"}, timeout=settings.timeout_seconds
            )
        except (ValueError, ImportError, httpx2.InvalidURL):
            raise FetchError(
                "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY cannot be used; name a proxy as http://host:port."
            ) from None
        except OSError:
            raise FetchError("The certificates cannot be read; check SSL_CERT_FILE and SSL_CERT_DIR.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def request(self, address: str, headers: Mapping[str, str] = {}, form: Mapping[str, str] | None = None) -> Answer:
        """GET, or POST if there is a form. Header values are Latin-1, so that any bytes go back as they came."""
        raw_headers = {name.encode(): value.encode("latin-1") for name, value in headers.items()}
        try:
            request = self._client.build_request("POST" if form else "GET", address, headers=raw_headers, data=form)
            return self._follow(request, address, form)
        except httpx2.HTTPError as error:
            raise failures.broken(error) from None
        except (httpx2.InvalidURL, UnicodeError):
            raise RequestFailed("The address is not valid; check it for stray characters.") from None

    def _follow(self, request: httpx2.Request, address: str, form: Mapping[str, str] | None) -> Answer:
        is_permanent = True
        for _ in range(_MOST_REDIRECTS + 1):
            if request.url.scheme not in ("http", "https"):
                raise RequestFailed("The address leads to something other than http or https, which is never fetched.")
            response, content = self._exchange(request)
            if response.next_request is None:
                response.headers.encoding = "latin-1"
                url = str(request.url.copy_with(userinfo=b""))
                return Answer(content, response.headers, response.charset_encoding, url, address)
            request = response.next_request
            if form:
                # A browser would turn it into a GET without its form.
                request = self._client.build_request("POST", request.url, data=form)
            if is_permanent := is_permanent and response.status_code in _PERMANENT:
                address = with_login_of(address, str(request.url))
        raise RequestFailed("The address redirects without end; look for a new one on the publisher's site.")

    def _exchange(self, request: httpx2.Request) -> tuple[httpx2.Response, bytes | None]:
        """The client's timeouts are for silence; a server that drips bytes needs a limit on the whole."""
        abandoned = threading.Event()
        with self._turns.setdefault(request.url.netloc, threading.Lock()):
            download = in_background(lambda: self._download(request, abandoned))
            try:
                if not wait([download], self._download_seconds).done:
                    raise failures.too_slow("download_seconds")
            finally:
                abandoned.set()
        return download.result()

    def _download(self, request: httpx2.Request, abandoned: threading.Event) -> tuple[httpx2.Response, bytes | None]:
        response = self._client.send(request, stream=True)
        try:
            is_conditional = "If-None-Match" in request.headers or "If-Modified-Since" in request.headers
            if response.next_request or (response.status_code == 304 and is_conditional):
                return response, None
            if not response.is_success:
                raise failures.refused(response)
            content = bytearray()
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > limits.FEED:
                    megabytes = limits.FEED // limits.MEGABYTE
                    raise RequestFailed(f"The answer is too large (over {megabytes} MB); check the address.")
                if abandoned.is_set():
                    break
            return response, bytes(content)
        finally:
            response.close()
