"""An OpenAI-compatible server on loopback, whose answers a test decides."""

import json
import re
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SENTENCES = "Zorvex Holdings [[announced]] it on Monday.\nThe town of Quillmere [[reported]] another."
HANG_UP = object()
"""In place of an answer: close the connection without a word."""


@dataclass
class Asked:
    """One request."""

    agent: str
    body: dict
    headers: dict
    at: float = field(default_factory=time.monotonic)
    path: str = ""

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def text(self):
        """The window, for planning and coding."""
        found = re.search(r"<text>\n(.*)\n</text>", self.user, re.DOTALL)
        return found[1] if found else ""

    @property
    def wants_drafts(self):
        return self.agent == "planning" and '- "arguments"' in self.body["messages"][0]["content"]

    @property
    def wants_code(self):
        return self.agent == "planning" and "(Class, subject=" in self.body["messages"][0]["content"]

    @property
    def is_patch(self):
        return "Your last code for it failed" in self.user


@dataclass
class Raw:
    """An HTTP answer as it is. A `body` that is no string is sent as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)
    drip: float = 0
    """Seconds between pieces."""
    piece: int = 1
    """Bytes in a piece."""


def completion(content, finish_reason="stop", usage=None, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return Raw(
        200, {"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}
    )


def streamed(pieces, finish_reason="stop", usage=None, seconds=0, field="content"):
    """A completion as server-sent events, which take `seconds` to arrive."""
    chunks = [{"choices": [{"index": 0, "delta": {field: piece}}]} for piece in pieces]
    chunks += [
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]},
        {"choices": [], "usage": usage},
    ]
    lines = [json.dumps(chunk, ensure_ascii=False) for chunk in chunks] + (["[DONE]"] if finish_reason else [])
    body = ": processing\n\n" + "".join(f"data: {line}\n\n" for line in lines)
    return Raw(200, body, {"Content-Type": "text/event-stream"}, drip=20 * seconds / len(body), piece=20)


def error(status, message, headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def script(**by_agent):
    """Answer each agent with a value, a function of the request, or a list of those in turn (the last repeats)."""
    answers = {"retrieval": SENTENCES, "planning": "[]", "verification": "[]", **by_agent}

    def respond(asked):
        answer = answers[asked.agent]
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return answer(asked) if callable(answer) else answer

    return respond


class ModelServer(ThreadingHTTPServer):
    """`respond(asked)` returns the reply's text, or a `Raw`. Use it in a `with` block."""

    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, respond=None, port=0, remember=True):
        super().__init__(("127.0.0.1", port), _Handler)
        self.respond = respond or script()
        self.remember = remember
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def asked(self, agent):
        return [each for each in self.requests if each.agent == agent]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client that was killed is part of many tests
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        if len(sent) < int(self.headers["Content-Length"]):
            return
        asked = Asked(self.headers.get("X-Eventwire-Agent", ""), json.loads(sent), dict(self.headers), path=self.path)
        if self.server.remember:
            self.server.requests.append(asked)
        answer = self.server.respond(asked)
        if answer is HANG_UP:
            self.close_connection = True
            return
        if isinstance(answer, str):
            usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": len(answer) // 4 + 1}
            answer = completion(answer, usage=usage)
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body), **answer.headers}
        head = f"HTTP/1.1 {answer.status} X\r\n" + "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.wfile.write(head.encode() + b"\r\n" + (b"" if answer.drip else body))
        for at in range(0, len(body) if answer.drip else 0, answer.piece):
            time.sleep(answer.drip)
            self.wfile.write(body[at : at + answer.piece])

    def log_message(self, *_):
        pass
