"""The daily routine, on a real library."""

import json
import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from driving import using
from loopback import rss, serving
from upwell_tui import loading
from upwell_tui.model.origin import demo_origin


async def look(user):
    loading.look_for_changes(user.work)
    await user.settle()


async def test_space_walks_through_alerts_watches_and_the_rest(morning):
    async with using() as user:
        assert [topic.kind for topic in user.browser.topics.topics] == ["alert", "watch", "pile"]
        assert "25 unread" in user.lines[0]
        labels, read = user.labels, []
        for _ in range(25):
            await user.send(" ")
            read.append(user.document.title)
        await user.press(" ")
        assert len(set(read)) == 25 and all("Measles" in title for title in read[:12]) and "Nipah" in read[12]
        assert "That was everything" in user.screen and user.labels == labels
        assert morning.library.unread_numbers() == []


async def test_a_quiet_day_says_so(news):
    news.deliver(*news.items(16))
    async with using() as user:
        assert "Nothing unusual since" in user.screen and user.labels == ["New since your last visit"]


async def test_marks_are_saved_at_once_and_undone_in_turn(morning):
    library = morning.library
    async with using() as user:
        await user.press("N")
        assert len(library.unread_numbers()) == 13
        await user.press("n", "s")
        assert [d.title for d in library.documents(library.starred_numbers()).values()] == [user.document.title]
        await user.press("1", "A")
        assert library.unread_numbers() == [] and "0 unread" in user.lines[0]
        await user.press("u", "u")
        assert len(library.unread_numbers()) == 13 and library.starred_numbers() == []
        await user.press("u")
        assert "25 unread" in user.lines[0]


async def test_a_bulk_mark_spares_what_is_filtered_out(morning):
    async with using() as user:
        await user.enter("/source:alder")
        await user.press("A")
    unread = morning.library.documents(morning.library.unread_numbers()).values()
    assert 0 < len(unread) < 25 and all(document.source != "Alder Post" for document in unread)


async def test_a_bulk_mark_typed_ahead_waits_for_the_search_before_it(morning):
    async with using() as user:
        await user.send(*"/nipah", "enter", "A")
        await user.settle()
    assert len(morning.library.unread_numbers()) == 24


async def test_a_bulk_mark_does_not_take_the_whole_library_for_a_ranking_to_come(morning, monkeypatch):
    async with using() as user:
        monkeypatch.setattr("upwell_tui.loading._AFTER_A_REPAINT", 0.5)
        await user.send("S", "A")
        await user.settle()
        assert "nothing was marked" in user.screen and len(morning.library.unread_numbers()) == 25


