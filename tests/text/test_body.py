"""Pages laid out as publishing systems lay them out: what belongs to the article, and what does not."""

import json
from unicodedata import normalize

import pytest

from eventwire.text.article import read_article

HEAD = "<h1>Harlow Freight confirms theft</h1>"
BODY = "".join(
    f"<p>{sentence}</p>"
    for sentence in (
        "The haulier said that it had called in outside specialists and had informed the data regulator on the day.",
        "Those affected will get a letter, a spokesman said, and a telephone line will open for their questions soon.",
        "Deliveries went on as usual, although a number of invoices left late while the ledgers were being restored.",
        "Hauliers have become a favourite target, since they hold the details of many firms and cannot afford to stop.",
    )
)
FACT = "Intruders copied 48,000 customer records from the Eastmere depot on Friday, according to a notice."
OTHER = "Velmouth Steel laid off 240 workers at its northern plant after a year in which its orders fell by half."
CARD = f"<h3><a href='/steel'>Velmouth Steel cuts jobs in the north</a></h3><p>{OTHER}</p>"


def read(inner, head=""):
    return read_article(
        f"<html><head><title>Harlow Freight confirms theft | The Courier</title>{head}</head><body>"
        f"<nav><a href='/'>Front page</a></nav>{inner}<footer>All rights reserved</footer></body></html>",
        "https://courier.example/harlow",
    )


@pytest.mark.parametrize(
    "inner",
    [
        f"<article><header>{HEAD}<p class='c-dek'>{FACT}</p><p class=byline>By A. Writer</p></header><div>{BODY}</div>",
        f"<div class=hero>{HEAD}<h2>{FACT}</h2></div><main><div class=entry-content>{BODY}</div></main>",
        f"<main>{HEAD}<div class='field field--name-summary'>{FACT[:-1]}</div><div class=article-body>{BODY}</div>",
        f"<article>{HEAD}<div class=key-points><ul><li>{FACT}</li></ul></div><div class=story-body>{BODY}</div>",
        f"<main>{HEAD}<div class=article-body><strong>{FACT}</strong><br>{BODY}</div></main>",
        f"<article>{HEAD}<section class=post-content>{BODY}</section><section><h2>Update</h2><p>{FACT}</p></section>",
        f"{HEAD}<div><div class=article-body>{BODY}</div></div><aside>Ad</aside><div class=article-body><p>{FACT}</p>",
        f"<div>{HEAD}<div class=post-body>{BODY}<ol><li><p>{FACT}</p></li></ol></div></div>",
        f"<article>{HEAD}{BODY}<dl><dt>Friday</dt><dd>{FACT}</dd></dl></article>",
        f"<article>{HEAD}{BODY}<figure class=wp-block-table><table><tr><td>{FACT}</td></tr></table></figure></article>",
        f"<article>{HEAD}{BODY}<blockquote>{FACT}</blockquote></article>",
        f"<article>{HEAD}{BODY}<details><summary>The notice</summary><p>{FACT}</p></details></article>",
        f"<article>{HEAD}<div class=content>{BODY}</div><div class=update-box><p>{FACT}</p></div></article>",
        f"<main>{HEAD}{BODY}<article><h2>10:02 Notice is out</h2><p>{FACT}</p></article></main>",
        f"<article class='post tag-related has-gallery'>{HEAD}<div class='gallery-story'>{BODY}<p>{FACT}</p></div>",
        f"<form id=aspnetForm>{HEAD}<div>{BODY}<ul><li>{FACT}</li></ul></div></form>",
        f"<article>{HEAD}{BODY}<h2><a href='https://a.example/x'>Eastmere depot loses records</a></h2><p>{FACT}</p>",
        f"<article>{HEAD}{BODY}<h2>Related vulnerabilities</h2><p>{FACT}</p></article>",
        f"<article>{HEAD}{BODY}<div><h2>Related incidents</h2><p>{FACT}</p></div></article>",
        f"<article>{HEAD}{BODY}<p><a href='/notice'>{FACT}</a></p>{BODY}</article>",
        f"<main>{HEAD}<div class=article-teaser><p>{FACT}</p></div><div class=article-body>{BODY}</div></main>",
        f"<div>{HEAD}<div class=article-body>{BODY}</div><hr><div class=more><p>{FACT}</p></div></div>",
        f"<article>{HEAD}{BODY}<div class=social-embed><blockquote><p>{FACT}</p></blockquote></div></article>",
    ],
    ids=range(23),
)
def test_every_part_of_the_article_is_kept_once(inner):
    text = read(inner).text
    assert text.count(FACT[:-1]) == 1 and "favourite target" in text
    assert "Front page" not in text and "rights reserved" not in text


