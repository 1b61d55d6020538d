"""What the local model has, and what it would download."""

from importlib import import_module

from . import catalog


def describe(name: str | None) -> str:
    """A line for each network. Requests nothing and loads no network."""
    import_module(".runtime", __package__)  # it says what a machine without OpenVINO lacks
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
