from typing import Any, cast

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from detection.errors import InputError
from detection.grouping import Mode, spaced
from detection.imaging.picture import thumbnail
from webapp.accounts.access import current_user, qa_only
from webapp.boards.models import Board
from webapp.grades.behind import offer_update
from webapp.intake import uploads
from webapp.intake.forms import MODES, DetailsForm
from webapp.intake.models import Camera, Upload, UploadedFile
from webapp.storage import read_stored

_ROWS_SHOWN = 200


@qa_only
def upload_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(Upload.objects.select_related("lot", "user"), 20).get_page(request.GET.get("page"))
    return render(request, "intake/uploads.html", {"page": page})


@qa_only
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    upload = Upload.objects.create(user=current_user(request))
    return JsonResponse({"files_url": reverse("upload-files", args=[upload.pk]), "page_url": upload.get_absolute_url()})


@qa_only
@require_POST
def add_files(request: HttpRequest, pk: int) -> HttpResponse:
    """Takes `files`, and their `paths` in the same order, since a file's own name loses its folders."""
    upload = get_object_or_404(Upload, pk=pk, confirmed_at=None)
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    names = paths if len(paths) == len(files) else [file.name or "" for file in files]
    try:
        uploads.add_files(upload, zip(names, files, strict=True))
    except uploads.UploadClosedError as error:
        raise Http404 from error
    return HttpResponse(status=204)


@qa_only
def upload_page(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    rejected = upload.files.exclude(problem="").order_by("pk")
    context = {"upload": upload, "rejected": Paginator(rejected, _ROWS_SHOWN).get_page(request.GET.get("page"))}
    return _progress(request, upload, context) if upload.confirmed_at else _review(request, upload, context)


def _review(request: HttpRequest, upload: Upload, context: dict[str, Any]) -> HttpResponse:
    asked = request.POST.get("mode") or request.GET.get("mode")
    mode = cast(Mode, asked if asked in MODES else "names")
    source = "camera" if Camera.objects.exclude(mm_per_px_x=None).exists() else "pixels"
    form = DetailsForm(request.POST or None, initial={"mode": mode, "scale_source": source})
    boards = uploads.grouping(upload, mode)
    if boards and form.is_valid():
        uploads.confirm(upload.pk, form.details())
        offer_update(request, form.described)
        return redirect(upload)
    rows = [
        {"board": name, "side": side, **_frames_row(files)}
        for name, sides in boards[:_ROWS_SHOWN]
        for side, files in sides.items()
    ]
    context |= {
        "form": form,
        "mode": mode,
        "modes": MODES,
        "rows": rows,
        "boards": len(boards),
        "boards_not_shown": max(0, len(boards) - _ROWS_SHOWN),
        "images": upload.files.filter(problem="").count(),
        "seen_before": uploads.seen_before(upload),
    }
    return render(request, "intake/review.html", context)


def _frames_row(numbered: dict[int, UploadedFile | None]) -> dict[str, Any]:
    frames, has_gaps = spaced(numbered)
    files = [file for file in frames if file]
    return {"frames": len(files), "first": files[0], "last": files[-1], "has_gaps": has_gaps}


def _progress(request: HttpRequest, upload: Upload, context: dict[str, Any]) -> HttpResponse:
    counts = dict(upload.boards.values_list("status").annotate(Count("pk")).order_by())
    total, waiting = sum(counts.values()), counts.get(Board.Status.QUEUED, 0)
    context |= {
        "task": uploads.receiving(upload),
        "total": total,
        "waiting": waiting,
        "finished": total - waiting,
        "failed": counts.get(Board.Status.FAILED, 0),
        "off_size": upload.boards.filter(off_size=True).count(),
        "boards": upload.boards.select_related("lot", "line", "rule_set").order_by("pk")[:50],
    }
    return render(request, "intake/progress.html", context)


@qa_only
def sample(request: HttpRequest, pk: int) -> HttpResponse:
    file = get_object_or_404(Upload, pk=pk).files.filter(problem="").order_by("pk").first()
    if file is None:
        raise Http404
    try:
        return HttpResponse(thumbnail(read_stored(file.file.name)), content_type="image/jpeg")
    except InputError as error:
        raise Http404 from error


@qa_only
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    if request.method != "POST":
        return render(request, "intake/delete.html", {"upload": upload})
    uploads.delete(pk)
    messages.success(request, f"{upload} was deleted.")
    return redirect("uploads")
