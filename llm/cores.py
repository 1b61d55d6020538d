"""How many threads a local network should use."""

import math
import os
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """Those that the process may run on, within its cgroups' quota. A container sees every core of its node."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limits = [visible]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                with suppress(OSError, ValueError):  # a group without a quota has no file, or "max" in it
                    quota, period = map(int, _quota(root / "sys/fs/cgroup" / controllers / group))
                    limits += [math.ceil(quota / period)] if quota > 0 else []
    return min(limits)


def _quota(folder: Path) -> list[str]:
    """Microseconds of processor time, and of the period that they are for: in cgroups 2, or else 1."""
    if (folder / "cpu.max").exists():
        return (folder / "cpu.max").read_text().split()
    return [(folder / f"cpu.cfs_{name}_us").read_text() for name in ("quota", "period")]
