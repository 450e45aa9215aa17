"""What a model takes over from the one that it was trained from."""

import hashlib
from collections.abc import Collection, Iterable
from typing import Any

from torch import nn

from detection.model_file import Card, Model
from detection.networks.architectures import build_network
from detection.networks.growing import inherit, spare_classes


def inherited_classes(parent: Card, labelled: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*parent.classes, *labelled]))


def inherited_network(parent: Model, classes: list[str], taught: Collection[str]) -> nn.Module:
    network = build_network(parent.card.architecture, len(classes))
    inherit(network, parent.weights)
    spare_classes(network, [name in parent.card.classes and name not in taught for name in classes])
    return network


def lineage(parent: Model, credit: str) -> dict[str, Any]:
    """For the card's record of training."""
    digest = hashlib.sha256(b"".join(parent.weights[name].tobytes() for name in sorted(parent.weights))).hexdigest()
    return {
        "credit": "; ".join(filter(None, dict.fromkeys([credit, parent.card.training.get("credit")]))),
        "parent": {"weights_sha256": digest, "training": parent.card.training},
    }
