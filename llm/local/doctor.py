"""What the local model has, and what it would download."""

from . import catalog


def describe(name: str | None) -> str:
    """A line for each network. Requests nothing and loads nothing."""
    lines = []
    for source in catalog.sources(name):
        if source.converted.is_dir():
            state = f"ready in {source.converted}"
        elif source.folder:
            state = "will be converted on first use"
        else:
            state = "will be downloaded on first use" + (f" ({source.megabytes:,} MB)" if source.megabytes else "")
        lines.append(f"{source.name} ({source.purpose}): {state}")
    return "\n".join(lines)
