import io
import sys

import numpy as np
import pytest

from commandline import rows, run
from upwell.characteristic import counted, tallies
from upwell.characteristic.counted import load_counted
from upwell.corpus.background_building import build_from_files
from upwell.index import building
from upwell.text.terms import keys_of


def in_this_process(function, tasks):
    return (function(*task) for task in tasks)


def counts(path, *terms):
    return load_counted(path).of(np.array(keys_of(terms), np.uint64)).tolist()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "built.background"


def test_built_counts_score_as_their_documents_do(papers, saved, output):
    literature, others = saved("literature", papers(10, "scurvy")), saved("others", papers(3, "scurvy") + papers(90))
    assert "93 documents of 2020" in run("background", "build", others, "-o", output).err
    found = rows("characteristic", literature, "--background", output)
    assert found[0]["F"] == 13 and found == rows("characteristic", literature, "--background", others)
    assert not list(output.parent.glob(".*"))


def test_a_pruned_term_takes_the_highest_pruned_count(papers, saved, output):
    others = saved("others", papers(5, "scurvy") + papers(1, "limes"))
    run("background", "build", others, "-o", output, "--min-count", 4)
    assert counts(output, "scurvy", "limes", "unseen") == [5, 3, 3]


def test_revised_and_deleted_records_count_once_or_not_at_all(pubmed_file, output):
    files = [
        pubmed_file(1, [(1, "Scurvy"), (2, "Scurvy"), (3, "Goitre"), (4, "Rickets"), (4, "Pellagra"), (5, "Gout")]),
        pubmed_file(2, [(1, "Beriberi"), (6, "Scurvy")], deleted=[3, 5, 99]),
        pubmed_file(3, [(5, "Gout")], deleted=[6]),
    ]
    (files[0].parent / "pubmed25n0001.xml.md5").write_text("MD5(pubmed25n0001.xml)= 0123456789abcdef")
    for given in (files, files[::-1], [files[0].parent]):
        built = build_from_files(given, output, mapper=in_this_process)
        assert counts(output, "scurvy", "beriberi", "goitre", "rickets", "pellagra", "gout") == [1, 1, 0, 0, 1, 1]
        assert (built.extent.documents, built.superseded) == (4, 5)


def test_batches_and_ranges_do_not_change_the_result(papers, saved, output, monkeypatch):
    records = papers(60, "scurvy")
    files = [saved("first", records[:40]), saved("second", records[30:])]
    build_from_files(files, output, mapper=in_this_process)
    whole = output.read_bytes()
    monkeypatch.setattr(building, "_BATCH_DOCUMENTS", 7)
    monkeypatch.setattr(tallies, "_ENTRIES_A_RANGE", 50)
    build_from_files(files, output, mapper=in_this_process)
    assert output.read_bytes() == whole and counts(output, "scurvy") == [60]


def test_standard_input_and_the_library_can_be_counted(papers, saved, output, monkeypatch):
    records = papers(4, "scurvy", source="Naval") + papers(3, "scurvy", source="Inland")
    file = saved("all", records + records[:2])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
    assert run("background", "build", "-", "-o", output).code == 0 and counts(output, "scurvy") == [7]
    run("add", file)
    assert run("background", "build", "--source", "Naval", "-o", output).code == 0 and counts(output, "scurvy") == [4]


@pytest.mark.parametrize(
    ("version", "message"), [("TOKENISER_VERSION", "tokeniser 999"), ("FORMAT_VERSION", "format 999")]
)
def test_another_version_is_refused(papers, saved, output, monkeypatch, version, message):
    file = saved("all", papers(5))
    with monkeypatch.context() as patch:
        patch.setattr(counted, version, 999)
        run("background", "build", file, "-o", output)
    finished = run("characteristic", file, "--background", output)
    assert finished.code == 1 and message in finished.err and "background build" in finished.err


def test_a_cut_off_background_is_refused(papers, saved, output):
    file = saved("all", papers(5))
    run("background", "build", file, "-o", output)
    output.write_bytes(output.read_bytes()[:-40])
    assert "damaged" in run("characteristic", file, "--background", output).err


def test_a_failed_build_loses_nothing(papers, saved, output, tmp_path):
    file = saved("all", papers(5))
    run("background", "build", file, "-o", output)
    before = output.read_bytes(), file.read_bytes()
    assert "no such file" in run("background", "build", tmp_path / "missing.xml", "-o", output).err
    assert "nothing to count" in run("background", "build", file, "-o", output, "--min-count", 50).err
    assert "not a background" in run("background", "build", file, "-o", file).err
    assert "cannot be written" in run("background", "build", file, "-o", tmp_path / "no" / "folder").err
    assert (output.read_bytes(), file.read_bytes()) == before and not list(tmp_path.glob(".*"))
