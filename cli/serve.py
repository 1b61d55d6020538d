"""`eventwire serve`."""

import sys
from contextlib import ExitStack, suppress

from ..settings.all import Settings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from ..settings.web import WebSettings
from .options import uses


@uses(
    WebSettings,
    StoreSettings,
    TaskSettings,
    ModelSettings,
    MethodSettings,
    LimitSettings,
    WorkerSettings,
    "allow_host",
    "full_text",
    service=True,
)
def serve(settings: Settings) -> None:
    """Serve the web page and the HTTP API.

    With --broker the workers extract what is submitted. Without one this process does.
    """
    import structlog

    from ..service.extraction import check_servers, with_server_of
    from ..service.profiles import ExtractionRequest
    from ..service.visitors import Reception
    from ..web.access import check_exposure
    from ..web.server import WebServer
    from ..workers.broker import broker_kind
    from ..workers.runtime import Runtime
    from ..workers.startup import open_store

    check_exposure(settings.host, settings.token)
    request = ExtractionRequest(settings)
    alone = broker_kind(settings) == "memory"
    with suppress(KeyboardInterrupt), ExitStack() as running:
        store = running.enter_context(open_store(settings))
        if alone:
            targets = request.targets(store, save=False)
            settings = with_server_of(targets, settings)
            check_servers(targets, settings.base_url)
        runtime = Runtime(settings, store, service=True) if alone else None
        context = runtime.context if runtime else None
        web = running.enter_context(
            WebServer(settings, store, Reception(store, settings), context=context, strict_port=True)
        )
        if runtime:
            running.enter_context(runtime)
        if sys.stderr.isatty():
            print(f"Eventwire is at {web.url}  Ctrl-C stops.", file=sys.stderr)
        else:
            structlog.get_logger().info("serving", web=web.url)
        web.wait(runtime.check_alive if runtime else None)
