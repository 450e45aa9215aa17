"""The models that this process has loaded."""

import logging
import os
from functools import lru_cache

from detection.inference.detector import Detector
from detection.model_file import Model, parse_model
from webapp.registry.models import ModelVersion
from webapp.storage import read_stored

log = logging.getLogger(__name__)


def model_of(version: ModelVersion) -> Model:
    return parse_model(read_stored(version.file.name), str(version))


def detector_of(version: ModelVersion) -> Detector:
    return _loaded(version.file.name)


@lru_cache(maxsize=4)  # lines may differ, and a candidate may be on trial beside them
def _loaded(file: str) -> Detector:
    detector = Detector.of(parse_model(read_stored(file), file))
    log.info("Loaded a %s model on %s in process %s.", detector.card.architecture, detector.device, os.getpid())
    return detector
