"""Runs a model's OpenVINO graph on the CPU."""

import queue

import numpy as np
from numpy.typing import NDArray

from detection.imaging.decode import Pixels
from detection.inference.intel import openvino
from detection.model_file import Graph
from detection.threads import CORES


class OpenVinoBackend:
    """Each call takes one core. Callers fill the others with more calls, which beats sharing one call between cores."""

    def __init__(self, graph: Graph) -> None:
        core = openvino.Core()
        compiled = core.compile_model(
            core.read_model(graph.xml, graph.constants),
            "CPU",
            {
                "NUM_STREAMS": CORES,
                "INFERENCE_NUM_THREADS": CORES,
                "ENABLE_CPU_PINNING": False,
                # The default on newer CPUs is bfloat16, which would round coordinates to several pixels.
                "INFERENCE_PRECISION_HINT": "f32",
            },
        )
        self._idle: queue.LifoQueue[openvino.InferRequest] = queue.LifoQueue()
        for _ in range(CORES):
            self._idle.put(compiled.create_infer_request())
        # OpenVINO sets up its NumPy bindings in the first call, and deadlocks if two threads make that call at once.
        self(np.zeros((64, 64, 3), np.uint8))

    def __call__(self, window: Pixels) -> NDArray[np.float32]:
        request = self._idle.get()
        try:
            return request.infer([window[None]])[0][0]
        finally:
            self._idle.put(request)
