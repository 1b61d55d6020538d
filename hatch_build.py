"""Leaves ONNX Runtime out on a Linux with musl, for which it has no wheels. No dependency marker can say that."""

import platform
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LeaveOutOnnx(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if platform.system() == "Linux" and platform.libc_ver()[0] != "glibc":
            dependencies = self.metadata.core.dependencies
            dependencies[:] = [line for line in dependencies if not line.startswith("onnx")]
