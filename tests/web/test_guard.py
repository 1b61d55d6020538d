import json
import signal
import socket
import subprocess
import sys
from dataclasses import replace

import httpx2
import pytest

from eventwire.schemas.errors import ConfigurationError
from eventwire.web import access, guard
from eventwire.web.server import WebServer
from support.labels import Labels, invented_article
from support.web import TOKEN, eventually


def test_without_a_token_only_loopback_names_are_answered(serve, sqlite):
    client = serve(sqlite).client
    for host, status in {
        "localhost:8000": 200,
        "LOCALHOST": 200,
        "[::1]:8000": 200,
        "rebound.example": 403,
        "localhost.rebound.example": 403,
        "127.0.0.1.rebound.example": 403,
        "localhost@rebound.example": 400,
        "[:": 400,
        "": 400,
    }.items():
        for address in ("/", "/api/v1/records"):
            assert client.get(address, headers={"Host": host}).status_code == status, host


def test_another_site_may_link_and_do_nothing_else(serve, sqlite):
    web = serve(sqlite)
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": web.url},
    ):
        assert (
            web.client.post("/try", data={"text": "a"}, headers=headers | {"Sec-Fetch-Dest": "document"}).status_code
            == 403
        )
        assert web.client.post("/api/v1/documents", json={"text": "a"}, headers=headers).status_code == 403
        assert web.client.get("/api/v1/records", headers=headers).status_code == 403
    assert web.client.get("/api/v1/status").json()["backlog"] == 0
    link = web.client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert link.status_code == 200 and "default-src 'none'" in link.headers["content-security-policy"]
    assert web.client.post("/retry", headers={"Origin": web.url}).status_code == 303


def test_a_token_guards_everything_but_health_and_signing_in(serve, sqlite, monkeypatch):
    client = serve(sqlite, token=TOKEN).client
    for address in ("/api/v1/records", "/api/v1/stream", "/api/v1/marks", "/api/v1/openapi.json", "/metrics"):
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}):
            assert client.get(address, headers=headers).status_code == 401
    for address in ("/", "/status", "/api/v1/docs", "/static/%2e%2e/app.py"):
        assert client.get(address).headers["location"].startswith("/sign-in?next=")
    assert client.post("/retry").headers["location"] == "/sign-in?next=/"
    assert [client.get(each).status_code for each in ("/healthz", "/sign-in", "/static/base.css")] == [200] * 3
    assert client.get("/metrics", headers={"Authorization": f"bearer {TOKEN}", "Host": "news.example"}).is_success

    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 403 and not client.cookies
    for elsewhere in ("https://other.example", "//other.example", "/\\other.example", "/\t/other.example"):
        assert client.post("/sign-in", data={"token": TOKEN, "next": elsewhere}).headers["location"] == "/"
    session = client.cookies[access.COOKIE]
    assert TOKEN not in session and client.get("/status").is_success
    client.post("/sign-out")
    assert client.get("/status").is_redirect

    another = access.new_session("another-token-entirely")
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    for cookie in (TOKEN, "9" + session, "x.y", ".", another, access.new_session(TOKEN)):
        assert client.get("/status", headers={"Cookie": f"{access.COOKIE}={cookie}"}).is_redirect


def test_the_size_limit_holds_with_or_without_a_stated_length(serve, sqlite, monkeypatch):
    monkeypatch.setattr(guard, "MAX_API_BYTES", 1000)
    monkeypatch.setattr(guard, "MAX_FORM_BYTES", 100)
    client, kind = serve(sqlite).client, {"Content-Type": "application/json"}
    for size, status in ((1000, 202), (1001, 413)):
        for chunked, letter in ((False, b"a"), (True, b"b")):
            body = b'{"text": "%s"}' % (letter * (size - 12))
            content = iter([body[:600], body[600:]]) if chunked else body
            assert client.post("/api/v1/documents", content=content, headers=kind).status_code == status
    assert client.post("/try", content=iter([b"text=", b"a" * 100])).status_code == 413


def test_json_that_would_grow_when_it_is_parsed_is_refused_first(serve, sqlite):
    client, kind = serve(sqlite).client, {"Content-Type": "application/json"}
    unknown = {"text": 'a quote \\" and a {', **{f"field{number}": 0 for number in range(3000)}}
    for body, status, cause in (
        (json.dumps(unknown).encode(), 413, "2,000 fields"),
        (json.dumps({"documents": [unknown]}).encode("utf-16"), 413, "2,000 fields"),
        (b'{"text": [%s[]]}' % (b"[]," * 300_000), 413, "250,000 values"),
        (b'{"text": "' + b'\\",' * 300_000, 400, "not JSON"),
        (json.dumps({"text": '{"a": [1, 2]}, ' * 100_000}).encode(), 202, "new"),
    ):
        answer = client.post("/api/v1/documents", content=body, headers=kind)
        assert (answer.status_code, cause in answer.text) == (status, True)


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", None), ("::", None), ("", None), ("127.0.0.1", "tiny")])
def test_an_open_address_needs_a_good_token(host, token):
    with pytest.raises(ConfigurationError, match="EVENTWIRE_TOKEN") as refusal:
        access.check_exposure(host, token)
    assert "tiny" not in str(refusal.value)


def test_a_busy_port_is_fatal_only_when_asked(serve, sqlite):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        web = serve(sqlite, port=port)
        assert not web.url.endswith(f":{port}") and web.client.get("/healthz").is_success
        with pytest.raises(ConfigurationError, match="already in use"):
            WebServer(replace(web.settings, port=port), sqlite, web.reception, strict_port=True)


def test_the_command_extracts_by_itself_logs_no_token_and_stops_with_a_stream_open(model, monkeypatch):
    labelled = invented_article(0)
    model.respond = Labels([labelled])
    monkeypatch.setenv("EVENTWIRE_TOKEN", TOKEN)
    options = ["--port", "0", "--schema", "casie", "--model", "m", "--base-url", model.url, "--log-level", "debug"]
    with subprocess.Popen(
        [sys.executable, "-m", "eventwire", "serve", *options], stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            url = next(json.loads(line)["web"] for line in run.stderr if '"serving"' in line)
            with httpx2.Client(
                base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=60
            ) as client:
                client.post("/sign-in", data={"token": TOKEN})
                client.post("/api/v1/documents", json={"text": labelled["text"]})
                eventually(lambda: client.get("/api/v1/incidents").json()["items"])
                with client.stream("GET", "/api/v1/stream") as stream:
                    run.send_signal(signal.SIGTERM)
                    assert stream.read().startswith(b"retry:")
            logs = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert run.returncode == 0 and TOKEN not in logs and "Traceback" not in logs
