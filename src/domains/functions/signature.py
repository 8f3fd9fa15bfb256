"""A row of the function table: how a function takes its arguments, and what it can give."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum

from ..value import Value


class Role(Enum):
    """How an argument is taken. Lower case is one value, which an array formula maps over; upper case is a range."""

    NUMBER = "n"
    STRICT_NUMBER = "s"
    """A number, but a boolean, an empty argument or a range is refused, as in the old Analysis ToolPak."""
    STRICT_VALUE = "w"
    """Any value as it is, with the same refusals."""
    TEXT = "t"
    BOOLEAN = "b"
    VALUE = "v"
    """Any value as it is. An error becomes the result."""
    ANYTHING = "x"
    """Any value as it is, errors too, which do not become the result."""
    BRANCH = "p"
    """Perhaps not evaluated at all, and passed on as it is."""
    NUMBERS = "N"
    """The numbers of a range, or one value taken as a number. An error may become the result."""
    VALUES = "V"
    """The values of a range. An error may become the result."""
    ARRAY = "A"
    """The same, and the argument is calculated as an array even in a plain formula."""
    CELLS = "X"
    """The values of a range, errors too, which do not become the result."""
    ELEMENTS = "Y"
    """The same, and the argument is calculated as an array even in a plain formula."""
    TABLE = "L"
    """The same, but only some of the range is read."""
    REFERENCE = "R"
    """A place, whose cells are not read."""

    __hash__ = object.__hash__  # an Enum's own is written in Python

    def __init__(self, letter: str) -> None:
        self.single = letter in "nswtbvx"
        self.absorbs = letter in "xXYLR"
        self.strict = letter in "sw"
        self.numeric = letter in "ns"


class Family(StrEnum):
    """What an added domain may assume of a function for which it has no rule."""

    MAP = "map"
    FOLD = "fold"
    SELECT = "select"
    """Every number in the result is one of the arguments', or 0."""
    BRANCH = "branch"
    PREDICATE = "predicate"
    OPAQUE = "opaque"


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    parameters: tuple[Role, ...]
    required: int
    repeated: int
    """How many of the last parameters repeat, as a group."""
    result: Value
    """All that it can give from arguments that are not errors, its own errors included."""
    passes: int
    """The kinds that it can also give where an argument holds them."""
    array: bool
    """Whether the result can be an array."""
    family: Family
    volatile: bool
    random: bool
    """Whether two calls with the same arguments can differ within one calculation."""

    def accepts(self, count: int) -> bool:
        return count >= self.required and (self.repeated > 0 or count <= len(self.parameters))

    def roles(self, count: int) -> tuple[Role, ...]:
        """Those of a call with this many arguments."""
        return self.parameters[:count] if count <= len(self.parameters) else tuple(map(self.role, range(count)))

    def role(self, place: int) -> Role:
        if place < len(self.parameters):
            return self.parameters[place]
        if not self.repeated:
            return Role.VALUES
        return self.parameters[(place - len(self.parameters)) % self.repeated - self.repeated]
