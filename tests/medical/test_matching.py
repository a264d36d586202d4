import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.document import Document
from upwell.medical.reading import read

AIDS = "Acquired Immunodeficiency Syndrome"
WHO = "World Health Organization"


def found(title, text=""):
    reading = read([Document(title=title, text=text)])
    return [reading.vocabulary.names[row] for row in reading.matches.row]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("breast cancer", ["Breast Neoplasms"]),
        ("heart attacks", ["Myocardial Infarction"]),
        ("acute myeloid leukaemia", ["Leukemia, Myeloid, Acute"]),
        ("Leukemia, Myeloid, Acute", ["Leukemia, Myeloid, Acute"]),
        ("hand, foot and mouth disease", ["Hand, Foot and Mouth Disease"]),
        ("Alzheimer’s disease", ["Alzheimer Disease"]),
        ("Guillain-Barré syndrome", ["Guillain-Barre Syndrome"]),
        ("E. coli", ["Escherichia coli"]),
        ("COVID-19 and covid", ["COVID-19", "COVID-19"]),
        ("bird flu", ["Influenza in Birds"]),
        ("the kidney. Failure", ["Kidney"]),
        ("see https://example.org/cholera", []),
    ],
)
def test_the_longest_term_is_found_however_it_is_written(text, names):
    assert found(text) == names


@pytest.mark.parametrize(
    ("text", "name", "is_found"),
    [
        ("A cure for AIDS", AIDS, True),
        ("a cure for Aids is far off", AIDS, True),
        ("the loan aids farmers", AIDS, False),
        ("New Loan Aids Farmers", AIDS, False),
        ("WHO warns of cholera", WHO, True),
        ("Who warns of cholera?", WHO, False),
        ("THE MAN WHO SOLD THE BANK", WHO, False),
    ],
)
def test_an_acronym_needs_its_capitals(text, name, is_found):
    assert (name in found(text)) == is_found


def test_no_term_runs_from_the_title_into_the_text():
    assert "Myocardial Infarction" not in found("A change of heart", "attack on the budget")


@given(st.lists(st.text() | st.sampled_from(["lung", "cancer.", "type 2 diabetes", "WHO", "\0"]), max_size=6))
def test_a_batch_matches_as_its_documents_do_alone(texts):
    documents = [Document(title=text) for text in texts]
    alone = [row for document in documents for row in read([document]).matches.row]
    assert np.array_equal(read(documents).matches.row, alone)
