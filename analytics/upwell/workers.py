"""Running batches on all cores.

The processes are not multiprocessing's, which run the caller's main script again, outlive a killed parent, and cannot
start once Textual has replaced stderr. These end when their input closes.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TypeVar

from upwell.errors import UpwellError

Result = TypeVar("Result")
# Documents and words are many and form no cycles, so looking for cycles at the usual rate wastes a tenth of the time.
RARE_COLLECTION = 200_000
_MOST_WORKERS = 8  # beyond this, reading the input is the bottleneck
_MOST_THREADS = 4  # each holds a block in memory


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
        )
        assert self._process.stdin and self._process.stdout
        self._tasks, self._results = self._process.stdin, self._process.stdout

    def give(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        with suppress(BrokenPipeError):  # `take` reports it
            pickle.dump((function, arguments), self._tasks, pickle.HIGHEST_PROTOCOL)
            self._tasks.flush()

    def take(self) -> Any:
        try:
            result = pickle.load(self._results)
        except (EOFError, pickle.UnpicklingError):
            raise UpwellError("A worker process was ended, perhaps for lack of memory; try again.") from None
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()


def map_in_processes(
    function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], *, isolate: bool = False
) -> Iterator[Result]:
    """`function(*task)` for each task, in order, with at most one task a core in memory.

    A single task, or a single core, is not worth a process, unless `isolate` asks to keep this one responsive.
    """
    tasks = iter(tasks)
    first = deque(islice(tasks, 2))
    is_parallel = len(first) > 1 and usable_cores() > 1
    pending = chain((first.popleft() for _ in range(len(first))), tasks)
    if not (isolate or is_parallel):
        yield from (function(*task) for task in pending)
        return
    workers = [_Worker() for _ in range(usable_cores() if is_parallel else 1)]
    busy: deque[_Worker] = deque()
    try:
        for task in pending:
            is_full = len(busy) == len(workers)
            worker = busy.popleft() if is_full else workers[len(busy)]
            finished = [worker.take()] if is_full else []
            worker.give(function, task)
            busy.append(worker)
            yield from finished
        while busy:
            yield busy.popleft().take()
    finally:
        for worker in workers:
            worker.stop()


def map_in_threads(function: Callable[[Any], Result], items: Sequence[Any]) -> Iterator[Result]:
    """For array work, which releases the interpreter's lock. In order, and never far ahead of the caller."""
    threads = min(usable_cores(), len(items), _MOST_THREADS)
    if threads < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running = deque(pool.submit(function, item) for item in items[:threads])
        for item in items[threads:]:
            running.append(pool.submit(function, item))
            yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _serve() -> None:
    gc.set_threshold(RARE_COLLECTION)
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = function(*arguments)
        except Exception as error:  # noqa: BLE001 - raised again by the caller
            result = error
        pickle.dump(result, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()
        del arguments, result


if __name__ == "__main__":
    _serve()
