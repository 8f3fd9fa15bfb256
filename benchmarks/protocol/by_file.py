"""The transport for a model with no endpoint: each request is shown as text, and each turn comes back as JSON."""

import json

from sheetlattice.app.ask import Call, Turn

from .trials import Waiting

LONGEST_PRINTED = 20_000
"""Characters. More go to a file."""

CALLS = '{"calls": [{"name": "TOOL", "arguments": {...}}]}'
ANSWER = '{"answer": "TEXT"}'


def unseen(trial):
    """The messages since the model last spoke, and before its first turn the tool definitions too."""
    if trial.done:
        return "[done]"
    messages, tools = trial.conversation.messages, trial.conversation.tools
    start = max((at + 1 for at, message in enumerate(messages) if message["role"] == "assistant"), default=0)
    parts = [f"[{message['role']}]\n{message['content']}" for message in messages[start:]]
    if tools and not start:
        parts.insert(1, "[tools]\n" + "\n".join(json.dumps(tool["function"], separators=(",", ":")) for tool in tools))
    text = "\n\n".join([*parts, f"[reply with {f'{CALLS} or ' * bool(tools)}{ANSWER}]"])
    if len(text) <= LONGEST_PRINTED:
        return text
    path = trial.path.with_suffix(".txt").resolve()
    path.write_text(text, encoding="utf-8")
    return f"[read all {len(text.splitlines())} lines of {path}]"


def one_turn(reply):
    """A transport that says this and then waits."""
    try:
        said = json.loads(reply, strict=False)
        calls = [Call(made["name"], json.dumps(made.get("arguments", {}))) for made in said.get("calls", ())]
        turns = [Turn("" if calls else str(said["answer"]), calls)]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SystemExit(f"the reply is not {CALLS} or {ANSWER} ({error!r}); nothing was recorded") from None

    def transport(messages, tools, most_tokens):
        if not turns:
            raise Waiting
        return turns.pop()

    return transport
