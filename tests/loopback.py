"""A real HTTP server on loopback, which answers as a test tells it to."""

import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape


class Request(NamedTuple):
    method: str
    target: str
    path: str
    parameters: dict
    headers: object
    time: float


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    then: Callable | None = None  # called with the output stream after the body, to stall or drip


def rss(*titles, name="Bulletin", link="https://example.org/{}"):
    items = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(link.format(title.split()[0]))}</link>"
        "<pubDate>Mon, 04 Mar 2024 09:00:00 GMT</pubDate></item>"
        for title in titles
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{name}</title>{items}</channel></rss>'.encode()


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        parameters = dict(parse_qsl(form or parts.query))
        request = Request(self.command, self.path, parts.path, parameters, self.headers, time.monotonic())
        self.server.requests.append(request)
        reply = self.server.routes.get(parts.path, Reply(status=404))
        reply = reply(request) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, bytes) else reply
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)
            if reply.then:
                reply.then(self.wfile)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps a path to bytes, a Reply, or a function from a Request to either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()

    def url(self, path="", login=""):
        return f"http://{login and login + '@'}127.0.0.1:{self.server_port}{path}"

    def stall(self, _):
        self.closing.wait(20)
        return b""


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
