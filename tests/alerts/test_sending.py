import gc
import json
import logging
import re
import ssl
from dataclasses import replace

import pytest
import requests
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.google_chat import NotifyGoogleChat
from apprise.plugins.slack import NotifySlack
from apprise.plugins.webexteams import NotifyWebexTeams
from markdown_it import MarkdownIt
from sqlalchemy import text as sql

from eventwire.alerts import watchlists
from eventwire.alerts.apprise_client import destinations
from eventwire.alerts.sending import flush
from eventwire.schemas.errors import ConfigurationError
from eventwire.settings.all import Settings
from eventwire.store.alerts import outbox
from support.receivers import MailServer, taken
from support.site import Page, Site
from support.stories import tell

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

BREACH = "{victim Acme} was [Databreach breached]."
HOSTILE = (
    "{victim Acme} was [Databreach breached], <!channel> @everyone **now** <at>Kim</at> see ](http://evil.example) "
    + "and so on " * 60
)


@pytest.fixture
def chat(desk, monkeypatch):
    """Slack and Discord, as paths of the site."""
    monkeypatch.setattr(NotifySlack, "webhook_url", f"{desk.site.url}/slack")
    monkeypatch.setattr(NotifyDiscord, "notify_url", f"{desk.site.url}/discord")
    monkeypatch.setenv("TEAM", "slack://T1/B2/C3, discord://111/token")
    desk.site.pages |= {"/slack/T1/B2/C3": "ok", "/discord/111/token": "ok"}
    return desk


