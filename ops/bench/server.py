"""The simulated model: an OpenAI-compatible server that answers Eventwire and LangExtract from the same labels.

    python -m ops.bench.server LABELS SLOTS LATENCY SEED

It prints its port. `GET /calls` lists what it has answered.
"""

import asyncio
import itertools
import json
import math
import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from support.labels import Labels, read_lines
from support.model_server import Asked, completion

SLOW_ONE_IN = 20
SLOW_FACTOR = 10
SPREAD = 0.2
"""Of the logarithm of a `tail` latency."""


class Call(NamedTuple):
    agent: str
    start: float
    """When it got a slot, on the machine's monotonic clock."""
    seconds: float
    tokens: int
    """Of prompt and reply, at four characters each."""


def latencies(kind: str, seed: int) -> Iterator[float]:
    """Seconds for each call in turn. `kind` is a constant, or `tail:MEDIAN`.

    Every 20 calls of a tail hold exactly one slow call, so that no run is luckier in their number than another.
    """
    if not kind.startswith("tail:"):
        yield from itertools.repeat(float(kind))
    rng, median = random.Random(seed), float(kind.removeprefix("tail:"))
    while True:
        slow = rng.randrange(SLOW_ONE_IN)
        for place in range(SLOW_ONE_IN):
            yield median * (SLOW_FACTOR if place == slow else math.exp(rng.gauss(0, SPREAD)))


def answer_peer(labels: Labels, prompt: str) -> str:
    """In the order of the text, which is the order that LangExtract aligns best."""
    _, events = labels.find(prompt.rpartition("\nQ: ")[2].removesuffix("\nA: "))
    items = [
        {
            each["event_type"]: each["trigger"]["text"],
            f"{each['event_type']}_attributes": {
                role: [value["text"] for value in values] for role, values in each["arguments"].items()
            },
        }
        for each in sorted(events, key=lambda each: each["trigger"]["start"])
    ]
    return json.dumps({"extractions": items})


class Simulation:
    def __init__(self, labels: Labels, slots: int, delays: Iterator[float]) -> None:
        self._labels = labels
        self._slots = asyncio.Semaphore(slots)
        self._delays = delays
        self._calls: list[Call] = []

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().lower().split("\r\n")
                headers = dict(line.split(": ", 1) for line in lines)
                answer: Any = self._calls
                if first.startswith("post"):
                    request = json.loads(await reader.readexactly(int(headers["content-length"])))
                    answer = await self._complete(Asked(headers.get("x-eventwire-agent", "peer"), request, {}))
                body = json.dumps(answer).encode()
                head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write(head.encode() + body)
        writer.close()

    async def _complete(self, asked: Asked) -> object:
        async with self._slots:
            start, seconds = time.monotonic(), next(self._delays)
            reply = answer_peer(self._labels, asked.user) if asked.agent == "peer" else self._labels(asked)
            usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": len(reply) // 4 + 1}
            self._calls.append(Call(asked.agent, start, seconds, sum(usage.values())))
            await asyncio.sleep(start + seconds - time.monotonic())
        return completion(reply, usage=usage).body


async def serve(labels: str, slots: str, latency: str, seed: str) -> None:
    simulation = Simulation(Labels(read_lines(labels)), int(slots), latencies(latency, int(seed)))
    server = await asyncio.start_server(simulation.converse, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(*sys.argv[1:]))
