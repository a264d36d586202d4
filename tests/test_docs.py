"""The manual matches the product: its examples run, its links lead somewhere, and the reference is current."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

from commandline import run
from upwell_tui.cli.main import COMMANDS, upwell_command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "samples/README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPENS_THE_APP_OR_THE_NETWORK = ("browse", "demo", "fetch")


def blocks(*languages):
    fence = re.compile(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", re.M | re.S)
    return [block for page in PAGES for block in fence.findall(page.read_text(encoding="utf-8"))]


def example_commands():
    lines = re.findall(r"^ *(upwell .*)", "\n".join(blocks("sh", "text")).replace("\\\n", " "), re.M)
    return sorted({re.split(r" [|>#]|;| &&", line)[0].strip() for line in lines})


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    (tmp_path / "samples").symlink_to(ROOT / "samples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", example_commands())
def test_an_example_runs_or_if_it_needs_a_users_own_data_parses(line):
    arguments = shlex.split(line)[1:]
    if not arguments or arguments[0] not in COMMANDS:
        arguments.insert(0, "browse")
    if "samples/" in line and "://" not in line and arguments[0] not in OPENS_THE_APP_OR_THE_NETWORK:
        finished = run(*arguments)
        assert finished.code == 0, finished.err
        return
    command, context = upwell_command, click.Context(upwell_command)
    while isinstance(command, click.Group):
        command = command.get_command(context, arguments.pop(0))
    command.make_parser(context).parse_args(arguments)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[0])
def test_a_python_example_runs(code):
    exec(code, {})


def test_the_command_reference_is_current():
    script = runpy.run_path(ROOT / "scripts/command_reference.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []
