"""Cameras push scans, read back their boards and start lots."""

import io
import logging
from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import NinjaAPI, Query, Status
from ninja.errors import ValidationError

from detection.errors import InputError
from detection.imaging.decode import LARGE_BYTES, check_size, read_image
from webapp.analytics.api import router as statistics
from webapp.api.auth import CameraRequest, CameraToken
from webapp.api.boards import board_json
from webapp.api.schemas import Accepted, BoardOut, LotIn, LotOut, Refusal, ScanQuery
from webapp.boards.models import Board, Lot
from webapp.grades.api import router as grades
from webapp.intake.activity import note_refusal
from webapp.intake.address import Address
from webapp.intake.lots import described_lot, start_lot
from webapp.intake.overload import OUTAGES, OverloadedError, UnavailableError
from webapp.intake.receive import receive_scan

SCANS_PATH = "/api/v1/scans"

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
    if request.path == SCANS_PATH:
        note_refusal(cast(CameraRequest, request).auth, request.get_full_path(), error)
    return api.create_response(request, {"detail": str(error)}, status=422)


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = (
        ": ".join([*map(str, fault["loc"][1:]), fault["msg"].removeprefix("Value error, ")]) for fault in error.errors
    )
    return _bad_input(request, InputError("; ".join(faults)))


@api.exception_handler(OverloadedError)
def _try_later(request: HttpRequest, error: OverloadedError) -> HttpResponse:
    response = api.create_response(request, {"detail": str(error)}, status=error.status)
    response["Retry-After"] = error.retry_after_seconds
    return response


def _outage(request: HttpRequest, error: Any) -> HttpResponse:
    logging.getLogger(__name__).error("Could not serve a camera", exc_info=error)
    return _try_later(request, UnavailableError())


for _kind in OUTAGES:
    api.add_exception_handler(_kind, _outage)


def _image(request: HttpRequest) -> bytes:
    size = int(request.META.get("CONTENT_LENGTH") or 0)
    check_size(size)
    if request.content_type != "multipart/form-data":
        return read_image(request.META["wsgi.input"]) if size > LARGE_BYTES and _is_spooled(request) else request.read()
    if misplaced := sorted(set(request.POST) & set(ScanQuery.model_fields)):
        raise InputError(f"Put {', '.join(misplaced)} in the URL's query, not in the form.")
    if "image" not in request.FILES:
        raise InputError("The form has no file called image.")
    return read_image(request.FILES.getlist("image")[0])


def _is_spooled(request: HttpRequest) -> bool:
    """Whether the server holds the body in a file, where its header can be looked at first."""
    return isinstance(request.META["wsgi.input"], io.BufferedRandom)


@api.post(
    "/scans",
    response={202: Accepted, 422: Refusal, 429: Refusal, 503: Refusal},
    openapi_extra={"requestBody": _IMAGE_BODY},
)
def push_scan(request: CameraRequest, query: Query[ScanQuery]) -> Any:
    """Answers once the scan is on disk. Sending it again changes nothing."""
    board, repeat = receive_scan(request.auth, _image(request), Address(**dict(query)))
    return Status(
        202, Accepted(board_url=request.build_absolute_uri(reverse("api:board", args=[board.pk])), repeat=repeat)
    )


@api.get("/boards/{int:pk}", response={200: BoardOut, 404: Refusal}, url_name="board")
def read_board(request: CameraRequest, pk: int) -> BoardOut:
    """A camera reads the boards of its own line."""
    with transaction.atomic():
        locked = Board.objects.select_for_update(no_key=True)
        return board_json(get_object_or_404(locked, pk=pk, line=request.auth.line_id))


@api.post("/lots", response={200: LotOut, 422: Refusal})
def start_next_lot(request: CameraRequest, details: LotIn) -> Lot:
    """Boards that begin on the camera's line from now on join this lot, unless their scans name another."""
    lot, faults = described_lot(details.name, dict(details))
    if faults:
        raise InputError(" ".join(f"{name}: {fault}" for name, fault in faults.items()))
    start_lot(request.auth.line, lot)
    return lot


@api.get("/lots/current", response={200: LotOut, 404: Refusal})
def read_current_lot(request: CameraRequest) -> Lot:
    return get_object_or_404(Lot, current_on=request.auth.line_id)
