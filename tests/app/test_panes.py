"""Each pane by its keys, and the links between them."""

import threading
from dataclasses import replace

from driving import TERMS, stream, using
from upwell.document import Document
from upwell_tui.model import views


async def test_files_open_on_stories_and_the_other_views_are_one_key_away():
    async with using(stream()) as user:
        assert "[Stories]" in user.screen and "cholera" in user.labels[0].lower()
        await user.press("x")
        assert "12 documents from 3 sources" in user.screen and "baseline" in user.screen
        for key, view in zip("TWCt", ("Terms", "Groups", "Characteristic", "Today"), strict=True):
            await user.press("escape", key)
            assert f"[{view}]" in user.screen and user.browser.listing.question.view == view.lower()
        await user.press("d")
        assert "No topic is fading" in user.screen


async def test_the_other_panes_follow_the_term():
    async with using(stream(), TERMS) as user:
        assert user.labels[0].lower() == "cholera" and "8 vs 0" in user.lines[2] and "peak 20 Mar" in user.screen
        assert len(user.titles) == 12
        await user.press(*"j" * [label.lower() for label in user.labels].index("wells"))
        assert len(user.titles) == 6 and all("wells" in title.lower() for title in user.titles)


async def test_the_cursor_moves_first_and_the_other_panes_follow(monkeypatch):
    async with using(stream(), TERMS) as user:
        monkeypatch.setattr("upwell_tui.browser._FOLLOWING_SECONDS", 0.3)
        await user.send("G")
        assert "▸  All documents" in user.screen and "1/12 " in user.screen
        await user.settle()
        assert "1/132 " in user.screen


async def test_terms_sort_three_ways():
    async with using(stream(), TERMS) as user:
        by_score = user.labels[:-1]
        await user.press("O")
        by_name = user.labels[:-1]
        assert by_name == sorted(by_score, key=str.casefold) != by_score
        await user.press("O")
        is_outbreak = [topic.counts[0] == 0 for topic in user.browser.topics.topics[:-1]]
        assert sorted(user.labels[:-1]) == sorted(by_score)
        assert is_outbreak in (sorted(is_outbreak), sorted(is_outbreak, reverse=True))


async def test_a_related_term_is_followed_and_left():
    async with using(stream(), TERMS) as user:
        await user.press("2", "r", "z")
        assert "0.00 +" in user.screen and "nearest" in user.screen
        await user.press(
            "z", *"j" * [one.topic.label.lower() for one in user.browser.related.neighbours].index("wells")
        )
        followed = user.browser.related.current.topic.label
        assert [other.label for other in user.browser.profile.overlays] == [followed]
        await user.press("enter")
        assert f"› {followed}" in user.lines[1] and all(followed.lower() in title.lower() for title in user.titles)
        await user.press("escape")
        assert len(user.titles) == 12 and user.browser.related.current.topic.label == followed


async def test_a_time_range_chooses_the_documents():
    async with using(stream(), TERMS) as user:
        await user.press("3", "]")
        assert len(user.titles) == 8
        await user.press("right")
        assert len(user.titles) == 4 and "21 Mar" in user.screen
        await user.press("{", "f")
        assert len(user.titles) == 12 and "20 Mar to 21 Mar" in user.screen
        assert all(name in user.screen for name in ("pearson", "gaussian", "combined-likelihood"))
        await user.press("escape")
        assert user.browser.profile.period is None


async def test_statistic_window_and_bin_change_live():
    async with using(stream(), TERMS) as user:
        scores = [user.browser.topics.current.score]
        await user.press("=", "j", "enter")
        scores.append(user.browser.topics.current.score)
        assert user.browser.listing.question.scoring.statistic == "gaussian"
        await user.press("B", "ctrl+u")
        await user.enter("2")
        scores.append(user.browser.topics.current.score)
        await user.press("b")
        assert len(set(scores)) == 3 and "1w w2" in user.lines[1] and len(user.browser.listing.timeline) == 5


async def test_the_bin_key_goes_round_without_reaching_hours_that_the_dates_lack():
    async with using(stream(), TERMS) as user:
        await user.press("b", "b")
        assert "1d w7" in user.lines[1]


async def test_the_palette_puts_first_the_command_that_begins_as_typed():
    async with using(stream(), TERMS) as user:
        await user.run("since")
        assert user.work.footer.prompt.label == "Since"


