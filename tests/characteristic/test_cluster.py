"""A real scheduler and two worker processes, all on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from commandline import run
from upwell.corpus.background_building import build_from_files
from upwell.corpus.cluster import on_cluster

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(tmp_path):
    """A client, and the workers' processes by address."""
    distributed = pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", contact, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        options = ("--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        workers = {name: start("worker", "--name", name, *options) for name in ("one", "two")}
        client = stack.enter_context(distributed.Client(scheduler_file=str(contact), timeout=60, set_as_default=False))
        client.wait_for_workers(2, 60)
        names = {address: worker["name"] for address, worker in client.scheduler_info()["workers"].items()}
        yield client, json.loads(contact.read_text())["address"], {at: workers[name] for at, name in names.items()}


def test_a_cluster_gives_the_local_result_even_if_a_worker_is_killed(cluster, pubmed_file, papers, tmp_path):
    client, address, workers = cluster
    for number in range(1, 13):  # each file revises a third of the one before, and deletes one record
        titles = enumerate((record["text"] for record in papers(60)), 40 * number)
        folder = pubmed_file(number, titles, deleted=[40 * number - 30]).parent
    local, whole, after_kill = (tmp_path / name for name in ("local", "whole", "after-kill"))
    assert build_from_files([folder], local).extent.documents == 12 * 40 + 20 - 11

    assert run("background", "build", folder, "-o", whole, "--scheduler", address).code == 0
    assert whole.read_bytes() == local.read_bytes()
    missing = run("background", "build", tmp_path / "missing.xml", "-o", whole, "--scheduler", address)
    assert missing.code == 1 and "no such file" in missing.err

    killed = []

    def kill_a_busy_worker(stage, done, total):
        if (stage, done) == ("Counting files", 2):
            running, held = client.processing(), client.has_what()
            killed.append(next(workers[at] for at in workers if running[at] or held[at]))
            killed[0].kill()

    with on_cluster(address) as mapper:
        build_from_files([folder], after_kill, progress=kill_a_busy_worker, mapper=mapper)
    assert killed[0].wait() != 0 and after_kill.read_bytes() == local.read_bytes()


def test_without_the_extra_the_option_says_how_to_install_it(papers, saved, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    file = saved("all", papers(5))
    finished = run("background", "build", file, "-o", tmp_path / "out", "--scheduler", "tcp://127.0.0.1:8786")
    assert finished.code == 1 and "pip install" in finished.err and "[cluster]" in finished.err
