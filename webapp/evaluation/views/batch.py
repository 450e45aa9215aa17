"""Batches, their images and their export."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import cache_control

from detection.errors import InputError
from detection.evaluation.picture import image_picture
from detection.imaging.picture import thumbnail
from webapp.accounts.access import current_user, qa_only
from webapp.audit.log import Area, record
from webapp.evaluation import batches
from webapp.evaluation.evaluations import evaluate
from webapp.evaluation.forms import VersionForm
from webapp.evaluation.models import Batch, LabelledImage
from webapp.evaluation.views.export import EXPORT_LABELS
from webapp.evaluation.views.new_batch import check
from webapp.storage import read_stored


@qa_only
def batch_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(Batch.objects.defer("human_grades", "problems"), 30).get_page(request.GET.get("page"))
    return render(request, "evaluation/batches.html", {"page": page})


@qa_only
def batch_page(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.select_related("task"), pk=pk)
    if batch.confirmed_at is None:
        return check(request, batch)
    form = VersionForm(request.POST or None)
    if form.is_valid():
        return redirect(evaluate(batch, form.cleaned_data["version"], current_user(request)))
    context = {"batch": batch, "form": form, "evaluations": batch.evaluations.brief(), "exports": EXPORT_LABELS}
    return render(request, "evaluation/batch.html", context)


@qa_only
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    if request.method != "POST":
        return render(request, "evaluation/delete.html", {"batch": batch})
    messages.success(request, f"“{batch}” was deleted.")
    if batch.confirmed_at:
        record(request.user, Area.MODELS, f"Deleted the {batch.purpose} batch “{batch}” and its evaluations.")
    batches.delete(batch)
    return redirect("batches")


@qa_only
@cache_control(private=True, max_age=86_400)
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    """Until its batch has a scale, as its pixels are."""
    image = get_object_or_404(LabelledImage.objects.select_related("batch"), pk=pk)
    data, batch = read_stored(image.file.name), image.batch
    try:
        return HttpResponse(image_picture(data, batch.scale) if batch.confirmed_at else thumbnail(data), "image/jpeg")
    except InputError as error:
        raise Http404 from error
