import numpy as np
import pytest

from commandline import rows, run
from upwell.document import Document
from upwell.medical.evaluating import evaluation_rows, parse_labels
from upwell.medical.rows import classification_rows

TABLE = """id,title,Label
a,Doctors warn parents about flu,Lay
b,Council approves new bridge,Non medical
c,Doctors warn parents about flu,non-medical
d,Mayor opens railway station,
"""


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "news.csv"
    path.write_text(TABLE)
    return path


def percents(scores):
    return {row["measure"]: row["percent"] for row in scores}


def test_every_document_gets_a_row_copies_included(table):
    found = rows("classify", table)
    assert [(row["id"], row["level"]) for row in found] == list(zip("abcd", ["lay", "non-medical"] * 2, strict=True))
    assert ("D007251", "Influenza, Human") in [(heading["id"], heading["name"]) for heading in found[0]["mesh"]]
    assert "Influenza, Human" in run("classify", table).out.splitlines()[1]


def test_a_correction_wins():
    [row] = classification_rows([Document(title="Council approves new bridge", corrected_level="expert")])
    assert (row["level"], row["confidence"], row["corrected"]) == ("expert", 1, True)


def test_evaluation_reads_labels_as_people_type_them(table):
    scores = percents(rows("classify", table, "--evaluate"))
    assert (scores["gate accuracy"], scores["gate recall"], scores["gate precision"]) == (66.7, 100, 50)
    assert "Left out 1 of 4" in run("classify", table, "--evaluate").err


def test_the_measures_against_a_count_by_hand():
    labels = parse_labels(["non-medical", "lay", "lay", "general", "expert", "expert", "medical"])
    scores = percents(evaluation_rows(labels, np.array([0, 1, 2, 1, 3, 0, 4])))
    assert scores["gate recall"] == round(100 * 5 / 6, 1)
    assert scores["accuracy, four classes"] == 50
    assert scores["macro accuracy, four classes"] == 100 * (1 + 0.5 + 0 + 0.5) / 4
    assert scores["macro accuracy, three classes"] == round(100 * (1 + 1 + 0.5) / 3, 1)


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--evaluate", "--label-column", "class"], 1, "--label-column"),
        (["--evaluate", "--label-column", "id"], 1, '"a" is no label'),
        (["--first-terms", "50"], 2, "--method keyword"),
        (["--method", "keyword", "--level", "lay"], 2, "default model"),
    ],
)
def test_mistakes_are_explained(table, options, code, message):
    finished = run("classify", table, *options)
    assert (finished.code, finished.out) == (code, "")
    assert message in finished.err
