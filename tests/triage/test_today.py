from newsroom import Newsroom
from upwell.corpus import Corpus
from upwell.filters import Filters
from upwell.scoring import Scoring
from upwell.triage.desk import Desk
from upwell.triage.rising import with_stories
from upwell.triage.today import today


def opened(news):
    desk = news.desk()
    desk.arrive()
    return desk


def listed(desk, whole=False, filters=None):
    view = today(desk, filters)
    view = with_stories(desk, view, Scoring()) if whole else view
    return [(section.kind, desk.corpus.numbers(section.rows)) for section in view.sections]


def test_new_means_first_seen_since_the_last_visit_whatever_the_date(news):
    left_unread = news.deliver(original := news.item())
    opened(news).leave()
    news.wait(days=1)
    old, recent, _ = news.deliver(news.item(hours_old=900), news.item(), news.copy_of(original, "Elm Gazette"))
    assert listed(opened(news)) == [("new", [recent, old]), ("earlier", left_unread)]


def test_a_dropped_connection_neither_loses_nor_reshuffles_the_morning(news):
    news.routine(40)
    opened(news).leave()
    news.wait(days=1)
    news.deliver(*news.items(16), *news.items(14, "Measles Kestrel Bay"))
    desk = opened(news)
    morning = listed(desk, whole=True)
    assert [kind for kind, _ in morning] == ["alert", "new"]
    desk.mark_read(morning[0][1] + morning[1][1][:3])

    news.wait(hours=2)
    arrival = news.deliver(news.item(hours_old=0))
    desk = news.desk()
    assert not desk.arrive()
    assert listed(desk, whole=True) == [morning[0], ("new", morning[1][1] + arrival)]
    assert today(desk).unread == 14

    desk.leave()
    news.wait(hours=1)
    assert desk.arrive()
    assert [(kind, len(numbers)) for kind, numbers in listed(desk, whole=True)] == [("earlier", 14)]
    assert desk.undo() is None


def test_stories_keep_their_order_when_a_later_fetch_changes_their_scores(news):
    news.routine(40)
    first = news.deliver(*news.items(14, "Measles Kestrel Bay"))
    news.deliver(*news.items(8, "Cholera Port Mareva"))
    desk = opened(news)
    assert sorted(listed(desk, whole=True)[0][1]) == first
    news.deliver(*news.items(30, "Cholera Port Mareva"))
    assert sorted(listed(opened(news), whole=True)[0][1]) == first
    assert sorted(listed(news.desk(), whole=True)[1][1]) == first  # by score, outside a visit


def test_what_a_screen_left_open_fetches_overnight_is_new_in_the_morning(news):
    news.deliver(news.item(read=True))
    desk = opened(news)
    news.wait(hours=20)
    overnight = news.deliver(news.item())
    desk.corpus = desk.corpus.refreshed()
    today(desk)
    news.wait(hours=4)
    desk.arrive()
    assert listed(desk) == [("new", overnight)]


def test_one_watched_mention_comes_first_and_ends_the_quiet(news):
    news.routine(40)
    other, mention = news.deliver(news.item(), news.item("Marburg"))
    desk = opened(news)
    assert not today(desk).is_quiet  # not known yet
    assert with_stories(desk, today(desk), Scoring()).is_quiet
    desk.add_rule("watch", "term", "marburg")
    assert listed(desk, whole=True) == [("watch", [mention]), ("new", [other])]
    assert not with_stories(desk, today(desk), Scoring()).is_quiet
    assert listed(desk, filters=Filters(query="NOT marburg")) == [("new", [other])]


def test_muting_a_term_takes_its_whole_story_away_but_no_item_without_it(news):
    news.routine(40)
    news.deliver(*news.items(14, "Measles Kestrel Bay"))
    unnamed = news.deliver(*news.items(5, "Kestrel Bay"))
    desk = opened(news)
    desk.add_rule("mute", "term", "measles")
    assert listed(desk, whole=True) == [("new", unnamed)]
    assert today(desk).muted == 14


def test_an_empty_library_has_nothing_and_does_not_claim_to_be_quiet(news):
    desk = opened(news)
    view = with_stories(desk, today(desk), Scoring())
    assert (view.sections, view.unread, view.is_quiet) == ([], 0, False)


def test_files_open_on_their_recent_end_and_keep_marks_in_memory():
    news = Newsroom()
    documents = [document for day in range(30) for document in news.items(10, hours_old=24 * day)]
    desk = Desk(Corpus.from_documents(documents))
    desk.arrive()
    assert listed(desk) == [("new", list(range(30)))]
    desk.mark_read([0])
    desk.star([200])
    assert today(desk).unread == 29
    assert [(d.id, d.starred) for d in desk.documents(desk.starred_rows())] == [(documents[200].id, True)]
