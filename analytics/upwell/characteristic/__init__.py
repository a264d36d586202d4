"""A literature against its background: the terms that it holds more often than chance would give it.

Values in, values out. `upwell.corpus.characteristic` puts the question to documents.
"""

from upwell.characteristic.cutoffs import Cutoff, cutoff
from upwell.characteristic.significance import corrected_log10_p, log10_p

__all__ = ["Cutoff", "corrected_log10_p", "cutoff", "log10_p"]
