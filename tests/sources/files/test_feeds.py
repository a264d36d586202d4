import json

import pytest

from upwell.errors import InputError
from upwell.sources.formats.feeds import parse_feed


def rss(*items, prolog=""):
    body = "".join(f"<item>{item}</item>" for item in items)
    namespaces = 'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    return f'{prolog}<rss version="2.0" {namespaces}><channel><title>Courier</title>{body}</channel></rss>'.encode()


def only(content, **arguments):
    (document,) = parse_feed(content, **arguments).documents
    return document


def test_the_fullest_text_is_taken_as_plain_text():
    document = only(
        rss(
            "<title>&lt;IBM&gt; says p &lt; 0.05 &amp;amp; more</title><description>Short</description>"
            "<content:encoded><![CDATA[<p>All of it, p < 0.05.</p><script>x()</script>]]></content:encoded>"
        )
    )
    assert (document.title, document.text) == ("<IBM> says p < 0.05 & more", "All of it, p < 0.05.")
    assert (document.source, document.date) == ("Courier", None)


def test_a_bare_less_than_sign_loses_nothing():
    document = only(rss("<title>Trial</title><description>It worked (p < 0.05) if x<y in all.</description>"))
    assert document.text == "It worked (p < 0.05) if x<y in all."


def test_an_emoji_written_as_two_halves_does_not_stop_the_feed():
    assert only(rss("<title>Flu &#55357;&#56887; &#xD83D;&#xDE37; jabs</title>")).title == "Flu jabs"


def test_a_caption_is_the_text_only_when_there_is_no_other():
    caption = '<media:description xmlns:media="http://search.yahoo.com/mrss/">A long caption</media:description>'
    feed = parse_feed(rss(f"<description>Text</description>{caption}", f"<title>Video</title>{caption}"))
    assert [document.text for document in feed.documents] == ["Text", "A long caption"]


def test_links_resolve_without_the_feeds_password_and_are_web_links_only():
    items = ("<title>A</title><link>/a</link>", "<title>B</title><link>javascript:x()</link>")
    documents = parse_feed(rss(*items), "https://me:secret@example.org/feed").documents
    assert [document.url for document in documents] == ["https://example.org/a", ""]


def test_an_aggregator_names_the_publisher():
    assert only(rss('<title>A</title><source url="https://example.org">Bulletin</source>')).source == "Bulletin"


def test_pubmeds_own_feed_gives_the_journal():
    document = only(rss("<title>A</title><guid>pubmed:99000001</guid><dc:source>J Inv</dc:source>"))
    assert (document.pmid, document.source) == ("99000001", "J Inv")


def test_the_servers_character_set_is_used():
    content = rss("<title>Корь</title>").decode().encode("cp1251")
    assert only(content, charset="windows-1251").title == "Корь"


def test_a_feed_saved_again_as_utf_16(read):
    content = rss("<title>Café</title>", prolog='<?xml version="1.0" encoding="UTF-8"?>')
    assert read.one(content.decode().encode("utf-16")).title == "Café"


def test_an_ambiguous_date_is_not_guessed(read):
    content = rss("<title>A</title><pubDate>03/04/2024</pubDate>")
    assert read.dates(content) == [None]
    assert "--date-order" in read.reports[0]
    assert read.dates(content, date_order="dmy") == ["2024-04-03"]


def test_json_feed(read):
    item = {"id": 7, "content_html": "<p>Nine ill</p>", "date_published": "2024-03-05T10:00:00+01:00"}
    content = json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "Courier", "items": [item]})
    document = only(content.encode())
    assert (document.id, document.text, document.date.iso()) == ("7", "Nine ill", "2024-03-05T09:00:00Z")
    assert read(content) == [document]


def test_an_empty_feed_is_a_feed():
    feed = parse_feed(rss())
    assert (feed.title, feed.documents) == ("Courier", [])


@pytest.mark.parametrize("content", [b"", b"<html><body>Sign in</body></html>", b'{"error": 1}', b"{", b"plain"])
def test_what_is_no_feed(content):
    with pytest.raises(InputError):
        parse_feed(content)


def test_a_cut_off_feed_is_refused():
    with pytest.raises(InputError, match="cut off"):
        parse_feed(rss("<title>A</title>", "<title>B</title>")[:-30])


def test_no_file_is_ever_read(tmp_path):
    private = tmp_path / "private.xml"
    private.write_bytes(rss("<title>Secret</title>"))
    with pytest.raises(InputError):
        parse_feed(bytes(private))
    prolog = f'<?xml version="1.0"?>\n<!DOCTYPE rss [\n<!ENTITY x SYSTEM "{private.as_uri()}">\n]>\n'
    assert "Secret" not in repr(parse_feed(rss("<title>A &x;</title>", prolog=prolog)))


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("entities", [['a "ha"', 'b "&a;&a;&a;"', 'x "&b;&b;&b;"'], [f'x "{"ha" * 50_000}"']])
def test_entities_that_multiply_are_refused(entities, encoding, gap):
    prolog = gap.join(["<!DOCTYPE rss [", *(f"<!ENTITY {entity}>" for entity in entities), "]>"])
    with pytest.raises(InputError, match="entit"):
        parse_feed(rss(f"<title>{'&x;' * 1000}</title>", prolog=prolog).decode().encode(encoding))


def test_one_cut_character_spoils_no_other():
    content = rss("<title>Café’s 5 µg</title><description>Cut @</description>").replace(b"@", b"\xc3")
    assert only(content).title == "Café’s 5 µg"


def test_bare_ampersands_stay_as_written():
    document = only(rss("<title>R&D Q&A &amp; more</title><link><![CDATA[https://a.example/?a=1&b=2]]></link>"))
    assert (document.title, document.url) == ("R&D Q&A & more", "https://a.example/?a=1&b=2")


def test_an_unreadable_date_gives_way_to_the_next():
    assert only(rss("<title>A</title><pubDate>soon</pubDate><dc:date>2024-03-04</dc:date>")).date.iso() == "2024-03-04"
