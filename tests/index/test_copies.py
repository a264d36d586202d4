from dataclasses import replace

import pytest

from streams import Stream, dated
from upwell.corpus import Corpus
from upwell.document import Precision

WIRE = (
    "Health officials in Port Vell confirmed 14 cases of cholera on the eastern quays, and asked residents to boil all "
    "drinking water. Two clinics will stay open through the night while tankers bring clean supplies from inland. "
    "The harbour authority said that a broken main was the likely cause and that repairs would take about a week."
)
ADVICE = (
    " The agency advises no limits on travel or trade, and reminds member states to report unusual clusters promptly,"
    " to strengthen laboratory networks, and to share sequences and field findings through the usual secure channels."
    " Travellers should wash their hands often, drink safe water and seek care early if they feel unwell on return."
)
HEADLINE = "Cholera cases confirmed on the eastern quays of Port Vell"
CITED = {"authors": ("Lund A",), "precision": Precision.YEAR}


def distinct(*documents):
    return len(Corpus.from_documents(documents).select())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (dated(HEADLINE + " http://a.example/1"), dated(f"RT @wire: {HEADLINE} http://b.example/2", 1)),
        (dated(HEADLINE), dated(f"BREAKING: {HEADLINE.upper()}")),
        (dated(HEADLINE), dated(f"{HEADLINE} - Gazette")),
        (dated(f"{HEADLINE} | Herald", source="herald"), dated(f"{HEADLINE} - Gazette")),
        (dated(f"{HEADLINE} after a main breaks"), dated(f"RT @wire: {HEADLINE} aft…")),
        (dated("Cholera in Port Vell", text=WIRE), dated("Boil water, city told", 1, WIRE + " (Wire)", "paper")),
        (
            dated("Cholera in Port Vell", text=WIRE),
            dated("Cholera in Port Vell", 1, WIRE.replace("14", "19") + " Schools shut."),
        ),
        (dated("Cholera in Port Vell", text=WIRE), dated("Cholera in Port Vell", 300, WIRE)),
        (dated("Gout in rowers", doi="10.1/A"), dated("Gout in rowers.", 200, "An abstract.", doi="10.1/a")),
        (
            dated("Gout among rowers of the northern lakes", **CITED),
            dated("Gout Among Rowers of the Northern Lakes.", 365, WIRE, **CITED),
        ),
    ],
)
def test_copies(first, second):
    assert distinct(first, second) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (dated(HEADLINE), dated(HEADLINE.replace("Vell", "Orn"))),
        (dated(HEADLINE), dated(f"No new {HEADLINE}")),
        (dated(f"12 {HEADLINE}"), dated(f"19 {HEADLINE}", 1)),
        (dated(HEADLINE), dated(HEADLINE, 9)),
        (dated(HEADLINE), dated(f"{HEADLINE} and Orn")),
        (dated(f"{HEADLINE} - Varn"), dated(f"{HEADLINE} - Ostrel")),
        (
            dated("Cholera in Port Vell", text=WIRE),
            dated("Cholera in Port Vell", 1, "The outbreak has reached the hills." + ADVICE),
        ),
        (
            dated("Cholera - Varn", text="Varn reports cholera." + ADVICE),
            dated("Cholera - Ostrel", 1, "Ostrel reports cholera." + ADVICE),
        ),
        (dated("Mumps at a school", text=ADVICE), dated("Bridge shuts for repairs", text=ADVICE)),
        (dated("Gout in rowers", doi="10.1/supplement"), dated("Sleep after nights", doi="10.1/supplement")),
    ],
)
def test_follow_ups_and_templates_are_not_copies(first, second):
    assert distinct(first, second) == 2


def test_short_rewordings_under_one_headline_are_all_found():
    stream, documents = Stream(days=0), []
    for _ in range(100):
        title, opening, ending = (" ".join(stream.words(count)) for count in (6, 11, 11))
        documents.append(dated(title, text=f"{opening} announced {ending}."))
        documents.append(dated(title, text=f"{opening} told reporters {ending}. (Coast Wire)", source="paper"))
    assert distinct(*documents) == 100


def test_a_daily_headline_does_not_chain_into_one_cluster():
    assert distinct(*(dated(HEADLINE, number) for number in range(30))) == 10


def test_the_earliest_copy_stands_for_the_rest_wherever_they_are_indexed(monkeypatch):
    monkeypatch.setattr("upwell.index.building._BATCH_DOCUMENTS", 50)
    monkeypatch.setattr("upwell.workers.usable_cores", lambda: 1)
    originals = Stream(days=5).documents
    later = [
        replace(document, id="copy", date=dated("", 0.5 + number // 30).date)
        for number, document in enumerate(originals)
    ]
    assert list(Corpus.from_documents(later + originals).select().documents()) == originals
