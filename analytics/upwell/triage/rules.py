"""Mutes and watches: what each one matches, and which wins where they meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import get_close_matches
from typing import Any

import numpy as np

from upwell.arrays import Flags
from upwell.corpus import Selection
from upwell.corpus.searching import matching_query, under_heading
from upwell.errors import UsageError
from upwell.index.segment import NAMED_COLUMNS
from upwell.library import Rule
from upwell.periods import Span, resolve
from upwell.scoring import require_choice
from upwell.text.cleaning import one_line
from upwell.text.query import quoted

_BREADTH = {"term": 0, "query": 0, "mesh": 1, "source": 2}
_LONGEST_SPAN = Span(100, "y")


def described(rule: Rule) -> str:
    """Such as: measles, source Daily Post, heading Influenza, Human."""
    return {"term": "", "query": "search ", "mesh": "heading ", "source": "source "}[rule.kind] + rule.value


def is_same_subject(one: Rule, other: Rule) -> bool:
    return (one.kind, one.value.casefold()) == (other.kind, other.value.casefold())


def expiry(lasting: str, selection: Selection, now: datetime) -> datetime | None:
    """For a span such as 7d, or a last date. Nothing means for good."""
    if not lasting.strip():
        return None
    try:
        return now + timedelta(seconds=min(Span.parse(lasting).seconds, _LONGEST_SPAN.seconds))
    except UsageError:
        end = resolve(lasting, now, selection.zone, is_last=True)
    if end <= now:
        raise UsageError(f"{lasting} is already past; give a later date, or a span such as 7d.")
    return end


def checked(selection: Selection, rule: Rule) -> Rule:
    """The rule with its source named in full. One that could never match is refused."""
    require_choice("kind of rule", rule.kind, tuple(_BREADTH))
    rule = rule._replace(value=one_line(rule.value))
    if not rule.value:
        raise UsageError(f"Name what to {rule.action}.")
    if rule.kind == "source":
        return rule._replace(value=_full_name(selection, rule.value))
    _matches(selection, rule)
    return rule


def _full_name(selection: Selection, wanted: str) -> str:
    known = {name.casefold(): name for column in NAMED_COLUMNS for name in selection.index.names(column) if name}
    sought = wanted.casefold()
    found = [known[sought]] if sought in known else [name for folded, name in known.items() if sought in folded]
    if len(found) == 1:
        return found[0]
    if found:
        raise UsageError(f"Several sources have {wanted!r} in their names; choose one, such as {', '.join(found[:5])}.")
    nearest = ", ".join(known[name] for name in get_close_matches(sought, known, cutoff=0))
    raise UsageError(f"No source is named {wanted!r}; {f'the nearest are {nearest}' if known else 'add one first'}.")


def _matches(selection: Selection, rule: Rule) -> Flags:
    if rule.kind == "mesh":
        return under_heading(selection.corpus, rule.value)
    if rule.kind == "source":
        index, sought = selection.index, rule.value.casefold()
        source, subscription = (
            np.array([name.casefold() == sought for name in index.names(column)], bool)[index.column(column)]
            for column in NAMED_COLUMNS
        )
        return source | subscription  # type: ignore[no-any-return]
    return matching_query(selection, rule.value if rule.kind == "query" else quoted(rule.value))


def _overrules(mute: Rule, watch: Rule) -> bool:
    """The narrower rule wins: a term over a heading over a source, "man flu" over "flu", and a heading over one
    above it. Otherwise the watch does, because missing an item is worse than seeing one."""
    if mute.kind != watch.kind:
        return _BREADTH[mute.kind] < _BREADTH[watch.kind]
    if mute.kind == "mesh":
        from upwell.medical.vocabulary import load_vocabulary

        return set(load_vocabulary().subtree(mute.value)) < set(load_vocabulary().subtree(watch.value))
    return mute.kind == "term" and f" {watch.value.casefold()} " in f" {mute.value.casefold()} "


@dataclass(frozen=True)
class Effect:
    """What one rule does: the documents that a mute hides, or that a watch brings forward."""

    rule: Rule
    flags: Flags
    problem: str = ""  # why it matches nothing, as when a newer MeSH has dropped its heading

    def row(self, unread: Flags) -> dict[str, Any]:
        return {
            "action": self.rule.action,
            "kind": self.rule.kind,
            "value": self.rule.value,
            "expires": self.rule.expires and f"{self.rule.expires:%Y-%m-%dT%H:%M:%SZ}",
            "documents": int(np.count_nonzero(self.flags)),
            "unread": int(np.count_nonzero(self.flags & unread)),
            "problem": self.problem,
        }


class Effects:
    """All the rules in force, applied to a corpus. `whole` is a selection of all of it."""

    def __init__(self, whole: Selection, rules: Sequence[Rule]) -> None:
        found = [self._alone(whole, rule) for rule in rules]
        mutes, watches = ([e for e in found if e.rule.action == action] for action in ("mute", "watch"))
        self._rows = len(whole.index)
        self.watches = [
            self._less(watch, [m for m in mutes if not (m.problem or watch.problem) and _overrules(m.rule, watch.rule)])
            for watch in watches
        ]
        self.mutes = [self._less(mute, self.watches) for mute in mutes]
        self.hidden = self._any(self.mutes)
        self.hidden_by_source = self._any([mute for mute in self.mutes if mute.rule.kind == "source"])

    @staticmethod
    def _alone(whole: Selection, rule: Rule) -> Effect:
        try:
            return Effect(rule, _matches(whole, rule) & whole.index.alive)
        except UsageError as error:
            return Effect(rule, np.zeros(len(whole.index), bool), str(error))

    def _less(self, effect: Effect, winners: Sequence[Effect]) -> Effect:
        return Effect(effect.rule, effect.flags & ~self._any(winners), effect.problem)

    def _any(self, effects: Sequence[Effect]) -> Flags:
        flags = np.zeros(self._rows, bool)
        for effect in effects:
            flags |= effect.flags
        return flags
