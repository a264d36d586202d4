"""The one door for both front ends and for scripts: open files or a library, select, and ask.

Each question is a function of a `Selection`, in the module named for it.
"""

from upwell.corpus.corpus import Corpus
from upwell.corpus.selection import Selection, Term

__all__ = ["Corpus", "Selection", "Term"]
