"""The user's side of a corpus: marks, mutes, watches and saved searches, each saved at once and open to undo."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from upwell.arrays import Flags, Ints
from upwell.corpus import Corpus, Selection
from upwell.corpus.searching import dated_from, matching_query
from upwell.document import Document
from upwell.errors import UsageError
from upwell.filters import LEVELS, Filters
from upwell.library import Rule
from upwell.library.preferences import Action
from upwell.scoring import require_choice
from upwell.text.cleaning import one_line
from upwell.text.plurals import counted
from upwell.triage import rules
from upwell.triage.copies import spread
from upwell.triage.periods import Line, recent_end
from upwell.triage.undoing import Act, History
from upwell.triage.visits import Visit, latest_visit, visit_at

_PAST_TENSE = {"mute": "Muted", "watch": "Watching"}


def present() -> datetime:
    return datetime.now(UTC)


class Desk:
    """Acts take permanent document numbers; flags and rows belong to `corpus`, which may be replaced by a fresher one.

    For files, everything is kept in memory, and only the recent end of the stream starts out unread.
    """

    def __init__(self, corpus: Corpus, *, tz: str = "UTC", clock: Callable[[], datetime] | None = None) -> None:
        self.corpus, self.library, self.clock = corpus, corpus.library, clock or present
        self.visit: Visit | None = None
        self._tz = tz
        self._history = History(self.library)
        self._effects: tuple[Corpus, list[Rule], rules.Effects] | None = None
        if not corpus.is_library and not self.library.state("prepared"):
            self._prepare_files()

    def _prepare_files(self) -> None:
        corpus, whole = self.corpus, self._whole(self.corpus)
        if corpus.index.dated.any():
            older = corpus.index.dated & ~dated_from(corpus, recent_end(whole))
            self.library.set_read(corpus.numbers(np.flatnonzero(older)))
        documents = corpus.fetch(range(len(corpus)))
        self.library.set_starred(number for number, document in documents.items() if document.starred)
        self.library.set_state("prepared", True)

    def _whole(self, corpus: Corpus) -> Selection:
        return corpus.select(Filters(tz=self._tz, keep_duplicates=True), now=self.clock())

    def arrive(self) -> bool:
        """Begin a visit, or go on with the one under way. Returns whether it is a new one."""
        latest, self.visit = latest_visit(self.library), visit_at(self.corpus, self.clock())
        self.visit.save(self.library)
        is_new = latest is None or latest.is_over(self.visit.active.drawn)
        if is_new:
            self._history.forget()
        return is_new

    def leave(self) -> None:
        """For when the user quits, as opposed to being cut off."""
        self._touch(left=True)

    def _touch(self, read: list[int] | None = None, *, left: bool = False) -> None:
        # Read again, because a second terminal may share the visit.
        if self.visit and (visit := latest_visit(self.library)):
            visit = visit.having_marked(read) if read else visit
            self.visit = replace(visit, active=Line.under(self.corpus, self.clock()), left=left)
            self.visit.save(self.library)

    def unread(self, corpus: Corpus | None = None) -> Flags:
        """A text is read once any copy of it is, so a late copy does not come back."""
        corpus = self.corpus if corpus is None else corpus
        return corpus.index.alive & ~spread(corpus.index, ~corpus.flags(self.library.unread_numbers()))

    def starred(self) -> Flags:
        return spread(self.corpus.index, self.corpus.flags(self.library.starred_numbers()))

    def documents(self, rows: Ints) -> Iterator[Document]:
        """With their marks as they are now, for export."""
        if self.corpus.is_library:
            yield from self.corpus.documents(rows)
            return
        unread, starred, levels = self.unread(), self.starred(), self.library.corrected_levels()
        for row, document in zip(rows.tolist(), self.corpus.documents(rows), strict=True):
            level = levels.get(row, document.corrected_level)
            yield replace(document, read=not unread[row], starred=bool(starred[row]), corrected_level=level)

    def starred_rows(self) -> Ints:
        """The reading list: the very copies that were starred, newest first, whatever is muted."""
        rows = np.flatnonzero(self.corpus.flags(self.library.starred_numbers()))
        return self._whole(self.corpus).newest_first(rows)

    def mark_read(self, numbers: Iterable[int], read: bool = True) -> Act:
        wanted = self._with_copies(numbers)
        self._touch(wanted if read else None)
        changed = self.library.set_read(wanted, read)
        return self._noted(f"Marked {{}} {'read' if read else 'unread'}", "read", {not read: changed})

    def star(self, numbers: Iterable[int], starred: bool = True) -> Act:
        """One copy takes the star, so that a reading list holds each text once; all of them show it."""
        if starred:
            fresh = self.corpus.flags(numbers) & ~self.starred()
            wanted = self.corpus.numbers(np.flatnonzero(self.corpus.index.without_copies(fresh)))
        else:
            wanted = self._with_copies(numbers)
        self._touch()
        changed = self.library.set_starred(wanted, starred)
        return self._noted("Starred {}" if starred else "Unstarred {}", "starred", {not starred: changed})

    def correct_level(self, numbers: Iterable[int], level: str) -> Act:
        """An empty level withdraws the correction."""
        if level:
            require_choice("level", level, LEVELS)
        before = defaultdict(list)
        for number, earlier in self.library.set_corrected_level(self._with_copies(numbers), level).items():
            before[earlier].append(number)
        return self._noted(f"Set {{}} to {level or 'the level judged'}", "level", dict(before))

    def _with_copies(self, numbers: Iterable[int]) -> list[int]:
        return self.corpus.numbers(np.flatnonzero(spread(self.corpus.index, self.corpus.flags(numbers))))

    def _noted(self, wording: str, mark: str, before: dict[bool, list[int]] | dict[str, list[int]]) -> Act:
        numbers = [number for some in before.values() for number in some]
        texts = len(np.unique(self.corpus.index.cluster[self.corpus.flags(numbers)]))
        said = wording.format(counted(texts, "item"))
        if numbers:
            self._history.note_marks(said, mark, before)
        return Act(said, numbers)

    def undo(self) -> Act | None:
        return self._history.undo()

    def effects(self, corpus: Corpus | None = None) -> rules.Effects:
        """What the mutes and watches in force do. Worked out again only when they or the corpus change."""
        corpus = self.corpus if corpus is None else corpus
        in_force, known = self.library.rules(self.clock()), self._effects
        if not (known and known[0] is corpus and known[1] == in_force):
            known = self._effects = corpus, in_force, rules.Effects(self._whole(corpus), in_force)
        return known[2]

    def select(self, filters: Filters | None = None) -> Selection:
        """As `Corpus.select`, without what is muted."""
        corpus = self.corpus
        return corpus.select(filters, within=~self.effects(corpus).hidden, now=self.clock())

    def add_rule(self, action: Action, kind: str, value: str, lasting: str = "") -> Act:
        """`lasting` is a span such as 7d, or a last date. The rule replaces any other on the same subject."""
        whole, now = self._whole(self.corpus), self.clock()
        rule = rules.checked(whole, Rule(action, kind, value, rules.expiry(lasting, whole, now)))
        replaced = [old for old in self.library.rules(now) if rules.is_same_subject(old, rule)]
        self.library.add_rule(rule)
        for old in replaced:
            if old.action != action:
                self.library.remove_rule(old)
        until = f" until {rule.expires.astimezone(whole.zone):%Y-%m-%d %H:%M}" if rule.expires else ""
        said = f"{_PAST_TENSE[action]} {rules.described(rule)}{until}"
        self._history.note_rules(said, [rule], replaced)
        effects = self.effects()
        found = [e.flags for e in (*effects.mutes, *effects.watches) if rules.is_same_subject(e.rule, rule)]
        reach = counted(int(np.count_nonzero(found)), "document")
        return Act(f"{said}: it {'hides' if action == 'mute' else 'matches'} {reach}")

    def remove_rule(self, action: Action, kind: str, value: str) -> Act:
        in_force = self.library.rules(self.clock(), action)
        sought = one_line(value).casefold()
        alike = [rule for rule in in_force if rule.kind == kind and sought in rule.value.casefold()]
        found = [rule for rule in alike if rule.value.casefold() == sought] or (alike if kind == "source" else [])
        if len(found) != 1:
            missing = rules.described(Rule(action, kind, value))
            raise UsageError(f"There is no {action} of {missing}; `upwell {action}` lists them.")
        self.library.remove_rule(found[0])
        said = f"{'Unmuted' if action == 'mute' else 'Stopped watching'} {rules.described(found[0])}"
        self._history.note_rules(said, [], found)
        return Act(said)

    def save_search(self, name: str, query: str) -> Act:
        """Without a name, it is named by its query. `library.saved_searches()` lists them."""
        matching_query(self._whole(self.corpus), query)
        name = one_line(name) or one_line(query)
        self._history.note_search(said := f"Saved the search {name}", name, self.library.saved_searches().get(name))
        self.library.save_search(name, query)
        return Act(said)

    def remove_search(self, name: str) -> Act:
        if (query := self.library.saved_searches().get(name)) is None:
            raise UsageError(f"No saved search is named {name!r}; check the list of them.")
        self._history.note_search(said := f"Removed the search {name}", name, query)
        self.library.remove_search(name)
        return Act(said)
