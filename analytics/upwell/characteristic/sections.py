"""The paper's eight sections: where in its documents a literature has each term."""

import numpy as np

from upwell.arrays import Flags
from upwell.index.postings import Postings
from upwell.text.tokens import Section

SECTIONS = ("text", "ti", "ab", "lastsen", "ti+ab", "tiab", "ti+lastsen", "tiab+lastsen")


def _somewhere(postings: Postings, sections: Section) -> Flags:
    """Which terms are in all these sections of one document."""
    return postings.where(postings.sections & sections.value == sections.value).sizes > 0


def is_regularised(postings: Postings) -> Flags:
    """Which terms are in both the title and the abstract of some document."""
    return _somewhere(postings, Section.TITLE | Section.BODY)


def in_sections(postings: Postings) -> Flags:
    """Of shape (SECTIONS, terms). A + joins places that may be in different documents."""
    ti, ab, lastsen = (_somewhere(postings, part) for part in (Section.TITLE, Section.BODY, Section.LAST_SENTENCE))
    tiab = is_regularised(postings)
    return np.array([ti | ab, ti, ab, lastsen, ti & ab, tiab, ti & lastsen, tiab & lastsen])
