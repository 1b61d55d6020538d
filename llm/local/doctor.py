"""What the local model has, and what it would download."""

from importlib import import_module

from . import catalog


def describe() -> str:
    """A line for each network. Requests nothing and loads no network."""
    import_module(".graph", __package__)  # it says what a machine without ONNX Runtime lacks
    lines = []
    for source in catalog.ZERO_SHOT:
        if source.converted.is_dir():
            state = f"ready in {source.converted}"
        else:
            state = f"will be downloaded on first use ({source.megabytes:,} MB)"
        lines.append(f"{source.name} ({source.purpose}): {state}")
    return "\n".join(lines)
