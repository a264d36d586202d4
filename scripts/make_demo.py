"""Rebuild the demo's invented news from demo_material: python scripts/make_demo.py [OUTPUT]

Files in demo_material/events hold one report a line, as `days before the end|outlet|headline|text`, and lines of
context (`- sentence`) that follow a report now and then. demo_grammar.py describes the files of routine news.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import TypeVar

from demo_grammar import Storyline, choose, content_lines, read_desk

from upwell.sources.demo import DEMO_DAYS, DEMO_FILE, ROUTINE_PREFIX

T = TypeVar("T")

MATERIAL = Path(__file__).parent / "demo_material"
LAST_DAY = datetime(2025, 3, 13, tzinfo=UTC)
FLOOD_DAYS_AGO, FLOOD_ITEMS = 24, 45
SIGN_OFF = "That's your lot, lovelies, stay nosy! #NatterOn"
EDITS = ((" said.", " told reporters."), (" more than ", " over "), (" percent", "%"), (", but ", ", although "))


@dataclass(frozen=True)
class Outlet:
    name: str
    weekday_items: int
    weekend_items: int
    hours: tuple[int, int]
    sentences: tuple[int, int]
    desks: str


OUTLETS = {
    "wire": Outlet("Ostrel Wire", 7, 4, (0, 22), (3, 4), "business transport weather sport hospitals courts"),
    "courier": Outlet("Harbrook Courier", 8, 3, (5, 13), (3, 5), "council sport arts transport courts"),
    "radio": Outlet("Radio Vellin", 5, 4, (6, 22), (2, 3), "sport weather arts council transport hospitals"),
    "ledger": Outlet("Corvane Ledger", 3, 1, (7, 18), (3, 5), "business technology"),
    "wellside": Outlet("Wellside Health", 5, 2, (8, 20), (3, 5), "health hospitals"),
    "university": Outlet("Aldermere University", 3, 0, (9, 16), (4, 5), "research"),
    "annals": Outlet("Annales Médicales de Sévrane", 4, 0, (1, 5), (4, 5), "abstracts"),
    "natter": Outlet("The Daily Natter", 3, 3, (10, 23), (2, 4), "chatter"),
}


@dataclass(frozen=True)
class Item:
    prefix: str
    outlet: str
    moment: datetime
    title: str
    text: str


def deal(cards: Sequence[T], random: Random) -> Iterator[T]:
    """Every card once before any comes again, so that chance makes no burst."""
    while True:
        yield from random.sample(cards, len(cards))


def publication_time(outlet: str, days_ago: int, random: Random) -> datetime:
    first, last = OUTLETS[outlet].hours
    return LAST_DAY - timedelta(days=days_ago) + timedelta(minutes=random.randrange(first * 60, last * 60))


def bigrams(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text.lower())))


def routine_plan(random: Random) -> Iterator[tuple[str, str, int, Storyline]]:
    """The id prefix, outlet, day and storyline of each routine item, and of the chatty outlet's flood."""
    desks = {path.stem: read_desk(path, MATERIAL / "names.txt") for path in MATERIAL.glob("desks/*")}
    rotas = {
        key: deal([storyline for desk in outlet.desks.split() for storyline in desks[desk]], random)
        for key, outlet in OUTLETS.items()
    }
    for days_ago in range(DEMO_DAYS):
        weekend = (LAST_DAY - timedelta(days=days_ago)).weekday() >= 5
        for key, outlet in OUTLETS.items():
            usual = outlet.weekend_items if weekend else outlet.weekday_items
            for _ in range(usual and usual + random.randint(-1, 1)):
                yield ROUTINE_PREFIX, key, days_ago, next(rotas[key])
    for _ in range(FLOOD_ITEMS):
        yield "flood-", "natter", FLOOD_DAYS_AGO, next(rotas["natter"])


def routine_items(random: Random) -> Iterator[Item]:
    plan = list(routine_plan(random))
    random.shuffle(plan)  # fresh wording runs short, and that must not show as a trend in time
    titles: set[str] = set()
    written: defaultdict[int, list[set[tuple[str, str]]]] = defaultdict(list)
    for prefix, outlet, days_ago, storyline in plan:
        earlier, drafts = written[id(storyline)], []
        for _ in range(60):
            title, sentences = storyline.write(random, random.randint(*OUTLETS[outlet].sentences))
            text = " ".join(sentences)
            pairs = bigrams(f"{title} {text}")
            likeness = max((len(pairs & other) / len(pairs | other) for other in earlier), default=0)
            drafts.append((likeness + (title in titles), title, text, pairs))
            if drafts[-1][0] < 0.3:
                break
        _, title, text, pairs = min(drafts, key=lambda draft: draft[0])
        titles.add(title)
        earlier.append(pairs)
        yield Item(prefix, outlet, publication_time(outlet, days_ago, random), title, text)


def event_items(path: Path, random: Random) -> Iterator[Item]:
    lines = content_lines(path)
    context = deal([line[2:] for line in lines if line.startswith("- ")], random)
    reports = [line.split("|") for line in lines if not line.startswith("- ")]
    previous = LAST_DAY - timedelta(days=DEMO_DAYS)
    for days_ago, outlet, title, text in reports:
        if ". " not in text:
            text += " " + choose(next(context), random)
        # A follow-up never comes before the report above it.
        earliest = previous + timedelta(minutes=random.randint(10, 50))
        day, (first, last) = LAST_DAY - timedelta(days=int(days_ago)), OUTLETS[outlet].hours
        previous = max(earliest, day + timedelta(minutes=random.randrange(first * 60, (first + last) * 30)))
        yield Item(f"{path.stem}-", outlet, previous, title, text)


def syndicated(items: list[Item], random: Random) -> Iterator[Item]:
    """Other outlets' copies of the agency's items, later the same day: half exact and half lightly edited."""
    takers = deal(["courier", "radio", "ledger", "courier", "radio"], random)
    for place, item in enumerate([item for item in items if item.outlet == "wire"][::5]):
        moment = min(item.moment + timedelta(minutes=random.randint(15, 110)), item.moment.replace(hour=23, minute=58))
        copy = replace(item, outlet=next(takers), moment=moment)
        if place % 2:
            text = item.text
            for old, new in EDITS:
                text = text.replace(old, new, 1)
            copy = replace(copy, text=f"{text} (Ostrel Wire)")
        yield copy


def notice() -> Item:
    return Item(
        "notice-",
        "wire",
        LAST_DAY + timedelta(hours=23, minutes=59),
        "Everything in this demo is invented",
        "These outlets, places, studies and outbreaks do not exist. Nothing here is real news or medical advice.",
    )


def build() -> bytes:
    random = Random(1)
    items = list(routine_items(random))
    for path in sorted(MATERIAL.glob("events/*")):
        items += event_items(path, Random(path.stem))
    items.sort(key=lambda item: item.moment)
    items += [*syndicated(items, random), notice()]
    lines = []
    for number, item in enumerate(sorted(items, key=lambda item: item.moment), 1):
        record = {
            "id": f"{item.prefix}{number:04}",
            "date": f"{item.moment:%Y-%m-%dT%H:%M:%SZ}",
            "title": item.title,
            "text": f"{item.text} {SIGN_OFF}" if item.outlet == "natter" else item.text,
            "source": OUTLETS[item.outlet].name,
            "url": f"https://example.org/invented/{item.outlet}/{number}",
        }
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return gzip.compress("".join(lines).encode(), mtime=0)


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else DEMO_FILE).write_bytes(build())
