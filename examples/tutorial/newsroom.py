"""The outside world of docs/tutorial.md: it serves a feed of invented news, and prints the alerts that it gets."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

ADDRESS = ("127.0.0.1", 8765)
ARTICLES = {
    "Tidewell Logistics confirms data theft": (
        "Hackers stole 48,000 customer records from Tidewell Logistics on Friday, the shipping company said. "
        "Deliveries ran on time."
    ),
    "Tidewell Logistics breach was larger than first thought": (
        "Hackers stole 52,000 customer records from Tidewell Logistics on Friday, according to a notice from the "
        "shipping company."
    ),
    "Quillon Bank loses payroll files": (
        "Hackers stole payroll files from Quillon Bank on Monday. The bank has told its staff."
    ),
}
ITEMS = "".join(
    f"<item><title>{title}</title><link>http://127.0.0.1:8765/{number}</link>"
    f"<pubDate>{16 + number} Mar 2026 09:00 GMT</pubDate><content:encoded>{text}</content:encoded></item>"
    for number, (title, text) in enumerate(ARTICLES.items())
)
PAGES = {
    f"/{number}": ("text/html", f"<h1>{title}</h1><p>{text}</p>")
    for number, (title, text) in enumerate(ARTICLES.items())
}
PAGES["/feed.xml"] = (
    "application/rss+xml",
    '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
    f"<channel><title>Invented news</title>{ITEMS}</channel></rss>",
)


class Newsroom(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        media_type, page = PAGES.get(self.path, ("text/plain", ""))
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write(page.encode())

    def do_POST(self) -> None:
        alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        print(f"\n{alert['title']}\n{alert['message']}", flush=True)
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


if __name__ == "__main__":
    with HTTPServer(ADDRESS, Newsroom) as server:
        print("The feed is at http://127.0.0.1:8765/feed.xml. Alerts will appear here.", flush=True)
        server.serve_forever()
