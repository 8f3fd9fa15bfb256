"""The state of one exchange with a model, and what each of its turns does to it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ... import Analysis
from ...serialize.tokens import estimate_tokens
from ..tools import TOOLS, Reply, call
from .proposals import Verdict, verdicts

Message = dict[str, Any]
"""In the form of the chat completions API, as are tool definitions."""

MOST_CALLS = 8
"""Calls answered in one turn."""


class Call(NamedTuple):
    name: str
    arguments: str
    """JSON, if the model wrote it well."""
    id: str | None = None


class Turn(NamedTuple):
    """What a model said."""

    text: str = ""
    calls: Sequence[Call] = ()
    tokens: tuple[int, int] | None = None
    """Read and written, where the endpoint counts them."""
    cut_short: bool = False


class Transport(Protocol):
    def __call__(self, messages: Sequence[Message], tools: Sequence[Message], most_tokens: int) -> Turn:
        """The model's next turn, of at most so many tokens."""


@dataclass
class Usage:
    turns: int = 0
    tokens_sent: int = 0
    """Over all turns, each of which repeats the tool definitions and the turns before it."""
    tokens_received: int = 0
    estimated: bool = False
    """Whether the endpoint left some tokens uncounted, so that a cautious estimate stands in."""
    cells: int = 0
    """Cells sent beyond the summary."""


@dataclass(frozen=True)
class Answer:
    text: str | None
    """None where a cap was reached first."""
    checks: tuple[Verdict, ...]
    """One for each formula that the text proposes."""
    usage: Usage
    stopped: str | None = None
    """Why there is no text, or only a part of it."""
    messages: tuple[Message, ...] = field(default=(), repr=False)

    @property
    def ok(self) -> bool:
        return self.stopped is None and all(verdict.ok for verdict in self.checks)


@dataclass
class Conversation:
    """Plain data, so that it can be stored between turns."""

    messages: list[Message]
    tools: list[Message]
    usage: Usage = field(default_factory=Usage)
    objections: list[str] = field(default_factory=list)
    """The reports of failed checks that the model has seen."""

    def next_tokens(self) -> int:
        """An estimate of what the next request holds."""
        return sum(map(_tokens, self.messages)) + sum(estimate_tokens(_compact(tool)) for tool in self.tools)

    def receive(self, analysis: Analysis, turn: Turn, *, last: bool = False) -> Answer | None:
        """Take in a turn. Unless it is the answer, what the model must hear next is added to the messages."""
        ids = [made.id or f"call_{len(self.messages)}_{at}" for at, made in enumerate(turn.calls)]
        said: Message = {"role": "assistant", "content": turn.text}
        if turn.calls:
            said["tool_calls"] = [_echo(made, key) for made, key in zip(turn.calls, ids, strict=True)]
        self._count(turn.tokens or (self.next_tokens(), _tokens(said)), estimated=turn.tokens is None)
        self.messages.append(said)
        if last and (turn.calls or not turn.text.strip()):
            return None
        if turn.calls:
            self._run(analysis, turn.calls, ids)
        elif not turn.text.strip():
            self.tell("Your reply was empty. Answer the question.")
        else:
            checks = verdicts(analysis, turn.text)
            unheard = [verdict.report for verdict in checks if not verdict.ok and verdict.report not in self.objections]
            if last or turn.cut_short or not unheard:
                stopped = "the model's reply reached its limit of tokens" if turn.cut_short else None
                return Answer(turn.text.strip(), tuple(checks), self.usage, stopped, tuple(self.messages))
            self.objections += unheard
            self.tell(
                "\n".join(["Check:", *unheard, "Answer again, with the formula mended or, if it is right, unchanged."])
            )
        return None

    def tell(self, text: str) -> None:
        self.messages.append({"role": "user", "content": text})

    def _run(self, analysis: Analysis, calls: Sequence[Call], ids: Sequence[str]) -> None:
        names = [tool["function"]["name"] for tool in self.tools]
        offered = [tool for tool in TOOLS if tool.name in names]
        refusal = Reply(f"error: at most {MOST_CALLS} calls in a turn")
        for at, (made, key) in enumerate(zip(calls, ids, strict=True)):
            reply = call(offered, analysis, made.name, made.arguments) if at < MOST_CALLS else refusal
            self.usage.cells += reply.cells
            self.messages.append({"role": "tool", "tool_call_id": key, "content": reply.text})

    def _count(self, tokens: tuple[int, int], estimated: bool) -> None:
        self.usage.turns += 1
        self.usage.tokens_sent += tokens[0]
        self.usage.tokens_received += tokens[1]
        self.usage.estimated |= estimated


def _echo(made: Call, key: str) -> Message:
    """Some servers refuse a history whose arguments are not a JSON object, so such arguments are not repeated."""
    try:
        is_object = isinstance(json.loads(made.arguments), dict)
    except (ValueError, RecursionError):
        is_object = False
    return {
        "id": key,
        "type": "function",
        "function": {"name": made.name, "arguments": made.arguments if is_object else "{}"},
    }


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def _tokens(message: Message) -> int:
    calls = [made["function"] for made in message.get("tool_calls", ())]
    return estimate_tokens(message["role"] + message["content"] + "".join(map(_compact, calls)))
