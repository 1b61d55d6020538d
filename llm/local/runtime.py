"""OpenVINO, imported so that it reports nothing. Import it from here only."""

import sys
from typing import Any

from ...schemas.errors import ConfigurationError

# `import openvino` (2026.4) sends a usage event and writes an id under ~/intel, unless this package cannot be imported.
_modules: dict[str, Any] = sys.modules
_modules.setdefault("openvino_telemetry", None)

try:
    import openvino as ov
    import openvino_genai as genai
    from openvino import opset13 as ops
except ImportError as error:
    raise ConfigurationError(
        f"the local model needs OpenVINO, which cannot be loaded here ({error}). It exists for 64-bit Windows on "
        "Intel or AMD, Macs with Apple silicon, and Linux with glibc 2.28 (2.35 on Arm); there, install it with "
        "`pip install openvino-genai`. Elsewhere, name a model server with --model and --base-url, without --screen."
    ) from None

__all__ = ["genai", "ops", "ov"]
