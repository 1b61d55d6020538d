"""Offering the tools over MCP, and wording their errors for an assistant."""

import inspect
from importlib.metadata import version
from typing import Any

from fastapi import HTTPException
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import ValidationError

from ...schemas.errors import EventwireError
from ...service.database import Store
from .answers import NOTICE, without_flags
from .tools import Tools

INSTRUCTIONS = f"""Eventwire holds news articles, and the incidents that a model has read from them.
Search with a few keywords. A model can misread, so check each claim against its quoted evidence, and cite the links.
{NOTICE}"""
_READS = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


class Server(MCPServer[None]):
    def __init__(self, store: Store, page: str) -> None:
        super().__init__("eventwire", instructions=INSTRUCTIONS, version=version("eventwire"), log_level=None)
        tools = inspect.getmembers(Tools(store, page), inspect.ismethod)
        self._functions = {name: function for name, function in tools if not name.startswith("_")}
        for function in self._functions.values():
            self.add_tool(function, description=inspect.getdoc(function), annotations=_READS)

    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        known = inspect.signature(self._functions[name]).parameters if name in self._functions else arguments
        if unknown := arguments.keys() - known.keys():  # a misspelt filter would otherwise narrow nothing, unnoticed
            raise ToolError(f"{name} has no argument {min(unknown)!r}; it takes {', '.join(known) or 'none'}")
        given = {key: value for key, value in arguments.items() if value not in (None, "")}
        try:
            return await super().call_tool(name, given, *rest, **options)
        except ToolError as error:
            match error.__cause__:
                case ValidationError() as cause:
                    faults = (f"{fault['loc'][0]}: {fault['msg']}" for fault in cause.errors())
                    raise ToolError("; ".join(faults).replace("Value error, ", "")) from None
                case HTTPException(detail=cause) | (EventwireError() as cause):
                    raise ToolError(without_flags(str(cause))) from None
            raise
