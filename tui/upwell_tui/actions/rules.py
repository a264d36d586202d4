"""Muting and watching."""

from functools import partial

from upwell.library import Rule
from upwell.library.preferences import Action
from upwell.triage.rules import Effect, described
from upwell_tui import loading
from upwell_tui.actions.registry import command
from upwell_tui.layout import DOCUMENTS, RELATED
from upwell_tui.look.wording import when
from upwell_tui.widgets.dialog import Item, Sheet, paragraph
from upwell_tui.workspace import Workspace

_GROUP = "Mute and watch"
_KINDS = {"term": "term", "source": "source", "mesh": "MeSH heading", "query": "search"}
_DURATIONS = (("7d", "For a week"), ("1d", "For a day"), ("30d", "For 30 days"), ("", "Until I undo it"))


def _candidates(work: Workspace) -> list[tuple[str, str]]:
    """The kind and value of whatever the cursor suggests, likeliest first."""
    browser, document = work.browser, work.browser.documents.current
    neighbour = browser.related.current if browser.active == RELATED else None
    topic = neighbour.topic if neighbour else browser.subject
    terms = [("term", term.text) for term in topic.terms[:4]] if topic else []
    own = [("source", document.source)] if document and document.source else []
    if document and browser.active == DOCUMENTS:
        from upwell.medical.explaining import explain

        own += [("mesh", heading.name) for heading in explain(document).headings[:3]]
    query = work.question.filters.query
    return (own + terms if browser.active == DOCUMENTS else terms + own) + [("query", query)] * bool(query)


def offer(work: Workspace, action: Action) -> None:
    items = [
        Item([(value, "strong")], partial(add_rule, work, action, kind, value), aside=_KINDS[kind])
        for kind, value in _candidates(work)
    ]
    for kind in ("term", "source", "mesh"):
        ask = partial(work.ask, f"{action.capitalize()} the {_KINDS[kind]}", partial(add_rule, work, action, kind))
        items.append(Item([(f"Type a {_KINDS[kind]}", "")], ask))
    work.show(Sheet(action.capitalize(), items, [("Enter", action), ("M", "list")], {"M": partial(list_rules, work)}))


def add_rule(work: Workspace, action: Action, kind: str, value: str) -> None:
    def lasting(span: str) -> None:
        work.say(work.desk.add_rule(action, kind, value, span).said + ".")
        loading.rescore(work)

    if action == "watch":
        lasting("")
        return
    items = [Item([(label, "")], partial(lasting, span)) for span, label in _DURATIONS]
    items.append(Item([("Type a span or a last date", "")], partial(work.ask, "Mute for", lasting)))
    work.show(Sheet(f"Mute {described(Rule(action, kind, value))}", items, [("Enter", "mute")]))


command(_GROUP, "Mute a term, source or MeSH subtree", "m")(partial(offer, action="mute"))
command(_GROUP, "Watch a term, source or MeSH subtree", "w")(partial(offer, action="watch"))


@command(_GROUP, "List mutes and watches, with what they hide", "M")
def list_rules(work: Workspace) -> None:
    desk, zone = work.desk, work.browser.listing.selection.zone
    effects, unread = desk.effects(), desk.unread()

    def remove(rule: Rule) -> None:
        work.say(desk.remove_rule(rule.action, rule.kind, rule.value).said + ". u undoes it.")
        loading.rescore(work)
        list_rules(work)

    def item(effect: Effect, verb: str) -> Item:
        rule, row = effect.rule, effect.row(unread)
        until = f"  until {when(rule.expires, desk.clock(), zone)}" if rule.expires else ""
        reach = f"{verb} {row['documents']:,}, {row['unread']:,} unread"
        line = [(described(rule), "strong"), (until, "muted")]
        return Item(line, partial(remove, rule), {"d": partial(remove, rule)}, reach)

    items = []
    for title, listed, verb in (("Muted", effects.mutes, "hides"), ("Watched", effects.watches, "matches")):
        items += [
            paragraph(title, "accent"),
            *([item(one, verb) for one in listed] or [paragraph("Nothing.", "muted")]),
        ]
    keys = {"m": partial(offer, work, "mute"), "w": partial(offer, work, "watch")}
    work.show(Sheet("Mutes and watches", items, [("Enter", "remove"), ("m", "mute"), ("w", "watch")], keys))
