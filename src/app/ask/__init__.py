"""Putting a question about a workbook to a language model: the summary first, and then only what it asks for."""

from .conversation import Answer, Call, Conversation, Transport, Turn, Usage
from .endpoint import AskError, Endpoint
from .loop import MOST_TOKENS, MOST_TURNS, ask, converse
from .opening import open_conversation

__all__ = [
    "MOST_TOKENS",
    "MOST_TURNS",
    "Answer",
    "AskError",
    "Call",
    "Conversation",
    "Endpoint",
    "Transport",
    "Turn",
    "Usage",
    "ask",
    "converse",
    "open_conversation",
]
