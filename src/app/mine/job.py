"""One run: hash the files, analyse those that the study lacks, and store each as it finishes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from .folder import SUFFIXES, Folder
from .records import Records, failure
from .sandbox import Limits
from .study import StudyError, open_study
from .workers import Workers, cluster_workers, local_workers

QUEUED = 2
"""Workbooks in hand for each slot: one at work and one waiting, so that memory does not grow with the folder."""

Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Wraps the items of a step, given its name and their number, to show progress."""


class Outcome(NamedTuple):
    files: int
    analysed: int
    """The workbooks that this run added. The other files were duplicates, or in the study already."""
    statuses: dict[str, int]
    """How many of the study's workbooks have each status."""


def mine(
    folder: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    limits: Limits | None = None,
    retry: bool = False,
    track: Track = lambda items, step, count: items,
) -> Outcome:
    """Add every workbook under `folder` to the study at `output`. With `retry`, its failures are tried again."""
    limits, found = limits or Limits(), Folder(Path(folder))
    if not found.root.is_dir():
        raise StudyError(f"{folder} is not a folder")
    if Path(output).suffix.lower() in SUFFIXES:
        raise StudyError(f"{output} is a workbook's name; a study is an SQLite file, such as study.sqlite")
    if not (paths := sorted(found.listing())):
        raise StudyError(f"no workbooks in {folder}")
    pool = cluster_workers(scheduler, limits) if scheduler else local_workers(jobs or _cores(), limits)
    with pool as workers, open_study(Path(output)) as study:
        for path in track(paths, "hashing", len(paths)):
            found.add(path)
        study.forget(found.contents.keys() if retry else ())
        known = study.workbooks() & found.contents.keys()
        study.add_files({"path": path, "workbook": key} for key in sorted(known) for path in found.contents[key].paths)
        # Largest first, so that the run does not end with one core at work.
        wanted = sorted(found.contents.keys() - known, key=lambda key: (-found.contents[key].size, key))
        analysed = 0
        for key, records in track(_analysed(found, wanted, workers, limits), "analysing", len(wanted)):
            study.add_workbook(key, found.contents[key].size, found.contents[key].paths, records)
            analysed += 1
        study.add_files({"path": path, "cause": cause} for path, cause in found.unopened.items())
        return Outcome(len(paths), analysed, study.statuses())


def _cores() -> int:
    """Those that this process may use, where the system can say."""
    return len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count() or 1


def _analysed(folder: Folder, wanted: list[str], workers: Workers, limits: Limits) -> Iterator[tuple[str, Records]]:
    pending: dict[Future[Records], str] = {}

    def finished() -> Iterator[tuple[str, Records]]:
        for future in wait(pending, return_when=FIRST_COMPLETED).done:
            try:
                records = future.result()
            except Exception as error:  # no fault of the workbook's, so it gets no row
                raise StudyError(f"the workers failed ({type(error).__name__}: {error}); run again to resume") from None
            yield pending.pop(future), records

    for key in wanted:
        if folder.contents[key].size > limits.megabytes * 1e6:
            yield key, failure("memory", f"the file is larger than {limits.megabytes:,} MB")
        elif (data := folder.read(key)) is not None:
            pending[workers.submit(data)] = key
        while len(pending) >= QUEUED * workers.slots():
            yield from finished()
    while pending:
        yield from finished()
