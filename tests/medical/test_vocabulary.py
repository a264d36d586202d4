import gzip

import pytest

from commandline import rows, run
from upwell.document import Document
from upwell.errors import InputError, UsageError
from upwell.medical import releases
from upwell.medical.files import DATA, grades_path, loaded_vocabulary_path
from upwell.medical.judging import judge
from upwell.medical.stamp import model_stamp
from upwell.medical.vocabulary import load_vocabulary

RELEASE = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "nlmdescriptorrecordset.dtd">
<DescriptorRecordSet><DescriptorRecord>
  <DescriptorUI>D000999999</DescriptorUI><DescriptorName><String>Fever, Zorbian</String></DescriptorName>
  <SeeRelatedList><DescriptorUI>D002771</DescriptorUI></SeeRelatedList>
  <TreeNumberList><TreeNumber>C01.925.999</TreeNumber></TreeNumberList>
  <ConceptList><Concept><TermList><Term><String>Zorb Pox</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord><DescriptorRecord>
  <DescriptorUI>D007251</DescriptorUI><DescriptorName><String>Human Grippe</String></DescriptorName>
  <TreeNumberList><TreeNumber>C01.748.310</TreeNumber></TreeNumberList>
</DescriptorRecord></DescriptorRecordSet>"""


def grade_of(term):
    return next(row["grade"] for row in rows("mesh", "show", term) if row["term"].lower() == term.lower())


def write_grades(text):
    grades_path().parent.mkdir(parents=True, exist_ok=True)
    grades_path().write_text(text)


def test_all_of_mesh_ships_in_under_ten_megabytes():
    assert len(load_vocabulary().numbers) == 30_764
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 10_000_000


@pytest.mark.parametrize("typed", ["Influenza, Human", "human INFLUENZA", " flu ", "d007251", "c01.748.310", "grippe"])
def test_a_heading_is_found_by_any_of_its_names(typed):
    vocabulary = load_vocabulary()
    assert vocabulary.id(vocabulary.find(typed)) == "D007251"


def test_a_subtree_holds_the_heading_and_what_is_below_it():
    vocabulary = load_vocabulary()
    names = set(map(vocabulary.name, vocabulary.subtree("infections")))
    assert {"Infections", "Cholera", "COVID-19"} <= names
    assert "Asthma" not in names
    assert vocabulary.find("asthma") in vocabulary.subtree("diseases")


def test_an_unknown_heading_gets_suggestions():
    with pytest.raises(UsageError, match='did you mean "Cholera"'):
        load_vocabulary().subtree("cholerra")


def test_terms_can_be_limited_to_a_category():
    drugs = {term.text for term in load_vocabulary().terms("drugs")}
    assert "Aspirin" in drugs
    assert "Cholera" not in drugs


@pytest.mark.parametrize(
    ("term", "grade"),
    [("Bankruptcy", 1), ("Chicago", 1), ("Stomach", 2), ("Nurses", 2), ("Pelvis", 3), ("Inguinal Canal", 4)],
)
def test_grades_follow_the_papers_examples(term, grade):
    assert grade_of(term) == grade


def test_the_users_grades_win_and_change_the_stamp():
    document, stamp = Document(title="The stomach and the liver"), model_stamp()
    assert judge([document], "keyword").level[0] > 0
    write_grades('"A03" = 1\n"flu" = 4\n"Pelvis" = 2\n')
    assert [grade_of(term) for term in ("stomach", "flu", "grippe", "pelvis")] == [1, 4, 4, 2]
    assert grade_of("influenza") == 3
    assert judge([document], "keyword").level[0] == 0
    assert model_stamp() != stamp


@pytest.mark.parametrize("text", ["Pelvis = 5", "Pelvis = true", "C01.925 = 2", "Pelvis 2", "Pelviss2 = 2"])
def test_a_bad_grades_file_is_named(text):
    write_grades(text)
    with pytest.raises(InputError, match=r"grades\.toml"):
        load_vocabulary()


def test_loading_part_of_a_release_adds_to_the_vocabulary_until_it_is_reset(tmp_path):
    stamp, path = model_stamp(), tmp_path / "desc.gz"
    path.write_bytes(gzip.compress(RELEASE.encode()))
    assert "1 new, 0 removed, 30,765 in all" in run("mesh", "load", path).err
    vocabulary = load_vocabulary()
    assert vocabulary.find("zorbian fevers") in vocabulary.subtree("Virus Diseases")
    assert vocabulary.name(vocabulary.find("flu")) == "Human Grippe"
    assert vocabulary.find("zorb pox") in judge([Document(title="Patients with zorb pox fill hospitals")]).headings
    assert model_stamp() != stamp
    assert run("mesh", "reset").code == 0
    assert model_stamp() == stamp


def test_a_whole_release_removes_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(releases, "_WHOLE_RELEASE_SHARE", 0)
    (tmp_path / "desc.xml").write_text(RELEASE)
    assert releases.load_release(tmp_path / "desc.xml").total == 2
    assert load_vocabulary().name(1002771) == "D002771"


@pytest.mark.parametrize("content", ["", RELEASE[:-40], "<rss/>", RELEASE.replace("D007251", "flu"), None])
def test_a_bad_release_changes_nothing(tmp_path, content):
    path = tmp_path / "desc.xml"
    if content is not None:
        path.write_text(content)
    finished = run("mesh", "load", path)
    assert finished.code == 1
    assert "descriptor file" in finished.err
    assert not loaded_vocabulary_path().exists()


def test_a_damaged_vocabulary_says_how_to_mend_it():
    loaded_vocabulary_path().parent.mkdir(parents=True)
    loaded_vocabulary_path().write_bytes(b"PK\3\4 and no more")
    assert "mesh reset" in run("mesh", "show", "flu").err
    assert run("mesh", "reset").code == 0
