"""Made-up examples that part a subject from a style.

In the labelled texts nearly all science reporting and all advice is medical, and no article is about health services.
Left so, "researchers" and "your" come to mean medicine, and "minister" to rule it out.
"""

import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from material import EXPERT, GENERAL, LAY, NON_MEDICAL, SEED, Item
from wordfreq import zipf_frequency

from upwell.document import Document
from upwell.medical.vocabulary import load_vocabulary

FRAME_ZIPF = 5.65
HANDFULS_A_SUBJECT = 250
REWRITES = 1400
SERVICE_ARTICLES = 400
NEWS_OF_DISEASES = 2000
CHEMISTRY_OF_MEDICINES = 1000
SHORTEST_HALF = 50
SECTION_LABEL = re.compile(r"\b([A-Z][A-Z ]{4,}): ")
PLAINER_SECTIONS = re.compile("BACKGROUND|INTRODUCTION|OBJECTIVE|AIM|PURPOSE|CONCLUSION")
HARDER_SECTIONS = re.compile("METHOD|RESULT")
RESEARCH_WORDS = ("study", "study finds", "researchers", "scientists", "research", "study suggests", "researchers find")
DRUG_NAME = re.compile(
    r"\w{3,}(mab|nib|sartan|pril|statin|cillin|mycin|vir|olol|prazole|oxacin|azepam|[ua]tide|formin)"
)


def synthetic_items(items):
    """Each is left out with the sources that it was made from."""
    chance = random.Random(SEED)
    items = [item for item in items if not item.is_view]
    makers = (_handfuls, _science_rewrites, _service_articles, _news_of_diseases, _chemistry_of_medicines)
    return [*(item for make in makers for item in make(items, chance)), *_halves_of_abstracts(items)]


@cache
def _subjects(kind):
    paragraphs = Path(__file__).with_name("topics.txt").read_text().split("\n\n")
    lists = [paragraph.partition(":")[2].split() for paragraph in paragraphs if paragraph.startswith(kind)]
    return [[word.replace("_", " ") for word in words] for words in lists]


def phrases():
    return [word for words in _subjects(("science", "other", "medical")) for word in words if " " in word]


@cache
def _drug_names():
    return [term.text for term in load_vocabulary().terms("drugs") if DRUG_NAME.fullmatch(term.text)]


@cache
def _is_frame(word):
    return zipf_frequency(word, "en") > FRAME_ZIPF


def _made(title, text, level, source, *origins):
    made_from = tuple(origin.source for origin in origins)
    return Item(Document(title=title, text=text), level, source, teaches_level=False, made_from=made_from)


def _handfuls(items, chance):
    """A few words of a subject among the function words of a health headline."""
    headlines = [item for item in items if item.source == "extra_desks"]
    for kind, level in (("science", NON_MEDICAL), ("other", NON_MEDICAL), ("medical", LAY)):
        for words in _subjects(kind):
            for item in chance.sample(headlines, HANDFULS_A_SUBJECT):
                frame = [word for word in item.document.title.split() if _is_frame(word)]
                frame += chance.sample(RESEARCH_WORDS, 1) if kind == "science" and chance.random() < 0.6 else []
                yield _made(" ".join(frame + chance.sample(words, chance.randint(2, 4))), "", level, "made_handfuls")


def _science_rewrites(items, chance):
    """Reports of medical research, with another science's words and general news in place of their own."""
    sources = ("full_health_stories", "full_press_releases", "short_eurekalert", "extra_pubmed")
    neutral = set(_subjects("neutral")[0])
    background = [item for item in items if item.source == "full_bbc2005" and item.level == NON_MEDICAL]

    def rewritten(text, pool):
        words = [word.strip('.,"') for word in text.split()]
        return " ".join(w if _is_frame(w) or w.lower() in neutral else chance.choice(pool) for w in words)

    for source in sources:
        for item in chance.sample([item for item in items if item.source == source], REWRITES // len(sources)):
            subject = chance.sample(chance.choice(_subjects("science")), 20)
            pool = subject * 10 + [
                w for news in chance.sample(background, 30) for w in chance.sample(news.document.text.split(), 10)
            ]
            title, text = rewritten(item.document.title, subject), rewritten(item.document.text, pool)
            yield _made(title, text, NON_MEDICAL, "made_science", item)


def _service_articles(items, chance):
    """Political and business prose, with headlines about health services strewn through it."""
    headlines = [item for item in items if item.source == "extra_services"]
    prose = [item for item in items if item.source == "full_bbc2005" and item.section in ("politics", "business")]
    for item in chance.sample(prose, SERVICE_ARTICLES):
        strewn = chance.sample(headlines, 16)
        lines = [line.document.title for line in strewn[1:]] + item.document.text.split(". ")[1:6]
        chance.shuffle(lines)
        yield _made(strewn[0].document.title, ". ".join(lines), LAY, "made_services", item, strewn[0])


def _news_of_diseases(items, chance):
    """Other news with one disease or drug named in it, which is enough: places and politics must not outvote it."""
    vocabulary = load_vocabulary()
    infections = [term.text for term in vocabulary.terms("C01") if term.grade > 2 and term.text.count(" ") < 2]
    drugs = _drug_names()
    names = (infections, drugs, *_subjects("medical")[:3])
    news = [item for item in items if item.source in ("extra_world", "short_agnews") and item.level == NON_MEDICAL]
    for item in chance.sample(news, NEWS_OF_DISEASES):
        pool = chance.choice(names)
        named = chance.sample(pool, 1 if pool is infections or pool is drugs else 2)
        words = item.document.title.split()[:14]
        yield _made(" ".join([*words[:3], *named, *words[3:]]), "", LAY, "made_diseases", item)


def _chemistry_of_medicines(items, chance):
    """Chemistry with a drug and the words of pharmacy in it, as in a recall or a safety notice."""
    papers = [item for item in items if item.source == "extra_chemistry"]
    for item in chance.choices(papers, k=CHEMISTRY_OF_MEDICINES):
        drug, pharmacy = chance.choice(_drug_names()), chance.sample(_subjects("medical, medicines")[0], 5)
        title = " ".join([drug, *pharmacy[:3], item.document.title])
        teaser = " ".join([drug, *pharmacy[3:], *item.document.text.split()[:30]]) if chance.random() < 0.5 else ""
        yield _made(title, teaser, EXPERT, "made_medicines", item)


def _halves_of_abstracts(items):
    """Pairs on one subject that differ in difficulty: a study's aim and conclusion, and its methods and results."""
    for number, item in enumerate(item for item in items if item.source == "extra_pubmed"):
        parts = SECTION_LABEL.split(item.document.text)
        sections = list(zip(parts[1::2], parts[2::2], strict=True))
        plainer, harder = (
            " ".join(text for label, text in sections if kind.search(label))
            for kind in (PLAINER_SECTIONS, HARDER_SECTIONS)
        )
        if min(len(plainer.split()), len(harder.split())) > SHORTEST_HALF:
            last_sentence = plainer.split(". ")[-1]
            for text, level in ((plainer, GENERAL), (f"{last_sentence} {harder}", EXPERT)):
                yield replace(_made("", text, level, "made_halves", item), pair=str(number))
