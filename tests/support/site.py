"""A web site on loopback whose pages a test sets, and feeds to put on it."""

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

from support.model_server import script


@dataclass
class Page:
    body: bytes | str = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Visit:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes
    write: Callable[[bytes], object]
    status: int | None = None


class Site:
    """`pages` maps a path to a `Page`, a body, or a function of the `Visit` that may also write raw bytes."""

    def __init__(self, tls=None):
        self.pages = {}
        self.visits = []
        self.closing = threading.Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    site._answer(self)

            do_POST = do_GET

            def log_message(self, *arguments):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

        self._server = Server(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def paths(self):
        return [visit.path for visit in self.visits]

    def _answer(self, handler):
        headers = {name.lower(): value for name, value in handler.headers.items()}
        body = handler.rfile.read(int(headers.get("content-length", 0)))
        visit = Visit(handler.command, handler.path, headers, body, handler.wfile.write)
        self.visits.append(visit)
        page = self.pages.get(visit.path, Page("Not found", 404))
        page = page(visit) if callable(page) else page
        if page is None:
            return
        page = page if isinstance(page, Page) else Page(page)
        data = page.body.encode() if isinstance(page.body, str) else page.body
        unchanged = "ETag" in page.headers and page.headers["ETag"] == headers.get("if-none-match")
        visit.status, data = (304, b"") if unchanged else (page.status, data)
        handler.send_response(visit.status)
        for name, value in {"Content-Length": str(len(data)), **page.headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(data)


def item(text, title=None, guid=None, link=None, date=None):
    fields = {"title": title, "guid": guid, "link": link, "pubDate": date, "description": text}
    return "<item>" + "".join(f"<{k}>{escape(str(v))}</{k}>" for k, v in fields.items() if v is not None) + "</item>"


def rss(*items, head=""):
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>{head}{"".join(items)}</channel></rss>'


def breach(firm="Norvane", count=500):
    """One template, which `breach_model` reads."""
    return (
        f"Intruders stole {count} customer files from {firm} on Friday, the company said. It found the breach during a "
        "routine audit and has told the regulator. Names and postal addresses were taken, but payment details were "
        "held on another system. Everyone affected will get a letter this week."
    )


def breach_model():
    """A `respond` function that finds the one event of a `breach`."""

    def code(asked):
        count, firm = re.search(r"stole (\S+) customer files from (\w+)", asked.text).groups()
        return f"Databreach(mention='stole', victim=[{firm!r}], number_of_data=[{count!r}])"

    plan = json.dumps([{"trigger": "stole", "event_type": "Databreach", "confidence": 0.9, "rationale": "It says so."}])
    return script(planning=lambda asked: plan if " stole " in asked.text else "[]", coding=code)
