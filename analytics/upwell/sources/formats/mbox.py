"""Mailboxes and single saved messages. A message is a document; its attachments are left out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr
from typing import BinaryIO

from upwell.document import Document
from upwell.sources import limits
from upwell.sources.date_column import Undated, settle_dates
from upwell.sources.reading import Reading, Unreadable, encoding_of, too_large
from upwell.sources.records import name_list
from upwell.text.cleaning import clean, one_line, plain_text

# With its time of day, because many archives leave a sentence that starts with "From" unescaped.
_SEPARATOR = re.compile(rb"From \S.{0,200} \d\d?:\d\d[ :].{0,20}\d{4}[-+ \w]{0,30}\s*$")
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )")


def read(reading: Reading) -> Iterator[Document]:
    if reading.encoding and reading.encoding.replace("-", "_").lower().startswith("utf_16"):
        raise Unreadable("it is mail saved as UTF-16, which breaks its messages' own character sets; export it again")
    return settle_dates(_entries(reading), reading.options.date_order, reading.losses, strict=False)


def _entries(reading: Reading) -> Iterator[Undated]:
    for number, (envelope, content) in enumerate(_messages(reading.stream), 1):
        try:
            document, written = _entry(message_from_bytes(content), reading.options.encoding)
        except RecursionError:
            reading.losses.skipped("message", "nested too deeply", f"message {number}")
            continue
        if document.title or document.text:
            yield document, written or " ".join(envelope.decode("ascii", "replace").split()[-5:])
        else:
            reading.losses.skipped("message", "with no subject or text", f"message {number}")


def _messages(stream: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    envelope, content = b"", bytearray()
    while line := stream.readline(limits.RECORD):
        line = line.removeprefix(b"\xef\xbb\xbf")
        if _SEPARATOR.match(line):
            if content.strip():
                yield envelope, bytes(content).lstrip()
            envelope, content = line, bytearray()
            continue
        content += _ESCAPED_FROM.sub(b"", line) if line.startswith(b">") else line
        if len(content) > limits.MESSAGE:
            raise too_large("a message", limits.MESSAGE)
    if content.strip():
        yield envelope, bytes(content).lstrip()


def _entry(message: Message, encoding: str | None) -> Undated:
    def header(name: str) -> str:
        value = message.get(name, "")
        try:
            parts = decode_header(re.sub(r"\s+", " ", value) if isinstance(value, str) else value)
        except HeaderParseError:
            parts = [(str(value), None)]
        return one_line("".join(_decoded(part, charset, encoding) for part, charset in parts))

    sender = _name(header("From"))
    document = Document(
        id=header("Message-ID").strip("<>"),
        title=header("Subject"),
        text=_body(message, encoding),
        source=_name(header("List-Id")) or sender,
        url=header("Archived-At").strip("<>"),
        authors=name_list([sender]),
    )
    return document, header("Date")


def _name(address: str) -> str:
    """Of "Name <a@b>", or "a at b (Name)" as list archives write it; the address if there is no name."""
    if found := re.fullmatch(r'"?([^<]+?)"? ?<[^<>]*>|[^(]*\((.+)\)', address):
        return found[1] or found[2]
    return parseaddr(address)[1] if "@" in address else address.strip("<>")


def _body(part: Message, encoding: str | None) -> str:
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart():
        texts = [
            text for inner in part.get_payload() if isinstance(inner, Message) and (text := _body(inner, encoding))
        ]
        # A newsletter's plain alternative may be no more than "view this in a browser".
        if texts and part.get_content_subtype() == "alternative":
            return texts[0] if len(texts[0]) * 3 > len(texts[-1]) else texts[-1]
        return "\n\n".join(texts)
    payload = part.get_payload(decode=True)
    if part.get_content_type() not in ("text/plain", "text/html") or not isinstance(payload, bytes):
        return ""
    text = _decoded(payload, part.get_content_charset(), encoding)
    return plain_text(text) if part.get_content_subtype() == "html" else clean(text)


def _decoded(content: bytes | str, declared: str | None, encoding: str | None) -> str:
    if isinstance(content, str):
        return content
    with suppress(LookupError, ValueError):
        # Mail labelled Latin-1 is nearly always Windows-1252.
        return content.decode("cp1252" if declared == "iso-8859-1" else declared or "ascii")
    return content.decode(encoding or encoding_of(content) or "utf-8", "replace")
