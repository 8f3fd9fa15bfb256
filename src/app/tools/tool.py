"""What a tool is, and how a call is checked, run and capped."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ... import AddressError, FormulaError, WorkbookError
from ...analysis.query import QueryError
from ...analysis.room import room
from ...serialize.display import CUT, one_line
from ...serialize.tokens import estimate_tokens

MOST_REPLY_TOKENS = 4000
"""No reply is longer. It is sent again on each later turn, so a narrower request is nearly always cheaper."""

CUT_SHORT = f"{CUT} cut short; ask for less"

_SCHEMAS: dict[type, dict[str, Any]] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    list: {"type": "array", "items": {"type": "string"}},
}


class ToolError(ValueError):
    """A bad request. The message says how to mend it."""


class Reply(NamedTuple):
    text: str
    cells: int = 0
    """How many cells' contents it gives."""
    failed: bool = False


class Parameter(NamedTuple):
    name: str
    type: type = str
    """`str`, `int`, `bool`, or `list` for a list of strings."""
    required: bool = False

    def read(self, given: object) -> object:
        """Models often send a number as text, or one item for a list. What is meant is plain, so it is taken."""
        if self.type is list:
            return [Parameter(self.name).read(item) for item in (given if isinstance(given, list) else [given])]
        if type(given) is self.type:
            return given
        if self.type is str and type(given) in (int, float):
            return str(given)
        if self.type is int and (digits := str(given).removesuffix(".0")).isdecimal() and len(digits) < 10:
            return int(digits)
        if self.type is bool and given in ("true", "false"):
            return given == "true"
        raise ToolError(f"{self.name} takes the type {_SCHEMAS[self.type]['type']}, not {json.dumps(given)[:80]}")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    run: Callable[..., Reply]
    """Takes what `call` was given to work on, then the arguments by name."""

    @property
    def schema(self) -> dict[str, Any]:
        """JSON Schema."""
        schema = {"type": "object", "properties": {name: _SCHEMAS[kind] for name, kind, _ in self.parameters}}
        required = [parameter.name for parameter in self.parameters if parameter.required]
        return schema | {"required": required} if required else schema

    def arguments(self, given: str | Mapping[str, object]) -> dict[str, object]:
        """From an object or its JSON text. Null and empty values count as left out."""
        known = {parameter.name: parameter for parameter in self.parameters}
        usage = f"{self.name}({', '.join(name + '?' * (not found.required) for name, found in known.items())})"
        try:
            values = json.loads(given.strip() or "{}") if isinstance(given, str) else given
        except (ValueError, RecursionError) as error:
            raise ToolError(f"the arguments are not JSON ({error}); call {usage}") from None
        if not isinstance(values, Mapping):
            raise ToolError(f"the arguments are not an object; call {usage}")
        present = {name: value for name, value in values.items() if value not in (None, "", [])}
        if unknown := [name for name in present if name not in known]:
            raise ToolError(f"there is no argument {unknown[0]!r}; call {usage}")
        if missing := [name for name, found in known.items() if found.required and name not in present]:
            raise ToolError(f"{missing[0]} is missing; call {usage}")
        return {name: known[name].read(value) for name, value in present.items()}


@room()
def call(tools: Sequence[Tool], subject: object, name: str, arguments: str | Mapping[str, object]) -> Reply:
    """Run one of the tools, usually on an `Analysis`. A bad request is a reply too, and never raises."""
    try:
        tool = next((tool for tool in tools if tool.name == name), None)
        if tool is None:
            raise ToolError(f"there is no tool {name!r}; the tools are: {', '.join(t.name for t in tools) or 'none'}")
        reply = tool.run(subject, **tool.arguments(arguments))
    except (ToolError, QueryError, AddressError, FormulaError, WorkbookError) as error:
        reply = Reply(f"error: {one_line(str(error))}", failed=True)
    return reply._replace(text=capped(reply.text))


def capped(text: str) -> str:
    """Cut to the limit, at the end of a line where there is one."""
    if estimate_tokens(text) <= MOST_REPLY_TOKENS:
        return text
    allowed = MOST_REPLY_TOKENS - estimate_tokens(f"\n{CUT_SHORT}")
    while (tokens := estimate_tokens(text)) > allowed:
        text = text[: len(text) * allowed // tokens]
    whole_lines = text.rpartition("\n")[0]
    return f"{whole_lines if 2 * len(whole_lines) > len(text) else text}\n{CUT_SHORT}"
