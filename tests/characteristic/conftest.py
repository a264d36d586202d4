import json
import random

import pytest

FILLER = ("ward", "clinic", "survey", "report", "nurse", "visit", "record", "sample", "cohort", "trend", "season",
          "budget", "region", "school", "village")  # fmt: skip


@pytest.fixture
def papers():
    """Invented records, each with its own filler, and `phrase` as its last sentence."""
    chance, numbers = random.Random(0), iter(range(10**6))

    def words(count):
        return ", ".join(f"{chance.choice(FILLER)}{chance.choice('bdgkmprt')}" for _ in range(count))

    def make(count, phrase="", title="", **fields):
        return [
            {
                "id": f"p{next(numbers)}",
                "title": f"{title or 'Notes'}: {words(3)}",
                "text": f"We had {words(14)}. It was about {phrase or words(1)}.",
                "date": "2020-03-01",
            }
            | fields
            for _ in range(count)
        ]

    return make


@pytest.fixture
def saved(tmp_path):
    def save(name, records):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return save


@pytest.fixture
def pubmed_file(tmp_path):
    def write(number, titles, deleted=()):
        """`titles` are (PMID, title) pairs."""
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
            "</Article></MedlineCitation></PubmedArticle>"
            for pmid, title in titles
        )
        deletions = "".join(f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>" for pmid in deleted)
        path = tmp_path / "release" / f"pubmed25n{number:04}.xml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"<PubmedArticleSet>{articles}{deletions}</PubmedArticleSet>")
        return path

    return write
