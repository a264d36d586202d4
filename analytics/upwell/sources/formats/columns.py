"""Which column, or JSON key, holds which part of a document."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

# Compared without case, spaces or punctuation, and best first: a row's value is that of its first filled column.
_USUAL_NAMES = {
    "title": """title headline articletitle documenttitle primarytitle webtitle brieftitle subject heading ti
        titel titre título titulo titolo überschrift""",
    "text": """text fulltext body bodytext content contenttext articletext articlebody selftext abstract abstractnote
        abstracttext ab description summary briefsummary message tweet tweettext post snippet excerpt contenthtml
        texte texto testo tekst inhalt résumé resumen resumo zusammenfassung""",
    "date": """date published publishedat publisheddate publishedon datepublished publicationdate dateofpublication
        pubdate publishdate publishtime firstpublicationdate webpublicationdate coverdate issued datetime timestamp
        posted postedat dateposted datum fecha createdat created createdutc createdate datecreated seendate
        updated updatedat""",
    "year": "year publicationyear pubyear yearpublished py jahr année año",
    "month": "month",
    "day": "day",
    "time": "time",
    "source": "source sourcename outlet publication feed feedtitle newspaper site sitename quelle fuente",
    "journal": "journal journaltitle journalname journalbook sourcetitle publicationtitle containertitle so",
    "publisher": "publisher domain",
    "url": "url link weburl permalink articleurl sourceurl fulltextlink uri href",
    "id": "id guid uid uuid docid documentid articleid recordid tweetid identifier",
    "accession": "eid centralid embaseaccessionid utuniquewosid nctnumber",
    "authors": "authors author authornames creator byline au",
    "affiliations": "affiliations affiliation authoraddresses addresses",
    "volume": "volume vl",
    "issue": "issue",
    "pages": "pages pagestart firstpage startpage",
    "last_page": "pageend lastpage endpage",
    "doi": "doi di",
    "pmid": "pmid pubmedid medlinepmid entrezuid",
    "mesh": "mesh meshterms meshheadings",
}
_FIELD_AND_RANK = {
    name: (field, rank) for field, names in _USUAL_NAMES.items() for rank, name in enumerate(names.split())
}
_WORD_NAMES = frozenset(f"{_USUAL_NAMES['title']} {_USUAL_NAMES['text']}".split())
_DATE_WORD = re.compile(r"(?:\b|_)(?i:date)(?:\b|_)|[a-z]Date\b")
_HOUSEKEEPING = re.compile(r"creat|updat|timestamp", re.IGNORECASE)
_UNRELATED = re.compile(r"birth|access|added|modif|expir|retriev|download|export", re.IGNORECASE)

Columns = dict[str, list[str]]  # a field, and the columns that can fill it


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    """So that `Date (UTC)` is date, `Author(s)` is author and `dc:title` is title."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w)\s*[(\[][^(\[]*[)\]]\s*$|^(?:dc|prism)[:.]", "", column.casefold()))


def find_columns(names: Iterable[str], chosen: dict[str, str]) -> Columns:
    """`chosen` maps fields to the user's column names, which replace the usual ones."""
    names = list(names)
    by_plain_name = {plain_name(name): name for name in reversed(names)}
    columns: Columns = {}
    known = [(_FIELD_AND_RANK[plain_name(name)], name) for name in names if plain_name(name) in _FIELD_AND_RANK]
    for (field, _), name in sorted(known, key=lambda pair: pair[0]):
        columns.setdefault(field, []).append(name)
    _allow_for_exporter(columns, by_plain_name)
    if {"year", "journal"} <= columns.keys():  # in citations, other dates are the record's own, or a conference's
        columns["date"] = [name for name in columns.get("date", []) if not _HOUSEKEEPING.search(name)]
    elif "date" not in columns:
        columns["guessed_date"] = [name for name in names if _DATE_WORD.search(name) and not _UNRELATED.search(name)]
    for field, wanted in chosen.items():
        match = wanted if wanted in names else by_plain_name.get(plain_name(wanted))
        columns = {other: [name for name in found if name != match] for other, found in columns.items()}
        columns[field] = [match] if match else []
    if "date" in chosen:
        columns.update(year=[], citation=[], guessed_date=[])
    return {field: found for field, found in columns.items() if found}


def holds_words(fields: Container[str]) -> bool:
    return "title" in fields or "text" in fields


def names_words(names: Iterable[str], chosen: dict[str, str]) -> bool:
    """Whether there is a title or text column: quicker than finding them all."""
    wanted = _WORD_NAMES.union(plain_name(name) for field, name in chosen.items() if holds_words([field]))
    return not wanted.isdisjoint(map(plain_name, names))


def _allow_for_exporter(columns: Columns, names: dict[str, str]) -> None:
    """Where a database gives a usual name another meaning."""
    if "sourcetitle" in names:  # Scopus and Embase: "Source" is the database, or a whole citation
        columns.pop("source", None)
    elif "centralid" in names:  # Cochrane: it is the journal
        columns["journal"] = columns.pop("source", [])
    elif {"journalbook", "citation"} <= names.keys():  # PubMed: the date of publication is inside the citation
        columns["citation"] = [names["citation"]]
    elif {"entrezuid", "details", "description"} <= names.keys():  # PubMed before 2020
        columns.update(citation=[names["details"]], authors=[names["description"]], text=[], url=[])
