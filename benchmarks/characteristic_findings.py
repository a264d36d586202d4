"""Whether the findings of the characteristic-terms paper hold on real records, and what the built-in background gains
from matching era and length.

    python benchmarks/characteristic_findings.py DATA

DATA/medline holds pubmed-2021, pubmed-1970s, drug-reviews and review-titles-2022-2024, as .jsonl.gz.
"""

import gzip
import json
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from math import log10
from pathlib import Path

import numpy as np

from upwell.characteristic.builtin import ERAS, Era, matched_counts, records_in
from upwell.characteristic.counted import Counted, load_counted
from upwell.characteristic.sections import SECTIONS, in_sections
from upwell.corpus import Corpus, Selection
from upwell.corpus.background_building import build_from_documents
from upwell.corpus.backgrounds import REST, Background
from upwell.corpus.characteristic import Characteristics, characterise, ranked
from upwell.corpus.sections import section_rows
from upwell.document import Document

RANDOM = np.random.default_rng(0)
LITERATURES, RANDOM_DRAWS, BEST = 10, 5, 20


def load(data: Path, name: str) -> list[dict]:
    with gzip.open(data / "medline" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [record for record in map(json.loads, lines) if record["title"]]


def documents(records: list[dict]) -> list[Document]:
    return [Document(record["id"], record["title"], record["text"]) for record in records]


def drawn(corpus: Corpus, size: int) -> Selection:
    rows = RANDOM.choice(np.flatnonzero(corpus.select().chosen), size, replace=False)
    return corpus.select(within=np.isin(np.arange(len(corpus.index)), rows))


def table(found: list[Characteristics]) -> dict[str, np.ndarray]:
    """Each measure, as literatures by sections."""
    rows = [section_rows(each) for each in found]
    measures = ("density", "coverage", "mean_f", "mean_p")
    return {name: np.array([[row[name] for row in own] for own in rows], float) for name in measures}


def findings(title: str, records: list[dict], key: str) -> None:
    records = [record for record in records if record["text"]]
    groups = [record[key] if key == "topics" else [record.get(key)] for record in records]
    corpus = Corpus.from_documents(documents(records))
    largest = [name for name, _ in Counter(name for own in groups for name in own if name).most_common(LITERATURES)]
    real = [characterise(corpus.select(within=np.array([name in own for own in groups])), REST) for name in largest]
    sizes = [len(each.selection) for each in real]
    chance = [characterise(drawn(corpus, size), REST) for size in sizes for _ in range(RANDOM_DRAWS)]
    measured, by_chance = table(real), table(chance[::RANDOM_DRAWS])

    print(f"\n{title}: {min(sizes):,} to {max(sizes):,} records each, of {len(records):,}")
    for name, found in (("real", real), ("random", chance)):
        counts, sure = [len(each) for each in found], [int((each.log10_q < log10(0.05)).sum()) for each in found]
        print(f"  {name}: {np.mean(counts):.0f} terms ({min(counts)} to {max(counts)}); ", end="")
        print(f"{np.mean(sure):.1f} with fdr < 0.05, some in {np.count_nonzero(sure)} of {len(found)} sets")
    print(f"  {'':15}" + "".join(f"{section:>13}" for section in SECTIONS))
    for name, values in (*measured.items(), ("random density", by_chance["density"])):
        print(f"  {name:15}" + "".join(f"{value:13.3g}" for value in np.nanmean(values, axis=0)))
    for name, more, less in (
        ("density", "ti", "ab"),
        ("density", "lastsen", "ab"),
        ("density", "ti+ab", "ti"),
        ("mean_f", "tiab", "ti+ab"),
        ("mean_p", "ti+ab", "tiab"),
    ):
        wins = measured[name][:, SECTIONS.index(more)] > measured[name][:, SECTIONS.index(less)]
        print(f"  {name} of {more} above {less}: {wins.sum()} of {len(real)}")
    everywhere = [in_sections(corpus.index.lookup(e.keys[:BEST], e.selection.chosen))[-1].sum() for e in real]
    kept = [(ranked(e.keys, e.f, e.F, e.log10_p, "corrected")[:BEST] < BEST).sum() for e in real]
    print(f"  of the top {BEST}: {np.mean(everywhere):.1f} in tiab+lastsen, {np.mean(kept):.1f} kept by the correction")


def counted(some: list[Document], folder: Path) -> Counted:
    path = folder / f"{len(list(folder.iterdir()))}.background"
    build_from_documents(some, path, min_count=3)
    return load_counted(path)


def titles(some: list[Document]) -> list[Document]:
    return [replace(document, text="") for document in some]


def styles(data: Path, folder: Path) -> None:
    """Backgrounds are made of half of each era, and literatures are drawn from the other half."""
    seen, unseen = {}, {}
    for era in ERAS:
        records = load(data, f"pubmed-{era}")
        shuffled = [records[n] for n in RANDOM.permutation(len(records))]
        seen[era], unseen[era] = documents(shuffled[::2]), shuffled[1::2]
    eras = [Era(counted(titles(own), folder), counted([d for d in own if d.text], folder)) for own in seen.values()]
    pooled = counted([document for own in seen.values() for document in own], folder)
    reviews = counted(documents(load(data, "review-titles-2022-2024")), folder)
    with_reviews = [*eras, Era(reviews, eras[-1].abstracts)]

    modern, old = ([record for record in unseen[era] if record["text"]] for era in reversed(ERAS))
    journal = Counter(record.get("journal") for record in modern).most_common(1)[0][0]
    own = documents([record for record in modern if record.get("journal") == journal])
    print(f"\nCharacteristic terms, on held-out records{'pooled':>10}{'matched':>10}{'+ reviews':>10}")
    for name, literature in (
        ("300 random abstracts of 2021", documents(modern[:300])),
        ("2,000 random abstracts of 2021", documents(modern[:2000])),
        ("2,000 random abstracts of the 1970s", documents(old[:2000])),
        ("2,000 random titles of 2021", titles(documents(modern[:2000]))),
        (f"{len(own)} abstracts of {journal}", own),
        (f"{len(own)} titles of {journal}", titles(own)),
    ):
        selection = Corpus.from_documents(literature).select()
        words = float(selection.index.column("words").mean())
        counts = [pooled.of, *(partial(matched_counts, each, words=words) for each in (eras, with_reviews))]
        sizes = [pooled.extent.documents, records_in(eras), records_in(with_reviews)]
        found = [characterise(selection, Background("", size, "", of)) for size, of in zip(sizes, counts, strict=True)]
        print(f"  {name:39}" + "".join(f"{len(each):10}" for each in found))


def main(data: Path) -> None:
    findings("The 10 largest journals of 2021", load(data, "pubmed-2021"), "journal")
    findings("The 10 largest journals of the 1970s", load(data, "pubmed-1970s"), "journal")
    findings("10 searches for drug reviews", load(data, "drug-reviews"), "topics")
    with tempfile.TemporaryDirectory() as folder:
        styles(data, Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
