from math import log10

import pytest
from scipy import stats

from commandline import rows, run
from upwell.characteristic.builtin import FOLDER, shipped_eras
from upwell.text.terms import key_of


def by_term(*args):
    return {row["term"]: row for row in rows("characteristic", *args, "--top", 0)}


def test_counts_are_documents_and_the_urn_holds_the_literature(papers, saved):
    literature = saved("literature", papers(8, "scurvy, scurvy and limes") + papers(22))
    found = by_term(literature, "--background", saved("others", papers(2, "scurvy") + papers(168)))["scurvy"]
    assert (found["f"], found["F"], found["expected"]) == (8, 10, pytest.approx(1.5))
    assert found["log10_p"] == pytest.approx(log10(stats.hypergeom.sf(7, 200, 10, 30)))


@pytest.mark.parametrize("altered", [{}, {"id": "other"}, {"text": "Revised: it was about scurvy."}])
def test_a_background_that_holds_the_literature_counts_it_once(papers, saved, altered):
    own, others = papers(10, "scurvy"), papers(90)
    found = by_term(saved("own", own), "--background", saved("all", [r | altered for r in own] + others))["scurvy"]
    assert (found["F"], found["expected"]) == (10, pytest.approx(1))


def test_row_numbers_are_no_sign_of_overlap(papers, saved):
    own, others = ([r | {"id": str(n)} for n, r in enumerate(part)] for part in (papers(10, "scurvy"), papers(90)))
    assert by_term(saved("own", own), "--background", saved("others", others))["scurvy"]["expected"] == pytest.approx(1)


def test_a_slice_of_the_library_is_set_against_the_rest(papers, saved):
    run("add", saved("all", papers(10, "scurvy", source="Naval") + papers(90, source="Inland")))
    assert by_term("--source", "Naval")["scurvy"]["expected"] == pytest.approx(1)
    assert "the rest of the library (90 documents, 2020)" in run("characteristic", "--source", "Naval").err
    assert "built-in" in run("characteristic").err


@pytest.mark.parametrize(("size", "is_listed"), [(12, True), (40, False)])
def test_two_documents_are_enough_only_in_a_tiny_literature(papers, saved, size, is_listed):
    assert ("xylotomy" in by_term(saved("few", papers(2, "xylotomy") + papers(size - 2)))) == is_listed


def test_fragments_fold_in_the_table_and_stay_in_json(papers, saved):
    literature = papers(12, "lime juice ration") + papers(12, "lime")
    given = saved("literature", literature), "--background", saved("others", papers(200))
    found = by_term(*given)
    assert found["juice"]["fragment_of"] == "lime juice ration"
    assert found["lime"]["fragment_of"] is None
    listed = [line.split("  ")[0] for line in run("characteristic", *given).out.splitlines()]
    assert [term for term in listed if "lime" in term or "juice" in term] == ["lime", "lime juice ration +4"]


def test_sorts_and_the_cutoff(papers, saved):
    given = saved("literature", papers(20, "scurvy") + papers(5, "limes") + papers(5))
    given = given, "--background", saved("others", papers(4, "scurvy") + papers(200))
    for sort, first in (("p", "scurvy"), ("corrected", "scurvy"), ("ratio", "limes")):
        assert next(iter(by_term(*given, "--sort", sort))) == first
    assert list(by_term(*given, "--cutoff", 1e-10)) == ["scurvy"]
    assert run("characteristic", *given, "--cutoff", 5).code == 2


def test_terms_can_be_restricted_to_a_category(papers, saved):
    given = saved("literature", papers(10, "scurvy, aspirin, and zorbling")), "--background", saved("all", papers(90))
    assert set(by_term(*given, "--category", "diseases")) == {"scurvy"}
    assert set(by_term(*given, "--category", "drugs")) == {"aspirin"}
    assert set(by_term(*given, "--category", "mesh")) == {"scurvy", "aspirin"}


def test_plain_messages_when_there_is_nothing_to_say(papers, saved):
    file = saved("all", papers(30))
    for arguments, message in (
        ((), "library is empty"),
        ((file, "--query", "unicorn"), "No document passes"),
        ((file, "--background", file), "whole of its background"),
        ((file, "--background", "rest"), "whole of its background"),
        ((file, "--background", "missing.csv"), "no such file"),
        ((saved("one", papers(1)),), "only 1"),
    ):
        finished = run("characteristic", *arguments)
        assert (finished.code, finished.out) == (1, "") and message in finished.err
    alike = run("characteristic", saved("few", papers(3)), "--background", file)
    assert (alike.code, alike.out) == (0, "") and "no term" in alike.err


def test_the_built_in_background_is_small_and_fits_the_tokeniser():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 5_000_000
    for era in shipped_eras():
        assert {key_of(term) for term in ("patients", "blood pressure", "DNA")} <= set(era.abstracts.keys.tolist())


def test_the_built_in_background_allows_for_modern_style(papers, saved):
    """Pooled with title-only and 1970s records, "potential" is in 8%; of modern abstracts, in 19%."""
    literature = papers(190, "scurvy") + papers(60, "scurvy, and potential") + papers(50)
    for record in literature:
        record["text"] += " " + " ".join(other["text"] for other in papers(8))
    found = by_term(saved("modern", literature))
    assert "scurvy" in found and "potential" not in found
