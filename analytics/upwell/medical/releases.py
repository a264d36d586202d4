"""Bringing the vocabulary up to date from NLM's descriptor XML."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from upwell.errors import InputError
from upwell.medical.compiling import Descriptor, compile_vocabulary
from upwell.medical.files import loaded_vocabulary_path, vocabulary_path, write_arrays
from upwell.medical.vocabulary import DESCRIPTOR_ID, TREE_NUMBER, read_vocabulary
from upwell.progress import Progress, silent
from upwell.text.cleaning import one_line

_WHOLE_RELEASE_SHARE = 0.9
_FIX = "give NLM's descriptor file, such as desc2026.xml or desc2026.gz"


class Loaded(NamedTuple):
    read: int
    added: int
    removed: int
    total: int


def load_release(path: Path, progress: Progress = silent) -> Loaded:
    """The file's descriptors replace those with the same ids, and keep their lay synonyms. A whole release also
    removes the descriptors that it lacks; a part of one does not."""
    current = {descriptor.id: descriptor for descriptor in read_vocabulary(vocabulary_path()).descriptors()}
    new: dict[str, Descriptor] = {}
    for descriptor in _read_descriptors(path):
        new[descriptor.id] = descriptor
        progress("Reading MeSH", len(new), 0)
    if not new:
        raise InputError(f"{path} holds no MeSH descriptors; {_FIX}.")
    # A term that the file gives to another descriptor has moved there.
    taken = {term.casefold() for descriptor in new.values() for term in (descriptor.name, *descriptor.terms)}
    is_whole = len(new) >= _WHOLE_RELEASE_SHARE * len(current)
    merged = {}
    for identifier, descriptor in (new if is_whole else current | new).items():
        old = current.get(identifier)
        kept = [term for term in (*old.terms, old.name) if term.casefold() not in taken] if old else []
        merged[identifier] = descriptor._replace(terms=[*(descriptor.terms if identifier in new else ()), *kept])
    arrays = compile_vocabulary(merged.values(), one_line(path.name))
    try:
        write_arrays(loaded_vocabulary_path(), arrays)
    except OSError as error:
        raise InputError(f"Cannot write {loaded_vocabulary_path()} ({error.strerror}); check the folder.") from error
    return Loaded(len(new), len(merged.keys() - current.keys()), len(current.keys() - merged.keys()), len(merged))


def reset_release() -> None:
    """Go back to the shipped vocabulary."""
    try:
        loaded_vocabulary_path().unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot remove {loaded_vocabulary_path()} ({error.strerror}); check the folder.") from error


def _read_descriptors(path: Path) -> Iterator[Descriptor]:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            for _, record in etree.iterparse(file, tag="DescriptorRecord", resolve_entities=False, no_network=True):
                yield _descriptor(record, path)
                record.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not XML, or is cut off, at line {error.lineno}; {_FIX}.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path} ({getattr(error, 'strerror', None) or error}); {_FIX}.") from error


def _descriptor(record: etree._Element, path: Path) -> Descriptor:
    def texts(where: str) -> list[str]:
        return [one_line(element.text) for element in record.iterfind(where) if element.text]

    identifier, name = "".join(texts("DescriptorUI")), "".join(texts("DescriptorName/String"))
    trees = texts("TreeNumberList/TreeNumber")
    if not (name and DESCRIPTOR_ID.fullmatch(identifier) and all(map(TREE_NUMBER.fullmatch, trees))):
        raise InputError(f"The record at line {record.sourceline} of {path} has a bad id, name or tree number; {_FIX}.")
    return Descriptor(identifier, name, trees, texts("ConceptList/Concept/TermList/Term/String"))