def test_a_receiver_that_is_down_gets_it_later_and_the_other_no_second_time(desk, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("TEAM", f"json://{desk.site.host}/s3cret json://kim:hunter2@{desk.site.host}/t0ken")
    desk.site.pages["/t0ken"] = Page("t0ken is unknown", 503, {"Retry-After": "120"})
    desk.watch("Acme")
    tell(desk.store, "a", BREACH)
    assert len(desk.send()) == 1 and desk.store.run(outbox.due) == []
    assert [(state.label, state.pending, state.error) for state in desk.state.receivers] == [
        ("JSON", 0, None),
        ("JSON 2", 1, "the server answered 503 Service Unavailable"),
    ]
    with desk.store.reading() as connection:
        kept = str(
            [
                connection.execute(sql(f"SELECT * FROM {table}")).all()
                for table in ("webhooks", "deliveries", "watchlists", "alerts")
            ]
        )
    desk.site.pages["/t0ken"] = "ok"
    desk.send()
    assert desk.send() == taken(desk.site, "/t0ken") and len(desk.send()) == 1
    assert len({visit.headers["webhook-id"] for visit in desk.site.visits if visit.path == "/t0ken"}) == 1
    assert not [word for word in ("s3cret", "t0ken", "hunter2", "breached") if word in kept + caplog.text]


def test_a_410_disables_a_receiver_until_the_watchlist_is_saved_again(desk):
    desk.site.pages["/s3cret"] = Page(status=410)
    desk.watch("Acme")
    tell(desk.store, "a", BREACH)
    desk.send()
    desk.site.pages["/s3cret"] = "ok"
    assert desk.send() == [] and desk.state.receivers[0].disabled
    desk.watch()
    assert len(desk.send()) == 1


def test_an_alert_raised_while_a_receiver_is_disabled_is_sent_after_the_repair(desk, monkeypatch):
    desk.site.pages["/gone"] = Page(status=410)
    monkeypatch.setenv("TEAM", f"json://{desk.site.host}/gone")
    desk.watch("Acme", "Globex")
    for firm in ("Acme", "Globex"):
        tell(desk.store, firm, BREACH.replace("Acme", firm))
        desk.send()
    assert [(state.disabled, state.pending) for state in desk.state.receivers] == [(True, 2)]
    monkeypatch.setenv("TEAM", f"json://{desk.site.host}/s3cret")
    desk.watch()
    assert sorted(desk.titles()) == ["Databreach, Acme", "Databreach, Globex"]


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize(("later", "mended"), [("s3cret", 0), ("s3cret dead", 0), ("s3cret mended", 2)])
def test_a_queue_follows_its_url_and_not_its_place(desk, monkeypatch, later, mended, saved_again):
    def send_to(paths):
        monkeypatch.setenv("TEAM", " ".join(f"json://{desk.site.host}/{path}" for path in paths.split()))

    desk.site.pages |= {"/dead": Page(status=503), "/mended": "ok"}
    send_to("dead s3cret")
    desk.watch("Acme", "Globex")
    tell(desk.store, "a", BREACH)
    desk.send()
    send_to(later)
    if saved_again:
        desk.watch()
    desk.send()
    tell(desk.store, "b", BREACH.replace("Acme", "Globex"))
    assert desk.titles() == ["Databreach, Acme", "Databreach, Globex"]
    assert len(taken(desk.site, "/mended")) == mended


def test_alerts_wait_for_a_process_that_has_the_variable(desk, monkeypatch):
    desk.watch("Acme")
    tell(desk.store, "a", BREACH)
    with monkeypatch.context() as without:
        without.delenv("TEAM")
        assert desk.send() == [] and "TEAM is not set" in desk.state.error
    assert len(desk.send()) == 1 and desk.state.error is None


def test_the_guard_refuses_loopback_and_no_redirect_is_followed(desk):
    desk.watch("Acme")
    tell(desk.store, "a", BREACH)
    flush(desk.store, Settings())
    assert desk.site.visits == [] and "--allow-host" in desk.state.receivers[0].error
    desk.site.pages["/s3cret"] = Page(status=307, headers={"Location": "/elsewhere"})
    desk.send()
    assert desk.site.paths() == ["/s3cret"] and "307" in desk.state.receivers[0].error
    session = requests.Session()
    session.trust_env = False
    assert session.get(desk.site.url + "/s3cret").url.endswith("/elsewhere")  # others' requests are as they were


def test_a_plugin_sends_nothing_once_its_message_is_done(desk):
    desk.site.pages["/Users/AuthenticateByName"] = json.dumps({"AccessToken": "t", "Id": "u", "User": {"Id": "u"}})
    [destination] = destinations("TEAM", {"TEAM": f"emby://kim:hunter2@{desk.site.host}"})
    destination.send("title", "body", "id", desk.settings.allow_host)
    sent = desk.site.paths()
    del destination
    gc.collect()
    assert "/Sessions/Logout" in sent and desk.site.paths() == sent


def test_mail_is_guarded_and_tried_again(desk, monkeypatch):
    with MailServer() as mail:
        monkeypatch.setenv("TEAM", f"mailto://{mail.host}?from=desk@team.example&to=all@team.example")
        monkeypatch.setattr("apprise.plugins.email.NotifyEmail.request_rate_per_sec", 0)
        desk.watch("Acme")
        tell(desk.store, "a", "{victim Acme} was <b>[Databreach breached]</b>.")
        desk.send()
        assert mail.connections == 0 and "--allow-host" in desk.state.receivers[0].error
        desk.settings, mail.verdict = Settings(allow_host=(mail.host,)), 451
        desk.send()
        assert desk.state.receivers[0].error == "the mail server answered 451"
        mail.verdict = 250
        desk.send()
        [message] = mail.messages
    assert message["Subject"] == "suppliers: Databreach, Acme"
    assert "<b>" not in message.get_content() or message.get_content_type() == "text/plain"


def test_an_articles_words_stay_words_in_a_chat(chat):
    chat.watch("Acme")
    [incident_id] = tell(chat.store, "a", HOSTILE)
    chat.send()
    [slack], [discord] = taken(chat.site, "/slack/T1/B2/C3"), taken(chat.site, "/discord/111/token")
    for text in (json.dumps(slack, ensure_ascii=False), discord["content"]):
        assert f"https://desk.example/incidents/{incident_id}" in text and "everyone" in text
        assert not [live for live in ("<!channel", "@everyone", "<at>", "](", "http://evil") if live in text]
    assert r"\*\*now\*\*" in discord["content"]


@pytest.fixture
def secure(desk, monkeypatch, certificate):
    """A site for the services that are always sent to over HTTPS."""
    served = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    served.load_cert_chain(certificate.path, certificate.key)
    monkeypatch.setattr("eventwire.net.connections._tls", lambda: ssl.create_default_context(cafile=certificate.path))
    with Site(served) as site:
        desk.settings = replace(desk.settings, allow_host=(site.host,))
        yield site


def card_of(teams):
    return [block["text"] for block in json.loads(teams.visits[0].body)["attachments"][0]["content"]["body"]]


def test_a_card_in_teams_has_its_own_links_and_none_of_an_articles(desk, monkeypatch, secure):
    monkeypatch.setenv("TEAM", f"workflows://{secure.host}/flow/s3cret")
    desk.watch("Acme")
    [incident_id] = tell(desk.store, "a", HOSTILE)
    desk.send()
    title, body = card_of(secure)
    assert title == "suppliers: Databreach, Acme" and "<at>" not in body
    links = re.findall(r'href="([^"]*)"', MarkdownIt().render(body))
    assert links == [f"https://desk.example/incidents/{incident_id}"]


@pytest.mark.parametrize(
    ("words", "count", "quoted"),
    [("and so on ", 24, 24), ("и так далее ", 24, 0), ("and so on ", 44, 0)],
    ids=["fits", "too many bytes as sent", "too many only in UTF-16"],
)
def test_a_digest_in_teams_has_the_28_kilobytes_that_teams_takes(desk, monkeypatch, secure, words, count, quoted):
    monkeypatch.setenv("TEAM", f"workflows://{secure.host}/flow/s3cret")
    firms = [f"Firm{first}{last}" for first in "bcdf" for last in "bcdfghjklmn"][:count]
    desk.watch(*firms, digest_at="07:00")
    for firm in firms:
        tell(desk.store, firm, f"{{victim {firm}}} was [Databreach breached] " + words * 20)
    desk.store.run(lambda connection: connection.execute(sql("UPDATE alerts SET due_at = 1")))
    desk.send()
    _, body = card_of(secure)
    assert max(len(secure.visits[0].body), len(body.encode("utf-16"))) < 28_000
    assert (body.count("(victim)"), body.count("was breached")) == (count, quoted)


def test_the_address_that_teams_gives_for_a_webhook_keeps_its_route(db_url):
    host, path = "a.b.environment.api.powerplatform.com", "powerautomate/automations/direct/workflows/flow"
    address = f"https://{host}:443/{path}/triggers/manual/paths/invoke?api-version=1&sp=%2Frun&sv=1.0&sig=s3cret"
    [teams] = destinations("TEAM", {"TEAM": address})
    assert teams.plugin.power_automate and teams.limit == 28_000


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("gchat://space/key/token", "<{}|The incident>"),
        (f"wxteams://{'t' * 80}", "[The incident]({})"),
        ("rocket://web/token@HOST", "[The incident]({})"),
    ],
)
def test_a_service_that_reads_only_markdown_gets_working_links(desk, monkeypatch, url, link):
    monkeypatch.setattr(NotifyGoogleChat, "notify_url", desk.site.url)
    monkeypatch.setattr(NotifyWebexTeams, "notify_url", desk.site.url)
    monkeypatch.setenv("TEAM", url.replace("HOST", desk.site.host))
    desk.watch("Acme")
    [incident_id] = tell(desk.store, "a", HOSTILE)
    desk.send()
    message = json.loads(desk.site.visits[0].body)
    text = message.get("text") or message["markdown"]
    assert link.format(f"https://desk.example/incidents/{incident_id}") in text
    assert not [live for live in ("<!channel", "@everyone", "<at>", "http://evil", "**now**") if live in text]


