"""Text as arrays of word keys. The shipped vocabulary and weights are keyed by these: change nothing here without
rebuilding both."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import count

import numpy as np

from upwell.arrays import Flags, Ints, Keys
from upwell.document import Document

CHARACTERS_READ = 20_000  # of a title or a text


class Shape(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    CAPITALS = 2
    OTHER_SCRIPT = 3
    NUMBER = 4
    SIGN = 5
    PAUSE = 6
    STOP = 7
    FIELD_END = 8


_MARKS = {b"%": Shape.SIGN, b"=": Shape.SIGN, b",": Shape.PAUSE, b"|": Shape.STOP, b"\0": Shape.FIELD_END}
_BYTES = bytes(
    ord(",") if chr(byte) in ',;:()[]{}"' else ord("=") if chr(byte) in "<>"
    else ord("|") if chr(byte) in "!?\n" else byte if chr(byte).isalnum() or chr(byte) in "\0.%='" or byte > 127
    else ord(" ")
    for byte in range(256)
)  # fmt: skip
_SPELLED_OUT = {
    "’": "'", "‘": "'", "“": ",", "”": ",", "—": ",", "≤": "=", "≥": "=", "±": "=", "ß": "ss", "ø": "o", "æ": "ae",
    "œ": "oe", "ł": "l", "ı": "i", "đ": "d", "µ": "u", "μ": "u", "™": " ", "\xad": "",
    "α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "κ": " kappa ",
}  # fmt: skip
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_ADDRESS = re.compile(r"https?://\S+")
_IRREGULAR = {
    "children": "child", "feet": "foot", "fungi": "fungus", "lice": "louse", "men": "man", "mice": "mouse",
    "teeth": "tooth", "women": "woman", "bacteria": "bacterium", "larvae": "larva", "news": "news", "has": "has",
    "diagnoses": "diagnosis", "metastases": "metastasis", "prostheses": "prosthesis", "analyses": "analysis",
    "aches": "ache", "headaches": "headache", "calories": "calorie", "movies": "movie", "mosquitoes": "mosquito",
    "sinuses": "sinus", "fetuses": "fetus", "foetuses": "fetus", "foetus": "fetus", "does": "does",
    # These name something that their singulars do not.
    "shingles": "shingles", "hives": "hives", "mumps": "mumps", "sars": "sars", "mers": "mers", "yaws": "yaws",
}  # fmt: skip
_BRITISH = re.compile(
    r"(?<=[hpnkmcl])ae(?=[mds][a-z])|^oe(?=[ds])|(?<=[hnc])oe(?=a|lia)|(?<=[a-z]{2}[mior])our(?=$|al)"
)
_AMERICAN = {"ae": "e", "oe": "e", "our": "or"}
_FACTS = np.dtype([("key", ">u8"), ("acronym_key", ">u8"), ("shape", "u1")])
_PHRASE_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def stem(word: str) -> str:
    """A lower-case word in the singular and in American spelling.

    >>> [stem(word) for word in ("tumours", "viruses", "therapies", "anaemia", "sepsis")]
    ['tumor', 'virus', 'therapy', 'anemia', 'sepsis']
    """
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) > 3 and word[-1] == "s" and not word.endswith(("ss", "us", "is")):
        if word.endswith("ies") and len(word) > 4:
            word = word[:-3] + "y"
        else:
            word = word[: -2 if word.endswith(("sses", "xes", "ches", "shes", "viruses")) else -1]
    may_be_british = "ae" in word or "oe" in word or "our" in word
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], word) if may_be_british else word


def key_of(word: str) -> int:
    return int.from_bytes(_digest(word))


def _digest(word: str) -> bytes:
    return blake2b(word.encode(), digest_size=8).digest()


def extend_keys(phrases: Keys, next_words: Keys) -> Keys:
    return phrases * _PHRASE_MULTIPLIER + next_words


@dataclass(frozen=True)
class Words:
    """The tokens of some fields of text, end to end. `form` indexes the distinct written forms, in order of key."""

    form: Ints
    written: list[bytes]
    form_keys: Keys  # of the stem
    form_acronym_keys: Keys  # of the word in capitals
    form_shapes: Ints

    @cached_property
    def form_lengths(self) -> Ints:
        """In bytes."""
        return np.fromiter(map(len, self.written), np.intp, len(self.written))

    @cached_property
    def keys(self) -> Keys:
        return self.form_keys[self.form]

    @cached_property
    def shape(self) -> Ints:
        return self.form_shapes[self.form]

    @cached_property
    def field_ends(self) -> Ints:
        return np.flatnonzero(self.shape == Shape.FIELD_END)

    @cached_property
    def field(self) -> Ints:
        return np.repeat(np.arange(len(self.field_ends)), np.diff(self.field_ends, prepend=-1))

    @cached_property
    def shape_counts(self) -> Ints:
        """Fields by shapes."""
        cells = np.bincount(self.field * len(Shape) + self.shape, minlength=len(self.field_ends) * len(Shape))
        return cells.reshape(-1, len(Shape))

    @cached_property
    def is_word(self) -> Flags:
        return self.shape <= Shape.OTHER_SCRIPT

    @cached_property
    def acronyms(self) -> Ints:
        """The positions of words whose capitals mean something: not in a line that is all capitals. In running text
        "Aids" counts too, as British papers write it."""
        lower, capitalised, capitals = self.shape_counts[:, :3].T
        is_shouted = (capitals >= 3) & (lower + capitalised == 0)
        at = np.flatnonzero(self.form_acronym_keys.astype(bool)[self.form])
        field = self.field[at]
        in_running_text = (lower > capitalised)[field] & (self.shape[at - 1] == Shape.LOWER)
        means_it: Flags = np.where(self.shape[at] == Shape.CAPITALS, ~is_shouted[field], in_running_text)
        return at[means_it]

    def text(self, start: int, length: int = 1) -> str:
        return b" ".join(self.written[form] for form in self.form[start : start + length]).decode().replace(" ,", ",")


def read_documents(documents: Sequence[Document]) -> Words:
    """Field 2n is the title of document n, and field 2n + 1 its text."""
    return read_fields(field for document in documents for field in (document.title, document.text))


def read_fields(fields: Iterable[str]) -> Words:
    data = b"".join(map(_encoded, fields)).translate(_BYTES).replace(b"'s ", b" ").replace(b". ", b"|")
    for mark in _MARKS:
        data = data.replace(mark, b" " + mark + b" ")
    tokens = data.replace(b".", b" ").replace(b"'", b" ").split()
    numbering: dict[bytes, int] = defaultdict(count().__next__)
    form = np.fromiter(map(numbering.__getitem__, tokens), np.intp, len(tokens))
    written = list(numbering)
    facts = np.frombuffer(b"".join(map(_facts, written)), _FACTS)
    keys, acronym_keys = facts["key"].astype(np.uint64), facts["acronym_key"].astype(np.uint64)
    # Keys in order are found in a table several times faster.
    order = np.argsort(keys, kind="stable")
    written = [written[at] for at in order.tolist()]
    return Words(np.argsort(order)[form], written, keys[order], acronym_keys[order], facts["shape"][order])


def _encoded(field: str) -> bytes:
    field = field[:CHARACTERS_READ].replace("\0", " ")
    if "://" in field:
        field = _ADDRESS.sub(" ", field)
    if not field.isascii():
        field = _NOT_ASCII.sub(lambda found: "".join(map(_folded, found[0])), field)
    return field.encode() + b" \0"


@lru_cache(maxsize=20_000)
def _folded(character: str) -> str:
    """Without its accent. Letters of other scripts stay; other signs part words."""
    if character in _SPELLED_OUT:
        return _SPELLED_OUT[character]
    bare = "".join(c for c in unicodedata.normalize("NFKD", character) if not unicodedata.combining(c))
    return bare if bare.isascii() or bare.isalpha() else " "


@lru_cache(maxsize=200_000)
def _facts(written: bytes) -> bytes:
    """A form's record in _FACTS."""
    word = written.decode()
    acronym = ""
    if written in _MARKS:
        shape = _MARKS[written]
    elif not word.isascii():
        shape = Shape.OTHER_SCRIPT
    elif word.islower():
        shape = Shape.LOWER
    elif word.isdigit():
        shape = Shape.NUMBER
    elif len(word) > 1 and word.removesuffix("s").isupper() and not word.istitle():
        shape, acronym = Shape.CAPITALS, word.removesuffix("s")
    elif word[0].isupper():
        shape, acronym = Shape.CAPITALISED, "AIDS" if word == "Aids" else ""
    else:
        shape = Shape.LOWER
    return _digest(stem(word.lower())) + (_digest(acronym) if acronym else bytes(8)) + bytes((shape,))
