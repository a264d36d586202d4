import io
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.errors import InputError
from upwell.sources import limits
from upwell.sources.formats.pubmed_xml import parse_pubmed_xml
from upwell.sources.records import Deletion

ARTICLE = """<PubmedArticle><MedlineCitation><PMID>99000001</PMID><Article>
<Journal><JournalIssue><Volume>12</Volume><Issue>3</Issue><PubDate><Year>2024</Year><Month>Mar</Month></PubDate>
</JournalIssue><Title>J Inv</Title></Journal><ArticleTitle>Mumps.</ArticleTitle>
<Pagination><MedlinePgn>45-9</MedlinePgn></Pagination>
<Abstract><AbstractText Label="RESULTS">Nine were ill.</AbstractText></Abstract>
<AuthorList><Author><LastName>Ash</LastName><ForeName>A</ForeName>
<AffiliationInfo><Affiliation>Example Institute</Affiliation></AffiliationInfo></Author>
<Author><CollectiveName>Mumps Group</CollectiveName></Author></AuthorList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Mumps</DescriptorName><QualifierName>therapy</QualifierName></MeshHeading>
</MeshHeadingList></MedlineCitation><PubmedData><History><PubMedPubDate PubStatus="entrez">
<Year>2023</Year><Month>12</Month><Day>1</Day></PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="doi">10.1000/x</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList></Reference>
</ReferenceList></PubmedData></PubmedArticle>"""
MEDLINE = """PMID- 99000001
VI  - 12
IP  - 3
DP  - 2024 Mar
TI  - Mumps.
PG  - 45-9
LID - 10.1000/x [doi]
AB  - RESULTS: Nine were
      ill.
FAU - Ash, A
AU  - Ash A
AD  - Example Institute
CN  - Mumps Group
JT  - J Inv
MH  - *Mumps/therapy
"""


def article_set(body, prolog=""):
    return f"{prolog}<PubmedArticleSet>{body}</PubmedArticleSet>".encode()


def test_xml_and_medline_give_the_same_document(read):
    document = read.one(article_set(ARTICLE))
    assert document == read.one(MEDLINE) == read.one(MEDLINE.replace("AB  - ", "AB\xa0\xa0– "))
    assert (document.id, document.source, document.date.iso()) == ("99000001", "J Inv", "2024-03")
    assert (document.authors, document.affiliations) == (("Ash, A", "Mumps Group"), ("Example Institute",))
    assert (document.volume, document.issue, document.pages) == ("12", "3", "45-9")
    assert (document.doi, document.mesh, document.created) == ("10.1000/x", ("Mumps",), None)


def test_create_dates_and_deletions():
    content = article_set(f"{ARTICLE}<DeleteCitation><PMID>7</PMID></DeleteCitation>")
    document, deletion = parse_pubmed_xml(io.BytesIO(content), use_create_date=True)
    assert (document.created.iso(), deletion) == ("2023-12-01", Deletion("7"))


def test_xml_is_streamed():
    stream = io.BytesIO(article_set(ARTICLE * 1000))
    next(parse_pubmed_xml(stream))
    assert stream.tell() < len(stream.getvalue()) / 10


@pytest.mark.parametrize(
    "content",
    [b"", b"<eFetchResult><ERROR>x</ERROR></eFetchResult>", article_set(ARTICLE)[:-40], article_set("<a>" * 5000)],
    ids=["empty", "error", "cut off", "deep"],
)
def test_an_answer_that_is_not_whole_records_is_refused(content):
    with pytest.raises(InputError):
        list(parse_pubmed_xml(io.BytesIO(content)))


def test_entities_are_neither_fetched_nor_expanded(read, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("Secret")
    prolog = (
        f'<!DOCTYPE PubmedArticleSet [<!ENTITY x SYSTEM "{private.as_uri()}"><!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'
    )
    assert read.one(article_set(ARTICLE.replace("Mumps.", "Mumps&x;&b;."), prolog)).title == "Mumps."


@pytest.mark.parametrize(
    ("tags", "iso"),
    [
        ("PY  - 2023\nDA  - 2024/03/05/", "2024-03-05"),
        ("PY  - 2024\nDA  - MAR 5", "2024-03-05"),
        ("Y1  - 2024/03//\nPY  - 2023", "2024-03"),
        ("PY  - 2024\nDA  - 03/04/2024", "2024"),
        ("PY  - 2024///Spring", "2024-04"),
    ],
)
def test_ris_dates(read, tags, iso):
    assert read.dates(f"TY  - JOUR\nTI  - Mumps\n{tags}\nER  -\n") == [iso]


def test_ris_without_end_tags_and_with_an_empty_record(read):
    documents = read("TY  - JOUR\nTI  - Mumps\nTY  - JOUR\nPY  - 2024\nTY  - JOUR\nTI  - Flu")
    assert [document.title for document in documents] == ["Mumps", "Flu"]
    assert "skipped 1 record with no title or abstract (line 3)" in read.reports[0]


words = st.lists(st.sampled_from(["SARS-", "AB", "-", "TI", "PMID-", "ER", "é", "p<0.05"]), min_size=1).map(" ".join)


@given(st.lists(st.tuples(words, words), min_size=1, max_size=4), st.integers(16, 80))
def test_wrapped_medline_reads_back(shared_read, records, width):
    def wrapped(tag, value):
        return textwrap.fill(
            value, width, initial_indent=f"{tag}  - ", subsequent_indent=" " * 6, break_on_hyphens=False
        )

    content = "".join(f"PMID- 1\n{wrapped('TI', title)}\n{wrapped('AB', text)}\n\n" for title, text in records)
    assert [(document.title, document.text) for document in shared_read(content)] == records


def test_ris_settles_day_and_month_for_the_whole_file(read):
    record = "TY  - JOUR\nTI  - Mumps\nPY  - 2024\nDA  - {}\nER  - \n".format
    assert read.dates(record("03/04/2024") + record("25/04/2024")) == ["2024-04-03", "2024-04-25"]
    assert not read.reports
    assert read.dates(record("03/04/2024")) == ["2024"]
    assert "--date-order" in read.reports[0]


def test_the_limit_is_on_one_pubmed_record_and_not_on_the_file(read, monkeypatch):
    monkeypatch.setattr(limits, "RECORD", 100_000)
    assert len(read(f"<PubmedArticleSet>{ARTICLE * 300}</PubmedArticleSet>")) == 300
    swollen = ARTICLE.replace("Mumps.", "<i>Mumps</i>" * 20_000)
    assert "a record is larger" in read.refusal(f"<PubmedArticleSet>{swollen}</PubmedArticleSet>")
