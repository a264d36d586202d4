"""How well a term separates documents, ignoring time. It stands in for In-Spire's measure, which is not public."""

import numpy as np

from upwell.arrays import Flags, Floats, Ints, Keys
from upwell.index.core import Index
from upwell.index.naming import sampled
from upwell.index.postings import Postings, concatenate
from upwell.progress import Progress, silent

_DOCUMENTS_A_TERM = 16
_TERMS_AT_ONCE = 5000


def topicality(index: Index, keys: Keys, chosen: Flags, progress: Progress = silent) -> Floats:
    """The mean cosine between two documents that hold the term, over their other words weighted by IDF.

    Near 0 for a word that any document might use, and 1 when its documents are all alike. It is estimated from up to
    16 of them. Words that all of those share, the term's own among them, are left out.
    """
    from scipy.sparse import csc_array, csr_array

    sample = sampled(index.lookup(keys, chosen), _DOCUMENTS_A_TERM)
    in_sample = np.zeros(len(index), bool)
    in_sample[sample.rows] = True

    def in_the_sample(block: Postings) -> tuple[Postings, Ints]:
        seen = block.where(in_sample.take(block.rows))
        return seen.at_least(1), block.sizes[seen.sizes > 0]

    def rating(_: str, done: int, total: int) -> None:
        progress("Rating topicality", done, total)

    blocks = list(index.scan_with(in_the_sample, chosen, 2, lengths=(1,), progress=rating))
    words, frequencies = concatenate([seen for seen, _ in blocks]), [np.zeros(0, int), *(sizes for _, sizes in blocks)]
    weights = np.log(chosen.sum() / np.concatenate(frequencies))
    lengths = np.sqrt(np.bincount(words.rows, weights[words.terms] ** 2, len(index)))
    inverse = 1 / np.where(lengths > 0, lengths, np.inf)
    holds = csc_array((np.ones(len(words.rows)), words.rows, words.starts), shape=(len(index), len(words.keys))).tocsr()

    # A complex entry carries two sums through one product: a word's count, and its summed inverse lengths.
    scores = np.zeros(len(keys))
    for start in range(0, len(keys), _TERMS_AT_ONCE):
        some = sample.take(np.arange(start, min(start + _TERMS_AT_ONCE, len(keys))))
        shape, own = (len(some.keys), len(index)), inverse[some.rows]
        sums = csr_array((1 + 1j * own, some.rows, some.starts), shape=shape) @ holds
        terms = np.repeat(np.arange(len(some.keys)), np.diff(sums.indptr))
        count, total = sums.data.real, sums.data.imag
        pair_weight = (weights[sums.indices] * total) ** 2 * (1 - 1 / count) * (count < some.sizes[terms])
        pairs = np.maximum(some.sizes * (some.sizes - 1), 1)
        scores[start : start + len(some.keys)] = np.bincount(terms, pair_weight, len(some.keys)) / pairs
    return np.minimum(scores, 1)
