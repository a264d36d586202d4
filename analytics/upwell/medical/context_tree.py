"""The paper's context tree: a document's medical terms in their places in MeSH, with weights summed upwards."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from upwell.medical.reading import Reading
from upwell.medical.vocabulary import BRANCHES

_LEAST_BRANCH_SHARE = 0.05


@dataclass(frozen=True)
class Node:
    name: str
    id: str  # of the descriptor; empty for the top of a branch
    tree_number: str  # what to give --mesh for this node and all below it
    weight: float  # its share of the whole tree
    mentions: int  # of this very heading
    children: tuple["Node", ...]  # heaviest first


def context_tree(reading: Reading) -> tuple[Node, ...]:
    """For a reading of one document. Each mention weighs its grade, shared among the descriptor's places. Terms of
    grade 1 and branches of little weight are left out."""
    vocabulary, matches = reading.vocabulary, reading.matches
    weights: dict[str, float] = defaultdict(float)
    mentions: Counter[str] = Counter()
    children: dict[str, set[str]] = defaultdict(set)
    for number, grade in zip(vocabulary.numbers[matches.row].tolist(), matches.grade.tolist(), strict=True):
        places = vocabulary.trees(number) if grade > 1 else ()
        mentions.update(places)
        for place in places:
            path = _path(place)
            for parent, child in zip(["", *path], path, strict=False):
                children[parent].add(child)
                weights[child] += grade / len(places)
    whole = sum(weights[top] for top in children[""])

    def below(parent: str) -> tuple[Node, ...]:
        return tuple(map(node, sorted(children[parent], key=lambda place: (-weights[place], place))))

    def node(place: str) -> Node:
        number = vocabulary.number_at(place)
        name, identifier = (vocabulary.name(number), vocabulary.id(number)) if number else (BRANCHES.get(place), "")
        return Node(name or place, identifier, place, weights[place] / whole, mentions[place], below(place))

    return tuple(top for top in below("") if top.weight >= _LEAST_BRANCH_SHARE)


def _path(tree_number: str) -> list[str]:
    """
    >>> _path("C01.925.782")
    ['C', 'C01', 'C01.925', 'C01.925.782']
    """
    return [tree_number[:length] for length in (1, *range(3, len(tree_number) + 1, 4))]
