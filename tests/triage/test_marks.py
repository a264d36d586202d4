import io

import numpy as np
import pytest

from commandline import rows, run
from upwell.errors import UsageError
from upwell.filters import LEVELS


def test_marking_one_copy_marks_the_others_and_counts_one(news):
    original, other = news.items(2)
    first, copy, third = news.deliver(original, news.copy_of(original, "Elm Gazette"), other)
    act = news.desk().mark_read([copy])
    assert (act.said, sorted(act.numbers)) == ("Marked 1 item read", [first, copy])
    assert news.library.unread_numbers() == [third]


def test_a_late_copy_of_something_read_is_not_unread(news):
    (number,) = news.deliver(original := news.item())
    news.desk().mark_read([number])
    news.deliver(news.copy_of(original, "Elm Gazette"))
    assert not news.desk().unread().any()


def test_a_star_shows_on_every_copy_but_lists_the_text_once(news):
    original = news.item()
    first, copy = news.deliver(original, news.copy_of(original, "Elm Gazette"))
    desk = news.desk()
    desk.star([first, copy])
    assert desk.starred().all()
    assert len(desk.starred_rows()) == 1
    desk.star([copy], False)
    assert not desk.starred().any()


def test_undo_takes_back_only_what_changed_even_after_a_restart(news):
    numbers = news.deliver(*news.items(4))
    desk = news.desk()
    desk.mark_read(numbers[:1])
    desk.correct_level(numbers[:1], "lay")
    desk.correct_level(numbers[:2], "expert")
    desk.mark_read(numbers)
    desk.mark_read(numbers)  # changes nothing, so it is no step
    desk = news.desk()
    assert desk.undo().said == "Undone: Marked 3 items read"
    assert news.library.unread_numbers() == numbers[1:]
    assert desk.corpus.levels(np.arange(2)).tolist() == [LEVELS.index("expert")] * 2
    desk.undo()
    assert news.library.corrected_levels() == {numbers[0]: "lay"}
    assert desk.undo()
    assert desk.undo()
    assert desk.undo() is None


def test_saved_searches_are_checked_and_can_be_undone(news):
    desk = news.desk()
    with pytest.raises(UsageError):
        desk.save_search("broken", "(measles")
    desk.save_search("rash", "measles")
    desk.save_search("rash", "measles OR rubella")
    desk.remove_search("rash")
    desk.undo()
    assert news.library.saved_searches() == {"rash": "measles OR rubella"}
    desk.undo()
    desk.undo()
    assert news.library.saved_searches() == {}


def test_the_command_marks_by_id_filter_and_standard_input(news, monkeypatch):
    news.deliver(news.item("Measles"), *news.items(3))
    assert "Starred 1 item" in run("mark", "star", "--query", "measles").err
    run("mark", "read", "item-2")
    monkeypatch.setattr("sys.stdin", io.StringIO("item-3\n\n"))
    run("mark", "read", "-")
    assert [(row["read"], row["starred"]) for row in rows("docs")] == [(0, 1), (1, 0), (1, 0), (0, 0)]
    run("mark", "read", "--all")
    assert "Undone: Marked 2 items read" in run("mark", "undo").err


def test_the_command_changes_nothing_unless_the_choice_is_clear(news, monkeypatch):
    one, other = news.items(2)
    other.id = one.id
    news.deliver(one, other, news.item())
    assert run("mark", "read").code == 2
    assert "'absent'" in run("mark", "read", "item-3", "absent").err
    assert "2 different documents" in run("mark", "read", one.id).err
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    run("mark", "read", "-")
    assert len(news.library.unread_numbers()) == 3
    assert run("mark", "read", one.id, "--source", one.source).code == 0
    assert len(news.library.unread_numbers()) == 2
