import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from commandline import rows, run
from upwell import tables
from upwell.corpus import Corpus
from upwell.scoring import STATISTICS

DEMO = Path(__file__).parents[2] / "samples/demo.jsonl.gz"
COMMAND = [sys.executable, "-c", "from upwell_tui.cli.main import main; main()"]


@pytest.fixture(scope="module")
def demo():
    return Corpus.from_files([DEMO])


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["docs"], "id title text date source url"),
        (["terms"], "term score peak count expected topicality"),
        (["related", "cholera"], "term distance correlation"),
        (["profile", "cholera"], "bin count documents pearson likelihood gaussian"),
        (["groups"], "terms score peak"),
        (["stories"], "terms headline start peak end score documents sources expected shape alert"),
        (["characteristic"], "term f F expected log10_p"),
    ],
)
def test_commands_keep_their_contract_and_python_gives_the_same_rows(demo, arguments, keys):
    printed = rows(*arguments, DEMO)
    assert set(keys.split()) <= set(printed[0])
    assert printed == json.loads(json.dumps(getattr(tables, arguments[0])(*arguments[1:], demo)))


def test_the_demos_events_are_found_and_its_flood_is_not(demo):
    stories = tables.stories(demo, top=12)
    shapes = {word: story["shape"] for story in stories[::-1] for word in " ".join(story["terms"]).lower().split()}
    assert (shapes["cholera"], shapes["ferry"], shapes["pouches"]) == ("spike", "step", "ramp")
    assert not {"natteron", "lovelies", "nosy"} & set(shapes)
    assert "strike" in " ".join(tables.stories(demo, fading=True)[0]["terms"])


@pytest.mark.parametrize("statistic", STATISTICS)
def test_each_statistic_ranks_an_outbreak_high(demo, statistic):
    assert "measles" in [row["term"] for row in tables.terms(demo, statistic=statistic, since="2d", top=10)]


def test_filters_combine(demo):
    medical = tables.docs(demo, levels="medical", mesh="Infections", sources="Ostrel Wire", since="3d")
    assert medical and {row["source"] for row in medical} == {"Ostrel Wire"}
    assert len(medical) < len(tables.docs(demo, sources="Ostrel Wire", since="3d"))


@pytest.fixture
def awkward(tmp_path):
    path = tmp_path / "awkward.jsonl"
    titles = ["=HYPERLINK(1) | [b]*x*", "麻疹 \x1b[31mcases"]
    path.write_text("".join(json.dumps({"title": t, "date": "2024-03-05", "source": "s"}) + "\n" for t in titles * 2))
    return path


def test_text_stays_text_in_every_format(awkward):
    assert run("docs", awkward).out.splitlines() == [
        "date        source  title",
        "2024-03-05  s       =HYPERLINK(1) | [b]*x*",
        "2024-03-05  s       麻疹 cases",
    ]
    assert next(csv.DictReader(io.StringIO(run("docs", awkward, "--format", "csv").out)))["title"].startswith("'=")
    assert r"\| \[b\]\*x\*" in run("docs", awkward, "--format", "markdown").out
    assert [json.loads(line) for line in run("docs", awkward, "--format", "jsonl").out.splitlines()] == rows(
        "docs", awkward
    )


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["terms", "missing.csv"], 1, "missing.csv: there is no such file"),
        (["terms"], 1, "The library is empty"),
        (["stories", "FILE"], 1, "Too little history"),
        (["terms", "FILE", "--bin", "fortnight"], 2, "not a length of time"),
        (["docs", "FILE", "--query", "(a"], 2, "never closed"),
        (["stories", "FILE", "--statistic", "pearson"], 2, "burst statistic"),
        (["storys"], 2, "stories"),
    ],
)
def test_failures_are_one_message_and_an_exit_code(awkward, arguments, code, message):
    finished = run(*(awkward if argument == "FILE" else argument for argument in arguments))
    assert (finished.code, finished.out) == (code, "") and message in finished.err


def test_files_leave_the_library_untouched(awkward, tmp_path):
    assert run("docs", awkward, "--query", "cases", "--library", tmp_path / "library").code == 0
    assert not (tmp_path / "library").exists()


def test_help_loads_nothing_heavy():
    probe = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
    done = subprocess.run([*COMMAND[:2], probe + COMMAND[2], "--help"], capture_output=True, text=True, check=True)
    assert "stories" in done.stdout
    assert not {"numpy", "scipy", "textual", "rich", "httpx2", "lxml"} & set(done.stderr.split())


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen([*COMMAND, "docs", DEMO], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_sentence(awkward):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "docs", awkward], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "disk is full" in done.stderr
