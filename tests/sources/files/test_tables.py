import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.text.cleaning import clean, one_line


def dated(*dates):
    return "title;date\n" + "".join(f"Item {number};{date}\n" for number, date in enumerate(dates))


@pytest.mark.parametrize(
    "content",
    [
        "Date;HEADLINE ;Body\r\n2024-03-05;Mumps;Nine ill\r\n;;\r\n",
        'Report "A\nTitle\n\npublished_at\ttitle\tabstract\n2024-03-05\tMumps\tNine ill\n',
        "sep=|\ntitle|text|Date (UTC)\nMumps|Nine ill|5 March 2024",
        'title, text, date of report\r"Mumps", "Nine ill", 45356\r',
        "year,month,day,title,text\n2024,3,5,Mumps,Nine ill\nyear,month,day,title,text\n",
        "Article Title,Abstract,Publication Date,Publication Year\nMumps,Nine ill,MAR 5,2024\n",
        "title,text,published,created_at\nMumps,Nine ill,TRUE,2024-03-05\n",
        "Titel;Inhalt;Datum\nMumps;Nine ill;05.03.2024\n",
        "title,text,summary,published,updated\nMumps,,Nine ill,,2024-03-05\n",
    ],
)
def test_one_table_as_people_save_it(read, content):
    document = read.one(content)
    assert (document.title, document.text, document.date.iso()) == ("Mumps", "Nine ill", "2024-03-05")


def test_columns_can_be_named(read):
    content = "when,what,title,who\n2024-03-05,Nine ill,Dr,Courier\n"
    document = read.one(content, title_column="WHAT", date_column="when", source_column="who")
    assert (document.title, document.date.iso(), document.source) == ("Nine ill", "2024-03-05", "Courier")
    assert 'no column "whn"; give --date-column one of "when", "what"' in read.refusal(content, date_column="whn")


def test_no_text_column(read):
    assert '"when", "what"; name one with --text-column' in read.refusal("when,what\n2024,Nine ill\n")


def test_no_date_column_is_said(read):
    assert read.dates("title\nMumps\n", "a.csv") == [None]
    assert "--date-column" in read.reports[0]


def test_losses_are_counted_in_one_report(read):
    rows = [
        "title,date",
        "Kept,2024-03-05",
        ",2024-03-05",
        ",2024-03-06",
        "One, too many,2024",
        "Undated,soon",
        "The end",
    ]
    assert [document.title for document in read("\n".join(rows))] == ["Kept", "Undated"]
    (report,) = read.reports
    assert "skipped 2 lines with no title or text (first: line 3)" in report
    assert "skipped 1 row with more cells than the header (line 5)" in report
    assert 'left 1 document undated because the date cannot be read ("soon")' in report
    assert "skipped 1 row with no separator (line 7)" in report


def test_an_open_quote_does_not_swallow_rows(read):
    assert "quote on line 2" in read.refusal('title,date\n"Mumps,2024\nFlu,2024\n"Colds",2024\n')


def test_quotes_in_unquoted_tsv_are_text(read):
    documents = read('title\tdate\n"Never again\t2024\n"Flu" is back\t2024\nColds\t2024\n')
    assert [document.title for document in documents] == ['"Never again', '"Flu" is back', "Colds"]


def test_a_late_date_settles_the_whole_column(read):
    assert read.dates(dated("03/04/2024", "2024-01-02", "25/04/2024")) == ["2024-04-03", "2024-01-02", "2024-04-25"]
    assert read.dates(dated("3/4/24", "", "4/25/24", "5/6/24")) == ["2024-03-04", None, "2024-04-25", "2024-05-06"]


def test_an_open_order_is_refused_until_given(read):
    content = dated("03/04/2024", "05/05/2024")
    assert '"03/04/2024"; give --date-order dmy' in read.refusal(content)
    assert read.dates(content, date_order="mdy") == ["2024-03-04", "2024-05-05"]
    assert "ymd" in read.refusal(dated("24-03-05", "24-03-25"))


def test_mixed_orders_are_refused(read):
    assert '"25/04/2024" and "04/26/2024"' in read.refusal(dated("25/04/2024", "04/26/2024"))


def test_a_column_without_any_readable_date_is_refused(read):
    assert 'none of its dates, such as "soon"' in read.refusal(dated("soon", "", "later"))


def test_scopus(read):
    document = read.one(
        "Authors,Title,Year,Source title,Page start,Page end,Abstract,Conference date,PubMed ID,Source,EID\n"
        "Ash A.; Elm B.C.,Mumps,2024,J Inv,3,9,[No abstract available],1 May 2023,99000001,Scopus,2-s2.0-1\n"
    )
    assert (document.source, document.date.iso(), document.text) == ("J Inv", "2024", "")
    assert (document.authors, document.pages, document.pmid) == (("Ash A.", "Elm B.C."), "3-9", "99000001")


def test_pubmed(read):
    document = read.one(
        "PMID,Title,Authors,Citation,Journal/Book,Publication Year,Create Date,DOI\n"
        '99000001,Mumps,"Ash A, de Elm BC.",J Inv. 2024 Mar 5;12(3):45-9. doi: x.,J Inv,2024,2023/12/01,10.1000/x\n'
    )
    assert (document.id, document.source, document.date.iso()) == ("99000001", "J Inv", "2024-03-05")
    assert (document.authors, document.volume, document.issue) == (("Ash A", "de Elm BC"), "12", "3")


