"""What `forking.py` imports and loads once, for every command that it forks."""

import gc
from importlib import import_module

from eventwire.store.scratch import empty_store
from eventwire.text.frequencies import load_tables

_OWN = "cli.main cli.report llm.connections producers.inputs service.extraction web.server workers.worker"
for name in ("openai", "psycopg", "redis", *(f"eventwire.{own}" for own in _OWN.split())):
    import_module(name)
empty_store()
load_tables()
gc.freeze()
