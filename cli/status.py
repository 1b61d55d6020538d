"""`eventwire status`."""

import json

from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import AsJson, store_of, uses
from .terminal import plain


@uses(StoreSettings, "profile")
def status(settings: Settings, as_json: AsJson = False) -> None:
    """Show documents by status, queue depth, calls, tokens and cost, and why any work cannot move."""
    from ..service.profiles import check_known
    from ..service.status import status as read_status

    with store_of(settings) as store:
        check_known(store, settings.profile)
        found = read_status(store, settings.profile)
    if as_json:
        print(json.dumps(found))
        return
    rows = {
        "Store": store.name,
        "Documents": _listed(found["documents"]) or "none",
        "Queues": _listed(found["queues"]) or "empty",
        "Backlog": f"{found['backlog']:,}"
        + (f", the oldest for {found['backlog_seconds']:,.0f} s" if found["backlog"] else ""),
        "Workers": f"{found['workers']}",
        "Calls": f"{found['calls']:,}" + (f" ({found['failed_calls']:,} failed)" if found["failed_calls"] else ""),
        **{f"  {agent}": f"{usage['calls']:,}" for agent, usage in found["agents"].items()},
        "Tokens": f"{found['prompt_tokens']:,} prompt, {found['completion_tokens']:,} completion",
        "Cost": f"{found['cost']:,.4f} ({found['cost_today']:,.4f} today)",
        **{f"Paused {model}": reason for model, reason in found["paused"].items()},
    }
    for name, value in [*rows.items(), *(("Waiting", obstacle["reason"]) for obstacle in found["obstacles"])]:
        print(plain(f"{name:<15} {value}"))


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
