"""The interpreter settings that an analysis needs while it works."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

FRAMES = 50_000
"""Formulas, names and computed references each have a limit on nesting. Their product fits in this."""


@contextmanager
def room() -> Iterator[None]:
    """Pause the cycle collector, which would rescan each new tree many times for nothing, and allow deep nesting."""
    collecting, frames = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    sys.setrecursionlimit(max(frames, FRAMES))
    try:
        yield
    finally:
        if frames < FRAMES:
            sys.setrecursionlimit(frames)
        if collecting:
            gc.enable()
