"""How long work reports back, and how it is cancelled."""

from collections.abc import Callable

# Called between batches with (stage, done, total); total is 0 when unknown. Raise from it to cancel the work.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
