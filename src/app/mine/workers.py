"""Where workbooks are analysed: on this machine's cores, or on a Dask cluster. The limits hold on both."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from .records import Records, describe, failure, load_stages
from .sandbox import Limits, Sandboxes, Stopped
from .study import StudyError

CONNECT_SECONDS = 10
"""How long a scheduler has to answer."""


class Workers(NamedTuple):
    submit: Callable[[bytes], Future[Records]]
    slots: Callable[[], int]
    """How many workbooks can be analysed at once, which on a cluster may change."""


def _examine(sandboxes: Sandboxes, limits: Limits, data: bytes) -> Records:
    try:
        return sandboxes.call(limits, describe, data)
    except Stopped as stop:
        return failure(stop.status, str(stop))


@contextmanager
def local_workers(jobs: int, limits: Limits) -> Iterator[Workers]:
    sandboxes = Sandboxes(load_stages)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield Workers(lambda data: threads.submit(_examine, sandboxes, limits, data), lambda: jobs)
        finally:
            sandboxes.close()


@contextmanager
def cluster_workers(address: str, limits: Limits) -> Iterator[Workers]:
    """Each workbook's bytes are sent, so the workers need not see the folder."""
    try:
        from distributed import Client
    except ImportError:
        raise StudyError("--scheduler needs Dask: pip install 'sheetlattice[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudyError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        executor, ours = client.get_executor(pure=False), version("sheetlattice")
        yield Workers(
            lambda data: executor.submit(_examine_on_cluster, ours, limits, data),
            lambda: max(1, sum(client.nthreads().values())),
        )
        client.run(_release)


@cache
def _own_sandboxes() -> Sandboxes:
    """Those of one Dask worker. Any that a killed run leaves serve the next, and end with the worker."""
    return Sandboxes(load_stages)


def _examine_on_cluster(wanted: str, limits: Limits, data: bytes) -> Records:
    if (found := version("sheetlattice")) != wanted:
        raise StudyError(f"a worker has sheetlattice {found}, not {wanted}")
    return _examine(_own_sandboxes(), limits, data)


def _release() -> None:
    _own_sandboxes().release()
