"""Settings for the web page and the API."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class WebSettings:
    """Web"""

    host: str = option("127.0.0.1", "The address to listen on. Any but loopback needs a token.")
    port: int = option(8000, "The web page's port.", ge=0, le=65535)
    token: str | None = option(None, "Required of every visitor. Set EVENTWIRE_TOKEN: other users can read a flag.")
    flower_url: str | None = option(None, "Where the page's link to Flower leads.", metavar="URL")
    public_url: str | None = option(
        None,
        "The page's address, for links in alerts and exports. Default: its host and port.",
        metavar="URL",
        pattern=r"^https?://[^\s@?#]+$",
    )

    @property
    def page_address(self) -> str:
        """Where links to the page lead, without a last slash."""
        host = "127.0.0.1" if self.host in ("0.0.0.0", "::") else self.host
        return (self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}").rstrip("/")
