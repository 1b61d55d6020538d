"""`eventwire mcp`."""

from ..settings.all import Settings
from .options import uses


@uses("db", "public_url", "log_level")
def mcp(settings: Settings) -> None:
    """Let an assistant search incidents and articles: a read-only MCP server on standard input and output."""
    from ..service.database import Store
    from ..web.mcp.server import Server

    with Store(settings.db, create=False) as store:
        Server(store, settings.page_address).run("stdio")
