"""A model behind an OpenAI-compatible endpoint. This is the only module that opens a connection."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from .conversation import Call, Message, Turn

OPENAI = "https://api.openai.com/v1"

TIMEOUT = 120.0
"""Seconds for one request."""

RETRIES = 3
"""After a rate limit, a time-out or a server's error. The SDK waits longer each time, and honours Retry-After."""

LONGEST_COMPLAINT = 300
"""Characters of a server's error message. Some are whole web pages."""


class AskError(Exception):
    """The question could not be put. The message is one line that names the cause."""


class Endpoint:
    """`url` alone gets no key; `key` alone goes to OpenAI. Nothing is taken from the environment."""

    def __init__(
        self,
        model: str,
        *,
        url: str | None = None,
        key: str | None = None,
        timeout: float = TIMEOUT,
        retries: int = RETRIES,
    ) -> None:
        if not model or not (url or key):
            raise AskError("name a model, and an endpoint or a key; nothing is sent until then")
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise AskError("the key has a space at its end, a line break or a character that is not ASCII")
        try:
            import openai
        except ImportError:
            raise AskError("asking needs the openai package: pip install 'sheetlattice[ask]'") from None
        self.model, self._key, url = model, key, url or OPENAI
        self._host = _host(url)
        # The SDK adds these headers from the environment, where they were set for some other endpoint.
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")]
        ambient = [name for name in (*custom, "OpenAI-Organization", "OpenAI-Project") if name]
        self._headers: dict[str, Any] = {name: openai.omit for name in ambient if name.lower() != "authorization"}
        self._headers["Authorization"] = f"Bearer {key}" if key else openai.omit
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def __call__(self, messages: Sequence[Message], tools: Sequence[Message], most_tokens: int) -> Turn:
        import openai

        request: dict[str, Any] = {"model": self.model, "messages": messages, "max_completion_tokens": most_tokens}
        if tools:
            request["tools"] = tools
        try:
            response = self._client.chat.completions.with_raw_response.create(**request, extra_headers=self._headers)
        except openai.APITimeoutError:
            raise AskError(f"{self._host} did not answer in time") from None
        except openai.APIConnectionError as error:
            raise AskError(f"cannot reach {self._host}: {self._complaint(error.__cause__ or error)}") from None
        except openai.APIStatusError as error:
            said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            raise AskError(f"{self._host} answered {error.status_code}: {self._complaint(said)}") from None
        try:
            return _turn(json.loads(response.text))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise AskError(f"{self._host} sent no chat completion: {self._complaint(response.text)}") from None

    def _complaint(self, said: object) -> str:
        text = " ".join(str(said).split())
        return (text.replace(self._key, "[key]") if self._key else text)[:LONGEST_COMPLAINT]


def _host(url: str) -> str:
    """For messages, without any password that the address holds."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    except ValueError:
        pass
    raise AskError("the endpoint is not an address such as http://localhost:8080/v1")


def _turn(completion: Any) -> Turn:
    """Servers differ in what they leave out, and some send arguments as an object or content in parts."""
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    content = choice["message"].get("content") or choice["message"].get("refusal") or ""
    calls = []
    for made in choice["message"].get("tool_calls") or ():
        function = made.get("function") or {}
        arguments = function.get("arguments") or "{}"
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        calls.append(Call(str(function.get("name") or "unnamed"), text, made.get("id")))
    sent, received = usage.get("prompt_tokens"), usage.get("completion_tokens")
    return Turn(
        content if isinstance(content, str) else "".join(part.get("text", "") for part in content),
        calls,
        (int(sent), int(received or 0)) if sent else None,
        choice.get("finish_reason") == "length",
    )
