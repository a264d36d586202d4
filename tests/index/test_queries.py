from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams import dated
from upwell.corpus import Corpus
from upwell.errors import UsageError
from upwell.filters import Filters

DOCUMENTS = [
    dated("Cholera vaccines reach Port Vell", 0, "The loss of clean water is the main cause.", "Coast Herald"),
    dated("WHO warns of AIDS funding gap", 1, "Vaccination and COVID-19 took the money.", "Herald"),
    dated(
        "Hearing aids for those who need them", 2, "Port staff in Vell had cholera.", authors=("Lund, Åsa", "Roe, Jo")
    ),
    dated(
        "麻疹の報告と卫生部",
        3,
        "Drug-resistant germs, p = 0.05.",
        journal="J Infect",
        affiliations=("Vell University",),
    ),
]
CORPUS = Corpus.from_documents(replace(document, id=str(number)) for number, document in enumerate(DOCUMENTS))


def found(query="", **filters):
    return "".join(document.id for document in CORPUS.select(Filters(query=query, **filters)).documents())


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("cholera", "02"), ("CHOLERA vaccine", "0"), ("vaccin*", "01"), ("zzz*", ""), ('"port vell"', "0"),
        ("port vell", "02"), ('"loss of clean water"', "0"), ('"water is the main"', "0"),
        ('"clean water loss"', ""), ('"cholera vacc*"', "0"), ("AIDS", "1"), ("aids", "12"), ("who", "1"),
        ("covid", "1"), ("covid-19", "1"), ("drug-resistant", "3"), ("GERMS", "3"), ('"covid 19"', "1"),
        ("麻疹", "3"), ("卫生部", "3"), ("0.05", "3"), ("cholera OR AIDS", "012"), ("cholera or AIDS", "012"),
        ("cholera AND NOT hearing", "0"), ("cholera -hearing", "0"), ("NOT cholera", "13"),
        ("AIDS OR cholera hearing", "12"), ("(AIDS OR cholera) vaccin*", "01"), ("cholera in the", "02"),
        ("title:cholera", "0"), ("source:herald", "1"), ("source:coast", "0"), ('Source:"coast herald"', "0"),
        ("author:lund", "2"), ('author:"asa lund"', "2"), ('author:"jo lund"', ""), ("journal:infect", "3"),
        ("affiliation:vell", "3"), ("since:2021-01-06", "23"), ("until:2021-01-05 port", "0"),
        ("Cholera: vaccines", "0"),
    ],
)  # fmt: skip
def test_queries(query, ids):
    assert found(query) == ids


def test_dates_include_their_whole_period_and_spans_count_back_from_the_end():
    assert (found(until="2021-01-05"), found(until="2021-01"), found(since="1d"), found(since="36h")) == (
        "01",
        "0123",
        "3",
        "23",
    )
    assert found(since="1d", until="2021-01-05") == "1"


@pytest.mark.parametrize(
    ("query", "message"),
    [("(cholera", "never closed"), ("cholera)", "no \\("), ("cholera OR", "at its end"), ("colour:red", "not a field"),
     ("source:", "needs a value"), ("the", "too common"), ("(" * 99, "nests"), ("a " * 9999, "characters long")],
)  # fmt: skip
def test_a_query_that_makes_no_sense_says_why(query, message):
    with pytest.raises(UsageError, match=message):
        found(query)


@given(
    st.lists(st.sampled_from([*'()"*-: ', "OR", "NOT", "port", "title:", "author:", "since:"]) | st.text(max_size=4))
)
def test_any_query_is_answered_or_refused(pieces):
    try:
        assert set(found("".join(pieces))) <= set("0123")
    except UsageError as error:
        assert str(error).endswith(".")
