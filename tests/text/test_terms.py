import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.text.finding import snippet, spans
from upwell.text.query import Words
from upwell.text.sentences import last_sentence
from upwell.text.terms import find_terms, key_of, lengths_of, spell
from upwell.text.tokens import Section, tokenise


def terms(title, text="", section=0):
    tokens = tokenise([(title, text)])
    keys, positions = find_terms(tokens)
    ranked = (lengths_of(keys) > 0) & (tokens.sections[positions] & section == section)
    return dict(zip(spell(tokens, keys[ranked], positions[ranked]), keys[ranked].tolist(), strict=True))


@pytest.mark.parametrize("name", ["h5n1", "covid-19", "IL-6", "SARS-CoV-2", "HealthCare.gov", "Guaidó", "हैज़ा", "U.S."])
def test_names_stay_whole(name):
    assert list(terms(f"(the {name}), and")) == [name]


@pytest.mark.parametrize(
    "forms",
    [
        "virus viruses Virus's VIRUSES", "study studies", "calorie calories", "child children", "case cases CASES",
        "mosquito mosquitoes", "headache headaches", "Alzheimer Alzheimer's Alzheimer’s", "COVID-19 Covid19 covid‑19",
        "MERS Mers mers", "SARS Sars", "US U.S.", "NSAID NSAIDs", "Özil Ozil", "Houthi Houthis", "NHS nhs",
    ],
)  # fmt: skip
def test_forms_of_one_word_share_a_key(forms):
    assert len({key_of(form) for form in forms.split()} - {None}) == 1 and all(map(key_of, forms.split()))


@pytest.mark.parametrize("pair", ["AIDS aids", "AIDS aid", "SARS SAR", "news new", "Hamas Hama", "WHO who", "US us"])
def test_different_words_do_not(pair):
    first, second = pair.split()
    assert key_of(first) not in (None, key_of(second))


def test_keys_never_change():
    """Stored indexes and backgrounds depend on them; a change needs a new TOKENISER_VERSION."""
    assert (key_of("cholera"), key_of("Hong Kong")) == (16202595673217119165, 4938086598919890826)


@pytest.mark.parametrize(
    ("title", "text", "acronyms"),
    [
        ("WHO SAYS AIDS DEATHS FALL IN US", "", {"WHO", "AIDS", "US"}),
        ("MEN WHO SMOKE RISK STROKES", "", set()),
        ("FIRM RECALLS HEARING AIDS", "The hearing aids failed.", set()),
        ("AGENCY WARNS OF MERS, SAYS WHO", "", {"MERS", "WHO"}),
    ],
)
def test_acronyms_in_headlines_of_capitals(title, text, acronyms):
    keys = set(terms(title, text, Section.TITLE).values())
    assert {word for word in ("WHO", "AIDS", "US", "MERS") if key_of(word) in keys} == acronyms


def test_plurals_fold_in_headlines_of_capitals():
    assert {key_of("bank"), key_of("rate")} <= set(terms("BANKS CUT RATES").values())


def test_phrases_stop_at_punctuation_and_function_words():
    found = terms("Loss of smell, bird flu in West Nile virus patients. E. coli and the hepatitis A vaccine")
    phrases = {term for term in found if " " in term}
    assert {"Loss of smell", "bird flu", "West Nile virus", "E coli", "hepatitis A"} <= phrases
    assert not phrases & {"smell bird", "flu in West", "West Nile virus patients", "patients E", "Loss of"}


def test_links_handles_dates_and_figures_are_no_terms():
    assert list(terms("RT @who_news: #Ebola, 1,200 on Monday, March 3 http://t.co/x jo@example.org")) == ["Ebola"]


def test_german_function_words_are_no_terms_and_english_keeps_its_own():
    assert {t for t in terms("Die Grippe war für den Mann nicht gefährlich") if " " not in t} == {
        "Grippe",
        "Mann",
        "gefährlich",
    }
    assert {"die", "war", "man", "fire", "bill"} <= set(terms("Five die in the war as a man puts the fire bill"))


def test_chinese_gives_short_terms_without_function_words():
    found = terms("卫生部报告了麻疹的新病例。")
    assert {"麻疹", "病例", "卫生部"} <= set(found)
    assert all(2 <= len(term) <= 3 and not set(term) & set("了的") for term in found)


def test_notices_and_labels_of_abstracts_are_no_terms():
    text = "BACKGROUND AND AIMS: Gout hurts. Methods: We asked. It helped. © 2021 The Authors. Published by Folio Ltd."
    assert {term for term in terms("", text) if " " not in term} == {"Gout", "hurts", "asked", "helped"}
    assert "Copyright" in terms("", "It ruled. Copyright law will change, the court said.")


@pytest.mark.parametrize(
    "last",
    [
        "Some did, e.g. Ward 3 staff.",
        "It fell (p < 0.05).",
        "Dr. Lund saw S. aureus vs. E. coli.",
        "mRNA levels then rose.",
    ],
)
def test_the_last_sentence(last):
    text = f"We tested many things. All were weak, p < 0.05. {last}"
    assert text[slice(*last_sentence(text))] == last


def test_sections():
    text = "Alpha opens it. " + "The filler goes on. " * 30 + "Gamma is here. Omega ends it all. Reuter"
    assert "Omega" in terms("Title", text, Section.LAST_SENTENCE)
    assert not {"Gamma", "Reuter"} & set(terms("Title", text, Section.LAST_SENTENCE))
    assert {"Title", "Alpha"} <= set(lead := terms("Title", text, Section.LEAD)) and "Gamma" not in lead


texts = st.text(max_size=40) | st.lists(
    st.sampled_from(["WHO", "A", "E.", "die", "und", "(", "麻疹", "x-1", "\n\n"])
).map(" ".join)


@given(st.lists(st.tuples(texts, texts), max_size=5))
def test_a_documents_terms_do_not_depend_on_its_neighbours(documents):
    together = find_terms(tokenise(documents))[0]
    apart = [find_terms(tokenise([document]))[0] for document in documents]
    assert together.tolist() == np.concatenate([together[:0], *apart]).tolist()


def test_highlights_follow_folding():
    text = "Viruses in Hong-Kong: who told the WHO of COVID-19’s vaccines? http://x.org/virus"
    sought = [Words("virus"), Words("hong kong"), Words("who"), Words("covid"), Words("vacc", is_prefix=True)]
    assert [text[a:b] for a, b in spans(text, sought)] == ["Viruses", "Hong-Kong", "WHO", "COVID-19’s", "vaccines"]


def test_a_snippet_begins_near_the_match():
    line, ((start, end),) = snippet(
        "Filler words here.\n" * 40 + "Then cholera came. " + "More. " * 90, [Words("cholera")], 80
    )
    assert line[start:end] == "cholera" and start < 30 and len(line) < 90
