"""`eventwire rebuild`."""

from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import store_of, uses
from .terminal import counted, say

_EVERY = 5000


@uses(StoreSettings)
def rebuild(settings: Settings) -> None:
    """Group the stored events into incidents again, with this release's rules and no model call.

    Every incident id that was given out still leads to an incident. It can run beside the workers.
    """
    from ..resolving.rebuilding import rebuild as rebuild_store

    def progress(done: int, total: int) -> None:
        if done % _EVERY == 0:
            say(f"Grouped {done:,} of {total:,} documents.")

    with store_of(settings) as store:
        done = rebuild_store(store, progress)
    say(
        f"Grouped {counted(done.documents, 'document')} into {counted(done.after, 'incident')}. "
        f"There were {done.before:,}: {done.joined:,} joined others and {done.split:,} split."
    )