def test_a_digest_fits_its_service_and_says_what_is_left_out(chat, monkeypatch):
    monkeypatch.setattr(NotifyDiscord, "body_maxlen", 400)
    chat.watch("Acme", *(f"Firm{letter}" for letter in "bcdefghijklm"), digest_at="07:00")
    for letter in "bcdefghijklm":
        tell(chat.store, letter, f"{{victim Firm{letter}}} was [Databreach breached] " + f"and {letter}ow " * 20)
    chat.store.run(lambda connection: connection.execute(sql("UPDATE alerts SET due_at = 1")))
    chat.send()
    [discord] = taken(chat.site, "/discord/111/token")
    assert json.dumps(taken(chat.site, "/slack/T1/B2/C3")).count("was breached") == 12
    left_out = 12 - discord["content"].count("(victim)")
    assert len(discord["content"]) <= 400 and 0 < left_out < 12
    assert discord["content"].endswith(f"{left_out} more at https://desk.example/watchlists/suppliers")


def test_a_test_message_reports_each_receiver(chat):
    chat.site.pages["/discord/111/token"] = Page(status=429, headers={"Retry-After": "600"})
    chat.watch("Acme")
    results = watchlists.send_test(chat.store, chat.settings, "suppliers")
    assert results == {"Slack": None, "Discord": "the server answered 429 Too Many Requests"}


def test_a_url_that_cannot_be_guarded_or_read_is_refused_without_showing_it(db_url):
    for url, cause in {
        "discord://111/s3cret?template=card.json": "a template is not allowed",
        "msteams://s3cret/b/c": "its own https:// address",
        "https://receiver.example/s3cret": "write json://",
        "s3cret": "not one that Apprise can use",
        "rsyslog://s3cret.example": "cannot be guarded",
        "syslog://": "cannot be guarded",
        "cups://s3cret.example/printer": "cannot be guarded",
        f"nostr://{'1' * 64}?relays=s3cret.example": "cannot be guarded",
        "irc://s3cret.example/#room": "cannot be guarded",
    }.items():
        with pytest.raises(ConfigurationError, match=f"URL 1 in TEAM.*{cause}") as raised:
            destinations("TEAM", {"TEAM": url})
        assert "s3cret" not in str(raised.value)
