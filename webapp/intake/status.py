"""A board's status, and the moment when its result goes out."""

from django.conf import settings
from django.urls import reverse

from webapp.api.boards import board_json
from webapp.boards.models import Board, Side
from webapp.intake.models import Camera, Job
from webapp.notices.outbox import announce
from webapp.rollout.shadow import offer_to_trials

FINISHED = (Board.Status.DONE, Board.Status.FAILED)


def settle(board: Board, publish: bool = True) -> None:
    """Saves a locked board with the status that its sides and its job give it.

    One that is receiving stays so while its line's cameras owe it a side, until `quiet` ends the wait.
    """
    before = board.status
    sides = board.sides.values_list("name", "state", "revision", "inspected_revision", named=True)
    if any(side.state == Side.State.OPEN for side in sides) or (
        before == Board.Status.RECEIVING and declared_sides(board.line_id) - {side.name for side in sides}
    ):
        board.status = Board.Status.RECEIVING
    elif Job.objects.filter(board=board).exists():
        board.status = Board.Status.QUEUED
    else:
        unfinished = any(side.revision != side.inspected_revision for side in sides)
        board.status = Board.Status.DONE if board.rule_set_id and not unfinished else Board.Status.FAILED
    board.save()
    if publish and board.upload_id is None and board.status in FINISHED and before not in FINISHED:
        _publish(board)


def declared_sides(line_id: int | None) -> set[str]:
    cameras = Camera.objects.filter(line=line_id).only("sides", "token_sha256", "folder")
    return {side for camera in cameras if camera.is_connected for side in camera.sides}


def _publish(board: Board) -> None:
    def payload() -> dict[str, object]:
        url = settings.SITE_URL + reverse("api:board", args=[board.pk])
        return board_json(board).model_dump() | {"board_url": url}

    announce("board", payload, board.line_id)
    if board.status == Board.Status.DONE:
        offer_to_trials(board)
