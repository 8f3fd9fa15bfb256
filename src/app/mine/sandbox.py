"""Run a function in another process, so that a hang, a crash or a flood of memory costs one call and no more.

The processes are plain subprocesses, because Dask's workers are daemons, which `multiprocessing` denies children.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

T = TypeVar("T")

WATCH_SECONDS = 0.05
"""How often a call's time and memory are looked at."""

ORPHAN_SECONDS = 10
"""How long past its limit a call runs if the process that should have stopped it has been killed."""


@dataclass(frozen=True, slots=True)
class Limits:
    """What one workbook may take."""

    seconds: float = 120
    megabytes: int = 4096


class Stopped(Exception):
    """A call gave no result. `status` is `timeout`, `memory` or `crashed`."""

    def __init__(self, status: str, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Sandboxes:
    """A process for each call in progress, kept for the next. `prepare` runs first in each, with no limit."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._prepare = prepare
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._closed = False

    def call(self, limits: Limits, function: Callable[..., T], *arguments: object) -> T:
        """Raises `Stopped`. A process may die through no fault of the call, so a crash must happen twice."""
        try:
            return self._call(limits, function, arguments)
        except Stopped as stop:
            if stop.status != "crashed":
                raise
        return self._call(limits, function, arguments)

    def release(self) -> None:
        """End the processes that have nothing to do."""
        with self._lock:
            while self._idle:
                self._idle.pop().end()

    def close(self) -> None:
        """End them all, and start no more."""
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill()
        self.release()

    def _call(self, limits: Limits, function: Callable[..., T], arguments: tuple[object, ...]) -> T:
        with self._lock:
            if self._closed:
                raise ChildProcessError("the worker processes have been closed")
            process = self._idle.pop() if self._idle else _Process(self._prepare)
            self._busy.add(process)
        reusable = False
        try:
            result: T = process.call(limits, function, arguments)
            reusable = 2 * process.megabytes() < limits.megabytes  # or the next call would pay for this one
            return result
        finally:
            with self._lock:
                self._busy.remove(process)
                if reusable and not self._closed:
                    self._idle.append(process)
                else:
                    process.end()


class _Process:
    def __init__(self, prepare: Callable[[], object]) -> None:
        self._prepare: Callable[[], object] | None = prepare
        self._popen = psutil.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],  # -P: import nothing from the cwd
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # so that Ctrl-C reaches the parent alone
        )
        self._pipe = ThreadPoolExecutor(1)

    def call(self, limits: Limits, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        try:
            if self._prepare:
                self._exchange(None, self._prepare, ())
                self._prepare = None
        except Stopped as stop:
            raise ChildProcessError(f"a worker process could not start: {stop}") from None
        deadline = time.monotonic() + limits.seconds
        reply = self._pipe.submit(self._exchange, limits.seconds + ORPHAN_SECONDS, function, arguments)
        while self.megabytes() <= limits.megabytes:
            if wait([reply], min(WATCH_SECONDS, limits.seconds)).done:
                return reply.result()
            if time.monotonic() > deadline:
                raise Stopped("timeout", f"not finished after {limits.seconds:g} s")
        raise Stopped("memory", f"needs more than {limits.megabytes:,} MB")

    def _exchange(self, *request: object) -> Any:
        assert self._popen.stdin and self._popen.stdout
        try:
            pickle.dump(request, self._popen.stdin)
            self._popen.stdin.flush()
            return pickle.load(self._popen.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Stopped("crashed", f"the process ended with code {self._popen.wait():d}") from None

    def _family(self) -> list[psutil.Process]:
        """With LibreOffice, if it is converting a file."""
        with suppress(psutil.NoSuchProcess):
            return [self._popen, *self._popen.children(recursive=True)]
        return []

    def megabytes(self) -> float:
        with suppress(psutil.NoSuchProcess):
            return self._popen.memory_info().rss / 1e6
        return 0

    def kill(self) -> None:
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def end(self) -> None:
        self.kill()
        self._pipe.shutdown()
        self._popen.communicate()


def serve() -> None:
    """The other process: answer calls until the parent closes the pipe, or dies."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a rule prints must not be taken for a reply
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), replies:
        while True:
            seconds, function, arguments = pickle.load(sys.stdin.buffer)
            if seconds:
                faulthandler.dump_traceback_later(seconds, exit=True)
            result = function(*arguments)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(result, replies)
            replies.flush()
