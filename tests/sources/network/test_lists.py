from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upwell.errors import InputError
from upwell.sources.network.addresses import feed_address, shown
from upwell.sources.network.lists import ListedFeed, read_feed_list, starter_feeds, to_opml
from upwell.sources.options import ReadOptions
from upwell.text.cleaning import one_line


def read(folder, text, encoding="utf-8"):
    (folder / "list").write_text(text, encoding)
    return read_feed_list(folder / "list", ReadOptions())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_opml_that_is_nested_and_ill_formed(tmp_path, encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?><!-- export --><opml><head><title/></head><body>
        <outline text="Folder"><outline text="Santé & médecine" xmlUrl="https://a.example/?a=1&copy=2&amp;b=3"/>
        <outline title="B" text="b" xmlurl=" https://b.example/ "></outline></outline></body></opml>"""
    expected = [("https://a.example/?a=1&copy=2&b=3", "Santé & médecine"), ("https://b.example/", "B")]
    assert read(tmp_path, text, encoding) == expected


def test_opml_expands_no_entity(tmp_path):
    (tmp_path / "private").write_text("private text")
    text = f"""<!DOCTYPE opml [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}">]>
        <opml><body><outline text="&a;" xmlUrl="https://a.example/"/></body></opml>"""
    assert read(tmp_path, text) == [("https://a.example/", "&a;")]


def test_a_newsboat_file(tmp_path):
    text = """# mine\n\n"query:Unread:unread = \\"yes\\""\nhttps://a.example/feed\tnews "~It's \\"A\\"" !\r\nhttp://b.example"""
    assert read(tmp_path, text)[1:] == [("https://a.example/feed", 'It\'s "A"'), ("http://b.example", "")]


@pytest.mark.parametrize(
    "text",
    ["", "https://a.example,A title", "url,title\nhttps://a.example,A", "https://a.example\nA saved page.\nIts text."],
)
def test_other_files_are_no_lists(tmp_path, text):
    assert read(tmp_path, text) is None


def test_an_empty_list_is_refused(tmp_path):
    with pytest.raises(InputError, match="lists no feeds"):
        read(tmp_path, "<opml><body/></opml>")


words = st.text(st.characters(categories=["L", "N", "P", "Sm"]), min_size=1)


@given(st.lists(st.builds(ListedFeed, words.map("https://example.org/?{}".format), words), min_size=1, max_size=9))
def test_an_export_reads_back(tmp_path_factory, feeds):
    feeds = [ListedFeed(address, one_line(name)) for address, name in feeds]
    assert read(tmp_path_factory.getbasetemp(), to_opml(feeds), "ascii") == feeds


def test_the_starter_list_is_the_sample():
    feeds = starter_feeds()
    assert feeds == read_feed_list(Path(__file__).parents[3] / "samples/starter-feeds.opml", ReadOptions())
    assert len({feed_address(feed.address) for feed in feeds if feed.name}) == len(feeds) > 15


@pytest.mark.parametrize(
    ("address", "safe"),
    [
        ("https://me:secret@a.example/feed", "https://a.example/feed"),
        ("https://me@work:se@cret@a.example:8/@news", "https://a.example:8/@news"),
        ("https://me:se/cr#et@a.example/feed", "https://a.example/feed"),
        (
            "https://a.example/?q=flu&API_KEY=secret&auth_token=secret",
            "https://a.example/?q=flu&API_KEY=***&auth_token=***",
        ),
        ("https://a.example/f/9f86d081884c7d659a2f/all.xml", "https://a.example/f/***/all.xml"),
        ("https://a.example/123e4567-e89b-12d3-a456-426614174000.rss", "https://a.example/***.rss"),
        ("https://a.example/?u=Zk3vQ-x9TbLm_w2RpHd7&q=flu", "https://a.example/?u=***&q=flu"),
        ("https://a.example/covid-19-and-h5n1-updates-2024",) * 2,
        ("https://pubmed.ncbi.nlm.nih.gov/rss/search/1Zk3vQx9TbLmw2RpHd7/",) * 2,
        ("https://a.example:8/@news?author=me&keyword=flu", "https://a.example:8/@news?author=me&keyword=flu"),
    ],
)
def test_addresses_are_shown_without_credentials(address, safe):
    assert shown(address) == safe


@pytest.mark.parametrize("typed", [" HTTPS://A.example#top", "feed:https://a.example/", "feed://https://a.example"])
def test_one_spelling_for_an_address(typed):
    assert feed_address(typed) == "https://a.example/"


@pytest.mark.parametrize("typed", ["ftp://me:secret@a.example/", "http://", "http://me:secret/x@a.example", "http://["])
def test_unusable_addresses(typed):
    with pytest.raises(InputError) as raised:
        feed_address(typed)
    assert "secret" not in str(raised.value)
