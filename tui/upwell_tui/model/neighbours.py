"""The terms related to a topic, each with its profile."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from upwell.corpus import Selection
from upwell.errors import TooLittleDataError
from upwell.progress import Progress
from upwell_tui.model.topics import Topic, term_topics

if TYPE_CHECKING:
    from upwell.corpus.related import Related

_MOST = 40


@dataclass(frozen=True)
class Neighbour:
    related: "Related"
    topic: Topic


def neighbours(selection: Selection, topic: Topic, in_time: bool, progress: Progress) -> tuple[list[Neighbour], str]:
    """Also a notice, where there are none."""
    from upwell.corpus.related import related_in_documents, related_in_time

    term, timeline = topic.terms[0], topic.timeline
    if in_time and timeline is None:
        return [], "Without dates there are no profiles to compare; r relates terms by their documents."
    try:
        if in_time and timeline:
            found = related_in_time(selection, term, timeline, _MOST, progress)
        else:
            found = related_in_documents(selection, term, timeline, _MOST)
    except TooLittleDataError as error:
        return [], str(error)
    progress("", 0, 0)  # stops here if the cursor has moved on
    own = set(term.text.casefold().split())
    found = [related for related in found if related.term.text.casefold() not in own]
    topics = term_topics(selection, timeline, [related.term for related in found])
    return list(map(Neighbour, found, topics)), "" if found else "No term goes with this one."
