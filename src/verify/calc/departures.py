"""Where the `formulas` library is known to depart from Excel. A cell that meets one of these is not computed.

That keeps wrong values from users, and keeps generated workbooks from blaming the analysis for the library's
mistakes. No rule of the analysis is ever widened to admit one. Each entry's example is run as a test, so an entry
that a later version of the library has made needless is noticed.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ...domains.functions import Role, function
from ...formula import ErrorValue, Scalar

Values = Sequence[Scalar | None]


class Call:
    """A call that the library has answered. Each argument is the list of its values."""

    def __init__(self, name: str, arguments: Sequence[Values], result: Values) -> None:
        self.name, self.arguments, self.result = name, arguments, result

    @cached_property
    def given(self) -> set[tuple[type, Scalar | None]]:
        """With their types, because Python takes TRUE for 1."""
        return {(type(value), value) for values in self.arguments for value in values}

    def has(self, kind: type) -> bool:
        return any(found is kind for found, _ in self.given)

    def texts(self, *roles: Role) -> list[str]:
        return [value for value in self.taken(*roles) if isinstance(value, str)]

    def taken(self, *roles: Role) -> Values:
        """The values of the arguments that have one of these roles, or of all."""
        row = function(self.name)
        default = Role.TEXT if self.name == "&" else Role.VALUE if self.name in _COMPARISONS else Role.NUMBER
        places = [p for p in range(len(self.arguments)) if not roles or (row.role(p) if row else default) in roles]
        return [value for place in places for value in self.arguments[place]]

    def numbers(self, place: int) -> list[float]:
        """One argument's values, as far as they can be taken as numbers."""
        values = self.arguments[place] if place < len(self.arguments) else ()
        return [float(v or 0) for v in values if not isinstance(v, str | ErrorValue) or _is_numeral(v)]  # type: ignore[arg-type]


class Departure(NamedTuple):
    names: Sequence[str]
    """The functions and operators concerned, or none for all."""
    what: str
    example: str
    """With A1 blank, A2 the text "5" and A3 TRUE."""
    excel: Scalar
    applies: Callable[[Call], object]
    mended_in: tuple[str, str] | None = None
    """A package and the version that mends it, where some supported Python cannot have that version."""


_COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
_CRITERIA = ("COUNTIF", "COUNTIFS", "SUMIF", "SUMIFS", "AVERAGEIF", "AVERAGEIFS", "MAXIFS", "MINIFS")
_PLAIN_NUMBER = re.compile(r" *-?\d+(\.\d+)? *")


def _is_numeral(value: Scalar | None) -> bool:
    try:
        return isinstance(value, str) and float(value) is not None
    except ValueError:
        return False


def _own_failure(call: Call) -> bool:
    caused = call.has(str) or (ErrorValue, ErrorValue.VALUE) in call.given or call.name == "CHOOSE"
    return ErrorValue.VALUE in call.result and not caused


def _other_error(call: Call) -> bool:
    errors = {value for kind, value in call.given if kind is ErrorValue}
    if errors and not all(map(_is_numeral, call.texts(Role.NUMBER))):  # Excel coerces before it looks at a range
        return errors != {ErrorValue.VALUE}
    row = function(call.name)
    absorbs = row is not None and any(role.absorbs or role is Role.BRANCH for role in row.parameters)
    passed = set(call.taken(*[role for role in Role if role.single and not role.absorbs])) & errors
    return bool(passed if absorbs else errors) and len(call.result) == 1 and {*call.result} != errors


def _unmapped(call: Call) -> bool:
    row = function(call.name)
    sizes = [len(values) for place, values in enumerate(call.arguments) if row and row.role(place).single]
    return len(call.result) < max(sizes, default=0)


def _odd_text(call: Call) -> bool:
    texts = call.texts(Role.NUMBER, Role.STRICT_NUMBER) if call.name != "VALUE" else call.texts()
    return any((_is_numeral(text) or re.search(r"\d", text)) and not _PLAIN_NUMBER.fullmatch(text) for text in texts)


