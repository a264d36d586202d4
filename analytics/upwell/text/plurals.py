"""Counts in words."""


def counted(count: int, noun: str) -> str:
    """Such as "1 feed" or "2,400 documents"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