@pytest.mark.parametrize("cell", ["99000001.0", "99,000,001", "99.000.001", "99\xa0000\xa0001", "9.9000001E+07"])
def test_a_pmid_formatted_as_a_number(read, cell):
    assert [d.pmid for d in read(f"PMID;Title\n{cell};Mumps\n9.9E+07;Rounded\n")] == ["99000001", ""]


def test_a_foreign_read_or_created_column_is_no_mark(read):
    document = read.one("title,date,read,starred,created\nMumps,2024,true,true,2020-01-01\n")
    assert (document.read, document.starred, document.created) == (False, False, None)


cell = st.text(st.sampled_from('ab é麻,;|\t"\n'), min_size=1).filter(clean)


@given(st.lists(st.tuples(cell, cell), min_size=1), st.sampled_from(",;\t|"), st.sampled_from([0, csv.QUOTE_ALL]))
def test_any_written_table_reads_back(shared_read, rows, separator, quoting):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting).writerows([("title", "text"), *rows])
    assert [(d.title, d.text) for d in shared_read(out.getvalue())] == [(one_line(a), clean(b)) for a, b in rows]


def workbook(merged="", **sheets):
    """The least that is an .xlsx file. A sheet maps cell references to values."""
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    merges = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        links = "".join(
            f'<Relationship Id="{name}" Type="{relation}/worksheet" Target="worksheets/{name}.xml"/>' for name in sheets
        )
        main = f'<Relationship Id="w" Type="{relation}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{relation}"><sheets>{listed}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, cells in sheets.items():
            rows = "".join(
                f'<row><c r="{ref}" t="{"str" if isinstance(value, str) else "n"}"><v>{value}</v></c></row>'
                for ref, value in cells.items()
            )
            archive.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData>{merges}</worksheet>"
            )
    return content.getvalue()


def test_every_sheet_with_a_header_is_read(read):
    content = workbook(
        Cover={"A1": "Weekly scan", "A3": "Summary", "A4": "A quiet week"},
        March={"B2": "Title", "C2": "Date", "D2": "ID", "B3": "Mumps", "C3": 45356, "D3": 7},
        April={"A1": "Date", "B1": "Title", "A2": "2024-04-01", "B2": "Flu"},
    )
    assert [(d.title, d.date.iso()) for d in read(content)] == [("Mumps", "2024-03-05"), ("Flu", "2024-04-01")]
    assert 'skipped 1 sheet with no title or text column ("Cover")' in read.reports[0]
    assert read.one(content, sheet="march").id == "7"
    assert '"Cover", "March", "April"' in read.refusal(content, sheet="May")


def test_a_merged_date_belongs_to_each_of_its_rows(read):
    content = workbook("A2:A3", Data={"A1": "Date", "B1": "Title", "A2": 45356, "B2": "Mumps", "B3": "Flu"})
    assert read.dates(content) == ["2024-03-05"] * 2


def test_a_far_off_cell_is_refused_before_it_takes_the_memory(read):
    assert "spans over" in read.refusal(workbook(Data={"A1": "Title", "A2": "Mumps", "CA1000000": 1}))


def test_a_single_column_may_hold_commas(read):
    assert read.one("headline\nMumps, again\n").title == "Mumps, again"


@pytest.mark.parametrize(
    "footer",
    ["Total;2", "2;TOTAL", "Grand total:;1,204", "Total 2 rows;", "---;---", "Page 1 of 2;", "Exported on 5.3.2024;"],
)
def test_totals_and_footers_are_no_documents(read, footer):
    content = f"title;date\nTotal ban on vapes;2024-03-05\nTotal;2024-03-06\n{footer}\n"
    assert [document.title for document in read(content)] == ["Total ban on vapes", "Total"]
    assert "skipped 1 row of totals" in read.reports[0]


def test_joined_tables_may_order_their_columns_differently(read):
    documents = read("Title,Date\nOne,2024-03-05\ndate,title\n2024-03-06,Two\n")
    assert [(d.title, d.date.iso()) for d in documents] == [("One", "2024-03-05"), ("Two", "2024-03-06")]


def test_stray_quotes_in_tsv_swallow_no_rows(read):
    content = 'date\ttitle\n2024\t"Opens\n2024\tBetween\n2024\tCloses"\n2024\t"Truly on\ntwo lines"\n'
    assert [document.title for document in read(content)] == ['"Opens', "Between", 'Closes"', "Truly on two lines"]


def test_short_dates_that_seem_to_begin_with_the_year_are_not_guessed(read):
    content = dated("24/03/05", "24/03/06", "24/03/28")
    assert "--date-order ymd" in read.refusal(content)
    assert read.dates(content, date_order="ymd") == ["2024-03-05", "2024-03-06", "2024-03-28"]
    assert read.dates(dated("24/03/05", "25/03/05", "28/03/05")) == ["2005-03-24", "2005-03-25", "2005-03-28"]