def _nearly_equal(call: Call) -> bool:
    sign = -1 if call.name == "+" else 1
    a, b = call.numbers(0), [sign * number for number in call.numbers(1)]
    pairs = zip(a, b, strict=True) if len(a) == len(b) else ((x, y) for x in a for y in b)
    return any(x != y and math.isclose(x, y, rel_tol=1e-14) for x, y in pairs)


def _subtle_criterion(call: Call) -> bool:
    """All but plain words and comparisons with a number, over ranges of plain numbers, words and blanks."""
    cells, criteria = call.taken(Role.CELLS, Role.TABLE), call.taken(Role.ANYTHING)
    for criterion in criteria:
        if isinstance(criterion, str):
            if not re.fullmatch(r"[^<>=*?~][^*?~]*|(<>|[<>]=?|=)-?[\d.]+|=[^*?~]+", criterion):
                return True
            if criterion.startswith("<>") and any(type(cell) is not float for cell in cells):
                return True
        elif type(criterion) is not float:
            return True
    words = all(
        isinstance(criterion, str) and not re.search(r"\d|true|false|#", criterion.lower()) for criterion in criteria
    )
    return any(
        isinstance(cell, ErrorValue) or (not words and (type(cell) is bool or _is_numeral(cell))) for cell in cells
    )


def _long_number(call: Call) -> bool:
    numbers = [value for value in call.taken(Role.TEXT, Role.ARRAY) if type(value) is float]
    return any(float(f"{number:.15g}") != number or (number and not 1e-4 <= abs(number) < 1e15) for number in numbers)


