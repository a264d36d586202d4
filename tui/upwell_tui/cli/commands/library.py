"""Filling the library, and seeing to its subscriptions."""

import os
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

import click

from upwell.document import Date, Precision
from upwell.errors import FetchError, InputError
from upwell_tui.cli.diagnostics import Exit, say, show_progress
from upwell_tui.cli.options import Output, library_option, output_options
from upwell_tui.cli.output import FORMATS, Row
from upwell_tui.cli.reading_options import reading_options

if TYPE_CHECKING:
    from upwell.collecting.adding import Added
    from upwell.collecting.health import Health
    from upwell.library import Library
    from upwell.sources.options import ReadOptions

_NO_SUBSCRIPTIONS = "No subscriptions yet; try `upwell add URL`, `upwell add --pubmed QUERY` or `upwell add --starter`."


@click.command("add")
@click.argument("targets", nargs=-1, metavar="[FILE|DIR|URL]...", type=click.Path(allow_dash=True, readable=False))
@click.option("--pubmed", "queries", metavar="QUERY", multiple=True, help="Follow a PubMed search. Repeat for more.")
@click.option("--since", metavar="WHEN", help="Where a search begins: a date, or a span such as 6mo. Default: 1y.")
@click.option("--starter", is_flag=True, help="Subscribe to a starter list of public-health and journal feeds.")
@click.option("--name", default="", help="What to call the feed or search.")
@library_option
@reading_options
def add_command(
    targets: tuple[str, ...],
    queries: tuple[str, ...],
    since: str | None,
    starter: bool,
    name: str,
    library: str | None,
    reading: "ReadOptions",
) -> int:
    """Import files; subscribe to feeds and PubMed searches.

    A URL is a feed, or a page that advertises one. An OPML file or a newsboat `urls` file subscribes to every feed in
    it. Adding the same thing twice changes nothing.

    \b
    Examples:
      upwell add citations.ris
      upwell add https://feeds.bbci.co.uk/news/health/rss.xml
      upwell add --pubmed 'mpox OR monkeypox' --since 2y
    """
    from upwell.collecting.adding import add, add_search, add_starter_feeds
    from upwell.settings import load_settings
    from upwell.sources.network.addresses import is_address

    if not (targets or queries or starter):
        raise click.UsageError("Name a file, a folder or a URL, or give --pubmed QUERY or --starter.")
    if queries and any(not (is_address(target) or target == "-" or os.path.lexists(target)) for target in targets):
        raise click.UsageError("A word beside --pubmed is no file or URL; put the whole query in quotes.")
    if since and not queries:
        raise click.UsageError("--since goes with --pubmed; files and feeds are added whole.")
    if name and len(queries) + sum(map(is_address, targets)) != 1:
        raise click.UsageError("--name goes with exactly one URL or --pubmed search.")
    settings = load_settings()
    with _open(library) as store:
        steps = [
            *(partial(add, store, target, settings, reading, name=name, progress=show_progress) for target in targets),
            *(partial(add_search, store, q, settings, since, name=name, progress=show_progress) for q in queries),
            *([partial(add_starter_feeds, store)] if starter else []),
        ]
        went_well = [_try_adding(step) for step in steps]
        _index(store)
    return 0 if all(went_well) else Exit.FAILURE


@click.command("fetch")
@click.argument("wanted", nargs=-1, metavar="[SUBSCRIPTION]...")
@click.option("--force", is_flag=True, help="Ignore the polling interval. A server's Retry-After still holds.")
@click.option("--quiet", "-q", is_flag=True, help="Report failures only, as suits cron.")
@library_option
def fetch_command(wanted: tuple[str, ...], force: bool, quiet: bool, library: str | None) -> int:
    """Update the feeds and searches that are due.

    A failing source is reported and the rest go on. The exit code is 1 only if something failed and none is healthy.

    \b
    Example:
      upwell fetch
    """
    from upwell.collecting.fetching import fetch
    from upwell.collecting.health import find_subscription
    from upwell.collecting.wording import fetch_summary
    from upwell.settings import load_settings

    with _open(library) as store:
        only = {find_subscription(store, each).number for each in wanted} or None
        outcomes = fetch(store, load_settings(), force=force, only=only, progress=show_progress)
        chosen = [s for s in store.subscriptions() if only is None or s.number in only]
        for outcome in outcomes:
            if message := outcome.error or ("" if quiet else outcome.remark):
                say(f"{outcome.name}: {message}")
        if not (quiet or chosen or outcomes):
            say(_NO_SUBSCRIPTIONS)
        elif not quiet:
            advice = "`upwell sources` says why" if force else "--force fetches now"
            say(fetch_summary(outcomes) if outcomes else f"Nothing is due; {advice}.")
        _index(store)
    return Exit.FAILURE if any(o.error for o in outcomes) and all(s.error for s in chosen) else 0


