"""Small hashes that copies of a text are likely to share. They only nominate pairs; `copies` decides."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import chain, expand_ranges
from upwell.document import Document
from upwell.text.tokens import Section, Tokens
from upwell.text.words import Role, stable_hash

_MINHASH_BANDS, _HASHES_A_BAND = 6, 3
BANDS = _MINHASH_BANDS + 1  # the last is the title
IDENTIFIERS = 3
_OPENING_WORDS = 80
_FEWEST_BODY_WORDS = 12
_FEWEST_TITLE_LETTERS = 30
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MULTIPLIERS = [np.uint32(stable_hash(f"minhash {n}") >> 32 | 1) for n in range(_MINHASH_BANDS * _HASHES_A_BAND)]


def fingerprints(documents: Sequence[Document], tokens: Tokens) -> NDArray[np.uint32]:
    """One row a document: MinHash bands over its opening word pairs, its title, and its identifiers. 0 is none.

    Texts that share 70% of those pairs share a band 92% of the time; at 80%, 99%.
    """
    prints = np.zeros((len(documents), BANDS + IDENTIFIERS), np.uint32)
    content = np.flatnonzero(tokens.roles & Role.SEARCHED.value)
    # Outlets give a wire story their own headline, so a text long enough to stand alone does.
    owners, in_body = tokens.documents[content], tokens.sections[content] & Section.BODY.value > 0
    stands_alone = np.bincount(owners[in_body], minlength=len(documents)) >= _FEWEST_BODY_WORDS
    titles = np.zeros(len(documents), np.uint64)
    np.add.at(titles, owners[~in_body], tokens.hashes[content[~in_body]])
    prints[:, _MINHASH_BANDS] = titles >> 32
    content = content[in_body | ~stands_alone[owners]]
    sizes = np.bincount(tokens.documents[content], minlength=len(documents))
    pairs = np.minimum(sizes - 1, _OPENING_WORDS)
    if len(worded := np.flatnonzero(pairs > 0)):
        firsts = expand_ranges((np.cumsum(sizes) - sizes)[worded], pairs[worded])
        shingles = (chain(tokens.hashes[content[firsts]], tokens.hashes[content[firsts + 1]]) >> 32).astype(np.uint32)
        starts = np.cumsum(pairs[worded]) - pairs[worded]
        for band in range(_MINHASH_BANDS):
            signature = np.zeros(len(worded), np.uint64)
            for multiplier in _MULTIPLIERS[band::_MINHASH_BANDS]:
                signature = chain(signature, np.minimum.reduceat(shingles * multiplier, starts).astype(np.uint64))
            prints[worded, band] = signature >> 32
    for row, document in enumerate(documents):
        if document.doi or document.pmid or document.authors:
            prints[row, BANDS:] = [stable_hash(name) >> 32 if name else 0 for name in identifiers(document)]
    return prints


def identifiers(document: Document) -> tuple[str, str, str]:
    """What names an article in any database: its DOI, its PMID, and the title of a citation if it is long."""
    title = _NOT_ALPHANUMERIC.sub("", document.title.lower()) if document.authors else ""
    return document.doi.lower(), document.pmid, title if len(title) >= _FEWEST_TITLE_LETTERS else ""
