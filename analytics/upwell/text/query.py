"""The search language: words, "phrases", prefix*, field:value, AND, OR, NOT, -word and parentheses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from upwell.errors import UsageError

FIELDS = (
    "title", "source", "subscription", "author", "journal", "affiliation", "level", "mesh", "since", "until", "is",
)  # fmt: skip
LONGEST_QUERY, DEEPEST_NESTING = 10_000, 50
_TOKEN = re.compile(
    r"""(?P<bracket>[()]) | (?P<minus>-(?=[^\s\d)-]))
    | (?:(?P<field>[A-Za-z]+):(?!//)\s*)? (?: ["“”](?P<quoted>[^"“”]*)["“”]?(?P<star>\*)? | (?P<bare>[^\s()"“”]+) )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Words:
    """A word or phrase to find, in a field or (with none) in the title and text."""

    text: str
    field: str = ""
    is_prefix: bool = False


@dataclass(frozen=True)
class Combined:
    operator: str  # AND, OR, or NOT with one part
    parts: tuple["Query", ...]


Query = Words | Combined


def parse(text: str) -> Query:
    """NOT binds tightest, then AND (also implied between neighbours), then OR. Operators may be in any case."""
    if len(text) > LONGEST_QUERY:
        raise UsageError(f"The query is over {LONGEST_QUERY:,} characters long; shorten it.")
    parser = _Parser(list(_tokens(text)))
    query = parser.either(0)
    if parser.peek():
        raise UsageError("The query has a ) with no ( before it; remove it or put it in quotes.")
    return query


def sought_words(query: Query) -> list[Words]:
    """What a matching document may show in its title or text, for highlighting."""
    if isinstance(query, Words):
        return [query] if query.field in ("", "title") else []
    return [] if query.operator == "NOT" else [words for part in query.parts for words in sought_words(part)]


def quoted(term: str) -> str:
    """A query that finds the term, whatever it holds."""
    return '"' + re.sub('["“”]', " ", term) + '"'


def _tokens(text: str) -> Iterator[Words | str]:
    for match in _TOKEN.finditer(text):
        field, bare = (match["field"] or "").lower(), match["bare"] or ""
        if match["bracket"] or match["minus"]:
            yield match["bracket"] or "NOT"
        elif not field and bare.upper() in ("AND", "OR", "NOT"):
            yield bare.upper()
        elif bare.lower().removesuffix(":") in FIELDS and bare.endswith(":"):
            raise UsageError(f"{bare} needs a value straight after it; put several words in quotes.")
        else:
            value = (bare or match["quoted"]).strip()
            if field and field not in FIELDS:
                if ": " not in match[0]:
                    raise UsageError(f"{field}: is not a field; use one of {', '.join(FIELDS)}, or put it in quotes.")
                yield Words(match["field"])  # a pasted headline, such as "Ebola: what we know"
                field = ""
            yield Words(value.rstrip("*"), field, value.endswith("*") or bool(match["star"]))


class _Parser:
    def __init__(self, tokens: list[Words | str]) -> None:
        self._waiting = tokens[::-1]

    def peek(self) -> Words | str | None:
        return self._waiting[-1] if self._waiting else None

    def _accept(self, symbol: str) -> bool:
        return self.peek() == symbol and bool(self._waiting.pop())

    def either(self, depth: int) -> Query:
        parts = [self._both(depth)]
        while self._accept("OR"):
            parts.append(self._both(depth))
        return Combined("OR", tuple(parts)) if len(parts) > 1 else parts[0]

    def _both(self, depth: int) -> Query:
        parts = [self._single(depth)]
        while self._accept("AND") or self.peek() not in (None, "OR", ")"):
            parts.append(self._single(depth))
        return Combined("AND", tuple(parts)) if len(parts) > 1 else parts[0]

    def _single(self, depth: int) -> Query:
        if depth > DEEPEST_NESTING:
            raise UsageError(f"The query nests more than {DEEPEST_NESTING} deep; simplify it.")
        if self._accept("NOT"):
            return Combined("NOT", (self._single(depth + 1),))
        if self._accept("("):
            inner = self.either(depth + 1)
            if not self._accept(")"):
                raise UsageError("The query has a ( that is never closed; add the ).")
            return inner
        token = self._waiting.pop() if self._waiting else None
        if not isinstance(token, Words):
            raise UsageError(f"The query needs a word {f'before {token}' if token else 'at its end'}.")
        return token
