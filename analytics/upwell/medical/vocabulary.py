"""MeSH: descriptors, their places in its trees, and the terms that name them."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from upwell.arrays import Flags, Ints, Keys, locate
from upwell.errors import InputError, UsageError
from upwell.medical.compiling import Descriptor, descriptor_number, natural_order, prefix_marks, term_keys
from upwell.medical.files import Arrays, grades_path, read_arrays, unpack_lines, vocabulary_path
from upwell.medical.grading import read_overrides

# The tops of MeSH's trees, which are no descriptors.
BRANCHES = {
    "A": "Anatomy", "B": "Organisms", "C": "Diseases", "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment", "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes", "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena", "J": "Technology, Industry, and Agriculture",
    "K": "Humanities", "L": "Information Science", "M": "Named Groups", "N": "Health Care",
    "V": "Publication Characteristics", "Z": "Geographicals",
}  # fmt: skip
CATEGORIES = {
    "anatomy": ("A",), "organisms": ("B",), "diseases": ("C", "F03"), "drugs": ("D",), "procedures": ("E",),
    "psychology": ("F",), "processes": ("G",), "people": ("M",), "health-care": ("N",), "places": ("Z",),
}  # fmt: skip
DESCRIPTOR_ID = re.compile(r"D[0-9]{6}([0-9]{3})?")
TREE_NUMBER = re.compile(r"[A-Z]([0-9]{2}(\.[0-9]{3})*)?")


class Term(NamedTuple):
    text: str
    number: int
    trees: tuple[str, ...]
    grade: int


class Vocabulary:
    """A descriptor's number is its id with 1 for the D, and so outlives releases; its row is its place in this one."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.release = unpack_lines(arrays["release"])[0]
        self.numbers: NDArray[np.uint32] = arrays["numbers"]
        self.term_rows: Ints = arrays["term_rows"]
        self.term_grades: Ints = arrays["term_grades"].copy()
        self.keys: Keys = arrays["keys"]
        self.key_terms: Ints = arrays["key_terms"]

    @cached_property
    def names(self) -> list[str]:
        return unpack_lines(self._arrays["names"])

    @cached_property
    def may_begin_term(self) -> Flags:
        """By prefix mark. A whole term begins itself."""
        marks = np.zeros(1 << 23, bool)
        marks[self._arrays["prefixes"]] = marks[prefix_marks(self.keys)] = True
        return marks

    @cached_property
    def branches(self) -> Flags:
        """Rows by BRANCHES."""
        text = np.append(self._arrays["trees"], np.uint8(0))
        letters = np.flatnonzero(text >= ord("A"))
        flags = np.zeros((len(self.numbers), 128), bool)
        flags[np.searchsorted(np.flatnonzero(text == ord("\n")), letters), text[letters]] = True
        return flags[:, list(map(ord, BRANCHES))]

    @cached_property
    def depths(self) -> Ints:
        """By row: steps below the top of a branch, at the descriptor's highest place."""
        return np.array([min((tree.count(".") + 1 for tree in line.split()), default=0) for line in self._trees])

    def id(self, number: int) -> str:
        return "D" + str(number)[1:]

    def name(self, number: int) -> str:
        """A descriptor that this release lacks goes by its id."""
        row = self._row_of_number.get(int(number))
        return self.id(number) if row is None else self.names[row]

    def trees(self, number: int) -> tuple[str, ...]:
        row = self._row_of_number.get(int(number))
        return () if row is None else tuple(self._trees[row].split())

    def number_at(self, tree: str) -> int:
        """0 where there is no descriptor."""
        return self._number_at_tree.get(tree, 0)

    def row_named(self, name: str) -> int | None:
        """For a heading as records carry it: a star for a major topic and qualifiers after a slash are dropped."""
        name = name.replace("*", "").strip().casefold()
        return self._row_of_name.get(name, self._row_of_name.get(name.partition("/")[0].strip()))

    def find(self, heading: str) -> int:
        """The number of the descriptor with this name, entry term, lay synonym, id or tree number."""
        heading = " ".join(heading.split())
        code = heading.upper()
        if DESCRIPTOR_ID.fullmatch(code) and descriptor_number(code) in self._row_of_number:
            return descriptor_number(code)
        if TREE_NUMBER.fullmatch(code) and self.number_at(code):
            return self.number_at(code)
        row = self.row_named(heading)
        if row is None and (term := self._term(heading)) is not None:
            row = int(self.term_rows[term])
        if row is None:
            raise UsageError(f'MeSH has no heading "{heading}"; {self._advice(heading)}')
        return int(self.numbers[row])

    def subtree(self, heading: str) -> NDArray[np.uint32]:
        """The sorted numbers of a heading and all below it. A tree number selects that one place; a category, such
        as "diseases" or "C", selects all of it."""
        tops, own = self._tops(" ".join(heading.split()))
        below = [number for tree, number in self._number_at_tree.items() if tree.startswith(tops)]
        return np.unique(np.array(below + own, np.uint32))

    def terms(self, category: str = "") -> Iterator[Term]:
        """Every name, entry term and lay synonym, in natural word order; or those within a category or heading."""
        wanted = np.isin(self.numbers, self.subtree(category)) if category else np.ones(len(self.numbers), bool)
        trees = [tuple(line.split()) for line in self._trees]
        numbers = self.numbers.tolist()
        for text, row, grade in zip(self._terms, self.term_rows.tolist(), self.term_grades.tolist(), strict=True):
            if wanted[row]:
                yield Term(text, numbers[row], trees[row], grade)

    def descriptors(self) -> Iterator[Descriptor]:
        bounds = np.searchsorted(self.term_rows, np.arange(len(self.numbers) + 1))
        for row, number in enumerate(self.numbers.tolist()):
            terms = [term for term in self._terms[bounds[row] : bounds[row + 1]] if term != self.names[row]]
            yield Descriptor(self.id(number), self.names[row], self._trees[row].split(), terms)

    def regrade(self, overrides: Mapping[str, int]) -> None:
        """A tree number regrades its subtree, a name or id its descriptor's terms, and any other term itself."""
        for heading, grade in overrides.items():
            code = heading.strip().upper()
            if TREE_NUMBER.fullmatch(code) and (code in BRANCHES or self.number_at(code)):
                self.term_grades[np.isin(self.numbers, self.subtree(code))[self.term_rows]] = grade
            elif self.row_named(heading) is None and (term := self._term(heading)) is not None:
                self.term_grades[term] = grade
            else:
                self.term_grades[self.numbers[self.term_rows] == self.find(heading)] = grade

    def _tops(self, heading: str) -> tuple[tuple[str, ...], list[int]]:
        code, folded = heading.upper(), heading.casefold()
        if TREE_NUMBER.fullmatch(code) and (code in BRANCHES or self.number_at(code)):
            return (code,), []
        if folded in CATEGORIES:
            return CATEGORIES[folded], []
        if letters := tuple(letter for letter, name in BRANCHES.items() if name.casefold() == folded):
            return letters, []
        number = self.find(heading)
        return self.trees(number), [number]

    def _term(self, text: str) -> int | None:
        at, found = locate(self.keys, term_keys([text, text.lower(), natural_order(text), text.upper()]))
        return int(self.key_terms[at[found][0]]) if found.any() else None

    def _advice(self, heading: str) -> str:
        typed = heading.casefold()[:60]
        rows = {text.casefold(): row for text, row in zip(self._terms, self.term_rows.tolist(), strict=True)}
        near = get_close_matches(typed, [text for text in rows if text[:1] == typed[:1]], n=5, cutoff=0.8)
        near += sorted((text for text in rows if typed and f" {typed}" in f" {text}"), key=len)[:5]
        names = list(dict.fromkeys(f'"{self.names[rows[text]]}"' for text in near))[:3]
        return (
            f"did you mean {' or '.join(names)}?" if names else "give a name, an id (D007239) or a tree number (C01)."
        )

    @cached_property
    def _terms(self) -> list[str]:
        return unpack_lines(self._arrays["terms"])

    @cached_property
    def _trees(self) -> list[str]:
        return unpack_lines(self._arrays["trees"])

    @cached_property
    def _row_of_number(self) -> dict[int, int]:
        return {number: row for row, number in enumerate(self.numbers.tolist())}

    @cached_property
    def _row_of_name(self) -> dict[str, int]:
        return {name.casefold(): row for row, name in enumerate(self.names)}

    @cached_property
    def _number_at_tree(self) -> dict[str, int]:
        numbered = zip(self.numbers.tolist(), self._trees, strict=True)
        return {tree: number for number, trees in numbered for tree in trees.split()}


def load_vocabulary() -> Vocabulary:
    """The one that `mesh load` made, else the shipped one, with the user's grades. Read again when either changes."""
    path = vocabulary_path()
    return _load(path, path.stat().st_mtime_ns, tuple(read_overrides(grades_path()).items()))


def read_vocabulary(path: Path) -> Vocabulary:
    try:
        return Vocabulary(read_arrays(path))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile, ZlibError) as error:
        raise InputError(f"The MeSH in {path} is damaged; run `upwell mesh reset`.") from error


@lru_cache(maxsize=1)
def _load(path: Path, modified: int, overrides: tuple[tuple[str, int], ...]) -> Vocabulary:
    vocabulary = read_vocabulary(path)
    try:
        vocabulary.regrade(dict(overrides))
    except UsageError as error:
        raise InputError(f"In {grades_path()}: {error}") from error
    return vocabulary
