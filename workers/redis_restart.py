"""A workaround: a Celery 5.7.0 worker with a free thread exits when Redis restarts.

A poll that was already scheduled runs on the closed channel, and kombu 5.7.0 raises an AttributeError there, which
Celery takes for fatal. A connection error makes it reconnect. tests/fleet/test_worker.py fails without this.
"""

from functools import cache
from typing import Any

import redis
from kombu.transport.redis import Channel


@cache
def survive_redis_restarts() -> None:
    patched: Any = Channel
    original = patched._connparams

    def connection_parameters(channel: Any, *arguments: Any, **options: Any) -> Any:
        if channel.connection is None or channel.connection.client is None:
            raise redis.ConnectionError("the channel is closed")
        return original(channel, *arguments, **options)

    patched._connparams = connection_parameters
