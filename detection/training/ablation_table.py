"""An ablation's results as the papers print them."""

from collections.abc import Sequence

from pydantic import BaseModel, computed_field

from detection.metrics.scores import Scores


class Row(BaseModel):
    architecture: str
    scores: Scores
    parameters: int
    gflops: float
    frames_per_second: float
    runtime: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def precision(self) -> float | None:
        """The mean over the classes, each at its own threshold. One that is never reported has no precision."""
        return self.scores.precision

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recall(self) -> float | None:
        return self.scores.recall


def table(rows: Sequence[Row]) -> str:
    """Markdown, with its columns lined up for a terminal. A class's column is its AP50."""
    classes = list(rows[0].scores.classes)
    lines = [["variant", "precision", "recall", "mAP50", "mAP50-95", *classes, "params, M", "GFLOPs", "FPS", "run on"]]
    for row in rows:
        shares = [row.precision, row.recall, row.scores.map50, row.scores.map50_95]
        shares += [row.scores.classes[name].ap50 for name in classes]
        costs = f"{row.parameters / 1e6:.2f}", f"{row.gflops:.1f}", f"{row.frames_per_second:.0f}"
        lines.append([row.architecture, *("–" if x is None else f"{x:.3f}" for x in shares), *costs, row.runtime])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
