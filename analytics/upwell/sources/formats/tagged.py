"""What RIS and MEDLINE share: records of tagged lines, whose values may run on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from upwell.sources import limits
from upwell.sources.reading import too_large
from upwell.text.cleaning import field_text, one_line, printable


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Cleaned first, so that a no-break space or a colour code does not hide a tag."""
    return enumerate(map(printable, lines), 1)


class TaggedRecord:
    def __init__(self, line_number: int) -> None:
        self.where = f"line {line_number}"
        self._values: defaultdict[str, list[list[str]]] = defaultdict(list)
        self._open: list[str] = []
        self._size = 0

    def add(self, tag: str, value: str) -> None:
        self._open = []
        self._values[tag].append(self._open)
        self.run_on(value)

    def run_on(self, line: str) -> None:
        self._size += len(line) + 1
        if self._size > limits.RECORD:
            raise too_large(f"the record at {self.where}", limits.RECORD)
        self._open.append(line.strip())

    def all(self, *tags: str, joined_by: str = " ") -> list[str]:
        """Every value of the first of `tags` that has any."""
        for tag in tags:
            if values := [value for lines in self._values.get(tag, ()) if (value := field_text(joined_by.join(lines)))]:
                return values
        return []

    def first(self, *tags: str) -> str:
        return one_line(next(iter(self.all(*tags)), ""))
