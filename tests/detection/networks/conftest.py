import pytest
import torch

import detection.networks  # noqa: F401  (sets Ultralytics offline before a test imports it)


@pytest.fixture(autouse=True)
def _same_random_numbers():
    torch.manual_seed(0)
