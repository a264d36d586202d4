"""Ten mornings of fetch and digest over real HTTP, with an outbreak, an outage and a feed added midway."""

from datetime import datetime
from email.utils import format_datetime

from commandline import run
from loopback import Reply, serving
from newsroom import OUTLETS


def test_ten_mornings(news, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return news.now

    for module in ("adding", "attempts", "feeds", "fetching"):
        monkeypatch.setattr(f"upwell.collecting.{module}.datetime", Clock)
    published, down = [], set()

    def feed(outlet):
        items = "".join(
            f"<item><title>{d.title}</title><link>{d.url}</link><pubDate>{format_datetime(d.date.moment)}</pubDate></item>"
            for d in published
            if d.source == outlet
        )
        body = f'<rss version="2.0"><channel><title>{outlet}</title>{items}</channel></rss>'
        return Reply(status=503) if outlet in down else body.encode()

    def morning(*events):
        news.wait(days=1)
        published.extend([*news.items(16), *events])
        run("fetch", "--force")
        return run("digest", "--exit-code")

    with serving() as server:

        def subscribe(outlet):
            server.routes[path := f"/{len(server.routes)}"] = lambda _: feed(outlet)
            assert run("add", server.url(path)).code == 0

        published += [d for day in range(28) for d in news.items(16, hours_old=24 * day + 3)]
        published += news.items(14, "Listeria Valdrome cheese")
        for outlet in OUTLETS:
            subscribe(outlet)
        run("watch", "marburg")
        assert run("digest", "--exit-code").code == 0  # the listeria is backlog
        assert morning().code == 0

        breaking = morning(*news.items(14, "Measles Kestrel Bay"))
        assert (breaking.code, "Kestrel" in breaking.out) == (3, True)
        assert morning(*news.items(3, "Measles Kestrel Bay")).code == 0

        published += news.items(25, "Marburg anniversary", source="Elm Gazette")
        subscribe("Elm Gazette")
        assert morning().code == 0

        down.update(OUTLETS)
        for events in (news.items(14, "Cholera Port Mareva", hours_old=-20), (), ()):
            silent = morning(*events)
            assert (silent.code, "4 of 5 sources failing" in " ".join(silent.out.split())) == (0, True)
        down.clear()
        late = morning()
        assert (late.code, "Mareva" in late.out, "failing" in late.out) == (3, True, False)

        watched = morning(news.item("Marburg suspected"))
        assert (watched.code, "marburg: 1 new item" in watched.out) == (3, True)
