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
    service=True,
)
def serve(settings: Settings) -> None:
    """Serve the web page and the HTTP API.

    With --broker the workers extract what is submitted. Without one this process does.
    """
    import structlog

    from ..llm.endpoint import endpoint_address
    from ..tasks.snapshots import make_snapshot
    from ..web.access import check_exposure
    from ..web.server import WebServer
    from ..workers.broker import broker_kind
    from ..workers.runtime import Runtime
    from ..workers.startup import open_store

    check_exposure(settings.host, settings.token)
    snapshot = make_snapshot(settings)
    alone = broker_kind(settings) == "memory"
    if alone and not snapshot.local:
        endpoint_address(settings.base_url)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        store = running.enter_context(open_store(settings))
        runtime = Runtime(settings, store, service=True, local=snapshot.local) if alone else None
        context = runtime.context if runtime else None
        web = running.enter_context(WebServer(settings, store, snapshot, context=context, strict_port=True))
        if runtime:
            running.enter_context(runtime)
        if sys.stderr.isatty():
            print(f"Eventwire is at {web.url}  Ctrl-C stops.", file=sys.stderr)
        else:
            structlog.get_logger().info("serving", web=web.url)
        web.wait()
