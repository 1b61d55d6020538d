"""The client against servers on loopback. A refused address is always another server of the test's own."""

import gzip
import shutil
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from eventwire.net import connections
from eventwire.net.client import Client, Limits
from eventwire.net.errors import BadStatus, FetchError, Refused, Unreachable
from eventwire.net.hosts import HostLimiter
from support.site import Page, Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def other():
    with Site() as site:
        yield site


def redirect(to, status=302, **headers):
    return Page(status=status, headers={"Location": to, **headers})


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelled(site, host):
    url = site.url.replace("127.0.0.1", host)
    with pytest.raises(Refused, match="--allow-host"):
        Client().get(url)
    with pytest.raises(Refused):
        Client().post(url, b"{}")
    assert site.visits == []


def test_a_redirect_is_checked_again(site, other):
    site.pages |= {"/a": redirect(other.url), "/b": redirect("file:///nothing")}
    for path in site.pages:
        with pytest.raises(Refused):
            Client([site.host]).get(site.url + path)
    assert other.visits == []


def test_the_checked_address_is_the_one_connected_to(site, monkeypatch):
    monkeypatch.setattr(connections, "_resolve", lambda host, port: ["127.0.0.1"])
    site.pages["/"] = "here"
    assert Client(["news.test"]).get(site.url.replace("127.0.0.1", "news.test")).body == b"here"
    assert site.visits[0].headers["host"].startswith("news.test:")


def test_secrets_stay_with_their_site(site, other):
    site.pages |= {"/a": redirect("/b", **{"Set-Cookie": "seen=1"}), "/b": redirect(other.url)}
    url = site.url.replace("//", "//me:pw@") + "/a"
    Client([site.host, other.host]).get(url, headers={"X-Open": "1"}, secrets={"X-Key": "k"})
    assert (
        site.visits[1].headers.items() >= {"x-key": "k", "authorization": "Basic bWU6cHc=", "cookie": "seen=1"}.items()
    )
    assert {"x-key", "authorization", "x-open"} & other.visits[0].headers.keys() == {"x-open"}


def test_errors_hold_no_secret(site):
    client = Client([site.host])
    for url, secrets in [
        (f"http://me:hunter2@{site.host}/x?token=hunter2", {}),
        (f"http://me:hunter2/x@{site.host}/", {}),
        (site.url, {"X-Key": "hunter2\nmore"}),
    ]:
        with pytest.raises(FetchError) as raised:
            client.get(url, secrets=secrets).raise_for_status()
        assert "hunter2" not in str(raised.value)


def test_only_leading_permanent_redirects_move_an_address(site):
    site.pages |= {"/a": redirect("/b", 301), "/b": redirect("/c"), "/c": redirect("/d", 308), "/d": "x"}
    response = Client([site.host]).get(f"{site.url}/a")
    assert (response.moved_to, response.url) == (f"{site.url}/b", f"{site.url}/d")


def test_limit_on_redirects(site):
    site.pages["/"] = redirect("/")
    with pytest.raises(FetchError, match="more than 5 times"):
        Client([site.host]).get(site.url)
    assert len(site.visits) == 6


def test_limit_on_size_counts_after_decompression(site):
    packed = gzip.compress(b"0" * 2**21)
    site.pages["/once"] = Page(packed, headers={"Content-Encoding": "gzip"})
    site.pages["/twice"] = Page(gzip.compress(packed), headers={"Content-Encoding": "gzip, gzip"})
    for path in site.pages:
        assert len(Client([site.host]).get(site.url + path).body) == 2**21
        with pytest.raises(FetchError, match="limit of 1 MiB"):
            Client([site.host], Limits(body_bytes=2**20)).get(site.url + path)


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_limit_on_time_stops_a_server_that_drips(site, opening):
    def drip(visit):
        visit.write(opening)
        while not site.closing.wait(0.02):
            visit.write(b"x")

    site.pages["/"] = drip
    with pytest.raises(Unreachable, match=r"within 0\.2 seconds"):
        Client([site.host], Limits(seconds=0.2)).get(site.url)


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"hello",
        b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort",
        b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nnot gzip",
        b"HTTP/1.1 302 Found\r\nLocation: http://[\xff\r\n\r\n",
    ],
)
def test_a_broken_answer_is_a_fetch_error(site, raw):
    site.pages["/"] = lambda visit: visit.write(raw) and None
    with pytest.raises(FetchError):
        Client([site.host]).get(site.url)


def test_a_post_is_not_redirected(site):
    site.pages["/hook"] = redirect("/elsewhere", 307)
    assert Client([site.host]).post(f"{site.url}/hook", b"{}", headers={"X-Sign": "s"}).status == 307
    assert [(visit.method, visit.body, visit.headers["x-sign"]) for visit in site.visits] == [("POST", b"{}", "s")]


def test_pages_obey_robots_also_after_a_redirect(site):
    site.pages |= {"/robots.txt": "User-agent: eventwire\nDisallow: /paid", "/free": "x", "/go": redirect("/paid/1")}
    client = Client([site.host])
    assert client.get_page(f"{site.url}/free").body == b"x"
    with pytest.raises(Refused, match=r"robots\.txt"):
        client.get_page(f"{site.url}/go")
    with pytest.raises(BadStatus, match="404"):
        client.get_page(f"{site.url}/missing")
    assert site.paths() == ["/robots.txt", "/free", "/go", "/missing"]


def test_behind_a_proxy(site, other, monkeypatch):
    def resolve(host, port):
        if host == "news.example.org":
            raise OSError
        return ["127.0.0.1"]

    monkeypatch.setattr(connections, "_resolve", resolve)
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "")
    site.pages["http://news.example.org/feed"] = "through the proxy"
    other.pages["/"] = "direct"
    assert Client().get("http://news.example.org/feed").body == b"through the proxy"
    assert Client([other.host]).get(other.url).body == b"direct"
    with pytest.raises(Refused):
        Client().get(other.url)
    assert len(site.visits) == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_certificates_are_checked(tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout k -out c -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "c", tmp_path / "k")
    with Site(context) as site:
        site.pages["/"] = "safe"
        with pytest.raises(Unreachable, match="certificate"):
            Client([site.host]).get(site.url)
        monkeypatch.setattr(connections, "_tls", lambda: ssl.create_default_context(cafile=tmp_path / "c"))
        assert Client([site.host]).get(site.url).body == b"safe"


def test_a_host_gets_few_requests_at_once():
    limiter, entered = HostLimiter(at_once=2, hold=60), threading.Event()

    def third():
        with limiter.turn("a"):
            entered.set()

    with ThreadPoolExecutor() as pool, limiter.turn("a"):
        with limiter.turn("a"), limiter.turn("b"):
            pool.submit(third)
            assert not entered.wait(0.05)
        assert entered.wait(10)


def test_a_slow_request_stops_counting():
    limiter, entered = HostLimiter(at_once=1, hold=0.02), False
    with limiter.turn("a"), limiter.turn("a"):
        entered = True
    assert entered


def test_a_slow_request_stops_counting_sooner_on_a_host_that_answers_others_at_once():
    limiter = HostLimiter(at_once=2, hold=600)

    def third():
        with limiter.turn("a"):
            return True

    with ThreadPoolExecutor() as pool, limiter.turn("a"):
        with limiter.turn("a"):
            pass
        with limiter.turn("a"):
            assert pool.submit(third).result(30)
