"""The two promises: a released store keeps opening, and a released name keeps working."""

from pathlib import Path

RELEASE = Path(__file__).parent / "release-0.1.0"
"""Written by `make_store.py` at commit 607b0c8."""
