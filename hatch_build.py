"""Leaves OpenVINO and ONNX Runtime out on a Linux without their wheels. A dependency marker cannot name a C library."""

import platform
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OLDEST_GLIBC = {"x86_64": (2, 28), "aarch64": (2, 35)}


def lacks_openvino() -> bool:
    if platform.system() != "Linux" or platform.machine() not in OLDEST_GLIBC:
        return False  # the markers in pyproject.toml decide
    library, version = platform.libc_ver()
    return library != "glibc" or tuple(map(int, version.split(".")[:2])) < OLDEST_GLIBC[platform.machine()]


class LeaveOutOpenVino(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if lacks_openvino():
            dependencies = self.metadata.core.dependencies
            dependencies[:] = [line for line in dependencies if not line.startswith(("onnx", "openvino"))]
