"""What a board's page draws on one side, and lists below it."""

from collections.abc import Sequence
from typing import Any

from detection.geometry import ROUND_BELOW
from webapp.boards.models import Board, Side


def side_view(board: Board, side: Side, original: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """`original` is what the model found, if QA has corrected that."""
    view: dict[str, Any] = {"side": side, "frames": side.scans.count()}
    if side.layout is None or side.scale is None:
        return view

    def rectangle(x_mm: Sequence[float], y_mm: Sequence[float]) -> str:
        return side.svg_points([[x_mm[along], y_mm[across]] for along, across in ((0, 0), (1, 0), (1, 1), (0, 1))])

    def on_this_side(key: str) -> list[dict[str, Any]]:
        return [one for one in board.verdict.get(key, []) if one["side"] == side.name]

    limiting = {number for reason in on_this_side("reasons") for number in reason["defects"]}
    view["defects"] = [
        {
            "defect": defect,
            "limiting": defect.number in limiting,
            "along_mm": sum(x for x, _ in defect.corners_mm) / 4,
            "across_mm": sum(y for _, y in defect.corners_mm) / 4,
            "angle_deg": round(defect.angle_deg) % 180,
            "is_round": defect.length_mm < ROUND_BELOW * defect.width_mm,
            "points": side.svg_points(defect.corners_mm),
        }
        for defect in side.defects.all()
    ]
    view["original"] = [row | {"points": side.svg_points(row["corners_mm"])} for row in original]
    view["cuttings"] = [one | {"points": rectangle(one["x_mm"], one["y_mm"])} for one in on_this_side("cuttings")]
    cuts_mm = [
        piece[end] for piece in (board.appraisal.get("trim") or {}).get("pieces", []) for end in ("from_mm", "to_mm")
    ]
    view["cuts_mm"] = [at_mm for at_mm in cuts_mm if 1 < at_mm < (board.length_mm or 0) - 1]
    return view
