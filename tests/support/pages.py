"""Working a page in the browser, and asking the server what came of it."""

SELECT = """(words) => {
  const nodes = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
  const range = new Range();
  for (let node; (node = nodes.nextNode()); ) {
    const at = node.data.lastIndexOf(words);
    if (at >= 0) range.setStart(node, at), range.setEnd(node, at + words.length);
  }
  const { left, right, top, bottom } = range.getBoundingClientRect();
  return [left + 1, right - 1, (top + bottom) / 2];
}"""


def settled(page):
    page.wait_for_selector("body:not([aria-busy])")
    page.wait_for_load_state()


def drag_over(page, words):
    """Their last place."""
    left, right, height = page.evaluate(SELECT, words)
    page.mouse.move(left, height)
    page.mouse.down()
    page.mouse.move(right, height)
    page.mouse.up()


def keys(page, typed, leads_to=None):
    page.keyboard.type(typed)
    if leads_to:
        page.wait_for_url(leads_to)
    settled(page)


def events(web, record):
    return web.client.get(f"/api/v1/records/{record['id']}").json()["events"]


def titles(web):
    return sorted(incident["title"] for incident in web.client.get("/api/v1/incidents").json()["items"])


def decide(web, status=201, **request):
    answer = web.client.post("/api/v1/decisions", json={"reviewer": "other", **request})
    assert answer.status_code == status, answer.text
    return answer.json()
