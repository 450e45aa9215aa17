"""Cameras push scans and read back their boards."""

import logging
from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import NinjaAPI, Query, Status
from ninja.errors import ValidationError

from detection.board import board_line
from detection.errors import InputError
from detection.imaging.decode import MAX_BYTES
from webapp.analytics.api import router as statistics
from webapp.api.auth import CameraRequest, CameraToken
from webapp.api.schemas import Accepted, BoardOut, Refusal, ScanQuery
from webapp.boards.measured import measured
from webapp.boards.models import Board
from webapp.grades.api import router as grades
from webapp.intake.receive import Address, receive_scan

# The interactive page would load its scripts from the internet; the schema is at openapi.json.
api = NinjaAPI(title="Knotline", version="1", auth=CameraToken(), urls_namespace="api", docs_url=None)
api.add_router("", statistics)
api.add_router("", grades)
_BINARY = {"type": "string", "format": "binary"}
_IMAGE_BODY = {
    "required": True,
    "content": {
        "application/octet-stream": {"schema": _BINARY},
        "multipart/form-data": {"schema": {"type": "object", "properties": {"image": _BINARY}, "required": ["image"]}},
    },
}


def api_urls() -> tuple[Any, str, str]:
    patterns, app, namespace = api.urls
    for pattern in patterns:
        login_not_required(cast(Callable[..., HttpResponse], pattern.callback))  # a token takes the place of a log-in
    return patterns, app, namespace


@api.exception_handler(InputError)
def _bad_input(request: HttpRequest, error: InputError) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=422)


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = (
        ": ".join([*map(str, fault["loc"][1:]), fault["msg"].removeprefix("Value error, ")]) for fault in error.errors
    )
    return _bad_input(request, InputError("; ".join(faults)))


@api.exception_handler(DatabaseError)
@api.exception_handler(OSError)
def _cannot_store(request: HttpRequest, error: Exception) -> HttpResponse:
    logging.getLogger(__name__).error("Could not serve a camera", exc_info=error)
    response = api.create_response(request, {"detail": "The database or the disk is unavailable."}, status=503)
    response["Retry-After"] = "5"
    return response


def _image(request: HttpRequest) -> bytes:
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES:
        raise InputError(f"The image is larger than {MAX_BYTES // 2**20} MB.")
    if request.content_type != "multipart/form-data":
        return request.read()
    if misplaced := sorted(set(request.POST) & set(ScanQuery.model_fields)):
        raise InputError(f"Put {', '.join(misplaced)} in the URL's query, not in the form.")
    if "image" not in request.FILES:
        raise InputError("The form has no file called image.")
    return bytes(request.FILES.getlist("image")[0].read())


@api.post("/scans", response={202: Accepted, 422: Refusal, 503: Refusal}, openapi_extra={"requestBody": _IMAGE_BODY})
def push_scan(request: CameraRequest, query: Query[ScanQuery]) -> Any:
    """Answers once the scan is on disk. Sending it again changes nothing."""
    board, repeat = receive_scan(request.auth, _image(request), Address(**dict(query)))
    return Status(
        202, Accepted(board_url=request.build_absolute_uri(reverse("api:board", args=[board.pk])), repeat=repeat)
    )


@api.get("/boards/{int:pk}", response={200: BoardOut, 404: Refusal}, url_name="board")
def read_board(request: CameraRequest, pk: int) -> dict[str, Any]:
    """A camera reads the boards of its own line."""
    with transaction.atomic():  # the lock keeps a worker from changing the defects between these reads
        board = get_object_or_404(Board.objects.select_for_update(no_key=True), pk=pk, line=request.auth.line_id)
        seen = measured(board)
    return {
        **(board_line(seen) if seen else {}),
        **board.verdict,
        "grade": board.grade or None,
        "id": board.name,
        "status": board.status,
        "problem": board.problem,
        "lot": board.lot and board.lot.name,
        "scanned_at": board.scanned_at,
        "model": board.model_version and str(board.model_version),
        "rules": board.rule_set and f"{board.rule_set.name} v{board.rule_set.version}",
        "off_size": board.off_size,
    }
