"""An OpenAI-compatible endpoint on loopback that plays a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = "silence"
"""A step that never answers."""


def says(text, finish="stop", **rest):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish}], **rest}


def calls(name, arguments, **rest):
    made = {"id": "c1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return 200, {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [made]}}], **rest}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        step = server.script[min(len(server.requests), len(server.script)) - 1]
        if step == SILENCE:
            server.closing.wait()
            return
        status, body = step
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Location", server.url + "/elsewhere")
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def scripted(*script):
    """Each step is a status and a body, and the last repeats. The server has `url`, `requests` and `headers`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.headers, server.closing = script, [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
