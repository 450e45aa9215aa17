"""A patching robot reads its list with the token of a camera on its line."""

from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import BaseModel, Field

from webapp.api.auth import CameraRequest
from webapp.api.schemas import Refusal
from webapp.boards.models import Board
from webapp.grades.repairs import Repair, repairs_of
from webapp.mill.models import Mill

router = Router()


class RepairList(BaseModel):
    id: str
    status: Board.Status = Field(description="The list is final when this is `done`.")
    incomplete: bool = Field(description="Part of the board was not seen, so defects may be missing or misplaced.")
    repairs: list[Repair]


@router.get("/boards/{int:pk}/repairs", response={200: RepairList, 404: Refusal}, by_alias=True, url_name="repairs")
def read_repairs(request: CameraRequest, pk: int) -> RepairList:
    """The repairable defects of a board of the camera's own line."""
    board = get_object_or_404(Board, pk=pk, line=request.auth.line_id)
    repairs = repairs_of([pk], Mill.load())[pk]
    return RepairList(id=board.name, status=Board.Status(board.status), incomplete=board.incomplete, repairs=repairs)
