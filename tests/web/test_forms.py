"""What a visitor gets for a slip, and what the pages say when there is nothing to show."""

import html
import json
import re
import shlex

import pytest

from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import parse_schema
from eventwire.store.feeds import feeds
from eventwire.text.direction import direction
from support.model_server import script
from support.web import TOKEN, article, eventually

RECALL = (
    '# mine\nclass Recall:\n    """A maker recalls a product."""\n    mention: str\n    company: list[str]  # who\n'
)


def test_a_filter_that_cannot_be_read_gives_the_form_with_the_cause(serve, sqlite):
    client = serve(sqlite).client
    answer = client.get("/?q=acme&since=20260-03-16")
    assert answer.status_code == 422
    assert "From was left out" in answer.text and "as 2026-03-16" in answer.text and 'value="acme"' in answer.text
    backwards = client.get("/?since=2026-03-16&until=2026-03-01").text
    assert "From is after To" in backwards and "since=2026-03-01&amp;until=2026-03-16" in backwards


def test_a_trial_that_is_refused_gives_the_form_with_the_cause(serve, sqlite):
    client = serve(sqlite).client
    answer = client.post("/try", data={"text": "Acme fell.", "published": "20260-03-16"})
    assert answer.status_code == 422 and "four digits" in answer.text and "Acme fell." in answer.text
    answer = client.post("/try", data={"text": "x" * 1_100_000})
    assert answer.status_code == 413 and "1,000,000 bytes" in answer.text and 'name="definition"' in answer.text


def test_a_trial_keeps_what_was_typed_and_costs_nothing_again(serve, sqlite, model):
    client = serve(sqlite, working=True).client
    model.respond = script(planning="[]")

    def run(choice, definition):
        form = {"text": "Acme recalled kettles.", "choice": choice, "definition": definition}
        address = client.post("/try", data=form).headers["location"]
        page = eventually(lambda: "data-every" not in (text := client.get(address).text) and text)
        return html.unescape(re.search(r'name="definition"[^>]*>\n(.*?)</textarea>', page, re.DOTALL)[1])

    assert run("(own)", RECALL) == RECALL
    assert run("casie", RECALL) == RECALL
    asked = len(model.requests)
    assert run("(own)", RECALL) == RECALL and len(model.requests) == asked


def test_a_pasted_schema_is_read_in_its_own_language():
    with pytest.raises(SchemaError, match=r"2.*expected ':'"):
        parse_schema(RECALL.replace("Recall:", "Recall"))
    roles = "Suit:\n  description: People sue together.\n  roles:\n    class members: who sues\n"
    assert [role.name for role in parse_schema(roles).types[0].roles] == ["class_members"]
    assert parse_schema(roles.replace("Suit", "class action")).types[0].name.lower().replace("_", "") == "classaction"
    assert parse_schema(RECALL.replace("Recall", "recall")).types[0].name == "recall"


def test_the_first_page_names_a_feed_that_fails(serve, sqlite):
    client = serve(sqlite).client
    feed = {"source": "https://coast.example/rss", "url": "https://coast.example/rss", "secrets": "{}"}
    with sqlite.transaction() as connection:
        feeds.add(connection, "feed", feed | {"edition": "", "interval": 300, "full_text": True})
    page = client.get("/").text
    assert "Following" in page and "Add a feed" not in page
    with sqlite.transaction() as connection:
        feeds.fail(connection, feeds.claim(connection, "feed", 30), 600, "it answered 404", slow=False)
    version = re.search(r'data-version="(.*?)"', page)[1]
    assert "it answered 404" in client.get("/", headers={"X-Known-Version": version}).text


@pytest.mark.parametrize(
    ("flower", "host", "link"),
    [
        ("http://0.0.0.0:5555", "desk.example:8000", "http://desk.example:5555/tasks"),
        ("https://ops.example/flower/", "desk.example", "https://ops.example/flower/tasks"),
        ("http://127.0.0.1:5555", "desk.example", None),
    ],
)
def test_the_link_to_flower_is_one_that_the_visitor_can_open(serve, sqlite, flower, host, link):
    client = serve(sqlite, flower_url=flower, token=TOKEN).client
    page = client.get("/status", headers={"Host": host, "Authorization": f"Bearer {TOKEN}"}).text
    assert re.findall(r'id="flower" href="(.*?)"', page) == ([link] if link else [])


def test_a_name_reverses_nothing_and_an_article_goes_by_most_of_its_letters(serve, sqlite):
    web = serve(sqlite, working=True)
    arabic = article("Reuters - اخترق قراصنة أنظمة {victim مصرف الساحل} يوم الجمعة و[Databreach سرقوا] البيانات.")
    (record,) = web.extract(arabic | {"title": "a\u202efdp.exe"}, source="b\u202efdp.exe")
    assert (direction(arabic["text"]), direction("Officials in الرياض said so.")) == ("rtl", "ltr")
    for address in ("/", "/articles", f"/articles/{record['id']}"):
        page = web.client.get(address).text
        assert "\u202e" not in re.sub(r"<[^>]*>", "", page)
        assert address == "/articles" or 'dir="rtl"' in page


def test_every_field_of_a_record_and_an_incident_is_described(serve, sqlite):
    models = serve(sqlite).client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    for name in ("Record", "Event", "Argument", "Usage", "Incident", "Fact", "IncidentSource", "Entity", "Submission"):
        assert [key for key, field in models[name]["properties"].items() if not field.get("description")] == []


def test_the_reference_gives_a_first_call_that_works_and_a_short_id_finds_its_record(serve, sqlite):
    client = serve(sqlite).client
    page = client.get("/api/v1/docs").text
    command = html.unescape(re.search(r'id="submit_document".*?<pre>(.*?)</pre>', page, re.DOTALL)[1])
    _, _, method, address, _, header, _, body = shlex.split(command.replace("\\\n", ""))
    receipt = client.request(method, address, content=body, headers=dict([header.split(": ")])).json()
    assert client.get(f"/api/v1/records/{receipt['id'][:12]}").json()["text"] == json.loads(body)["text"]
    assert "Give 6 to 24" in client.get("/api/v1/records/abc").text
    assert "has 24 characters" in client.get("/api/v1/incidents/abcdef123456").text
