"""Turns trained weights into OpenVINO graphs, in float32 and in int8."""

import logging
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch

from detection.imaging.decode import Pixels
from detection.inference.intel import openvino
from detection.model_file import Graph
from detection.networks.runnable import Runnable

import nncf  # isort: skip  (after detection.inference.intel has turned its telemetry off)


def convert(network: Runnable, example: Pixels) -> Any:
    """The float32 graph, for windows of any height and width."""
    with warnings.catch_warnings(action="ignore"):
        windows = torch.from_numpy(example[None])
        return openvino.convert_model(network, example_input=windows, input=[([1, -1, -1, 3], openvino.Type.u8)])


def export_graphs(network: Runnable, calibration: Sequence[Pixels], tick: Callable[[], None]) -> tuple[Graph, Graph]:
    """The float32 graph and its int8 form, whose ranges are measured on the BGR `calibration` windows."""

    def as_batch(window: Pixels) -> Pixels:
        tick()
        return window[None]

    nncf.set_log_level(logging.ERROR)
    graph = convert(network, calibration[0])
    exact = serialised(graph)
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        quantised = nncf.quantize(
            graph,
            nncf.Dataset(calibration, as_batch),
            preset=nncf.QuantizationPreset.MIXED,
            subset_size=len(calibration),
            ignored_scope=nncf.IgnoredScope(names=_coordinate_steps(graph)),
        )
    return exact, serialised(quantised)


def _coordinate_steps(graph: Any) -> list[str]:
    """Everything from a convolution to the boxes or to a sampling grid. For coordinates, 256 levels are too few."""
    grids = [node.input_value(1) for node in graph.get_ops() if node.get_type_name() == "GridSample"]
    ends = [*grids, *(result.input_value(0) for result in graph.get_results())]
    names, waiting = set(), [end.get_node() for end in ends]
    while waiting:
        node = waiting.pop()
        if node.get_friendly_name() in names or node.get_type_name() in ("Constant", "ShapeOf"):
            continue
        names.add(node.get_friendly_name())
        if node.get_type_name() != "Convolution":
            waiting += [source.get_node() for source in node.input_values()]
    return sorted(names)


def serialised(graph: Any) -> Graph:
    with tempfile.TemporaryDirectory() as folder:
        xml = Path(folder, "graph.xml")
        openvino.save_model(graph, xml, compress_to_fp16=False)
        return Graph(xml.read_bytes(), xml.with_suffix(".bin").read_bytes())
