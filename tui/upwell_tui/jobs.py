"""Slow work, off the thread that draws."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, TypeVar

from textual.message import Message

from upwell.progress import Progress

Result = TypeVar("Result")
_UNNOTICED_SECONDS = 0.4  # work that ends sooner never shows a bar


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    name: str
    then: Callable[[Any], object]
    progress: tuple[str, int, int] | None = None  # as shown
    began: float = field(default_factory=time.monotonic)
    latest: tuple[str, int, int] | None = None


@dataclass
class Finished(Message):
    job: Job
    result: Any
    error: Exception | None


class Jobs:
    """One job of each name at a time: a new one cancels the old, whose result is dropped.

    The threads are daemons, unlike Textual's workers, so quitting never waits for a slow server.
    """

    def __init__(self, post: Callable[[Message], object]) -> None:
        self._post = post
        self._running: dict[str, Job] = {}

    def __bool__(self) -> bool:
        return bool(self._running)

    def __contains__(self, name: str) -> bool:
        return name in self._running

    def has_any(self, *names: str) -> bool:
        return any(name in self._running for name in names)

    def shows_any(self, *names: str) -> bool:
        return any(job.progress for name, job in self._running.items() if name in names)

    @property
    def progress(self) -> tuple[str, int, int] | None:
        return next((job.progress for job in self._running.values() if job.progress), None)

    def publish_progress(self) -> bool:
        """Called a few times a second, which bounds the repaints. Returns whether there is anything new to show."""
        before = self.progress
        for job in self._running.values():
            if time.monotonic() - job.began > _UNNOTICED_SECONDS:
                job.progress = job.latest
        return self.progress != before

    def start(
        self,
        name: str,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object],
        *,
        delay: float = 0,
    ) -> None:
        """`then` runs on the drawing thread. With a `delay`, a job that is soon replaced costs nothing."""
        job = self._running[name] = Job(name, then)
        Thread(target=self._run, args=(job, work, delay), name=name, daemon=True).start()

    def cancel(self, *names: str) -> None:
        for name in names:
            self._running.pop(name, None)

    def cancel_shown(self) -> list[str]:
        """Cancel the jobs that the user can see, and name them."""
        shown = [name for name, job in self._running.items() if job.progress]
        self.cancel(*shown)
        return shown

    def cancel_all(self) -> None:
        self._running.clear()

    def claim(self, job: Job) -> bool:
        """Whether a finished job is still wanted."""
        return self._running.get(job.name) is job and bool(self._running.pop(job.name))

    def _run(self, job: Job, work: Callable[[Progress], Any], delay: float) -> None:
        def report(stage: str, done: int, total: int) -> None:
            if self._running.get(job.name) is not job:
                raise _Cancelled
            job.latest = (stage, done, total) if stage else None

        time.sleep(delay)
        try:
            report("", 0, 0)
            finished = Finished(job, work(report), None)
        except Exception as error:  # noqa: BLE001 - raised again on the drawing thread, unless the job was cancelled
            finished = Finished(job, None, error)
        if self._running.get(job.name) is job:
            self._post(finished)