async def test_replay_uses_nothing_later():
    async with using(stream(), TERMS) as user:
        await user.press(*"<" * 11)
        assert "until:2024-03-19" in user.lines[0] and "cholera" not in user.screen.lower()
        await user.press(">")
        assert len(user.titles) == 8


async def test_a_long_document_is_paged_before_the_next_opens():
    documents = [Document(title=f"Report {name}", text="\n".join(f"{name} {n}." for n in range(15))) for name in "XY"]
    async with using(documents) as user:
        await user.press("4", "enter")
        assert "X 0." in user.screen and "X 14." not in user.screen
        await user.press(" ")
        assert "X 14." in user.screen
        await user.press(" ")
        assert "Y 0." in user.screen


async def test_too_little_history_is_said_and_the_documents_shown():
    async with using(stream()[:3]) as user:
        assert "history" in user.browser.topics.notice and "School choir tours in ward2" in user.screen
        assert user.browser.topics.notice.endswith("press C.")


async def test_undated_documents_open_on_characteristic_terms_and_enter_narrows():
    async with using([replace(document, date=None) for document in stream()]) as user:
        assert "[Characteristic]" in user.screen and "No usable dates" in user.screen and "Enter narrow" in user.screen
        place = next(n for n, label in enumerate(user.labels) if "choir" in label)
        await user.send(*"j" * place, "enter")
        await user.settle()
        assert len(user.browser.listing.selection) == 30 and "the rest of" in user.screen
        await user.press("escape")
        assert len(user.browser.listing.selection) == 132 and user.browser.topics.cursor.at == place


async def test_slow_work_shows_progress_and_can_be_cancelled(monkeypatch):
    stopped = threading.Event()

    def endless(listing, progress):
        try:
            while not stopped.wait(0.01):
                progress("Counting terms", 1, 4)
        finally:
            stopped.set()

    monkeypatch.setitem(views._RANKINGS, "groups", endless)
    async with using(stream(), TERMS) as user:
        await user.send("W")
        while "Counting terms" not in user.screen:
            await user.pilot.pause(0.02)
        await user.press("escape")
        assert stopped.wait(5) and "Ranking was stopped" in user.screen and len(user.titles) == 132


async def test_cancelling_a_slow_list_drops_the_keys_meant_for_it(monkeypatch):
    released = threading.Event()
    async with using(stream(), TERMS) as user:
        monkeypatch.setattr("upwell_tui.model.answers.quick_listing", lambda *_: released.wait(10))
        header = user.lines[0]
        await user.send("S", "4", "A")
        while "Finding the documents" not in user.screen:
            await user.pilot.pause(0.02)
        await user.press("escape")
        released.set()
        assert "Cancelled" in user.screen and "[Terms]" in user.screen and user.lines[0] == header


async def test_a_slow_search_leaves_the_screen_alive(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr("upwell_tui.actions.filtering.as_typed", lambda *_: released.wait(10))
    async with using(stream(), TERMS) as user:
        await user.send(*"/level:lay", "enter")
        while "Searching" not in user.screen:
            await user.pilot.pause(0.02)
        await user.press("escape")
        released.set()
        assert "Cancelled" in user.screen and len(user.titles) == 12


async def test_search_follows_the_typing_and_escape_takes_it_back():
    async with using(stream(), TERMS) as user:
        await user.send(*"/dredg")
        await user.settle()
        assert len(user.titles) == 30 and "/dredg*" in user.lines[0]
        await user.send(*"ing (")
        await user.press("enter")
        assert "The query needs a word" in user.screen and user.work.footer.prompt
        await user.press("escape")
        assert len(user.titles) == 12
        await user.enter("/source:alder level:general")
        assert len(user.titles) == 4


async def test_a_level_is_explained_corrected_and_filtered():
    text = "Doctors treated patients with cholera and severe diarrhea in hospital, and gave antibiotics."
    documents = [Document(title="Cholera outbreak", text=text), Document(title="Football club signs a new striker")]
    async with using(documents) as user:
        await user.press("4", "j", "c", "G", "k", "enter")
        assert any("Football" in line and "exp" in line for line in user.lines)
        await user.press("u", "L", "j", "enter")
        assert user.titles == ["Cholera outbreak"] and "level:medical" in user.lines[0]
        await user.press("X", "4", "x")
        assert "confidence" in user.screen and "Context tree" in user.screen
        await user.press("enter")
        assert "mesh:" in user.lines[0] and user.titles == ["Cholera outbreak"]
