import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.document import Document
from upwell.filters import LEVELS
from upwell.medical import judging
from upwell.medical.explaining import explain
from upwell.medical.headings import CHECK_TAGS
from upwell.medical.judging import judge
from upwell.medical.methods import METHODS
from upwell.medical.paper_methods import six_features
from upwell.medical.reading import read
from upwell.medical.vocabulary import load_vocabulary

LAY = Document(
    title="What to do when your child has the flu",
    text="Flu can make you feel sick for a week. If your child has a fever, call your doctor. Rest helps, and so do "
    "drinks. Most children get better at home, but some need to go to hospital.",
)
EXPERT = Document(
    title="Oseltamivir pharmacokinetics in neonates with influenza: a prospective cohort",
    text="METHODS: Plasma oseltamivir carboxylate was quantified by chromatography in 48 neonates. RESULTS: Clearance "
    "correlated with glomerular filtration (r = 0.71, 95% CI 0.52 to 0.83); thrombocytopenia and enterocolitis were "
    "infrequent.",
)
OTHER = Document(
    title="Council approves new bridge", text="Work on the bridge starts in May, the mayor said on Monday."
)


def level(title):
    return LEVELS[judge([Document(title=title)]).level[0]]


def headings(document):
    return [heading.name for heading in explain(document).headings]


@pytest.mark.parametrize(
    "title",
    [
        "Striker out for six weeks with a torn hamstring",
        "Nurses strike as hospital waiting lists grow",
        "Cholera spreads in flooded districts",
        "Insurers raise Medicare premiums",
        "A&E waits hit new high",
        "African swine fever found in wild boar",
        "Glenmark recalls potassium chloride extended-release capsules for failed dissolution",
    ],
)
def test_these_are_medical(title):
    assert level(title) in ("lay", "general", "expert")


@pytest.mark.parametrize(
    "title",
    [
        "Computer virus infects thousands of Windows servers",
        "Physicists measure the decay of a rare particle",
        "Researchers find that the galaxy is older than thought",
        "Striker scores twice in cup final",
        "Toyota recalls 100,000 trucks over engine debris",
        "Impurity scattering in potassium-doped iron selenide",
    ],
)
def test_these_are_not(title):
    assert level(title) == "non-medical"


@pytest.mark.parametrize(
    "title",
    [
        "Aumentan los casos de sarampión en el norte",
        "Die Zahl der Kranken steigt weiter",
        "武汉出现不明原因肺炎",
        "Вспышка кори",
        "Kipindupindu chaua watu kumi Tanzania",
        "12345",
    ],
)
def test_what_cannot_be_read_is_unjudged(title):
    assert level(title) == "unjudged"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_orders_plain_cases(method):
    other, lay, expert = judge([OTHER, LAY, EXPERT], method).level
    assert other == 0 < lay < expert == 3


def test_the_keyword_method_can_stop_early():
    late = Document(text=f"{OTHER.text} {EXPERT.text}")
    assert judge([late], "keyword").level[0] > 0
    assert judge([late], "keyword", first_terms=4).level[0] == 0


def test_the_six_features_are_shares_of_graded_words():
    document = Document(title="Stomach pelvis", text="Chicago peritoneum zzyzx zzyzx")
    assert six_features(read([document]))[0] == pytest.approx([1 / 6, 1 / 6, 1 / 6, 1 / 6, 1 / 4, 1])
    assert six_features(read([document]), combined=(1, 2))[0, 4:] == pytest.approx([1 / 4, 1 / 2])


def test_headings_come_best_first_and_not_for_other_news():
    judged = judge([EXPERT, Document(title="Computer virus infects thousands of Windows servers")])
    assert load_vocabulary().name(judged.headings[0, 0]) in ("Oseltamivir", "Influenza, Human")
    assert (np.diff(judged.weights[0]) <= 0).all()
    assert not judged.headings[1].any()


def test_a_records_own_headings_are_kept_with_check_tags_last():
    record = Document(title="Asthma and cholera", mesh=(*CHECK_TAGS, "Zinc/therapeutic use", "*Cholera", "No Such"))
    assert headings(record)[:2] == ["Cholera", "Zinc"]
    assert set(headings(record)[2:]) == set(CHECK_TAGS)


def test_batches_change_nothing(monkeypatch):
    documents = [LAY, Document(), EXPERT, OTHER]
    together = judge(documents)
    monkeypatch.setattr(judging, "_BATCH_CHARACTERS", 1)
    for apart, whole in zip(judge(documents), together, strict=True):
        assert np.allclose(apart, whole, rtol=1e-9, atol=1e-6)


@given(st.lists(st.builds(Document, title=st.text(), text=st.text()), max_size=3), st.sampled_from(METHODS))
def test_any_text_gets_numbers_in_range(documents, method):
    judged = judge(documents, method)
    assert len(judged.level) == len(judged.headings) == len(documents)
    for values in (judged.medical, judged.complexity, judged.confidence, judged.weights):
        assert ((values >= 0) & (values <= 1)).all()


def test_an_explanation_names_the_deciding_words_and_draws_the_tree():
    explanation = explain(Document(title="Cholera reaches the capital", corrected_level="expert"))
    assert (explanation.level, explanation.model_level) == ("expert", "lay")
    assert explanation.gate_words[0].word == "Cholera"
    assert explanation.gate_words[0].weight > 0
    [node], path = explanation.tree, []
    while node.children:
        path.append(node.name)
        [node] = node.children
    assert path[:2] == ["Diseases", "Infections"]
    assert (node.name, node.id, node.mentions, node.weight) == ("Cholera", "D002771", 1, 1)


def test_an_empty_document_can_be_explained():
    assert explain(Document()).level == "unjudged"
