"""The labelled texts that the medical model learns from and is measured on. Every label is by origin."""

import gzip
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from upwell.document import Document
from upwell.filters import LEVELS

NON_MEDICAL, LAY, GENERAL, EXPERT = range(4)
SEED = 0
RESEARCH_ONLY = "full_reuters1987"
NEWS = ("short_agnews",)  # not medical, but examples of writing for a lay reader

# Sources that share a publisher, a study or a beat are left out together.
FOLDS = (
    ("full_bbc2005", "full_health_stories", "short_medpage"),
    ("full_computing_abstracts", "full_cochrane_pairs", "extra_rated_cochrane", "short_agnews"),
    ("full_medlineplus", "full_journal_abstracts", "short_tech2026", "extra_world", "extra_rated"),
    ("full_press_releases", "short_eurekalert", "full_pubmedqa", "short_popsci", "extra_services", RESEARCH_ONLY),
    ("short_health_tweets", "extra_news_desks", "short_nyt2021", "extra_chemistry"),
)

_PHYSICAL_JOURNALS = re.compile(
    r"^(Chem Sci|J Colloid|J Nanosci|Angew|Inorg Chem|Nanoscale|Water Res|J Environ Manage|Mar Pollut|J Hazard|Phys Rev"
    r"|Opt |Appl Opt|J Phys |Phys Chem|J Chem Phys|J Am Chem|Org Lett|J Org Chem|Dalton|Chem Commun|Langmuir|Nano Lett"
    r"|Soft Matter|Adv Mater|Nanotechnology|Chemphyschem|ChemSusChem|Chemistry$|Waste Manag|Bioresour|Rev Sci Instrum"
    r"|Materials|Chaos|IEEE Trans (Image|Cybern|Neural Netw|Pattern|Vis)|Glob Chang|Ecology|Ecol |Nat Mater|Nat Chem$)"
)
_CLINICAL = re.compile(r"\b(patients?|clinical|disease|cancer|tumou?r|therap\w+|health|drugs?|infect\w+)\b", re.I)
_DOSING = re.compile(r"\b(mg|tablets?|doses?|pharmacokinetics?)\b")
_HEALTH = re.compile(
    r"covid|corona|pandemic|epidemic|outbreak|vaccin|health|hospital\b|virus|disease|ebola|cancer|medic|doctor", re.I
)
_OUTBREAK = re.compile(r"pandemic|epidemic|outbreak|vaccin", re.I)
_CASE_NEWS = re.compile(r"\b(cases?|vaccin\w+|virus|outbreak|infect\w+|health|disease|variant|hospitals?)\b", re.I)
_INJURY = re.compile(
    r"\b(injur(y|ies|ed)|surgery|hamstring|concussion|ligament|fractured?|sprain\w*|torn|groin|knee|ankle)\b", re.I
)
_CARE = re.compile(
    r"\b(NHS|hospitals?|patients?|nurses?|doctors?|medical|medicare|health|vaccines?|diseases?|cancer|FDA|flu)\b", re.I
)
_TWEET_DEBRIS = re.compile(r"https?:\S*|\bRT\b|@\w+:?|#|^(VIDEO|AUDIO|Well|.{0,20}Blog):|&amp;")
_CREDITS = re.compile(r"(\s*\([^()]*\))+\s*$")
_SERVICE_DESKS = ("gdnhealthcare", "KaiserHealthNews")
_LABELLED_DESKS = ("nytimeshealth", "nprhealth", "NBChealth", "bbchealth", "latimeshealth", "foxnewshealth")


@dataclass(frozen=True)
class Item:
    document: Document
    level: int
    source: str
    pair: str = ""
    section: str = ""
    mesh: tuple[str, ...] = ()
    is_view: bool = False  # a part of another item
    teaches_level: bool = True
    made_from: tuple[str, ...] = ()  # the sources of a made-up item

    def is_in(self, fold):
        return any(source in fold for source in (self.source, *self.made_from))


def pair_rows(items):
    """The rows of the plainer, and of the expert, version of each text that has both."""
    pairs = defaultdict(dict)
    for row, item in enumerate(items):
        if item.pair and not item.is_view:
            pairs[item.source, item.pair][item.level == EXPERT] = row
    return np.array([(pair[False], pair[True]) for pair in pairs.values() if len(pair) == 2], int).reshape(-1, 2).T


