"""Holds boards against their lot's nominal size."""

from webapp.boards.models import Board, Lot

OFF_SIZE_SHARE = 0.1


def size_faults(board: Board) -> list[str]:
    """How the board differs from its lot's nominal size, where that is by more than a tenth."""
    faults = []
    for dimension in ("length", "width", "thickness"):
        size, nominal = getattr(board, f"{dimension}_mm"), getattr(board.lot, f"{dimension}_mm", None)
        partly_seen = board.incomplete and dimension == "length"
        if size and nominal and abs(size - nominal) > OFF_SIZE_SHARE * nominal and not (partly_seen and size < nominal):
            faults.append(f"{dimension} {size:,.0f} mm, nominal {nominal:,.0f} mm")
    return faults


def flag_sizes(lot: Lot) -> None:
    """Holds a lot's boards against its nominal size again, after that was corrected."""
    boards = lot.board_set.only("lot", "length_mm", "width_mm", "thickness_mm", "incomplete", "off_size")
    for board in [board for board in boards.iterator() if board.off_size != bool(size_faults(board))]:
        Board.objects.filter(pk=board.pk).update(off_size=not board.off_size)
