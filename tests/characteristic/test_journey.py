"""A librarian merges three databases' exports of one search, profiles them, and takes a query to PubMed."""

from commandline import rows, run

NOTICES = {
    "pubmed": "",
    "scopus": " © 2021 Example Press, trading as Sample Group.",
    "psycinfo": " (PsycInfo Database Record (c) 2021 APA, all rights reserved)",
}


def export(folder, database, articles):
    path = folder / f"{database}.ris"
    records = (
        f"TY  - JOUR\nTI  - {article['title']}\nAB  - {article['text']}{NOTICES[database]}\nPY  - 2021\n"
        f"AU  - {article['author']}{', A.' if database == 'scopus' else ', Ann'}\n"
        f"DO  - 10.5555/{article['id'].upper() if database == 'scopus' else article['id']}\nER  - \n\n"
        for article in articles
    )
    path.write_text("".join(records), encoding="utf-8")
    return path


def test_three_exports_become_one_profile_and_one_query(papers, tmp_path):
    articles = papers(12, "gambling harms", "Sports betting", author="Turf")
    articles += papers(12, "gambling harm", "Loot boxes", author="Pixel")
    articles += papers(16, "gambling harm", author="Other")
    shares = {"pubmed": articles[:30], "scopus": articles[10:], "psycinfo": articles[::2]}
    files = [export(tmp_path, database, share) for database, share in shares.items()]

    profile = run("characteristic", *files)
    assert "40 documents against the built-in" in profile.err and "copies left out: 40" in profile.err
    terms = {row["term"].lower(): row["f"] for row in rows("characteristic", *files, "--top", 0)}
    assert (terms["gambling harm"], terms["sports betting"]) == (40, 12)
    assert not {"psycinfo", "rights reserved", "example press"} & set(terms)

    themes = rows("characteristic", *files, "--show", "themes", "--top", 2)
    assert {row["theme"].lower() for row in themes[:2]} == {"sports betting", "loot boxes"}
    authors = {row["author"].partition(",")[0]: row for row in rows("characteristic", *files, "--by", "author")}
    assert (authors["Pixel"]["documents"], authors["Pixel"]["terms"][0].lower()) == (12, "loot boxes")

    query = run("characteristic", *files, "--show", "query")
    assert query.out == '("gambling harm"[tiab] OR "gambling harms"[tiab])\n' and "coverage 100%" in query.err

    assert run("add", *files).code == 0
    assert run("characteristic", "--show", "query").out == query.out
