"""What was spent: per call, per extraction and per day."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, Integer, bindparam, cast, func, insert, select, update

from ...schemas.model import Call
from ..dialect import NOW, upsert
from ..prepared import Prepared
from ..tables.core import calls, extractions, spend

Charge = tuple[Call, float]
"""A call and its cost."""

SHARDS = 32
"""Rows for a day's calls of one kind. Each is locked until its commit, and a fleet would queue for a single one."""

_AMOUNTS = ("calls", "prompt_tokens", "completion_tokens", "cost")
CHARGES = {name: extractions.c[name] + bindparam(f"more_{name}") for name in _AMOUNTS}
"""The SET clause that adds `totals` to an extraction."""

TODAY = cast(cast(NOW, calls.c.number.type) // 86400, Integer)

_INSERT_CALLS = Prepared(insert(calls))


def totals(charges: Sequence[Charge]) -> dict[str, float]:
    return {f"more_{name}": amount for name, amount in _amounts(charges).items()}


def charge(connection: Connection, extraction_id: str, charges: Sequence[Charge]) -> None:
    """Record calls that end no step."""
    if charges:
        statement = update(extractions).where(extractions.c.id == extraction_id).values(**CHARGES)
        connection.execute(statement, totals(charges))
        record_charges(connection, extraction_id, charges)


def record_charges(connection: Connection, extraction_id: str, charges: Sequence[Charge]) -> None:
    if not charges:
        return
    rows = [
        {"extraction_id": extraction_id, "agent": call.agent, "model": call.model, "error": call.error, "cost": cost}
        | {"prompt_tokens": call.prompt_tokens, "completion_tokens": call.completion_tokens}
        for call, cost in charges
    ]
    _INSERT_CALLS.execute(connection, *rows)
    groups: dict[tuple[str, str, str], list[Charge]] = {}
    for call, cost in charges:
        groups.setdefault((call.agent, call.model, call.error or ""), []).append((call, cost))
    sums = [{"agent": key[0], "model": key[1], "error": key[2], **_amounts(groups[key])} for key in sorted(groups)]
    shard = 0 if connection.dialect.name == "sqlite" else hash(extraction_id) % SHARDS
    _add_to_spend(connection.dialect.name).execute(connection, *(row | {"shard": shard} for row in sums))


def spent_today(connection: Connection) -> float:
    return float(connection.scalar(select(func.sum(spend.c.cost)).where(spend.c.day == TODAY)) or 0)


def spending(connection: Connection) -> list[dict[str, Any]]:
    """All-time totals by agent, model and error (empty for answered calls). Pruning does not lower them."""
    keys = spend.c["agent", "model", "error"]
    rows = connection.execute(select(*keys, *(func.sum(spend.c[name]) for name in _AMOUNTS)).group_by(*keys))
    return [
        {"agent": agent, "model": model, "error": error, "cost": float(cost)}
        | {"calls": int(count), "prompt_tokens": int(prompt), "completion_tokens": int(completion)}
        for agent, model, error, count, prompt, completion, cost in rows
    ]


@cache
def _add_to_spend(dialect: str) -> Prepared:
    statement = upsert(dialect, spend).values(day=TODAY)
    sums = {name: spend.c[name] + statement.excluded[name] for name in _AMOUNTS}
    return Prepared(statement.on_conflict_do_update(index_elements=list(spend.primary_key), set_=sums))


def _amounts(charges: Sequence[Charge]) -> dict[str, float]:
    return {
        "calls": len(charges),
        "prompt_tokens": sum(call.prompt_tokens for call, _ in charges),
        "completion_tokens": sum(call.completion_tokens for call, _ in charges),
        "cost": float(sum(cost for _, cost in charges)),
    }
