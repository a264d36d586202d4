"""How each word of a segment was written, and how often: for showing a word, and for prefix search."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from upwell.arrays import Ints, Keys, locate
from upwell.index.arrayfile import Arrays
from upwell.text.words import search_form


def pack_spellings(keys: Keys, forms: Sequence[str], counts: Ints) -> Arrays:
    """Arrays for a segment, from each written form's key and its number of occurrences."""
    order = np.argsort(keys, kind="stable")
    lines = "".join([f"{forms[number]}\n" for number in order.tolist()])
    text = np.frombuffer(lines.encode(), np.uint8)
    searched = search_form(lines).split("\n")
    return {
        "spelling_keys": keys[order],
        "spelling_counts": counts[order].astype(np.uint32),
        "spelling_starts": np.append(0, np.flatnonzero(text == ord("\n")) + 1).astype(np.uint32),
        "spelling_text": text,
        "spelling_alphabet": np.array(sorted(range(len(order)), key=searched.__getitem__), np.uint32),
    }


def merge_spellings(tables: Sequence[Arrays], in_use: Keys) -> Arrays:
    """One table from several, without the words that no document has any longer."""
    keys, counts = (np.concatenate([table[name] for table in tables]) for name in ("spelling_keys", "spelling_counts"))
    forms = b"".join(table["spelling_text"].tobytes() for table in tables).decode().split("\n")[:-1]
    last_of = {form: number for number, form in enumerate(forms)}
    totals = np.bincount(np.fromiter(map(last_of.__getitem__, forms), np.int64, len(forms)), counts).astype(np.int64)
    kept = np.fromiter(last_of.values(), np.int64, len(last_of))
    kept = kept[locate(in_use, keys[kept])[1]]
    return pack_spellings(keys[kept], [forms[number] for number in kept.tolist()], totals[kept])


class Spellings:
    def __init__(self, arrays: Arrays) -> None:
        self._keys, self._counts = arrays["spelling_keys"], arrays["spelling_counts"]
        self._starts, self._text = arrays["spelling_starts"].data, arrays["spelling_text"].data
        self._alphabet = arrays["spelling_alphabet"]

    def _form(self, number: int) -> str:
        return str(self._text[self._starts[number] : self._starts[number + 1] - 1], "utf-8")

    def of(self, keys: Keys) -> Iterator[tuple[int, str, int]]:
        firsts, ends = (np.searchsorted(self._keys, keys, side).tolist() for side in ("left", "right"))
        for key, first, end in zip(keys.tolist(), firsts, ends, strict=True):
            for number in range(first, end):
                yield key, self._form(number), int(self._counts[number])

    def keys_between(self, low: str, high: str) -> Keys:
        """The words whose search forms lie in [low, high)."""
        first, end = (bisect_left(self._alphabet, s, key=lambda n: search_form(self._form(n))) for s in (low, high))
        keys: Keys = self._keys[self._alphabet[first:end]]
        return keys
