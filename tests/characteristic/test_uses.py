import pytest

from commandline import rows, run


@pytest.fixture
def others(papers, saved):
    return "--background", saved("others", papers(300))


@pytest.mark.parametrize(
    "ending", ["", " © 2021 The Authors. Published by Example Press.", " (PsycInfo Database Record (c) 2021 APA)"]
)
def test_the_eight_sections(papers, saved, others, ending):
    last = "Then delta and gamma fell, e.g. in Ward 3 (p < 0.05)."
    one = [r | {"text": f"Of beta, of gamma. {r['text']} {last}{ending}"} for r in papers(5, title="alpha, gamma")]
    literature = saved("literature", one + papers(5, title="beta, delta"))
    placed = {"alpha": "ti", "beta": "ti ab ti+ab", "delta": "ti ab lastsen ti+ab ti+lastsen"}
    placed["gamma"] = "ti ab lastsen ti+ab tiab ti+lastsen tiab+lastsen"

    # Of the terms, only these four are both characteristic and in a title.
    found = {row["section"]: row for row in rows("characteristic", literature, *others, "--show", "sections")}
    terms = {row["term"]: row for row in rows("characteristic", literature, *others, "--top", 0)}
    for section in ("ti", "ti+ab", "tiab", "ti+lastsen", "tiab+lastsen"):
        held = [term for term, sections in placed.items() if section in sections.split()]
        assert found[section]["characteristic"] == len(held)
        assert found[section]["coverage"] == pytest.approx(100 * len(held) / len(terms))
        assert found[section]["density"] == pytest.approx(100 * len(held) / found[section]["terms"])
        assert found[section]["mean_f"] == pytest.approx(sum(terms[term]["f"] for term in held) / len(held))
    assert len(found) == 8 and found["text"]["coverage"] == 100
    assert [term for term in placed if terms[term]["regularised"]] == ["gamma"]


@pytest.mark.parametrize(
    ("facet", "naval", "inland"),
    [
        ("source", [{"source": "Naval"}], {"source": "Inland"}),
        ("journal", [{"journal": "The Naval Journal"}, {"journal": "Naval journal"}], {"journal": "Inland"}),
        (
            "author",
            [{"authors": [name]} for name in ("Naval, Ann", "Naval, A.", "Naval AB")],
            {"authors": ["Naval, B"]},
        ),
        ("topic", [{"mesh": ["Naval Medicine", "Humans"]}], {"mesh": ["Rural Health", "Humans"]}),
    ],
)
def test_thumbnails(papers, saved, facet, naval, inland):
    records = [record for fields in naval for record in papers(18 // len(naval), "scurvy", **fields)]
    file = saved("all", records + papers(12, "goitre", **inland))
    found = rows("characteristic", file, "--by", facet)
    assert [(row["documents"], row["terms"]) for row in found] == [(18, ["scurvy"]), (12, ["goitre"])]
    assert "Naval" in found[0][facet]


def test_every_document_is_in_one_theme_and_titles_decide(papers, saved, others):
    literature = papers(7, "voyages", "Scurvy") + papers(2, "voyages and scurvy", "Beriberi")
    literature += papers(3, "voyages", "Beriberi") + papers(18, "voyages")
    found = rows("characteristic", saved("literature", literature), *others, "--show", "themes", "--top", 2)
    assert [(row["theme"] and row["theme"].lower(), row["documents"]) for row in found] == [
        ("scurvy", 7),
        ("beriberi", 5),
        (None, 18),
    ]
    assert sorted(id for row in found for id in row["ids"]) == sorted(record["id"] for record in literature)


def test_the_query_covers_with_or_and_leaves_out_what_adds_nothing(papers, saved, others):
    literature = papers(10, "limes") + papers(10, "lime, with citrus") + papers(9, "scurvy") + papers(1)
    (query,) = rows("characteristic", saved("literature", literature), *others, "--show", "query")
    assert query["query"] == '("limes"[tiab] OR "lime"[tiab] OR "scurvy"[tiab])'
    assert (query["coverage"], query["precision"]) == (pytest.approx(29 / 30), 1)


def test_the_query_narrows_with_and_and_its_figures_are_true(papers, saved):
    literature = papers(30, "scurvy, in sailors")
    everything = saved("all", literature + papers(40, "scurvy") + papers(50, "sailors") + papers(2, "sailors, scurvy"))
    rest = saved("rest", papers(200))
    both = everything.with_name("both.jsonl")
    both.write_text(everything.read_text() + rest.read_text())
    (query,) = rows("characteristic", saved("literature", literature), "--background", both, "--show", "query")
    assert sorted(query["query"].split(" AND ")) == ['"sailors"[tiab]', '"scurvy"[tiab]']
    assert query["precision"] == 30 / len(rows("docs", both, "--query", query["upwell_query"])) == 30 / 32


@pytest.fixture
def two_literatures(papers):
    a = papers(15, "viscosity, platelets", "Raynaud") + papers(2, "weather", "Raynaud") + papers(13, title="Raynaud")
    c = papers(15, "platelets", "Herring") + papers(2, "viscosity, weather", "Herring") + papers(13, title="Herring")
    return a, c, papers(10, "viscosity") + papers(30, "weather") + papers(260)


def test_the_bridge_puts_terms_characteristic_of_one_side_first(two_literatures, papers, saved):
    a, c, rest = two_literatures
    shared = papers(5, "zorbling")
    given = saved("a", a + shared), saved("c", c + shared), "--background", saved("rest", rest)
    found = rows("bridge", *given, "--top", 0)
    marks = {row["term"]: row["characteristic_of"] for row in found}
    assert list(marks.items())[:2] == [("viscosity", "A"), ("platelets", "both")]
    assert marks["weather"] == "neither" and "zorbling" not in marks and "Raynaud" not in marks
    assert (found[0]["f_a"], found[0]["f_c"]) == (15, 2)
    assert [document["id"] for document in found[0]["documents_c"]] == [record["id"] for record in c[15:17]]
    table = run("bridge", *given)
    assert (
        "5 in both" in table.err and "Raynaud" in table.out.splitlines()[1] and "Herring" in table.out.splitlines()[2]
    )


def test_the_bridge_takes_queries_on_the_library(two_literatures, saved):
    run("add", saved("all", [record for part in two_literatures for record in part]))
    assert rows("bridge", "title:raynaud", "herring")[0]["term"] == "viscosity"
    assert "no gap to bridge" in run("bridge", "raynaud", "raynaud").err
    assert "Literature C is empty" in run("bridge", "raynaud", "unicorn").err
    assert "no such file" in run("bridge", "raynaud", "herring.ris").err
