"""Why a row is there: the counts behind a topic, and the words behind a document's level."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from upwell.corpus import Selection
from upwell.document import Document
from upwell.index.timeline import Timeline
from upwell_tui.actions.filtering import set_filters
from upwell_tui.actions.marking import correct_level
from upwell_tui.actions.registry import command
from upwell_tui.actions.rules import add_rule
from upwell_tui.exporting import headline
from upwell_tui.layout import DOCUMENTS, RELATED
from upwell_tui.look.lines import Line, fit
from upwell_tui.look.wording import amount, bin_name, range_name
from upwell_tui.model.topics import Listing, Topic
from upwell_tui.widgets.dialog import Item, Sheet, paragraph
from upwell_tui.workspace import Workspace

if TYPE_CHECKING:
    from upwell.corpus.stories import Story
    from upwell.medical.context_tree import Node
    from upwell.medical.explaining import Evidence, Explanation

_LABEL_CELLS, _MOST_SOURCES, _WEIGHT_CELLS = 13, 12, 8


@command("Read and mark", "Explain the row, or the document's level", "x")
def explain_row(work: Workspace) -> None:
    browser = work.browser
    document, number, listing = browser.documents.current, browser.documents.number, browser.listing
    neighbour = browser.related.current if browser.active == RELATED else None
    if browser.active == DOCUMENTS and document and number is not None:
        work.show(_level_sheet(work, document, number))
    elif neighbour:
        related = neighbour.related
        facts = [
            ("Together", f"{related.together:,} of its {related.documents:,} documents also have the term in hand"),
            ("Correlation", f"{related.correlation:+.2f} over time, a distance of {related.distance:.2f}"),
        ]
        work.show(_topic_sheet(listing, neighbour.topic, facts))
    elif browser.subject:
        work.show(_topic_sheet(listing, browser.subject, browser.subject.facts))
    else:
        work.say("There is no row to explain.")


def _facts(facts: Sequence[tuple[str, str]]) -> list[Item]:
    return [
        Item([(f"{name:<{_LABEL_CELLS}}", "muted"), (text, "")], indent=_LABEL_CELLS) for name, text in facts if text
    ]


def _topic_sheet(listing: Listing, topic: Topic, extra: Sequence[tuple[str, str]]) -> Sheet:
    selection, timeline, story = listing.selection, topic.timeline, topic.story
    facts = [("Terms", topic.label if story else ""), ("Why", topic.reason)]
    if story and timeline:
        verdict = "yes" if topic.kind == "alert" else "no"
        course = f"a {story.shape}, {range_name(timeline, story.start, story.end)}"
        facts += [
            ("Course", f"{course}, peaking {bin_name(timeline, story.peak)}; now {story.status}"),
            ("Alert", f"{verdict}; an alert needs a new rise with evidence of {story.threshold:.1f} or more"),
        ]
    else:
        facts += [("Documents", f"{len(topic.rows):,}, copies counted once"), *_scoring(listing, topic)]
    facts += [*extra, ("Sources", _sources(selection, topic))]
    items = [paragraph(topic.headline or topic.label, "strong"), paragraph(), *_facts(facts)]
    return Sheet("Explanation", items + (list(_evidence(story, timeline)) if story and timeline else []))


def _scoring(listing: Listing, topic: Topic) -> Iterator[tuple[str, str]]:
    from upwell.corpus.terms import topicalities

    timeline, window = topic.timeline, listing.window
    if timeline and topic.peak is not None:
        statistic = listing.question.scoring.statistic
        statistic = "likelihood" if topic.aggregate is not None and statistic == "burst" else statistic
        yield "Score", f"{topic.score} by the {statistic} statistic, in bins of {timeline.width.in_words()}"
        before = slice(max(topic.peak - window, 0) if window else 0, topic.peak)
        held, bins = amount(topic.counts[before].sum()), len(timeline.volume[before])
        yield "Baseline", f"{held} of {timeline.volume[before].sum():,} documents in the {bins} bins before the peak"
    if len(topic.terms) == 1:
        yield "Topicality", f"{topicalities(listing.selection, topic.terms)[0]:.2f}: how well it separates documents"


def _sources(selection: Selection, topic: Topic) -> str:
    index = selection.index
    rows = index.with_copies(topic.story.rows if topic.story else topic.rows)
    counts, names = np.bincount(index.column("source")[rows[selection.matching[rows]]]), index.names("source")
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    listed = ", ".join(f"{names[code] or 'unnamed'} ({counts[code]:,})" for code in ranked[:_MOST_SOURCES])
    return listed + f" and {len(ranked) - _MOST_SOURCES:,} more" * (len(ranked) > _MOST_SOURCES)


def _evidence(story: "Story", timeline: Timeline) -> Iterator[Item]:
    def row(term: str, cells: tuple[str, str, str, str, str], role: str) -> Item:
        seen, expected, baseline, score, start = cells
        return Item([*fit([(term, role)], 17), (f"{start:>12}{seen:>12}{expected:>9}{baseline:>15}{score:>9}", role)])

    yield paragraph()
    yield row("term", ("documents", "expected", "baseline", "evidence", "from"), "muted")
    for one in story.evidence:
        seen, usual = (
            f"{one.count} of {amount(one.documents)}",
            f"{one.baseline_count} of {amount(one.baseline_documents)}",
        )
        yield row(
            one.term.text, (seen, amount(one.expected), usual, f"{one.score:.1f}", bin_name(timeline, one.start)), ""
        )


def _level_sheet(work: Workspace, document: Document, number: int) -> Sheet:
    from upwell.medical.explaining import explain

    corrected = work.desk.library.corrected_levels().get(number, "")
    found = explain(replace(document, corrected_level=corrected))
    items = [paragraph(headline(document), "strong"), *_facts(_verdict(found, corrected))]
    if found.headings:
        items += [paragraph(), paragraph("Headings", "accent")]
        items += [_heading(work, [(heading.name, "")], heading.name, heading.weight) for heading in found.headings[:5]]
    if found.tree:
        items += [paragraph(), paragraph("Context tree", "accent"), *_branches(work, found.tree, 0)]
    hints = [("Enter", "filter by it"), ("m", "mute"), ("w", "watch")] * bool(found.headings or found.tree)
    return Sheet("Medical level", items, [*hints, ("c", "correct")], {"c": partial(correct_level, work)})


def _verdict(found: "Explanation", corrected: str) -> list[tuple[str, str]]:
    def words(evidence: Sequence["Evidence"], sign: int) -> str:
        return ", ".join(one.word for one in evidence if one.weight * sign > 0)

    judged = f"{found.model_level}, with confidence {found.confidence:.0%}"
    if found.model_level == "unjudged":
        return [("Level", corrected or "unjudged: the model cannot read this language")]
    return [
        ("Level", f"{corrected}, as you corrected it; the model says {judged}" if corrected else judged),
        ("Scores", f"medical {found.medical:.0%}; complexity {found.complexity:.2f}"),
        ("Medical", words(found.gate_words, 1)),
        ("Not medical", words(found.gate_words, -1)),
        ("Harder", words(found.complexity_words, 1)),
        ("Easier", words(found.complexity_words, -1)),
    ]


def _branches(work: Workspace, nodes: Sequence["Node"], depth: int) -> Iterator[Item]:
    for node in nodes:
        line = [
            ("  " * depth + node.name, "strong" if node.mentions else ""),
            (f" ({node.mentions})" * bool(node.mentions), "muted"),
        ]
        yield _heading(work, line, node.name if node.id else node.tree_number, node.weight)
        yield from _branches(work, node.children, depth + 1)


def _heading(work: Workspace, line: Line, heading: str, weight: float) -> Item:
    keys = {
        "m": partial(add_rule, work, "mute", "mesh", heading),
        "w": partial(add_rule, work, "watch", "mesh", heading),
    }
    bar = "▄" * max(round(min(weight, 1) * _WEIGHT_CELLS), 1)
    return Item(line, partial(set_filters, work, mesh=(heading,)), keys, f"{bar} {weight:.2f}")
