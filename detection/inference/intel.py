"""OpenVINO without its telemetry, which otherwise reports each import over the network."""

import sys

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # OpenVINO and NNCF then use their own stubs

import openvino  # noqa: E402

__all__ = ["openvino"]
