"""Turns trained weights into OpenVINO graphs, in float32 and in int8."""

import logging
import sys
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch

from detection.imaging.decode import Pixels
from detection.inference.intel import openvino
from detection.model_file import Graph
from detection.networks.runnable import Runnable

import nncf  # isort: skip  (after detection.inference.intel has turned its telemetry off)


def export_graphs(network: Runnable, calibration: Sequence[Pixels]) -> tuple[Graph, Graph]:
    """The float32 graph and its int8 form, whose ranges are measured on the BGR `calibration` windows."""
    nncf.set_log_level(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        example = torch.from_numpy(calibration[0][None])
        graph = openvino.convert_model(network, example_input=example, input=[([1, -1, -1, 3], openvino.Type.u8)])
        exact = _serialised(graph)
        quantised = nncf.quantize(
            graph,
            nncf.Dataset([window[None] for window in calibration]),
            preset=nncf.QuantizationPreset.MIXED,
            subset_size=len(calibration),
            ignored_scope=nncf.IgnoredScope(names=_decoding_steps(graph)),
        )
    return exact, _serialised(quantised)


def _decoding_steps(graph: Any) -> list[str]:
    """Everything from the last convolutions on. It computes coordinates, for which 256 levels are too few."""
    names, waiting = set(), [result.input_value(0).get_node() for result in graph.get_results()]
    while waiting:
        node = waiting.pop()
        if node.get_friendly_name() in names or node.get_type_name() in ("Constant", "ShapeOf"):
            continue
        names.add(node.get_friendly_name())
        if node.get_type_name() != "Convolution":
            waiting += [source.get_node() for source in node.input_values()]
    return sorted(names)


def _serialised(graph: Any) -> Graph:
    with tempfile.TemporaryDirectory() as folder:
        xml = Path(folder, "graph.xml")
        openvino.save_model(graph, xml, compress_to_fp16=False)
        return Graph(xml.read_bytes(), xml.with_suffix(".bin").read_bytes())
