"""Settings for the web page and the API."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class WebSettings:
    """Web"""

    host: str = option("127.0.0.1", "The address to listen on. Any but loopback needs a token.")
    port: int = option(8000, "The web page's port.", ge=0, le=65535)
