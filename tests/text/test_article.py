import json
from pathlib import Path

import pytest

from eventwire.text.article import read_article
from eventwire.text.decoding import decode

PAGES = Path(__file__).parents[3] / "shared" / "feeds" / "pages"
BODY = [
    "Intruders copied the records of 5,000 customers from Harlow Freight on Friday, the company said in a statement.",
    "The records hold names, addresses and the dates of past deliveries, but no card numbers or passwords of any kind.",
    "The mayor of Eastmere, where the company has its depot, said that the town's own systems had not been touched.",
]


def page(title, *paragraphs, head="", top=""):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f"<html><head><title>{title} | The Courier</title>{head}</head><body><nav><a href='/'>Front page</a></nav>"
        f"<header><h1>{title}</h1>{top}</header><article>{body}</article>"
        "<footer>All rights reserved</footer></body></html>"
    )


def test_an_article_has_its_title_date_and_paragraphs():
    head = '<script type="application/ld+json">{"datePublished": "2026-03-16T23:30:00-05:00"}</script>'
    article = read_article(page("Harlow Freight loses records", *BODY, head=head), None)
    assert (article.title, article.wall) == ("Harlow Freight loses records", None)
    assert article.published.isoformat() == "2026-03-16T23:30:00-05:00"
    assert "\n\n".join(BODY) in article.text
    assert "Front page" not in article.text and "rights reserved" not in article.text


def test_a_date_is_not_guessed_from_the_text_or_the_address():
    article = read_article(page("Breach", "It began on 3 May 2019.", *BODY), "https://example.org/2020/01/02/breach")
    assert article.published is None


def test_a_standfirst_outside_the_body_is_kept_once():
    lead = "A haulier has lost five thousand customer records to intruders, its second breach this year."
    html = page("Breach", *BODY, head=f'<meta name="description" content="{lead}">', top=f"<p>{lead}</p>")
    assert read_article(html, None).text.count(lead) == 1


@pytest.mark.parametrize(
    ("wall", "title", "paragraphs"),
    [
        ("consent wall", "Before you continue", ["We use cookies and data to deliver our services."]),
        ("consent wall", "The Courier", ["Together with 214 partners, our site keeps cookies on your phone."]),
        ("consent wall", "Hinweis", ["Für Werbung setzen wir Cookies ein. Dafür brauchen unsere Partner ein Ja."]),
        ("consent wall", "Bienvenue", ["Avec votre accord, nos partenaires déposent des cookies."]),
        ("consent wall", "Aviso", ["Utilizamos cookies propias y de terceros para mostrar publicidad."]),
        ("paywall", "Breach at Harlow", [BODY[0], "Subscribe now to continue reading."]),
        ("paywall", "Fuite de données", [BODY[0], "Cet article est réservé aux abonnés."]),
        ("error page", "404 Not Found", ["nginx"]),
        ("error page", "Seite nicht gefunden", ["Zur Startseite"]),
        ("error page", "Oops", ["Sorry, the page you are looking for does not exist."]),
        ("error page", "Back soon", ["The site is down for maintenance."]),
        ("browser check", "Just a moment...", ["Enable JavaScript and cookies to continue"]),
        (
            None,
            "Regulator fines Harlow over cookies",
            ["The site set cookies without consent for its partners.", *BODY],
        ),
        (None, "Harlow answers", ["“We use cookies only with your consent,” the company said on Friday."]),
        (None, "404 jobs to go at Harlow", BODY),
        (None, "Access denied to inspectors at Harlow depot after breach", BODY),
        (None, "Breach", [*BODY, "This site uses cookies."]),
        (None, "Breach", [*BODY, "Sign up for our newsletter to read more like this."]),
        (None, "Breach", [" ".join(BODY) + " Its tracking site is down for maintenance."]),
    ],
)
def test_walls_are_told_from_articles(wall, title, paragraphs):
    assert read_article(page(title, *paragraphs), None).wall == wall


@pytest.mark.parametrize("html", ["", "<html><body><div id='app'></div><script>start()</script></body></html>"])
def test_a_page_without_text(html):
    assert read_article(html, None) is None


def test_unclosed_and_crowded_tags_lose_no_text():
    crowded = " ".join(f"a{number}=1" for number in range(100_000))
    assert BODY[2] in read_article(page("Breach", BODY[0], "<font>" * 400 + BODY[1], BODY[2]), None).text
    assert BODY[0] in read_article(page("Breach", f"<b {crowded}>{BODY[0]}</b>"), None).text


@pytest.mark.skipif(not PAGES.exists(), reason="the sample pages are not here")
def test_real_pages():
    kept = []
    for name, expected in json.loads((PAGES / "expected.json").read_text(encoding="utf-8")).items():
        article = read_article(decode((PAGES / name).read_bytes()), expected["url"])
        assert article.wall is None
        assert [phrase for phrase in expected["text_contains"] if phrase not in article.text] == []
        kept += [phrase for phrase in expected["text_lacks"] if phrase in article.text]
    assert len(kept) <= 1
