"""Excel's error values, and the exception for text that is not a formula."""

from enum import Enum


class ErrorValue(Enum):
    """An error that a cell can hold. It is never a `str`, so the text "#N/A" cannot pass for it."""

    NULL = "#NULL!"
    DIV0 = "#DIV/0!"
    VALUE = "#VALUE!"
    REF = "#REF!"
    NAME = "#NAME?"
    NUM = "#NUM!"
    NA = "#N/A"
    GETTING_DATA = "#GETTING_DATA"
    SPILL = "#SPILL!"
    CONNECT = "#CONNECT!"
    BLOCKED = "#BLOCKED!"
    UNKNOWN = "#UNKNOWN!"
    FIELD = "#FIELD!"
    CALC = "#CALC!"
    BUSY = "#BUSY!"
    EXTERNAL = "#EXTERNAL!"
    PYTHON = "#PYTHON!"
    TIMEOUT = "#TIMEOUT!"

    def __str__(self) -> str:
        return self.value


Scalar = float | str | bool | ErrorValue


class FormulaError(ValueError):
    """Text that is not a formula. `position` counts characters from 0."""

    def __init__(self, cause: str, position: int) -> None:
        super().__init__(cause, position)
        self.cause = cause
        self.position = position

    def __str__(self) -> str:
        return f"{self.cause} at character {self.position + 1}"