async def test_quitting_straight_after_an_export_does_not_lose_it(morning, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using() as user:
        await user.send("e", "enter", "enter", "enter", "Q")
        await user.settle()
        (exported,) = tmp_path.glob("*.md")
        assert "Nipah" in exported.read_text()


async def test_a_mute_lifts_when_it_runs_out(morning):
    async with using() as user:
        await user.press("m", "enter", "enter")
        await look(user)
        assert "13 unread" in user.lines[0] and "run out" not in user.screen
        user.work.desk.clock = lambda: morning.now + timedelta(days=8)
        await look(user)
        assert "25 unread" in user.lines[0] and "A mute has run out" in user.screen


async def test_what_cron_brings_moves_no_row_and_escapes_a_bulk_mark(morning):
    morning.deliver(*morning.items(10))
    async with using() as user:
        await user.press("G", "4", "j", "N")
        titles, here = user.titles, user.document
        (late,) = morning.deliver(morning.item("Latecomer", hours_old=0))
        await look(user)
        assert user.titles[:-1] == titles and "Latecomer" in user.titles[-1] and user.document.id == here.id
        await user.press("A")
        assert late in morning.library.unread_numbers() and "1 that just arrived" in user.screen


async def test_a_fetch_during_the_visit_is_announced_and_listed_newest_first(news):
    news.deliver(news.item("Overnight"))
    async with using() as user:
        await user.press("s")
        news.deliver(news.item("Older", hours_old=5), news.item("Newer", hours_old=1))
        await look(user)
        assert "Overnight" in user.titles[0] and "Newer" in user.titles[1] and "2 new" in user.lines[-1]


async def test_starred_items_are_listed_alone_and_despite_a_mute(morning):
    async with using() as user:
        await user.press("*")
        assert "No starred items" in user.screen
        await user.press("escape", "s", "m", "enter", "enter", "*")
        assert user.labels == ["Starred items"] and len(user.titles) == 1 and "Measles" in user.titles[0]


async def test_a_dropped_connection_reopens_at_the_same_document(morning):
    async with using() as user:
        await user.press("G", " ", " ", " ")
        before = user.screen
    async with using() as user:
        assert user.screen == before and "Reading" in before
        await user.press("u")
        assert "23 unread" in user.lines[0]


async def test_a_mute_is_listed_with_what_it_hides_and_is_reversible(morning):
    async with using() as user:
        await user.press("m", "enter", "enter")
        assert "13 unread" in user.lines[0] and "Mutes hide 12 unread" in user.screen
        await user.press("M")
        assert "hides 12, 12 unread" in user.screen and "until" in user.screen
        await user.press("enter", "escape")
        assert "25 unread" in user.lines[0] and user.browser.topics.topics[0].kind == "alert"


async def test_one_mention_of_a_typed_watch_surfaces(news):
    news.deliver(news.item("Lassa"), *news.items(15))
    async with using() as user:
        await user.press("w", "G", "k", "k", "enter")
        await user.enter("lassa")
        assert user.labels[0] == "lassa"


async def test_a_saved_search_is_there_next_time(morning):
    async with using() as user:
        await user.enter("/nipah")
        await user.run("save this search")
        await user.press("enter", "X")
    async with using() as user:
        await user.press("'", "enter")
        assert "/nipah" in user.lines[0] and len(user.titles) == 1


async def test_starred_items_export_and_no_file_is_replaced_unasked(morning, tmp_path):
    target = tmp_path / "list.json"
    target.write_text("mine")
    async with using() as user:
        await user.press("4", "s", "e", "G", "enter", "j", "j", "enter", "ctrl+u")
        await user.enter(str(target))
        assert target.read_text() == "mine"
        await user.press("j", "enter")
        assert [row["title"] for row in json.loads(target.read_text())] == [user.document.title]


@pytest.mark.parametrize(
    ("url", "is_remote"),
    [("https://example.org/a", True), ("file:///etc/passwd", False), ("https://example.org/a", False)],
)
async def test_only_a_web_link_opens_and_only_locally(news, monkeypatch, url, is_remote):
    launched = []
    item = news.item()
    item.url = url
    news.deliver(item)
    for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"):
        monkeypatch.setenv(name, "yes" * is_remote)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("upwell_tui.actions.sharing.which", lambda name: "opener")
    async with using() as user:
        monkeypatch.setattr("subprocess.Popen", lambda command, **_: launched.append(command))
        await user.press("o")
        assert url in user.screen
        assert launched == [["opener", url]] * (url.startswith("https") and not is_remote)
        assert user.app.clipboard == url * is_remote


async def test_an_empty_library_takes_a_feed_and_shows_when_it_fails():
    with serving() as server:
        server.routes["/feed"] = rss("Dengue returns")
        async with using() as user:
            assert all(offer in user.screen for offer in ("demo", "starter feeds", "PubMed", "URL"))
            await user.press("j", "enter")
            await user.enter(server.url("/feed", "me:secret"))
            assert user.titles == ["Dengue returns"] and "fetched" in user.lines[0]
            await user.press("R")
            assert "No source is due" in user.screen
            del server.routes["/feed"]
            await user.press("F", "enter", "F")
            assert "1 failing" in user.lines[0] and "404" in user.screen
            await user.press("d")
            assert "secret" not in user.screen
            await user.press("j", "enter")
            assert "failing" not in user.lines[0] and user.titles == ["Dengue returns"]


async def test_a_fetch_that_lands_while_the_demo_opens_does_no_harm(morning, monkeypatch):
    released, demo = threading.Event(), demo_origin()
    slow = replace(demo, open=lambda *arguments: released.wait(10) and demo.open(*arguments))
    monkeypatch.setattr("upwell_tui.actions.sources.demo_origin", lambda: slow)
    async with using() as user:
        await user.send(*":open the demo", "enter")
        loading.refresh(user.work)
        while user.work.jobs.has_any("refresh", "ranking"):
            await user.pilot.pause(0.02)
        released.set()
        await user.settle()
        assert "Demo: invented news" in user.lines[0]


async def test_an_empty_library_offers_the_demo_and_stays_empty():
    async with using() as user:
        await user.press("enter")
        assert "Demo: invented news" in user.lines[0] and any("cholera" in label.lower() for label in user.labels)
        await user.run("open your library")
        assert "Your library is empty" in user.screen
