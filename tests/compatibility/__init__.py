"""The two promises: a released store keeps opening, and a released name goes only with its step in the changelog."""

from pathlib import Path

RELEASES = {version: Path(__file__).parent / f"release-{version}" for version in ("0.1.0", "0.2.0")}
"""Written by the `make_store.py` of the time, with commits 607b0c8 and 303c27e."""
