"""Upwell's default beside other burst detectors: known events found, false alerts, and how soon an event alerts.

    python benchmarks/stories.py DATA

DATA/streams holds each stream as NAME.jsonl.gz, and its known events as NAME.events.json. Prints Markdown.
"""

import json
import re
import sys
import unicodedata
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from peer_detectors import PEERS
from scipy.stats import spearmanr
from story_methods import DAYS_A_FALSE_ALERT, Method, Stream, Told, defaults, peer

from upwell.corpus import Corpus, Selection
from upwell.corpus.corpus import read_files
from upwell.corpus.terms import rank_terms, topicalities
from upwell.document import Document
from upwell.scoring import Scoring

TOP, WORDS_READ, SLACK = 100, 8, timedelta(days=2)
FREQUENT_WORDS = 3000
LATE = 3  # days


class Known(NamedTuple):
    name: str
    start: date
    end: date
    terms: list[set[str]]


class Result(NamedTuple):
    """One method on one stream."""

    in_top: int
    alerted: int
    false_alerts: int
    alerts_a_day: float
    delays: dict[str, int | None]  # by event


def plain_words(text: str) -> list[str]:
    unaccented = "".join(filter(str.isascii, unicodedata.normalize("NFKD", text)))
    return list(dict.fromkeys(re.findall(r"[a-z\d]+", unaccented.lower())))


def known_events(path: Path) -> list[Known]:
    return [
        Known(
            event["name"],
            date.fromisoformat(event["start"]),
            date.fromisoformat(event["end"]),
            [set(plain_words(term)) for term in event["terms"]],
        )
        for event in json.loads(path.read_text(encoding="utf-8"))
    ]


def is_found(event: Known, stories: list[Told]) -> bool:
    timely = (s for s in stories if any(event.start - SLACK <= day <= event.end + SLACK for day in (s.start, s.peak)))
    names = (plain_words(" ".join(story.terms()))[:WORDS_READ] for story in timely)
    return any(term.issubset(name) for name in names for term in event.terms)


def alerts(stories: list[Told]) -> list[Told]:
    return [story for story in stories if story.alert]


def delay(event: Known, method: Method) -> int | None:
    waits = range((event.end - event.start).days + 1)
    return next((n for n in waits if is_found(event, alerts(method.replay(event.start + timedelta(n))))), None)


def measure(method: Method, events: list[Known], days: int) -> Result:
    raised = alerts(method.stories)
    return Result(
        sum(is_found(event, method.stories[:TOP]) for event in events),
        sum(is_found(event, raised) for event in events),
        method.false_alerts,
        len(raised) / days,
        {event.name: delay(event, method) for event in events},
    )


def shuffled(documents: list[Document], seed: int) -> list[Document]:
    """Each source keeps its dates and its texts, but no text keeps its date, so nothing happens."""
    random, by_source = np.random.default_rng(seed), defaultdict(list)
    for document in documents:
        by_source[document.source].append(document)
    redated = [
        replace(document, date=own[other].date)
        for own in by_source.values()
        for document, other in zip(own, random.permutation(len(own)), strict=True)
    ]
    return sorted(redated, key=lambda document: document.date)


def surprise_against_topicality(selection: Selection) -> float:
    ranked = rank_terms(selection, Scoring("likelihood", "1d"), top=0, words_only=True).terms
    sizes = selection.index.lookup(np.array([each.term.key for each in ranked], np.uint64), selection.history).sizes
    frequent = [ranked[n] for n in np.argsort(-sizes, kind="stable")[:FREQUENT_WORDS]]
    ratings = topicalities(selection, [each.term for each in frequent])
    return spearmanr([each.score for each in frequent], ratings).statistic


def cells(results: list[Result]) -> list[object]:
    caught = [days for result in results for days in result.delays.values() if days is not None]
    return [
        *(result.in_top for result in results),
        sum(result.in_top for result in results),
        sum(result.alerted for result in results),
        sum(result.false_alerts for result in results),
        " / ".join(f"{result.alerts_a_day:.2f}" for result in results),
        len(caught),
        f"{median(caught):g}" if caught else "-",
    ]


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print("| " + " | ".join(map(str, row)) + " |")


def report(results: dict[str, list[Result]], correlations: dict[str, float], days: int) -> None:
    default = next(iter(results.values()))
    sizes = [len(result.delays) for result in default]
    header = [
        "Method",
        *(f"Top {TOP}: {name} (of {size})" for name, size in zip(correlations, sizes, strict=True)),
        f"Top {TOP}: all (of {sum(sizes)})",
        "Events that alert",
        f"False alerts in {days:,} shuffled days",
        "Alerts a day, by stream",
        "Caught in replay",
        "Median days to alert",
    ]
    print_table(header, [[name, *cells(own)] for name, own in results.items()])
    print(
        "\nThe known events are model-labelled and far from complete, so they measure recall only. Upwell's default "
        "was developed on these streams. Each peer's threshold is set on one shuffle of each stream, to one false "
        f"alert in {DAYS_A_FALSE_ALERT:g} days at most; false alerts are counted on another. Days without documents "
        "are left out of the rates. Each median is over the events that its method catches."
    )
    delays = [pair for result in default for pair in result.delays.items()]
    print(f"\nIn replay the default alerts more than {LATE} days after the start of:", end=" ")
    print("; ".join(f"{name} ({wait})" for name, wait in delays if wait and wait > LATE) or "none", end=".\n")
    print("\nIt never alerts on:", "; ".join(name for name, wait in delays if wait is None) or "none", end=".\n")
    print(f"\nLikelihood surprise against topicality, over each stream's {FREQUENT_WORDS:,} most frequent words:\n")
    print_table(["Stream", "Spearman's ρ"], [[name, f"{value:.2f}"] for name, value in correlations.items()])


def main(data: Path) -> None:
    results, correlations, days = defaultdict(list), {}, 0
    for listing in sorted((data / "streams").glob("*.events.json")):
        name, events = listing.name.removesuffix(".events.json"), known_events(listing)
        documents = list(read_files([listing.with_name(f"{name}.jsonl.gz")]))
        versions = (documents, shuffled(documents, 1), shuffled(documents, 2))
        real, calibration, null = (Stream(Corpus.from_documents(version)) for version in versions)
        peers = {label: peer(*detectors, real, calibration, null) for label, detectors in PEERS.items()}
        for label, method in (defaults(real, null) | peers).items():
            print(f"{name}: {label}", file=sys.stderr)
            results[label].append(measure(method, events, len(real.timeline)))
        correlations[name] = surprise_against_topicality(real.selection)
        days += len(null.timeline)
    if not results:
        sys.exit(f"{data / 'streams'} holds no NAME.events.json.")
    report(results, correlations, days)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
