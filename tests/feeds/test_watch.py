"""`eventwire watch`, as a process."""

import json
import re
import signal
import socket
import threading
from contextlib import suppress

import httpx2

from support.fleet import Processes, until
from support.site import Site, breach, breach_model, item, rss


def test_watching_through_a_hung_feed_busy_ports_and_a_kill(model, tmp_path):
    model.respond, out, hung = breach_model(), tmp_path / "events.jsonl", threading.Event()

    def victims():
        with suppress(FileNotFoundError):
            records = [json.loads(line) for line in out.read_text().split("\n")[:-1]]
            return [event["arguments"]["victim"][0]["text"] for record in records for event in record["events"]]

    with Site() as site, socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        settings = {"model": "m", "base_url": model.url, "allow_host": site.host, "port": port, "flower_port": port}
        site.pages["/hung"] = lambda visit: hung.set() or (site.closing.wait() and None)
        site.pages["/feed"] = lambda visit: rss(item(breach())) if hung.is_set() else rss()
        feeds = [f"{site.url}/hung", f"http://me:hunter2@{site.host}/feed"]
        with Processes(tmp_path, output=out, lease=1, **settings) as processes:
            first = processes.start("watch", *feeds, "--schema", "casie", "--interval", 0.2, "--concurrency", 1)
            until(victims)
            flower, web = (re.search(f'"{name}": "([^"]+)"', processes.log())[1] for name in ("flower", "web"))
            assert httpx2.get(web, trust_env=False).status_code == 200
            until(lambda: "eventwire.poll" in httpx2.get(f"{flower}/api/tasks", trust_env=False).text)
            first.kill()
            first.wait()
            site.pages["/feed"] = rss(item(breach("Kelder")), item(breach()))
            second = processes.start("watch", *feeds)
            until(lambda: len(victims()) > 1)
            second.send_signal(signal.SIGTERM)
            assert second.wait(30) == 0
            assert "hunter2" not in processes.log() + out.read_text()
    assert victims() == ["Norvane", "Kelder"]
    assert len(model.asked("planning")) == 2
    assert {visit.headers["authorization"] for visit in site.visits if visit.path == "/feed"} == {
        "Basic bWU6aHVudGVyMg=="
    }