DEPARTURES: Sequence[Departure] = (
    Departure((), "gives #VALUE! where its own code fails", "=1E200^2", ErrorValue.NUM, _own_failure),
    Departure((), "loses an error, or picks another", "=EFFECT(NA(),5)", ErrorValue.NA, _other_error),
    Departure((), "reads text as Python does", '="1_0"+1', ErrorValue.VALUE, _odd_text),
    Departure(
        (),
        "takes a numeral in a range, or given to ISNUMBER, for a number",
        "=ISNUMBER(A2)",
        False,
        lambda c: (
            any(map(_is_numeral, c.texts(Role.NUMBERS, Role.VALUES, Role.ARRAY)))
            or (c.name in ("ISNUMBER", "COUNT") and any(map(_is_numeral, c.texts())))
        ),
    ),
    Departure(
        (),
        'writes a blank as "empty"',
        '=TEXTJOIN(A1,TRUE,"a","b")',
        "ab",
        lambda c: any(isinstance(text, str) and "empty" in text.lower() for text in c.result) and c.has(type(None)),
    ),
    Departure(
        ("&", "CONCAT", "CONCATENATE", "TEXTJOIN", "LEN", "LEFT", "RIGHT", "MID"),
        "writes 17 digits",
        '=1/3&""',
        "0.333333333333333",
        _long_number,
    ),
    Departure((*_COMPARISONS, "+", "-"), "works to 17 digits", "=0.1+0.2=0.3", True, _nearly_equal),
    Departure(
        (*_COMPARISONS, "SWITCH"),
        "never takes a blank for FALSE",
        "=A1=FALSE",
        True,
        lambda c: c.has(bool) and c.has(type(None)),
    ),
    Departure(
        ("^", "POWER"),
        "has powers of zero",
        "=0^0",
        ErrorValue.NUM,
        lambda c: 0 in c.numbers(0) and min(c.numbers(1), default=1) <= 0,
    ),
    Departure(_CRITERIA, "matches criteria otherwise", '=COUNTIF(A1:A3,"<>0")', 3.0, _subtle_criterion),
    Departure(
        ("VLOOKUP", "HLOOKUP"),
        "counts an index below 1 from the end",
        "=VLOOKUP(1,{1,2},0,FALSE)",
        ErrorValue.VALUE,
        lambda c: min(c.numbers(2), default=0) < 1,
    ),
    Departure(("PRODUCT",), "gives 1 for no numbers", "=PRODUCT(A1)", 0.0, lambda c: not c.has(float)),
    Departure(
        ("IFS", "SWITCH"),
        "makes 0 of a blank",
        "=ISBLANK(_xlfn.IFS(TRUE,A1))",
        True,
        lambda c: c.has(type(None)) and 0 in c.result,
    ),
    Departure(
        ("FLOOR.MATH", "FLOOR.PRECISE", "CEILING.PRECISE", "ISO.CEILING"),
        "loses the sign",
        "=_xlfn.FLOOR.MATH(-10)",
        -10.0,
        lambda c: min(c.numbers(0), default=0) < 0,
    ),
    Departure(
        ("NPER",),
        "has another formula without interest",
        "=NPER(0,3,100,23)",
        -41.0,
        lambda c: 0 in c.numbers(0),
        mended_in=("numpy-financial", "1.1"),
    ),
    Departure(("PRODUCT",), "multiplies by a FALSE in a range", "=PRODUCT({2,FALSE})", 2.0, lambda c: c.has(bool)),
    Departure(
        ("INDEX",),
        "takes one element for index 0",
        "=SUM(INDEX({1;2},0))",
        3.0,
        lambda c: 0 in (*c.numbers(1), *c.numbers(2)),
    ),
    Departure(
        (),
        "does not map some functions over an array",
        '=SUMPRODUCT(IF({TRUE,FALSE},VALUE({"1","a"}),0))',
        1.0,
        _unmapped,
    ),
    Departure(("N",), "keeps a boolean", "=N(A3)", 1.0, lambda c: c.has(bool)),
    Departure(
        ("AND", "OR", "XOR"), "refuses text", '=OR("TRUE")', True, lambda c: ErrorValue.VALUE in c.result and c.has(str)
    ),
    Departure(("COUNT",), "refuses text", '=COUNT("a")', 0.0, lambda c: ErrorValue.VALUE in c.result),
    Departure(
        ("SEARCH",),
        "has no wildcards, and refuses numbers",
        '=SEARCH("?","ab")',
        1.0,
        lambda c: any(type(v) is not str or re.search("[*?~]", v) for v in c.arguments[0]) or len(c.texts()) < 2,
    ),
    Departure(
        ("SUBSTITUTE",), "finds empty text", '=SUBSTITUTE("a","","b")', "a", lambda c: {"", None} & {*c.arguments[1]}
    ),
    Departure(
        ("REPT",),
        "repeats less than never",
        '=REPT("a",-1)',
        ErrorValue.VALUE,
        lambda c: min(c.numbers(1), default=0) < 0,
    ),
    Departure(
        ("DEC2BIN", "DEC2OCT", "DEC2HEX"),
        "refuses places for a negative number",
        "=DEC2BIN(-25,1)",
        "1111100111",
        lambda c: min(c.numbers(0), default=0) < 0,
    ),
    Departure(
        ("TEXT",),
        "misreads sections, General and dates given as text",
        '=TEXT(12,"0_);(0)")',
        "12 ",
        lambda c: (
            any(re.search(r"[;_*\[]|general", str(code), re.IGNORECASE) for code in c.arguments[1])
            or c.texts(Role.VALUE)
        ),
    ),
    Departure(
        (
            "ACCRINT",
            "VDB",
            "ODDLPRICE",
            "ODDLYIELD",
            "LINEST",
            "LOGEST",
            "FREQUENCY",
            "SORT",
            "TEXTAFTER",
            "TEXTBEFORE",
        ),
        "is wrong on ordinary arguments",
        "=ACCRINT(39512,39691,39569,0.1,1000,2,0,FALSE)",
        15.555555555555555,
        lambda _: True,
    ),
)


@cache
def departures_of(name: str) -> list[Departure]:
    return [departure for departure in DEPARTURES if not departure.names or name in departure.names]
