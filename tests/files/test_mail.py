import textwrap
from email.message import EmailMessage

import pytest

from eventwire.producers.files import limits

STORY = (
    "The week opens badly for shippers, because on Friday hackers stole 48,000 customer records from Harbrook "
    "Freight and demanded €750,000 from Société Norvane, the firm’s owner."
)


def mail(text=STORY, subject="Monday’s brief", **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "Brief <brief@news.example>", subject
    message["Date"] = "Mon, 16 Mar 2026 23:30:00 -0500"
    message["Message-ID"] = f"<{len(subject)}@news.example>"
    message.set_content(text, **content)
    return message


def with_html(plain, html):
    message = mail(plain)
    message.add_alternative(html, subtype="html")
    return message


def forwarded():
    message = mail("", "Fwd")
    message.add_attachment(mail())
    return message


SAVED = {
    "quoted-printable": mail(cte="quoted-printable"),
    "base64": mail(cte="base64"),
    "windows": mail(charset="cp1252"),
    "wrapped": mail(textwrap.fill(STORY, 72)),
    "flowed": mail(" \n".join(textwrap.wrap(STORY, 40)), params={"format": "flowed"}),
    "html": mail(f"<style>p {{}}</style><table><tr><td><p>{STORY}</p></table>", subtype="html"),
    "plain-is-a-pointer": with_html("View this email in your browser.", f"<p>{STORY}</p>"),
    "html-is-a-picture": with_html(STORY, "<img src='cid:a'><p>Logo"),
    "forwarded": forwarded(),
}


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_body_once(read, form, name):
    for old, new in ((b"", b""), (b"\n", b"\r\n"), (b"\n", b"\r"), (b"=\n", b"= \n")):
        content = bytes(SAVED[form]).replace(old, new)
        (document,) = read(name, content).documents
        assert (document.text, document.title, document.note) == (STORY, "Monday’s brief", None)
        assert document.published.isoformat() == "2026-03-16T23:30:00-05:00"


def test_a_text_that_quotes_an_email_stays_as_it_is(read):
    text = "From: the desk\nSubject: Harbrook\n\nHackers stole its records.\n"
    assert read("a.txt", text).texts == [text]


def test_attachments_are_named(read):
    for text in (STORY, ""):
        message = mail(text)
        message.add_attachment(b"%PDF-", "application", "pdf", filename="report.pdf")
        found = read("a.eml", bytes(message))
        assert "report.pdf" in (found.documents[0].note if text else found.error)


def test_a_mailbox_gives_each_message_and_a_bad_one_fails_alone(read):
    messages = [mail("One.\n>From then on.", "A"), mail("", "BB"), mail("Three.", "CCC")]
    parts = [b"From a@news.example Mon Mar 16 07:00:00 2026\n" + bytes(message) + b"\n" for message in messages]
    found = read("Inbox", b"".join(parts))
    assert found.texts == ["One.\nFrom then on.", "Three."] and found.error.startswith("Inbox, message 2: ")
    assert read("Inbox", parts[2]).ids == found.ids[1:]


def test_a_page_saved_as_one_file(read):
    message = mail(f"<html><body><nav>Home</nav><article><p>{STORY}</p></article></body></html>", subtype="html")
    message["Content-Location"] = "https://news.example/harbrook"
    message.add_related(b"GIF89a", "image", "gif")
    (document,) = read("a.mhtml", bytes(message)).documents
    assert (document.text, document.url) == (STORY, "https://news.example/harbrook")


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAIL_BYTES", "larger"), ("MAIL_PARTS", "parts"), ("MAIL_HEADER_BYTES", "header")]
)
def test_limits(read, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    assert cause in read("a.eml", bytes(with_html("a", "b"))).error