@click.command("sources")
@click.option("--whole-addresses", is_flag=True, help="In OPML, keep logins and tokens, for another reader of yours.")
@library_option
@output_options(top=0, formats=(*FORMATS, "opml"))
def sources_command(whole_addresses: bool, library: str | None, output: Output) -> None:
    """List the subscriptions and their health.

    \b
    Examples:
      upwell sources
      upwell sources --format opml > subscriptions.opml
    """
    from upwell.collecting.health import source_health

    if whole_addresses and output.format != "opml":
        raise click.UsageError("--whole-addresses goes with --format opml.")
    with _open(library) as store:
        if output.format == "opml":
            _print_opml(store, whole_addresses)
            return
        sources = source_health(store)
    if output.format == "table":
        _print_for_people(sources, output)
    else:
        output.print(map(_row, sources), ("name", "url", "status", "documents", "last_success", "next_try", "error"))


@click.command("remove")
@click.argument("wanted", nargs=-1, required=True, metavar="SUBSCRIPTION...")
@click.option("--delete-documents", is_flag=True, help="Also delete what only it brought, except starred documents.")
@library_option
def remove_command(wanted: tuple[str, ...], delete_documents: bool, library: str | None) -> None:
    """Unsubscribe, keeping the documents.

    Name each subscription by its number, name, URL or query, as `upwell sources` lists them.

    \b
    Example:
      upwell remove https://feeds.bbci.co.uk/news/health/rss.xml
    """
    from upwell.collecting.health import find_subscription, name_of
    from upwell.text.plurals import counted

    with _open(library) as store:
        chosen = [find_subscription(store, each) for each in wanted]
        for subscription in {s.number: s for s in chosen}.values():
            brought = store.delivered_counts().get(subscription.number, 0)
            deleted = store.unsubscribe(subscription.number, delete_documents)
            fate = f"kept its {counted(brought, 'document')}"
            if delete_documents:
                fate = f"deleted {counted(deleted, 'document')}"
                fate += f", and kept {brought - deleted:,} starred or also from elsewhere" if deleted < brought else ""
            say(f"Unsubscribed from {name_of(subscription)}; {fate}.")
        if delete_documents:
            _index(store)


def _open(folder: str | None) -> "Library":
    from upwell.library import Library
    from upwell.locations import library_folder

    return Library.open(library_folder(folder))


def _index(store: "Library") -> None:
    """Now, so that cron pays for it and the app opens at once."""
    from upwell.corpus import Corpus

    Corpus.from_library(store, progress=show_progress)


def _try_adding(step: Callable[[], "Added"]) -> bool:
    """One bad file or address does not stop the others."""
    try:
        added = step()
    except (InputError, FetchError) as error:
        say(str(error))
        return False
    for warning in added.warnings:
        say(warning)
    say(added.summary + (" Run `upwell fetch` to get their items." if added.needs_fetch else ""))
    return not added.failed


def _row(source: "Health") -> Row:
    return {k: Date(v, Precision.TIME).iso() if isinstance(v, datetime) else v for k, v in asdict(source).items()}


def _print_for_people(sources: list["Health"], output: Output) -> None:
    """Errors go under the table, where 80 columns do not cut them."""
    from upwell.periods import zone_named
    from upwell.settings import load_settings

    zone = zone_named(load_settings().tz)

    def when(moment: datetime | None, otherwise: str) -> str:
        return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}" if moment else otherwise

    rows = (
        {
            "#": source.number,
            "name": source.name,
            "status": source.status,
            "docs": source.documents,
            "last success": when(source.last_success, "never"),
            "next try": when(source.next_try, "never" if source.status == "gone" else "now"),
        }
        for source in sources
    )
    output.print(rows, ("#", "name", "status", "docs", "last success", "next try"))
    if failing := [source for source in sources[: output.top or None] if source.error]:
        click.echo("\n" + "\n".join(f"{source.number}. {source.url}\n   {source.error}" for source in failing))
    if not sources:
        say(_NO_SUBSCRIPTIONS)


def _print_opml(store: "Library", whole_addresses: bool) -> None:
    from upwell.collecting.health import name_of, url_of
    from upwell.sources.network.lists import ListedFeed, to_opml

    subscriptions = store.subscriptions()
    feeds = [s for s in subscriptions if s.kind == "feed"]
    listed = [ListedFeed(feed.address if whole_addresses else url_of(feed), name_of(feed)) for feed in feeds]
    click.echo(to_opml(listed), nl=False)
    if len(feeds) < len(subscriptions):
        say("PubMed searches are left out, as OPML has no place for them; `upwell sources` lists them.")
    for feed, (address, name) in zip(feeds, listed, strict=True):
        if address != feed.address:
            say(f"{name} is listed without its credentials; add them again, or export with --whole-addresses.")
