"""JSON Lines; and JSON that is an array of records, wraps one, or is a JSON Feed."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from upwell.document import Document
from upwell.sources import limits
from upwell.sources.formats.columns import names_words
from upwell.sources.formats.rows import Row, read_rows
from upwell.sources.reading import Reading, Unreadable

_DEEPEST_WRAPPER = 4
_LIST_NAMES = re.compile(r"items|results?|data|articles|records|documents|docs|entries|posts|hits|rows|value", re.I)
_COMMENT = ("#", "//", "```")
_BETWEEN_VALUES = re.compile(r"(?:[\s,\x1a]|(?:#|//|```).*)*+")
_DECODER = json.JSONDecoder(strict=False)  # tabs and line breaks typed inside strings have only one meaning


def read(reading: Reading) -> Iterator[Document]:
    try:
        if _is_json_lines(reading.head_text):
            yield from read_rows(_records(_lines(reading), reading, "line"), reading, "line")
            return
        values = list(_values(reading.text("the JSON", limits.WHOLE_FILE)))
        if len(values) == 1 and isinstance(values[0], dict) and "jsonfeed.org" in str(values[0].get("version")):
            from upwell.sources.formats import feeds

            yield from feeds.read(reading)
            return
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        yield from read_rows(_records(enumerate(items, 1), reading, "record"), reading, "record")
    except RecursionError:
        raise Unreadable("its JSON is nested hundreds of levels deep; export flat records") from None


def _is_json_lines(head: str) -> bool:
    lines = [line for line in map(str.strip, re.split(r"[\r\n]+", head, maxsplit=20)) if line]
    first, *rest = [line for line in lines if not line.startswith(_COMMENT)] or [""]
    is_whole = first.startswith("{") and not first.endswith(("[", "{", ","))
    return is_whole and any(line.startswith("{") for line in rest[:2])


def _lines(reading: Reading) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(reading.lines(), 1):
        try:
            value, end = _DECODER.raw_decode(line)
            if end >= len(line) - 1:
                yield number, value
                continue
        except ValueError:
            pass
        try:
            yield from [(number, value) for value in _values(line)]
        except Unreadable:
            reading.losses.skipped("line", "of invalid JSON", f"line {number}")


def _values(text: str) -> Iterator[Any]:
    """One value, or several in a row as `jq` prints them."""
    end = 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, gap.end())
        except ValueError as error:
            raise Unreadable(f"its JSON is broken or cut off ({error}); correct it, or export it again") from None
        yield value


def _records(values: Iterable[tuple[int, Any]], reading: Reading, unit: str) -> Iterator[tuple[int, Row]]:
    chosen = reading.options.named_columns
    is_dotted = any("." in name for name in chosen.values())
    for number, value in values:
        if not isinstance(value, dict):
            reading.losses.skipped(unit, "with no JSON object", f"{unit} {number}")
        elif type(value.get("text")) is str and not is_dotted:
            yield number, value
        else:
            wrapped = _wrapped_records(value, chosen, _DEEPEST_WRAPPER)
            for place, record in enumerate(wrapped or [value], number):
                is_flat = not is_dotted and names_words(record, chosen)
                yield (place if unit == "record" else number), (record if is_flat else _flattened(record, is_dotted))


def _wrapped_records(wrapper: Row, chosen: dict[str, str], depth: int) -> list[Row]:
    """The longest list of records inside an API's answer, such as {"total": 2, "articles": [...]}."""
    inner = {key: value for key, value in wrapper.items() if isinstance(value, list | dict)}
    if inner and names_words(wrapper, chosen):
        if all(isinstance(column, dict) and "".join(column).isdigit() for column in wrapper.values()):  # from pandas
            return [{name: column.get(row) for name, column in wrapper.items()} for row in next(iter(inner.values()))]
        inner = {key: value for key, value in inner.items() if _LIST_NAMES.fullmatch(key)}
    elif len(inner) > 1 and all(isinstance(value, dict) and names_words(value, chosen) for value in wrapper.values()):
        return [{"id": key, **record} for key, record in wrapper.items()]
    found: list[list[Row]] = [[]]
    for value in inner.values():
        if isinstance(value, list):
            records: list[Row] = [item for item in value if isinstance(item, dict)]
            if any(names_words(_flattened(record), chosen) for record in records[:20]) or len(inner) == 1:
                found.append(records)
        elif depth:
            found.append(_wrapped_records(value, chosen, depth - 1))
    return max(found, key=len)


def _flattened(record: Row, dotted: bool = False) -> Row:
    """Nested values brought to the top, as in {"id": 1, "fields": {"title": ...}}, or under names like "a.b"."""
    flat = dict(record)
    for outer, value in record.items():
        if isinstance(value, dict):
            for inner, item in _flattened(value, dotted).items():
                flat.setdefault(f"{outer}.{inner}" if dotted else inner, item)
    return flat
