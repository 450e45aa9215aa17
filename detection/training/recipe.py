"""What a training run is told to do. A model file records it."""

from pydantic import BaseModel, Field


class Recipe(BaseModel, frozen=True):
    architecture: str = "mobile-obb"
    pretrained: bool = True
    mm_per_px: float = Field(0.48, ge=0.1, le=2)
    epochs: int = Field(60, ge=1)
    batch: int = Field(16, ge=2)
    learning_rate: float = Field(0.0015, gt=0)
    weight_decay: float = 0.05
    seed: int = 0
