"""The Compose topology without Docker: PostgreSQL, Redis, workers, scheduler, web page and Flower, on loopback.

Every process takes its other settings from EVENTWIRE_* variables and eventwire.toml. Ctrl-C drains and stops them.
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from filelock import FileLock, Timeout  # noqa: E402

from eventwire.schemas.errors import ConfigurationError  # noqa: E402
from eventwire.settings.loading import load_settings  # noqa: E402
from support.servers import NotInstalled, Postgres, Redis, free_port  # noqa: E402


def run(workers, folder):
    settings = load_settings()
    flower = f"http://127.0.0.1:{settings.flower_port}"
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        stack.enter_context(FileLock(folder / "lock", timeout=0))
        postgres = stack.enter_context(Postgres(folder / "postgres", fsync=True))
        redis = stack.enter_context(Redis(folder / "redis"))
        shared = {"EVENTWIRE_DB": postgres.url, "EVENTWIRE_BROKER": redis.url}
        (folder / "env").touch(0o600)
        (folder / "env").write_text("".join(f"export {name}={url}\n" for name, url in shared.items()))
        commands = {f"worker-{number}": ["worker", "--metrics-port", free_port()] for number in range(1, workers + 1)}
        commands["scheduler"] = ["scheduler", "--metrics-port", free_port()]
        commands |= {"web": ["serve", "--flower-url", flower], "flower": ["flower"]}
        processes = {}
        stack.callback(stop, processes.values())
        for name, arguments in commands.items():
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            command = [sys.executable, "-P", "-m", "eventwire", *map(str, arguments)]
            processes[name] = subprocess.Popen(
                command, env=os.environ | shared, stdout=log, stderr=log, start_new_session=True
            )
        rows = {"Web": f"http://127.0.0.1:{settings.port}", "Flower": flower}
        rows |= {
            name: f"http://127.0.0.1:{command[2]}/metrics"
            for name, command in commands.items()
            if "--metrics-port" in command
        }
        rows |= {
            "Logs": folder,
            "Try": f". {shlex.quote(str(folder / 'env'))}; eventwire submit FILE; eventwire status",
        }
        print(*(f"{name:<10} {value}" for name, value in rows.items()), "Ctrl-C stops.", sep="\n", flush=True)
        while not (ended := [name for name, process in processes.items() if process.poll() is not None]):
            time.sleep(0.5)
        return f"{ended[0]} has stopped:\n{(folder / f'{ended[0]}.log').read_text()[-1000:]}"


def stop(processes):
    print("Draining; Ctrl-C again stops at once.", file=sys.stderr)
    while running := [process for process in processes if process.poll() is None]:
        with suppress(KeyboardInterrupt):
            for process in running:
                process.terminate()
            for process in running:
                process.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--workers", type=int, default=2, help="worker processes")
    parser.add_argument("--folder", type=Path, default=ROOT / ".fleet", help="for the database and the logs")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if os.geteuid() == 0 and not all(parent.stat().st_mode & 1 for parent in folder.parents if parent.exists()):
        folder = Path("/var/lib/eventwire-fleet")  # PostgreSQL runs as another user, who must be able to get there
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        return run(options.workers, folder)
    except KeyboardInterrupt:
        return 0
    except Timeout:
        return f"a fleet is already running in {folder}"
    except (ConfigurationError, NotInstalled) as error:
        return str(error)


if __name__ == "__main__":
    sys.exit(main())
