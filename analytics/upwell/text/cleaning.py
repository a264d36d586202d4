"""Outside text made safe to store and show: no markup, control characters or terminal escapes."""

import re
import unicodedata
from html import unescape
from html.entities import html5

_PLAIN_BYTES = b"\n" + bytes(range(0x20, 0x7F))
_ESCAPE_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]"
)
_PIECE = re.compile(r"(?s).{1,200}[^\x00-\x7f]{0,200}")  # composing a long run of accents takes quadratic time
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_DIRECTION_MARKS = [0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_INVISIBLE = [0xAD, 0x200B, 0x2060, 0xFEFF, 0xFFFE, 0xFFFF]  # not the joiners, which emoji and Persian need
_SPACES = [0x09, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]
_REPLACEMENTS = {
    **dict.fromkeys(map(chr, _CONTROLS + _DIRECTION_MARKS + _INVISIBLE), ""),
    **dict.fromkeys(map(chr, _SPACES), " "),
    **dict.fromkeys("\r\x0b\x0c\x85\u2028\u2029", "\n"),
}

_BLOCKS = """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 header hr html main nav ol p pre section summary table ul jats:p jats:sec jats:title"""
_INLINE = """a abbr acronym area audio b base bdi bdo big bold button cite code col colgroup del dfn em embed font i
    iframe img inf input ins italic kbd label link mark meta nobr object param picture q rp rt ruby s samp small source
    span strike strong sub sup tbody tfoot thead time track tt u var video wbr"""
_STANDS_FOR = {
    **dict.fromkeys(_BLOCKS.split(), "\n\n"),
    **dict.fromkeys(_INLINE.split(), ""),
    **dict.fromkeys(("br", "li", "tr"), "\n"),
    **dict.fromkeys(("td", "th", "option"), " "),
}
# Attributes need an equals sign somewhere, so that "a<b and c>d" is not a tag.
_TAG = re.compile(
    r"""<(/?)([a-z][\w:-]*+)(\s[^<>="']*+=(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+|\s(?:controls|hidden|open|nowrap))?\s*/?>""",
    re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</([a-z][\w:-]*+)\s*>", re.IGNORECASE)
_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|head|svg|template|noscript)(?:\s[^<>]*+)?(?<!/)>.*?(?:</\1\s*>|(?=<body)|\Z)"
    r"|<[?!](?:xml|doctype|\[if|\[endif)[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_SURELY_MARKUP = re.compile(r"</[A-Za-z][\w:-]*+>|<(?:br|BR|hr) ?/?>|<p>|<(?:a|img|p|div|span) [a-z-]++=")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,31};)")


def clean(text: str) -> str:
    """Composed Unicode with ordinary spaces, whose only control character is the newline."""
    return printable(text).strip()


def printable(text: str) -> str:
    """`clean`, keeping the white space at both ends."""
    try:
        # Nearly all text is nearly all plain ASCII, so only what is left needs a look.
        unusual = text.encode().translate(None, _PLAIN_BYTES).decode()
    except UnicodeEncodeError:  # half of a surrogate pair
        return printable(text.encode(errors="ignore").decode())
    if not unusual:
        return text
    if "\x1b" in unusual or "\x9b" in unusual:
        text = _ESCAPE_SEQUENCE.sub("", text)
    if "\r" in unusual:
        text = text.replace("\r\n", "\n")
    for character in _REPLACEMENTS.keys() & unusual:
        text = text.replace(character, _REPLACEMENTS[character])
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(unicodedata.normalize("NFC", piece) for piece in _PIECE.findall(text))


def one_line(text: str) -> str:
    """`clean`, with each run of white space as one space: for titles, names and ids."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(printable(text).split())


def plain_text(html: str) -> str:
    """The words of an HTML fragment or page, paragraphs apart. What is not a tag stays: `p < 0.05`, `<IBM>`."""
    html = _HIDDEN.sub("", html)
    closed = {name.lower() for name in _CLOSING_TAG.findall(html)}

    def replace(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in _STANDS_FOR:
            return "" if tag[1] and name in ("li", "tr") else _STANDS_FOR[name]
        return "" if name in closed or tag[3] or tag[0].endswith("/>") else tag[0]

    if "pre" not in closed and (closed or _TAG.search(html)):
        html = " ".join(html.split())
    lines = clean(_unescape(_TAG.sub(replace, html))).split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines))


def field_text(text: str) -> str:
    """A field that is meant to be plain, but in many exports holds HTML or its entities."""
    if "<" in text and _SURELY_MARKUP.search(text):
        return plain_text(text if "<p" in text or "<br" in text else text.replace("\n", "<br>"))
    return printable(_unescape(text) if "&" in text else text).strip()


def _unescape(text: str) -> str:
    """Only complete entities: `html.unescape` alone would find one in "?a=1&copy=2"."""
    return _ENTITY.sub(lambda found: unescape(found[0]) if found[1] in html5 or found[1][0] == "#" else found[0], text)
