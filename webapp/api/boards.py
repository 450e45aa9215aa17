"""A board as the API and the webhooks give it."""

from detection.board import board_line
from webapp.api.schemas import BoardOut
from webapp.boards.measured import measured
from webapp.boards.models import Board


def board_json(board: Board) -> BoardOut:
    """The caller holds the board's lock, which keeps a worker from changing the defects between the reads."""
    seen = measured(board)
    return BoardOut.model_validate(
        {
            **(board_line(seen) if seen else {}),
            **board.verdict,
            "grade": board.grade or None,
            "id": board.name,
            "status": board.status,
            "problem": board.problem,
            "line": board.line and board.line.name,
            "lot": board.lot and board.lot.name,
            "scanned_at": board.scanned_at,
            "model": board.model_version and str(board.model_version),
            "rules": board.rule_set and f"{board.rule_set.name} v{board.rule_set.version}",
            "off_size": board.off_size,
            "borderline": board.borderline,
            "overridden": board.is_overridden,
            "reviewed": board.reviewed_at is not None,
            "value": None if board.value_cents is None else board.value_cents / 100,
            "trim": board.appraisal.get("trim"),
        }
    )
