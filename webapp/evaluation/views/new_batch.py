"""From dropped files, or from the site's own boards, to a confirmed batch."""

from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from detection.errors import InputError
from webapp.accounts.access import current_user, qa_only
from webapp.boards.filters import BoardFilter
from webapp.boards.models import Board
from webapp.evaluation import batches
from webapp.evaluation.forms import ConfirmForm, FromBoardsForm, NamesForm
from webapp.evaluation.models import Batch
from webapp.intake.overload import OverloadedError
from webapp.tasks import queue
from webapp.tasks.models import Task

MAX_BOARDS = 2000


@qa_only
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    batch = Batch.objects.create(user=current_user(request))
    return JsonResponse({"files_url": reverse("batch-files", args=[batch.pk]), "page_url": batch.get_absolute_url()})


@qa_only
@require_POST
def add_files(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk, confirmed_at=None)
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    try:
        batches.add_files(batch, zip(paths if len(paths) == len(files) else map(str, files), files, strict=True))
    except (InputError, OverloadedError) as error:
        return HttpResponse(str(error), "text/plain", 422)
    return HttpResponse(status=204)


@qa_only
@require_POST
def read(request: HttpRequest, pk: int) -> HttpResponse:
    """The batch's page asks for this by itself, since only the browser knows when the last file has been sent."""
    try:
        batches.read(pk, current_user(request))
    except InputError as error:
        raise Http404 from error
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})


@transaction.atomic
def _confirm(request: HttpRequest, pk: int) -> ConfirmForm | None:
    """The form with its faults, if it has any."""
    batch = Batch.objects.select_for_update(no_key=True).filter(pk=pk, confirmed_at=None).first()
    if batch is None or not _is_read(batch):
        return None
    form = ConfirmForm(request.POST, request.FILES, instance=batch)
    if not form.is_valid():
        return form
    batches.confirm(*form.finished())
    return None


def _is_read(batch: Batch) -> bool:
    return bool(batch.task and batch.task.state == Task.State.DONE and not batch.names_needed)


def check(request: HttpRequest, batch: Batch) -> HttpResponse:
    """The page of a batch that is not confirmed yet."""
    form: ConfirmForm | NamesForm | None = None
    if batch.names_needed and batch.task and not batch.task.is_open:
        form = NamesForm(request.POST or None, needed=batch.names_needed)
        if form.is_valid():
            batches.read(batch.pk, current_user(request), form.cleaned_data["names"])
            return redirect(batch)
    elif request.method == "POST":
        if (form := _confirm(request, batch.pk)) is None:
            return redirect(batch)
    elif _is_read(batch):
        form = ConfirmForm(instance=batch, initial=_likely_details(batch))
    context = {"batch": batch, "form": form, "first_image": batch.images.only("pk").first()}
    return render(request, "evaluation/check.html", context)


def _likely_details(batch: Batch) -> dict[str, Any]:
    first = batch.dropped.order_by("pk").first()
    return {"name": first.path.split("/")[0].removesuffix(".zip")[:200] if first else ""}


@qa_only
def from_boards(request: HttpRequest) -> HttpResponse:
    chosen = BoardFilter(request.GET, Board.objects.filter(status=Board.Status.DONE))
    boards = chosen.qs.order_by("-pk") if chosen.is_valid() else Board.objects.none()
    reviewed = boards.filter(reviewed_at__isnull=False)
    form = FromBoardsForm(request.POST or None, initial={"purpose": Batch.Purpose.TRAINING})
    if form.is_valid():
        wanted = boards if form.cleaned_data["unreviewed"] else reviewed
        if ids := list(wanted.values_list("pk", flat=True)[:MAX_BOARDS]):
            with transaction.atomic():
                form.instance.user = user = current_user(request)
                batch = form.save()
                batch.task = queue.start("batch_from_boards", "Laying out the boards", user, batch=batch.pk, boards=ids)
                batch.save()
            return redirect(batch)
        form.add_error(None, "No board is left to take. Review some first, or widen the filters.")
    context = {"form": form, "reviewed": reviewed.order_by()[:MAX_BOARDS].count(), "most": MAX_BOARDS}
    return render(request, "evaluation/from_boards.html", context)
