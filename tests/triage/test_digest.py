import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from commandline import rows, run
from upwell.triage.recognition import Likeness, resemblance

OUTBREAK = "Measles Kestrel Bay"


@pytest.fixture
def outbreak(news):
    news.routine(40)
    news.deliver(*news.items(14, OUTBREAK))
    return news


def alerts(*options):
    return [row for row in rows("digest", *options) if row["alert"]]


def test_an_alert_is_told_once_and_again_when_it_has_grown(outbreak):
    first = run("digest", "--exit-code")
    assert first.code == 3
    assert all(part in first.out for part in ("1 alert", "Kestrel", "█", "14 documents", "https://example.org/"))
    assert run("digest", "--exit-code", "--quiet") == (0, "", "")
    assert "Nothing unusual. No new items" in run("digest").out

    outbreak.wait(hours=2)
    outbreak.deliver(*outbreak.items(2, OUTBREAK))
    assert [(row["standing"], row["new"]) for row in rows("digest")] == [("reported", 2)]
    outbreak.deliver(*outbreak.items(12, OUTBREAK))
    assert [row["standing"] for row in alerts()] == ["grown"]


def test_a_story_that_trickles_on_has_not_grown(outbreak):
    run("digest")
    for _ in range(3):
        outbreak.wait(days=1)
        outbreak.deliver(*outbreak.items(16), *outbreak.items(8, OUTBREAK))
        assert [row["standing"] for row in rows("digest") if "Kestrel" in row["headline"]] == ["reported"]


def test_peeks_replays_and_other_filters_disturb_nothing(outbreak):
    for options in (["--peek"], ["--since", "1d"], ["--until", "2024-03-04"], ["--query", "NOT mumps"], []):
        assert len(alerts(*options)) == 1
    assert not alerts()
    assert len(alerts("--until", "2024-03-04")) == 1
    assert not alerts("--until", "2024-03-02")


def test_an_alert_that_could_not_be_written_comes_again(outbreak, monkeypatch):
    def failing(*_):
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="Input/output"):
        patch.setattr("upwell_tui.digest_layout.TextLayout.lines", failing)
        run("digest")
    assert len(alerts()) == 1


def test_checks_for_alerts_leave_the_daily_digest_whole(news):
    news.routine(40)
    run("watch", "marburg")
    run("digest")
    news.deliver(*news.items(4), news.item("Marburg"))
    assert run("digest", "--quiet", "--exit-code").code == 3
    assert run("digest", "--quiet", "--exit-code") == (0, "", "")
    daily = run("digest", "--exit-code")
    assert daily.code == 0
    assert "1 watched item. 5 new items" in daily.out


def test_a_watch_ignores_backlog_late_copies_and_what_was_read(news):
    news.routine(40)
    run("watch", "marburg")
    news.deliver(told := news.item("Marburg"))
    assert [row["items"][0]["id"] for row in alerts()] == [told.id]
    news.deliver(news.copy_of(told, "Elm Gazette"), news.item("Marburg", backlog=True), news.item("Marburg", read=True))
    assert "watch" not in [row["kind"] for row in rows("digest")]


def test_backlog_does_not_make_a_story_grow(outbreak):
    run("digest")
    outbreak.deliver(*outbreak.items(20, OUTBREAK, backlog=True))
    assert not alerts()


def test_a_story_is_known_by_its_documents_when_its_terms_drift():
    earlier = Likeness(("mystery illness", "Kestrel Bay"), range(10))
    assert resemblance(Likeness(("measles", "school"), range(4, 30)), earlier)
    assert not resemblance(Likeness(("mystery illness", "Tollhaven"), range(50, 60)), earlier)


def test_text_fits_80_columns_with_wide_characters_and_folds_to_ascii(news):
    news.routine(40)
    news.deliver(*news.items(14, f"{OUTBREAK} 5 µg " + "麻疹" * 45))
    assert max(map(cell_len, run("digest", "--peek").out.splitlines())) == 80
    plain = run("digest", "--ascii").out
    assert plain.isascii()
    assert "5 ug" in plain
    assert max(map(len, plain.splitlines())) == 80


def test_markdown_and_csv(outbreak):
    assert "](https://example.org/" in run("digest", "--peek", "--format", "markdown").out
    assert run("digest", "--format", "csv").out.startswith("kind,")


def test_a_file_in_the_c_locale_gives_ascii_and_touches_no_library(outbreak, tmp_path):
    (tmp_path / "news.json").write_text(json.dumps(rows("docs")))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("LC_", "LANG", "PYTHONUTF8"))}
    done = subprocess.run(
        [sys.executable, "-c", "from upwell_tui.cli.main import main; main()", "digest", "news.json", "--exit-code"],
        env=environment | {"UPWELL_LIBRARY": str(tmp_path / "unused")},
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 3
    assert b"Kestrel" in done.stdout
    assert done.stdout.isascii()
    assert not (tmp_path / "unused").exists()
