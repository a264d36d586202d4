"""Turns the files in demo_material/desks into routine news items.

    name = a; b/c    a slot's values, each with one or more fields; it holds for the file, or for one storyline
    ==               starts a storyline
    H ...            a headline; one is picked
    L ...            a first sentence; one is picked
    ! ...            a sentence that is always used
    - ...            a sentence that may be used; sentences keep their order

In any of these, {a|b} picks one, {3..9} is a number, {300~900} is a round one, and <name> or <name.1> is a slot's
first or second field. A slot keeps its value through an item, and <name2> is another value of that slot.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

Slots = dict[str, list[str]]

CHOICE = re.compile(r"\{([^{}]*)\}")
SLOT = re.compile(r"<([a-z]+)(2?)(?:\.(\d))?>")
ARTICLE_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=(?!one|uni|use|usu|uri)[aeiouAEIOUÉÅ]|hour|8|1[18]\b)")


@dataclass
class Storyline:
    slots: Slots
    headlines: list[str] = field(default_factory=list)
    leads: list[str] = field(default_factory=list)
    details: list[tuple[bool, str]] = field(default_factory=list)  # with whether each is required

    def write(self, random: Random, length: int) -> tuple[str, list[str]]:
        """A headline and about `length` sentences."""
        drawn: Slots = {}

        def fill(match: re.Match[str]) -> str:
            name, second, part = match.groups()
            if name not in drawn:
                values = self.slots[name]
                drawn[name] = [choose(value, random) for value in random.sample(values, min(2, len(values)))]
            return drawn[name][bool(second)].split("/")[int(part or 0)]

        def render(template: str) -> str:
            text = ARTICLE_BEFORE_VOWEL.sub(r"\1n ", SLOT.sub(fill, choose(template, random)))
            return text[0].upper() + text[1:]

        optional = [place for place, (required, _) in enumerate(self.details) if not required]
        room = length - 1 - (len(self.details) - len(optional))
        picked = random.sample(optional, max(0, min(room, len(optional))))
        details = [text for place, (required, text) in enumerate(self.details) if required or place in picked]
        return render(random.choice(self.headlines)), [render(text) for text in (random.choice(self.leads), *details)]


def choose(template: str, random: Random) -> str:
    """Settle every {choice}, innermost first."""

    def pick(match: re.Match[str]) -> str:
        if bounds := re.fullmatch(r"(\d+)(\.\.|~)(\d+)", match[1]):
            number = random.randint(int(bounds[1]), int(bounds[3]))
            return f"{round(number, -2) if bounds[2] == '~' else number:,}"
        return random.choice(match[1].split("|"))

    while CHOICE.search(template):
        template = CHOICE.sub(pick, template)
    return template


def content_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def read_desk(path: Path, shared: Path) -> list[Storyline]:
    """The storylines of one file, which may also use the slots of `shared`."""
    storylines: list[Storyline] = []
    desk_slots: Slots = {}
    for line in content_lines(shared) + content_lines(path):
        mark, _, rest = line.partition(" ")
        if mark == "==":
            storylines.append(Storyline(dict(desk_slots)))
        elif mark == "H":
            storylines[-1].headlines.append(rest)
        elif mark == "L":
            storylines[-1].leads.append(rest)
        elif mark in ("!", "-"):
            storylines[-1].details.append((mark == "!", rest))
        else:
            (storylines[-1].slots if storylines else desk_slots)[mark] = rest.removeprefix("= ").split("; ")
    return storylines
