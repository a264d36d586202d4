"""The five views. Each has a quick answer, for the first screen, and a full one that may take seconds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from upwell.corpus import Selection
from upwell.errors import TooLittleDataError, UsageError
from upwell.index.timeline import Timeline
from upwell.progress import Progress
from upwell.text.plurals import counted
from upwell.triage.desk import Desk
from upwell.triage.today import Section, Today, today
from upwell_tui.look.wording import amount, bin_name, when
from upwell_tui.model.question import STARRED, Question
from upwell_tui.model.topics import Listing, Topic, everything, story_topic, term_topics

Completion = Callable[[Progress], Listing]
RANKING = "Ranking…"
_MOST_STORIES, _MOST_TERMS, _MOST_GROUPS = 100, 200, 100


def first_view(desk: Desk) -> str:
    if desk.corpus.is_library and (desk.corpus.index.dated.any() or not len(desk.corpus)):
        return "today"
    return "stories" if desk.corpus.index.dated.any() else "characteristic"


def quick_listing(desk: Desk, question: Question, known: Selection | None) -> tuple[Listing, Completion]:
    """The documents, without any scoring, and the work that completes the view."""
    if question.view == "today" and question.filters.query == STARRED:
        starred = _reading_list(desk, question)
        return starred, lambda _: starred
    morning = today(desk, question.filters) if question.view == "today" else None
    selection = morning.selection if morning else known or desk.select(question.filters)
    bare = _bare(question, selection)

    def complete(progress: Progress) -> Listing:
        if not len(selection):
            return quick
        progress("Ranking", 0, 0)
        if morning:
            from upwell.triage.rising import with_stories

            return _of_today(bare, with_stories(desk, morning, question.scoring, question.sensitivity, progress))
        try:
            return _with_everything(_sorted(_RANKINGS[question.view](bare, progress)))
        except TooLittleDataError as error:
            return _with_everything(replace(bare, notice=str(error).replace("try `upwell characteristic`", "press C")))

    if not len(selection):
        quick = replace(bare, notice=_why_empty(selection))
    else:
        quick = _of_today(bare, morning) if morning else _with_everything(replace(bare, notice=RANKING))
    return quick, complete


def _bare(question: Question, selection: Selection) -> Listing:
    try:
        return Listing(question, selection, selection.timeline(question.scoring.width))
    except TooLittleDataError:
        return Listing(question, selection, None)


def _reading_list(desk: Desk, question: Question) -> Listing:
    """A mute hides nothing that the user has starred."""
    bare = _bare(question, desk.corpus.select(question.filters, now=desk.clock()))
    if not len(bare.selection):
        return replace(bare, notice="No starred items here; s stars a document. Esc goes back.")
    return replace(bare, topics=[replace(everything(bare.selection, bare.timeline, question), label="Starred items")])


def _why_empty(selection: Selection) -> str:
    if not len(selection.corpus):
        return "There are no documents yet. Press a to add a source, or R to fetch."
    return "No document passes the filters and mutes. Esc takes back the last filter, X clears them, M lists mutes."


def _with_everything(listing: Listing) -> Listing:
    """Someone who searches wants the matches first."""
    pile = [everything(listing.selection, listing.timeline, listing.question)]
    is_search = listing.question.filters.query and listing.question.view != "characteristic"
    return replace(listing, topics=pile + listing.topics if is_search else listing.topics + pile)


def _sorted(listing: Listing) -> Listing:
    topics, order = listing.topics, listing.question.order
    if order == "alphabet":
        topics = sorted(topics, key=lambda topic: topic.label.casefold())
    elif order == "correlation" and listing.timeline and topics:
        from upwell.surprise.correlation import correlation_order

        topics = [topics[n] for n in correlation_order(np.array([topic.counts for topic in topics]))]
    return replace(listing, topics=topics)


def _of_today(bare: Listing, morning: Today) -> Listing:
    selection = bare.selection
    since = f" since {when(morning.since, selection.end, selection.zone)}" if morning.since else ""
    since += " among the matches" * bool(bare.question.filters_in_words())
    if not morning.has_stories:
        notice = "Looking for stories…"
    elif morning.is_quiet:
        notice = f"Nothing unusual{since}."
    else:
        alerts, watches = (sum(s.kind == kind for s in morning.sections) for kind in ("alert", "watch"))
        found = [counted(alerts, "alert")] * bool(alerts) + [f"{watches} watched"] * bool(watches)
        notice = morning.note or f"{' and '.join(found)}{since}."
    if morning.has_stories:
        notice += " Nothing is unread." * (not morning.sections)
        notice += f" Mutes hide {morning.muted:,} unread." * bool(morning.muted and not bare.question.filters.query)
    listing = replace(bare, topics=[_section_topic(bare, section) for section in morning.sections], notice=notice)
    return _with_everything(listing) if bare.question.filters.query else listing


def _section_topic(bare: Listing, section: Section) -> Topic:
    if rising := section.rising:
        topic = story_topic(bare.selection, rising.timeline, rising.story, section.rows, rising.headline)
        return replace(topic, kind=section.kind, recent=rising.counts)
    if not section.rule:
        reason = "Unread items that are in no row above; copies are folded"
        return Topic(section.kind, "pile", section.title, section.rows, bare.timeline, reason=reason)
    reason = "Watched: one mention is enough"
    topic = Topic(f"watch {section.title}", "watch", section.title, section.rows, bare.timeline, section.rows)
    if section.rule.kind == "term" and (term := _known_term(bare.selection, bare.timeline, section.rule.value)):
        topic = replace(topic, terms=term.terms, charted=term.charted)
    return replace(topic, reason=reason)


def _known_term(selection: Selection, timeline: Timeline | None, text: str) -> Topic | None:
    try:
        return term_topics(selection, timeline, [selection.term(text)])[0]
    except (TooLittleDataError, UsageError):
        return None


def _stories(bare: Listing, progress: Progress) -> Listing:
    from upwell.corpus.stories import find_stories

    question, selection = bare.question, bare.selection
    found = find_stories(
        selection,
        question.scoring,
        _MOST_STORIES,
        progress,
        sensitivity=question.sensitivity,
        fading=question.is_fading,
    )
    topics = [story_topic(selection, found.timeline, story, story.rows, story.headline) for story in found.stories]
    if question.is_fading:
        notice = "Topics that were steady and then fell away." if topics else "No topic is fading."
    else:
        notice = "" if any(story.alert for story in found.stories) else "Nothing unusual: no story raises an alert."
    return replace(bare, timeline=found.timeline, topics=topics, notice=notice, window=question.scoring.window)


def _terms(bare: Listing, progress: Progress) -> Listing:
    from upwell.corpus.terms import rank_terms

    ranking = rank_terms(bare.selection, bare.question.scoring, _MOST_TERMS, progress)
    plain = term_topics(bare.selection, ranking.timeline, [ranked.term for ranked in ranking.terms])
    topics = [
        _scored(topic, ranked.score, ranked.peak, ranked.count, ranked.expected)
        for topic, ranked in zip(plain, ranking.terms, strict=True)
    ]
    notice = "" if topics else "No term is surprising."
    return replace(bare, timeline=ranking.timeline, topics=topics, notice=notice, window=ranking.window)


def _groups(bare: Listing, progress: Progress) -> Listing:
    from upwell.corpus.groups import rank_groups

    question, selection = bare.question, bare.selection
    found = rank_groups(
        selection,
        question.scoring,
        _MOST_GROUPS,
        progress,
        method=question.grouping,
        aggregate=question.aggregate,
        size=question.group_size,
    )
    topics = []
    for group in found.groups:
        rows, label = selection.rows_of(group.terms), ", ".join(term.text for term in group.terms)
        topic = Topic(f"group {label}", "term", label, rows[selection.chosen[rows]], found.timeline, rows, group.terms)
        topic = replace(topic, aggregate=group.profile, is_in_order=False, facts=[("Aggregate", question.aggregate)])
        topics.append(_scored(topic, group.score, group.peak, group.count, group.expected))
    notice = "" if topics else "No words rise and fall together."
    return replace(bare, timeline=found.timeline, topics=topics, notice=notice, window=found.window)


def _scored(topic: Topic, score: float, peak: int, count: float, expected: float) -> Topic:
    assert topic.timeline
    reason = f"{amount(count)} documents, peaking {bin_name(topic.timeline, peak)}; {amount(expected)} expected"
    return replace(topic, score=f"{score:.1f}", peak=peak, observed=count, expected=expected, reason=reason)


def _characteristic(bare: Listing, progress: Progress) -> Listing:
    from upwell.corpus.backgrounds import BUILT_IN, suited_choice
    from upwell.corpus.characteristic import characterise

    background = suited_choice(bare.selection) if bare.question.filters_in_words() else BUILT_IN
    found = characterise(bare.selection, background, bare.question.criteria, progress)
    terms = found.terms(_MOST_TERMS)
    topics = [
        replace(
            topic,
            observed=own.f,
            expected=own.expected,
            score=f"p {own.p}",
            reason=f"In {own.f:,} of these documents and {own.F - own.f:,} of the background; "
            f"{amount(own.ratio)} times the {amount(own.expected)} expected",
            facts=[
                ("Compared", found.describe()),
                ("log10 p", f"{own.log10_p:.1f}; corrected {own.log10_p_corrected:.1f}; FDR {own.log10_q:.1f}"),
                ("Stands for", ", ".join(fragment.text for fragment in own.fragments)),
                ("Regularised", "in both the title and the abstract of a document" * own.regularised),
            ],
        )
        for topic, own in zip(term_topics(bare.selection, bare.timeline, [t.term for t in terms]), terms, strict=True)
    ]
    return replace(bare, topics=topics, notice=f"Against {found.background.describe()}" if topics else found.describe())


_RANKINGS = {"stories": _stories, "terms": _terms, "groups": _groups, "characteristic": _characteristic}
