"""The interpreter settings that an analysis needs while it works."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

FRAMES = 50_000
"""Formulas, names and computed references each have a limit on nesting. Their product fits in this."""

MANY_OBJECTS = 2_000
"""Scanning fewer new objects than this takes under a millisecond."""


@contextmanager
def room(lasting: bool = False) -> Iterator[None]:
    """Pause the cycle collector, which would rescan each new tree many times for nothing, and allow deep nesting.

    `lasting` is for work that makes no reference cycles, as a test checks. What it leaves alive goes straight to the
    oldest generation, which spares the collector three scans that could free nothing.
    """
    collecting, frames = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    if lasting and collecting:
        gc.collect(0)  # the caller's own recent garbage must not be aged with our results
    sys.setrecursionlimit(max(frames, FRAMES))
    try:
        yield
    finally:
        if frames < FRAMES:
            sys.setrecursionlimit(frames)
        if collecting:
            if lasting and gc.get_count()[0] > MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
            gc.enable()
