"""OpenVINO, imported so that it reports nothing. Import it from here only."""

import sys
from typing import Any

# `import openvino` (2026.4) sends a usage event and writes an id under ~/intel, unless this package cannot be imported.
_modules: dict[str, Any] = sys.modules
_modules.setdefault("openvino_telemetry", None)

import openvino as ov  # noqa: E402
import openvino_genai as genai  # noqa: E402
from openvino import opset13 as ops  # noqa: E402

__all__ = ["genai", "ops", "ov"]
