"""Files in the shapes that services export, and the notes for texts that are not one whole article."""

import json

import pytest

A, B = "Hackers stole 48,000 records from Harbrook.", "A gang demanded $2 million from Norvane."
DAY = "2026-03-16T09:00:00Z"


def both(item):
    return [item(1, A), item(2, B)]


def chat(messages):
    return {"name": "Watch", "type": "public_channel", "id": 7, "messages": messages}


def styled(number, text):
    first, _, rest = text.partition(" ")
    return {"id": number, "date": DAY, "text": [{"type": "bold", "text": first}, f" {rest}"], "text_entities": []}


PHOTO = {"id": 3, "type": "message", "date": DAY, "photo": "photos/1.jpg", "text": "", "text_entities": []}
EXPORTS = {
    "telegram": chat([*both(styled), PHOTO]),
    "telegram-account": {"about": "Export", "chats": {"about": "Chats", "list": [chat([m]) for m in both(styled)]}},
    "discord": {
        "guild": {"id": "1", "name": "Watch"},
        "messages": both(lambda n, t: {"id": n, "timestamp": DAY, "content": t, "author": {"id": "9"}, "embeds": []}),
    },
    "wordpress": both(
        lambda n, t: {"id": n, "date": DAY, "title": {"rendered": "T"}, "content": {"rendered": f"<p>{t}</p>\n"}}
    ),
    "feed-reader": {
        "id": "user/1/saved",
        "items": both(lambda n, t: {"id": n, "published": 1773651600000, "content": {"content": f"<p>{t}</p>"}}),
    },
    "newspaper-api": {
        "response": {"results": both(lambda n, t: {"id": n, "webPublicationDate": DAY, "fields": {"bodyText": t}})}
    },
    "reddit": {
        "kind": "Listing",
        "data": {"children": both(lambda n, t: {"data": {"id": n, "created_utc": 1773651600.0, "selftext": t}})},
    },
    "tweets": both(lambda n, t: {"tweet": {"id": n, "created_at": DAY, "full_text": t}}),
    "activity-pub": {
        "id": "outbox.json",
        "orderedItems": both(lambda n, t: {"id": f"a{n}", "object": {"id": n, "published": DAY, "content": t}}),
    },
    "graph": {"data": {"posts": {"edges": both(lambda n, t: {"node": {"id": n, "date": DAY, "body": t}})}}},
    "own-list": {"id": 5, "title": "Review", "clippings": both(lambda n, t: {"id": n, "date": DAY, "text": t})},
    "blocks": both(
        lambda n, t: {"id": n, "date": DAY, "body": [{"type": "image", "src": "a"}, {"type": "paragraph", "text": t}]}
    ),
    "by-day": {"2026-03-16": {"cyber": both(lambda n, t: {"id": n, "date": DAY, "text": t})}},
}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("name", EXPORTS)
def test_nested_articles_are_found(read, name, indent):
    found = read("a.json", json.dumps(EXPORTS[name], indent=indent) + "\n")
    assert ([(d.source_id, d.text, d.note) for d in found.documents], found.errors) == (
        [("1", A, None), ("2", B, None)],
        [],
    )
    assert found.dates == ["2026-03-16T09:00"] * 2


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("field", ["text", "messages.text"])
def test_the_text_can_be_named_with_or_without_its_list(read, field, indent):
    assert read("a.json", json.dumps(chat(both(styled)), indent=indent) + "\n", text_field=field).texts == [A, B]


def test_the_advice_names_a_key_that_works(read):
    content = json.dumps({"id": 1, "comments": both(lambda n, t: {"id": n, "wording": t})})
    assert "'comments.wording'" in read("a.json", content).error
    assert read("a.json", content, text_field="comments.wording").texts == [A, B]


def test_other_keys_are_kept_by_their_paths(read):
    row = {"id": 1, "text": A, "source": {"id": None, "name": "Post"}, "tags": ["a", 2], "paid": False, "media": [{}]}
    assert read("a.json", json.dumps([row])).documents[0].metadata == {
        "source.name": "Post", "tags": "a, 2", "paid": "false",
    }  # fmt: skip


def test_struck_words_in_a_message_join_nothing(read):
    text = ["It lost ", {"type": "strikethrough", "text": "4,800"}, "48,000 records."]
    assert read("a.json", json.dumps([{"text": text}])).texts[0].split() == ["It", "lost", "48,000", "records."]


@pytest.mark.parametrize(
    "ending",
    ["… [+3120 chars]", "... [812 chars]", " […]", "...", "… https://t.example/a", ". Read more »", " [truncated]"],
)
def test_a_cut_text_gets_a_note(read, ending):
    for name, content in (("a.txt", A[:-1] + ending), ("a.jsonl", json.dumps({"text": A[:-1] + ending}))):
        (document,) = read(name, content).documents
        assert document.text == A[:-1] + ending and "cut off" in document.note


@pytest.mark.parametrize("text", [A, "He said: “We shall see...”", "Pupils now read more.", "It was [...] a lie."])
def test_a_whole_text_gets_none(read, text):
    assert read("a.txt", text).documents[0].note is None


def test_a_cell_that_excel_cut_and_a_row_with_only_a_summary(read):
    assert "cut off" in read("a.csv", "id,text\n1," + "a" * 32_767).documents[0].note
    (document,) = read("a.json", json.dumps([{"description": A, "content": None}])).documents
    assert document.text == A and "only its summary" in document.note


@pytest.mark.parametrize(
    "article",
    [
        "Document {n} of 3\n\nBreach\n\n{text}\n",
        "Breach\nThe Orrin Post\n\nBody\n\n{text}\n\nLoad-Date: March {n}, 2026\n\nEnd of Document\n",
        "Breach\n312 words\n{n} March 2026\n\n{text}\n\nDocument ORRPST002026030{n}em3g0000{n}\n",
        "Title: Breach\nSource: The Orrin Post\n\n{text}\n\n",
        "Breach\nMarch {n}, 2026\n\n{text}\n\n==========\n",
    ],
)
def test_a_file_of_many_articles_gets_a_note(read, caplog, article):
    (document,) = read("a.txt", "".join(article.format(n=n, text=A) for n in (1, 2, 3))).documents
    assert "several articles (3)" in document.note and "a.txt: The file seems" in caplog.text
    assert read("a.txt", article.format(n=1, text=A)).documents[0].note is None
