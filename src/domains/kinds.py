"""The kinds of thing that a cell can hold, as bits, so that a set of them is one integer."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from ..formula import ErrorValue

NUMBER: Final = 1
FILLED_TEXT: Final = 2
EMPTY_TEXT: Final = 4
TRUE: Final = 8
FALSE: Final = 16
BLANK: Final = 32
OVERFLOW: Final = 64
"""A #NUM! that only a result beyond 1.8E308 gives. It is kept apart because few models come near one."""
UNKNOWN: Final = 128
"""Not a kind but a mark: something that was not understood has gone into this value."""
WIDENED: Final = 256
"""A mark too: bounds were given up to end a recurrence or a cycle."""
ERROR: Final = {error: 512 << place for place, error in enumerate(ErrorValue)}

NULL: Final = ERROR[ErrorValue.NULL]
DIV0: Final = ERROR[ErrorValue.DIV0]
VALUE: Final = ERROR[ErrorValue.VALUE]
REF: Final = ERROR[ErrorValue.REF]
NAME: Final = ERROR[ErrorValue.NAME]
NUM: Final = ERROR[ErrorValue.NUM]
NA: Final = ERROR[ErrorValue.NA]
SPILL: Final = ERROR[ErrorValue.SPILL]
CALC: Final = ERROR[ErrorValue.CALC]

TEXT: Final = FILLED_TEXT | EMPTY_TEXT
BOOLEAN: Final = TRUE | FALSE
PROPER: Final = NUMBER | TEXT | BOOLEAN | BLANK
"""Everything that is not an error."""
ERRORS: Final = OVERFLOW | sum(ERROR.values())
MARKS: Final = UNKNOWN | WIDENED
CARRIED: Final = ERRORS | MARKS
"""What passes from an operand to the result."""

BY_NAME: Final[dict[str, int]] = {
    "number": NUMBER,
    "text": TEXT,
    "boolean": BOOLEAN,
    "blank": BLANK,
    **{error.value: bit for error, bit in ERROR.items()},
}


@lru_cache(maxsize=1024)
def names(kinds: int) -> frozenset[str]:
    """`"number"`, `"text"`, `"boolean"`, `"blank"` and error codes."""
    if kinds & OVERFLOW:
        kinds |= NUM
    return frozenset([name for name, bits in BY_NAME.items() if kinds & bits])