@pytest.mark.parametrize(
    "beside",
    [
        f"<div class=jp-relatedposts><p>{OTHER}</p></div>",
        f"<section><h2>More from The Courier</h2><p>{OTHER}</p></section>",
        f"<div class=x1><div class=x2>{CARD}</div><div class=x2>{CARD}</div></div>",
        f"<ul><li><a href='/steel'><h4>Velmouth Steel cuts jobs in the north</h4><p>{OTHER}</p></a></li></ul>",
        f"<p><strong>READ MORE:</strong> <a href='/steel'>{OTHER}</a></p>",
        f"<p>Lesen Sie auch: <a href='/steel'>{OTHER}</a></p>",
        f"<h3>Related Articles:</h3><ul><li><a href='/steel'>{OTHER}</a></li></ul>",
        f"<h3>Related Articles:</h3><p><a href='/steel'>{OTHER}</a></p>",
        f"<ul><li><a href='/steel'>{OTHER}</a></li></ul>",
        f"<aside><p>{OTHER}</p></aside>",
        f"<div id=comments><div class=comment><p>{OTHER}</p></div></div>",
        f"<figure><img src='/a.jpg'><figcaption>{OTHER}</figcaption></figure>",
        f"<div class=swiper-slideshow><p>{OTHER}</p></div>",
        f"<article><h1>Steel jobs go</h1>{f'<p>{OTHER}</p>' * 6}</article>",
        f"<div><a href='/steel'>Velmouth Steel cuts jobs in the north</a><div>{OTHER}</div></div>",
        f"<div class=promo><p>{OTHER}</p></div>",
    ],
    ids=range(16),
)
@pytest.mark.parametrize("layout", ["<article>{}{}</article>", "<main><article>{}</article>{}</main>"])
def test_other_stories_are_left_out(layout, beside):
    text = read(layout.format(HEAD + BODY, beside)).text
    assert "favourite target" in text and "Velmouth" not in text


@pytest.mark.parametrize("wrapper", ["class=top-stories", "class=sidebar-layout", "class=share-wrap", "hidden"])
@pytest.mark.parametrize("paragraph", ["<p>{}</p>", "<div><p>{}</p></div>", "{}<br><br>"])
def test_no_name_condemns_the_article_itself(wrapper, paragraph):
    body = "".join(map(paragraph.format, BODY[3:-4].split("</p><p>")))
    text = read(f"<header>{HEAD}<p>{FACT}</p></header><div {wrapper}>{body}</div>").text
    assert "outside specialists" in text and "favourite target" in text


@pytest.mark.parametrize("layout", ["{copy}{article}", "{article}{copy}"])
def test_a_hidden_copy_of_the_article_is_left_out(layout):
    copy = f"<div style='display:none' itemprop=articleBody>{BODY}</div>"
    assert read(layout.format(copy=copy, article=f"<div>{HEAD}{BODY}</div>")).text.count("favourite target") == 1


def test_an_article_that_is_a_list_of_cards_is_kept():
    blurb = (
        "It keeps the files of a small firm safe from thieves, and costs less than the others that we tried, at ${}."
    )
    cards = "".join(
        f"<div><h2><a href='https://shop.example/{price}'>The best safe for a firm of {price}</a></h2>"
        f"<p>{blurb.format(price)}</p></div>"
        for price in range(20, 30)
    )
    assert read(f"<article>{HEAD}{BODY}{cards}</article>").text.count("safe from thieves") == 10


@pytest.mark.parametrize("struck", ["<del>{}</del>", "<span class=strike>{}</span>"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_struck_text_stays_out_of_a_short_page(struck, form):
    old = [struck.format(text) for text in ("4,800", "5", "Tidewell Solar ")]
    news = "Thieves took {}48,000 records. They asked ${}2 million of {}Société Générale Métallurgique."
    assert news.format("", "", "") in normalize("NFC", read(normalize(form, f"<p>{news.format(*old)}</p>")).text)


def test_an_article_that_only_scripts_show_is_read_from_the_page_s_data():
    body = BODY.replace("<p>", "").replace("</p>", " ")
    data = json.dumps({"@context": "https://schema.org", "@type": "NewsArticle", "articleBody": f"{FACT} {body}"})
    text = read(f"{HEAD}<p>{FACT}</p>", f"<script type='application/ld+json'>{data}</script>").text
    assert text.count(FACT) == 1 and "favourite target" in text


def test_only_a_short_text_opens_with_its_headline():
    short, long = (read(f"<article>{HEAD}{BODY * times}</article>") for times in (1, 3))
    assert short.text.startswith(short.title) and long.text.startswith("The haulier") and long.title == short.title


def test_lists_of_links_and_tables_are_kept():
    text = read(
        f"<article>{HEAD}<div class=entry-content>{BODY}<h2>Affected products</h2>"
        "<ul><li><a href='/g'>Harlow Gateway</a></li></ul><ul><li><a href='/1'>CVE-2026-41234</a></li></ul>"
        "<table><tr><th>Depot</th><th>Staff</th><th>Records</th></tr><tr><td>Eastmere</td><td>12</td><td>300</td></tr>"
        "</table></div></article>"
    ).text
    ending = ["Affected products", "Harlow Gateway", "CVE-2026-41234", "Depot | Staff | Records", "Eastmere | 12 | 300"]
    assert text.split("\n\n")[-5:] == ending


@pytest.mark.parametrize(
    ("marked", "day"),
    [
        ("<abbr class=published title='2026-03-16T09:00:00-07:00'>9:00 AM</abbr>", "2026-03-16"),
        ("<time class='entry-date published' datetime='2026-03-16'>Monday</time>", "2026-03-16"),
        ("<span itemprop=datePublished>16 March 2026</span>", "2026-03-16"),
        ("<abbr class=published title=2026-03-16>a</abbr><abbr class=published title=2026-03-01>b</abbr>", None),
    ],
)
def test_a_date_that_the_page_marks(marked, day):
    published = read(f"<div>{HEAD}{marked}{BODY}</div>").published
    assert (published and published.date().isoformat()) == day
