"""The list of commands."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from upwell_tui.widgets.dialog import Item, Sheet
from upwell_tui.workspace import Workspace

Run = Callable[[Workspace], object]
GROUPS = ("Read and mark", "Views", "Filter", "Mute and watch", "Time and scoring", "Sources", "Out", "Move", "App")
_KEY_NAMES = {" ": "Space", "escape": "Esc", "pagedown": "PgDn", "pageup": "PgUp", "shift+tab": "Shift-Tab"}


@dataclass(frozen=True)
class Command:
    group: str
    title: str
    keys: tuple[str, ...]
    run: Run

    @property
    def key_names(self) -> str:
        return " ".join(_KEY_NAMES.get(key) or (key if len(key) == 1 else key.title()) for key in self.keys[:2])


COMMANDS: list[Command] = []


def command(group: str, title: str, *keys: str) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        COMMANDS.append(Command(group, title, keys, run))
        return run

    return register


def choose(
    work: Workspace, title: str, choices: Iterable[tuple[str, str]], current: str, take: Callable[[str], object]
) -> None:
    """A menu of (value, label), open at the value in force."""
    listed = list(choices)
    items = [Item([(label, "")], partial(take, value), aside="now" * (value == current)) for value, label in listed]
    start = next((place for place, (value, _) in enumerate(listed) if value == current), 0)
    work.show(Sheet(title, items, [("Enter", "choose")], start=start))
