"""A side's picture, made when someone first looks, since most boards are never opened."""

from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from detection.imaging.layout import Layout
from detection.imaging.picture import side_picture
from webapp.boards.models import Side
from webapp.storage import read_stored


def side_jpeg(side: Side) -> bytes:
    """Exactly the wood of an inspected side, with its leading end on the left."""
    if side.expired:
        return read_stored(side.preview.name)
    scale, layout = side.scale, Layout.model_validate(side.layout)
    assert scale, "an inspected side has a scale"
    key = f"{side.pk}-{side.last_scan_at.timestamp()}-{side.inspected_revision}-{side.board.model_version_id}"
    return bytes(caches["pictures"].get_or_set(key, lambda: side_picture(side.sources(), scale, layout)) or b"")


@cache_control(private=True, max_age=86_400)  # the page puts the result's version in the URL
def picture(request: HttpRequest, pk: int, side: str) -> HttpResponse:
    found = get_object_or_404(Side.objects.select_related("board"), board=pk, name=side)
    if found.layout is None or (found.expired and not found.preview):
        raise Http404
    try:
        return HttpResponse(side_jpeg(found), content_type="image/jpeg")
    except FileNotFoundError as error:  # its scans were deleted by hand
        raise Http404 from error
