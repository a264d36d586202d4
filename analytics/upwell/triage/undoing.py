"""What would take back each recent act. It is kept in the library, so a dropped connection does not lose it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from upwell.library import Library, Rule
from upwell.triage.packing import pack, unpack

_STATE = "undo"
_MOST_STEPS = 100


class Act(NamedTuple):
    said: str  # such as "Marked 3 items read"
    numbers: Sequence[int] = ()  # the documents that changed


class History:
    def __init__(self, library: Library) -> None:
        self._library = library

    def note_marks(self, said: str, mark: str, before: Mapping[Any, Iterable[int]]) -> None:
        """`before` gives, for each earlier value of the mark, the numbers that had it."""
        self._note({"said": said, "marks": [[mark, value, pack(numbers)] for value, numbers in before.items()]})

    def note_rules(self, said: str, added: Iterable[Rule], removed: Iterable[Rule]) -> None:
        self._note({"said": said, "added": list(map(_saved, added)), "removed": list(map(_saved, removed))})

    def note_search(self, said: str, name: str, before: str | None) -> None:
        self._note({"said": said, "searches": {name: before}})

    def undo(self) -> Act | None:
        """Take back the latest act, if there is one."""
        library, steps = self._library, self._library.state(_STATE, [])
        if not steps:
            return None
        step, numbers = steps.pop(), []
        setters: dict[str, Any] = {
            "read": library.set_read,
            "starred": library.set_starred,
            "level": library.set_corrected_level,
        }
        for mark, value, packed in step.get("marks", ()):
            numbers += setters[mark](unpack(packed), value)
        for saved in step.get("added", ()):
            library.remove_rule(_loaded(saved))
        for saved in step.get("removed", ()):
            library.add_rule(_loaded(saved))
        for name, query in step.get("searches", {}).items():
            if query is None:
                library.remove_search(name)
            else:
                library.save_search(name, query)
        library.set_state(_STATE, steps)
        return Act(f"Undone: {step['said']}", numbers)

    def forget(self) -> None:
        self._library.set_state(_STATE, [])

    def _note(self, step: dict[str, Any]) -> None:
        self._library.set_state(_STATE, [*self._library.state(_STATE, []), step][-_MOST_STEPS:])


def _saved(rule: Rule) -> list[Any]:
    return [rule.action, rule.kind, rule.value, rule.expires and rule.expires.isoformat()]


def _loaded(saved: list[Any]) -> Rule:
    return Rule(saved[0], saved[1], saved[2], saved[3] and datetime.fromisoformat(saved[3]))
