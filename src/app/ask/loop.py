"""The turns of a conversation, up to an answer or a cap."""

from __future__ import annotations

from ... import Analysis, analyze
from ...workbook import WorkbookSource
from .conversation import Answer, Conversation, Transport
from .endpoint import AskError
from .opening import open_conversation

MOST_TURNS = 10
"""Most questions take two or three."""

MOST_TOKENS = 100_000
"""Sent and received over all turns."""

LONGEST_TURN = 16_000
"""Tokens that a model may write at once. Many endpoints refuse a higher limit."""

SHORTEST_TURN = 100
"""A request is not worth sending with less room than this for the reply."""

LAST_TURN = "This is your last turn. Answer now, without tools."


def ask(
    book: Analysis | WorkbookSource,
    question: str,
    model: Transport,
    *,
    max_turns: int = MOST_TURNS,
    max_tokens: int = MOST_TOKENS,
) -> Answer:
    """Have a model, usually an `Endpoint`, answer a question. Raises AskError where the endpoint fails."""
    if not question.strip():
        raise AskError("the question is empty")
    analysis = book if isinstance(book, Analysis) else analyze(book)
    return converse(analysis, open_conversation(analysis, question), model, max_turns, max_tokens)


def converse(
    analysis: Analysis,
    conversation: Conversation,
    model: Transport,
    max_turns: int = MOST_TURNS,
    max_tokens: int = MOST_TOKENS,
) -> Answer:
    """Go on from wherever the conversation stands. No request is sent that could pass `max_tokens`."""
    usage, stopped = conversation.usage, f"no answer within the cap of {max_turns} turns"
    while usage.turns < max_turns:
        last = usage.turns == max_turns - 1
        if last and conversation.messages[-1]["role"] == "tool":
            conversation.tell(LAST_TURN)
        room = max_tokens - usage.tokens_sent - usage.tokens_received - conversation.next_tokens()
        if room < SHORTEST_TURN:
            stopped = f"no answer within the cap of {max_tokens} tokens"
            break
        turn = model(conversation.messages, conversation.tools, min(room, LONGEST_TURN))
        if answer := conversation.receive(analysis, turn, last=last):
            return answer
    return Answer(None, (), usage, stopped, tuple(conversation.messages))
