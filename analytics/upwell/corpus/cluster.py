"""Running tasks on a Dask cluster, in place of this machine's processes."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from upwell.corpus.background_building import Mapper
from upwell.errors import UpwellError, UsageError
from upwell.text.tokens import TOKENISER_VERSION
from upwell.version import __version__

if TYPE_CHECKING:
    from distributed import Client, Future

_ADDRESS = re.compile(r"((tcp|tls)://)?[^/\s]+:\d{1,5}")
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_TASKS_AHEAD_A_THREAD = 8  # finished results wait on the workers until their turn comes


def versions() -> tuple[str, int]:
    return __version__, TOKENISER_VERSION


@contextmanager
def on_cluster(address: str) -> Iterator[Mapper]:
    """A mapper for `build_from_files`. Dask runs a lost worker's tasks again elsewhere."""
    if not _ADDRESS.fullmatch(address):
        raise UsageError(f"{address!r} is no scheduler's address; give it as tcp://HOST:PORT.")
    try:
        from distributed import Client
    except ImportError:
        raise UpwellError(
            "A scheduler needs Dask, which comes with Upwell's cluster extra: run `pip install '.[cluster]'` in "
            "Upwell's source folder, here and on each worker."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, TypeError):  # the latter for TLS without certificates
        raise UpwellError(
            f"No Dask scheduler answers at {address}; start one, or check the address and Dask's settings."
        ) from None
    with client:
        _check_workers(client, address)
        yield lambda function, tasks: _map(client, function, tasks)


def _check_workers(client: "Client", address: str) -> None:
    try:
        client.wait_for_workers(1, _WORKER_SECONDS)
    except TimeoutError:
        raise UpwellError(f"The scheduler has no workers; start some with `dask worker {address}`.") from None

    def installed() -> tuple[str, int] | None:
        """Sent as code, so that it runs even where Upwell is missing."""
        try:
            from upwell.corpus.cluster import versions
        except ImportError:
            return None
        return versions()

    for worker, theirs in client.run(installed, on_error="ignore").items():
        if theirs is None or tuple(theirs) != versions():
            raise UpwellError(f"The worker at {worker} lacks this version of Upwell; install {__version__} there.")


def _map(client: "Client", function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    waiting: deque[Future[Any]] = deque()
    try:
        threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        for task in tasks:
            waiting.append(client.submit(_Call(function, task), pure=False))
            if len(waiting) > _TASKS_AHEAD_A_THREAD * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except KilledWorker:
        raise UpwellError("One task ended several workers, perhaps for lack of memory; give each 1 GB.") from None
    except (CancelledError, CommClosedError):
        raise UpwellError("The Dask scheduler went away; start it and build again.") from None


class _Call:
    """Hides the arguments from Dask, which would search every list and tuple among them for further tasks."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.__name__, self._function, self._arguments = function.__name__, function, arguments

    def __call__(self) -> Any:
        return self._function(*self._arguments)
