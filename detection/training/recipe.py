"""What a training run is told to do. A model file records it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from detection.model_file import MM_PER_PX_RANGE

_CropSide = Annotated[int, Field(ge=64, le=2048, multiple_of=32)]


class Recipe(BaseModel, frozen=True):
    architecture: str = "mobile-obb"
    pretrained: bool = True
    mm_per_px: float = Field(0.48, ge=MM_PER_PX_RANGE[0], le=MM_PER_PX_RANGE[1])
    # Most of a frame is clear wood. A strip narrower than the board nearly doubles the defects seen per second.
    crop_px: tuple[_CropSide, _CropSide] = (320, 192)
    # Large knots decide grades, yet a mill's scans hold few. This share of the crops shows a knot enlarged.
    enlarged_share: float = Field(0.09, ge=0, le=1)
    epochs: int = Field(48, ge=1)
    batch: int = Field(16, ge=2)
    batches_per_step: int = Field(1, ge=1)
    optimizer: Literal["AdamW", "SGD"] = "AdamW"
    learning_rate: float = Field(0.0015, gt=0, allow_inf_nan=False)
    schedule: Literal["cosine", "linear"] = "cosine"
    final_rate_share: float = 0.02
    warmup_epochs: float = 1
    momentum: float = 0.9
    weight_decay: float = 0.05
    seed: int = Field(0, ge=0, lt=2**31)


# What the papers leave unsaid is Ultralytics' default. At this scale, 640 px holds a board's whole width.
_PAPERS = Recipe(
    pretrained=False,
    mm_per_px=0.25,
    crop_px=(640, 640),
    enlarged_share=0,
    epochs=200,
    batches_per_step=4,
    optimizer="SGD",
    learning_rate=0.01,
    final_rate_share=0.01,
    warmup_epochs=3,
    momentum=0.937,
    weight_decay=0.0005,
)

RECIPES = {
    "default": Recipe(),
    "deformable-paper": _PAPERS.model_copy(update={"architecture": "deformable-m"}),
    "msfe-paper": _PAPERS.model_copy(update={"architecture": "msfe-obb", "schedule": "linear"}),
    # For the papers' networks on a CPU, where many small, coarse crops teach more than a few large ones.
    "short": Recipe(
        architecture="msfe-obb",
        pretrained=False,
        enlarged_share=0,
        mm_per_px=0.56,
        crop_px=(224, 128),
        epochs=20,
        learning_rate=0.003,
    ),
}