def read_records(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labelled_items(data):
    paths = [path for kind in ("full", "short") for path in sorted(data.glob(f"medical/{kind}_*.jsonl.gz"))]
    return [
        _item(r, LEVELS.index(r["label"]), r["source"], pair=r.get("pair", ""), section=r.get("section", ""))
        for path in paths
        for r in read_records(path)
    ]


def indexed_items(data):
    """Records with the headings that NLM gave them, by collection."""
    names = ("medline/pubmed-1970s", "medline/pubmed-2021", "medline/drug-reviews", "medical/full_pubmedqa")
    return [
        _item(record, EXPERT, name.split("/")[1])
        for name in names
        for record in read_records(data / f"{name}.jsonl.gz")
        if record.get("mesh")
    ]


def recent_titles(data):
    return [record["title"] for record in read_records(data / "medline/review-titles-2022-2024.jsonl.gz")]


def extra_items(data):
    """What the labelled files lack: health services, outbreaks, world news, physical science and journal titles."""
    chance = random.Random(SEED)
    tweets = [
        _item({"title": " ".join(_TWEET_DEBRIS.sub(" ", r["title"]).split())}, LAY, "", section=r["source"])
        for r in read_records(data / "streams/health-tweets-2011-2015.jsonl.gz")
        if r["source"] != "reuters_health" and not r["title"].startswith("RT")
    ]
    tweets = [item for item in tweets if len(item.document.title.split()) >= 5]
    services = [replace(t, source="extra_services") for t in tweets if t.section in _SERVICE_DESKS]
    news = [replace(t, source="extra_news_desks") for t in tweets if t.section in _LABELLED_DESKS]
    others = [replace(t, source="extra_desks") for t in tweets if t.section not in _SERVICE_DESKS + _LABELLED_DESKS]
    papers = [r for r in read_records(data / "medline/pubmed-2021.jsonl.gz") if r["title"] and r["text"]]
    is_physical = [bool(_PHYSICAL_JOURNALS.match(r.get("journal", ""))) for r in papers]
    is_clinical = [len(_CLINICAL.findall(r["title"] + " " + r["text"])) for r in papers]
    kinds = list(zip(papers, is_physical, is_clinical, strict=True))
    physical = [_item(r, NON_MEDICAL, "extra_chemistry") for r, physics, clinic in kinds if physics and not clinic]
    clinical = [_item(r, EXPERT, "extra_pubmed") for r, physics, clinic in kinds if not physics and clinic >= 2]
    reviews = chance.sample(read_records(data / "medline/review-titles-2022-2024.jsonl.gz"), 1500)
    return [
        *services,
        *news,
        *others,
        *physical,
        *chance.sample(clinical, 3000),
        *(_item(r, EXPERT, "extra_review_titles") for r in reviews if _CLINICAL.search(r["title"])),
        *_world_events(data, chance),
        *_rated_passages(data, chance),
        *_pharmacology(data, chance),
    ]


def training_items(items):
    """Without Reuters' text, which is for research only, or health stories from other sections; with athletes' injuries
    as medical, as the paper has them; and with each article's headline and opening as items of their own."""
    for item in items:
        if item.source == RESEARCH_ONLY or item.section == "reuters_health":
            continue
        title, text = item.document.title, item.document.text.removeprefix(item.document.title).lstrip()
        if item.section.startswith("sport") and _INJURY.search(f"{title} {text[:150]}"):
            item = replace(item, level=LAY, teaches_level=False)
        elif item.level == NON_MEDICAL and _is_about_care(title, text):
            continue
        yield item
        if len(title.split()) >= 4 and text:
            yield replace(item, document=Document(title=title), is_view=True)
        if len(words := text.split()) > 100 and not item.source.startswith("extra_rated"):
            yield replace(item, document=Document(title=title, text=" ".join(words[:35])), is_view=True)


def _is_about_care(title, text):
    """A story on hospitals or drugs that a publisher filed under politics or business."""
    mentions = len(_CARE.findall(f"{title} {text}"))
    return mentions >= 2 and mentions >= 0.012 * len(text.split())


def _world_events(data, chance):
    medical, other = [], []
    for record in read_records(data / "streams/world-events-2018-2024.jsonl.gz"):
        title, topics = _CREDITS.sub("", record["title"]), " ".join(record.get("topics", ()))
        if _OUTBREAK.search(topics) and _CASE_NEWS.search(title):
            medical.append(_item({"title": title}, LAY, "extra_world"))
        elif topics and not _HEALTH.search(f"{topics} {title}"):
            other.append(_item({"title": title}, NON_MEDICAL, "extra_world"))
    return chance.sample(medical, 1500) + chance.sample(other, 12_000)


def _pharmacology(data, chance):
    """Studies of drugs in people, so that the words of chemistry do not rule medicine out."""
    studies = [item for item in indexed_items(data) if item.source in ("pubmed-1970s", "drug-reviews")]
    of_drugs = [item for item in studies if "Humans" in item.mesh and _DOSING.search(item.document.text)]
    return [replace(item, source="extra_drugs", teaches_level=False) for item in chance.sample(of_drugs, 1500)]


def _rated_passages(data, chance):
    """MedReadMe's sentences, ten of one publisher and side at a time."""
    sides = defaultdict(list)
    for record in read_records(data / "medical/rated_medreadme.jsonl.gz"):
        sides[record["section"], record["label"]].append(record["text"])
    for (section, label), sentences in sides.items():
        source = "extra_rated_cochrane" if "cochrane" in section else "extra_rated"
        for _ in range(len(sentences) // 5):
            text = " ".join(chance.sample(sentences, min(10, len(sentences))))
            yield _item({"title": "", "text": text}, LEVELS.index(label), source, section=section)


def _item(record, level, source, **more):
    document = Document(title=record["title"], text=record.get("text", ""))
    return Item(document, level, source, mesh=tuple(record.get("mesh", ())), **more)
