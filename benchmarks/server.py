"""The simulated model: an OpenAI-compatible server that answers Eventwire and LangExtract from the same labels.

    python -m benchmarks.server LABELS SLOTS LATENCY SEED

It prints its port. `GET /calls` lists what it has answered.
"""

import asyncio
import json
import math
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from support.labels import Labels, compact, read_lines
from support.model_server import Asked, completion

from .corpus import confidences

FIRST_TOKEN = 0.5
PER_TOKEN = 0.002
"""Seconds of a `growing` latency."""
SPREAD = 0.2
"""Of its logarithm."""
STALL_ONE_IN = 20
STALL = 9.0
BURST = 0.05
"""Seconds between the writes of a streamed reply."""

Latency = Callable[[int], float]
"""The seconds that the next call takes, given the tokens of its reply."""


class Call(NamedTuple):
    agent: str
    start: float
    """When it got a slot, on the machine's monotonic clock."""
    seconds: float
    prompt_tokens: int
    reply_tokens: int
    """At four characters each."""


def latency_of(kind: str, seed: int) -> Latency:
    """`kind` is a constant, or `growing:SCALE`."""
    if not kind.startswith("growing:"):
        return lambda _: float(kind)
    scale, luck = float(kind.removeprefix("growing:")), _luck(random.Random(seed))

    def seconds(tokens: int) -> float:
        factor, stall = next(luck)
        return scale * (factor * (FIRST_TOKEN + PER_TOKEN * tokens) + stall)

    return seconds


def _luck(rng: random.Random) -> Iterator[tuple[float, float]]:
    """Every 20 calls hold exactly one that stalls, so that no run is luckier in their number than another."""
    while True:
        stalled = rng.randrange(STALL_ONE_IN)
        for place in range(STALL_ONE_IN):
            yield math.exp(rng.gauss(0, SPREAD)), STALL * (place == stalled)


def answer_peer(labels: Labels, asked: Asked) -> str:
    """In the order of the text, which is the order that LangExtract aligns best."""
    _, events = labels.find(asked.user.rpartition("\nQ: ")[2].removesuffix("\nA: "))
    required = _required_roles(asked.body) if events else {}
    items = []
    for event in sorted(events, key=lambda event: event["trigger"]["start"]):
        key = f"{event['event_type']}_attributes"
        filled = {role: [value["text"] for value in values] for role, values in event["arguments"].items()}
        empty = {role: [] for role in required.get(key, ())}
        items.append({event["event_type"]: event["trigger"]["text"], key: empty | filled})
    return compact({"extractions": items})


def _required_roles(request: dict[str, Any]) -> dict[str, list[str]]:
    """What a strict JSON schema makes a model write for each type, filled or not."""
    form = request.get("response_format", {}).get("json_schema")
    if not form:
        return {}
    variants = form["schema"]["properties"]["extractions"]["items"]["anyOf"]
    return {
        key: value["anyOf"][0]["required"]
        for variant in variants
        for key, value in variant["properties"].items()
        if key.endswith("_attributes")
    }


class Simulation:
    def __init__(self, labels: Labels, slots: int, latency: Latency) -> None:
        self._labels = labels
        self._slots = asyncio.Semaphore(slots)
        self._latency = latency
        self._calls: list[Call] = []

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().lower().split("\r\n")
                headers = dict(line.split(": ", 1) for line in lines)
                if first.startswith("post"):
                    request = json.loads(await reader.readexactly(int(headers["content-length"])))
                    await self._complete(Asked(headers.get("x-eventwire-agent", "peer"), request, {}), writer)
                else:
                    _send(writer, self._calls)
        writer.close()

    async def _complete(self, asked: Asked, writer: asyncio.StreamWriter) -> None:
        async with self._slots:
            start = time.monotonic()
            reply = answer_peer(self._labels, asked) if asked.agent == "peer" else self._labels(asked)
            usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": len(reply) // 4 + 1}
            seconds = self._latency(usage["completion_tokens"])
            self._calls.append(Call(asked.agent, start, seconds, *usage.values()))
            if asked.body.get("stream"):
                await _stream(writer, reply, usage, start, seconds)
            else:
                await asyncio.sleep(start + seconds - time.monotonic())
                _send(writer, completion(reply, usage=usage).body)


def _head(content_type: str, length: int) -> bytes:
    return f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\n\r\n".encode()


def _send(writer: asyncio.StreamWriter, answer: object) -> None:
    body = json.dumps(answer).encode()
    writer.write(_head("application/json", len(body)) + body)


async def _stream(writer: asyncio.StreamWriter, reply: str, usage: object, start: float, seconds: float) -> None:
    """One event for each token, as real servers send, so that a client that asks for a stream pays for it."""
    chunks: list[object] = [{"choices": [{"delta": {"content": reply[at : at + 4]}}]} for at in range(0, len(reply), 4)]
    chunks.append({"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": usage})
    events = [f"data: {data}\n\n".encode() for data in (*map(json.dumps, chunks), "[DONE]")]
    writer.write(_head("text/event-stream", sum(map(len, events))))
    bursts = max(1, round(seconds / BURST))
    for burst in range(bursts):
        await asyncio.sleep(start + seconds * (burst + 1) / bursts - time.monotonic())
        writer.write(b"".join(events[len(events) * burst // bursts : len(events) * (burst + 1) // bursts]))


async def serve(labels: str, slots: str, latency: str, seed: str) -> None:
    answers = Labels(read_lines(labels), drafts=True, confidences=confidences())
    simulation = Simulation(answers, int(slots), latency_of(latency, int(seed)))
    server = await asyncio.start_server(simulation.converse, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(*sys.argv[1:]))
