"""Whether a typed number is a calculated one, rounded; and how unlikely that is to be chance."""

from __future__ import annotations

import numpy as np

from .replay import Numbers

MOST_DECIMALS = 8
"""A number with more was pasted and not typed, and is compared to this many."""
ROUNDING_DRIFT = 0.002
"""Rounded parts may miss their rounded total by a unit of the last place, if that is at most this share of it."""

_SCALES = 10.0 ** np.arange(MOST_DECIMALS + 1)


def agreeing_digits(typed: Numbers, calculated: Numbers) -> Numbers:
    """How many significant digits of each typed number the calculation gives: 0 for a zero, and -1 where it differs.

    A match of d digits happens by chance about once in 10**d.
    """
    digits = np.full(len(typed), -1.0)
    miss, size = abs(typed - calculated), abs(typed)
    digits[(size == 0) & (miss < 1e-9)] = 0
    near = ((miss <= 1.001) & (2 * miss <= size) & (size > 0)).nonzero()[0]
    # Most pairs fail here: the typed number has digits finer than the miss.
    units = size[near] * _SCALES[(-np.log10(miss[near] / 1.001 + 1e-12)).astype(np.intp).clip(0, MOST_DECIMALS)]
    near = near[(abs(units - units.round()) < 1e-6) | (miss[near] < 1 / _SCALES[-1])]
    if not len(near):
        return digits
    miss, size = miss[near], size[near]
    scaled = size[:, None] * _SCALES
    whole = abs(scaled - scaled.round()) < 1e-6
    whole[:, -1] = True
    unit = 1 / _SCALES[whole.argmax(axis=1)]
    allowed = 1.001 * np.where(unit <= ROUNDING_DRIFT * size, unit, unit / 2)
    # Round numbers meet often, so their trailing zeros are no evidence.
    zeros = (np.round(size / unit)[:, None] % _SCALES == 0).sum(axis=1) - 1
    digits[near] = np.where(miss <= allowed, np.log10(1 + size / unit / _SCALES[zeros]), -1.0)
    return digits
