"""What a user may say about a file when its content does not settle it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    title_column: str | None = None
    text_column: str | None = None
    date_column: str | None = None
    source_column: str | None = None
    url_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None

    @property
    def named_columns(self) -> dict[str, str]:
        """The user's column for each document field that was given one."""
        fields = ("title", "text", "date", "source", "url", "id")
        return {field: name for field in fields if (name := getattr(self, f"{field}_column"))}
