"""The defects and the boards behind an evaluation's figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from detection.metrics.overlap import PROTOCOLS
from webapp.accounts.access import qa_only
from webapp.evaluation.models import Batch, Evaluation, Finding, LabelledImage
from webapp.evaluation.selection import Selection
from webapp.evaluation.tables import NOTHING
from webapp.evaluation.views.evaluation import chosen_overlap
from webapp.evaluation.views.export import EXPORT_LABELS, export_response

_LEAST_VIEW_MM = 70


def _scene(batch: Batch, image: LabelledImage, findings: Sequence[Finding], close_up: bool = False) -> dict[str, Any]:
    """What `scene.html` draws: an image in millimetres, with boxes on it."""
    size_mm = batch.scale.along_first(np.array([image.width_px * batch.scale.x, image.height_px * batch.scale.y]))
    corner, view = np.zeros(2), size_mm
    if close_up:
        points = np.concatenate([corners for corners in (findings[0].label_mm, findings[0].found_mm) if corners])
        view = max(_LEAST_VIEW_MM, *(1.3 * np.ptp(points, axis=0) * (1, 4 / 3))) * np.array([1, 0.75])
        corner = (points.min(0) + points.max(0) - view) / 2
    return {
        "image": image,
        "size_mm": size_mm.tolist(),
        "view": [*corner.tolist(), *view.tolist()],
        "findings": findings,
    }


def _finished(pk: int) -> Evaluation:
    return get_object_or_404(Evaluation.objects.brief(), pk=pk, finished_at__isnull=False)


@qa_only
def gallery(request: HttpRequest, pk: int) -> HttpResponseBase:
    evaluation, overlap = _finished(pk), chosen_overlap(request)
    findings, words = Selection(request.GET).narrow(evaluation.findings.filter(overlap=overlap))
    if kind := request.GET.get("export"):
        return export_response(evaluation.batch, LabelledImage.objects.filter(pk__in=findings.values("image")), kind)
    page = Paginator(findings.prefetch_related("image"), 24).get_page(request.GET.get("page"))
    context = {
        "evaluation": evaluation,
        "title": ", ".join(words),
        "protocol": PROTOCOLS[overlap],
        "page": page,
        "scenes": [_scene(evaluation.batch, finding.image, [finding], close_up=True) for finding in page],
        "exports": EXPORT_LABELS,
    }
    return render(request, "evaluation/gallery.html", context)


def _whole_images(evaluation: Evaluation, ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    findings = list(Finding.objects.filter(image__in=ids, evaluation=evaluation, overlap="polygon"))
    return {
        image.pk: _scene(evaluation.batch, image, [finding for finding in findings if finding.image_id == image.pk])
        for image in evaluation.batch.images.filter(pk__in=ids).only("batch", "path", "width_px", "height_px")
    }


@qa_only
def image_page(request: HttpRequest, pk: int, image: int) -> HttpResponse:
    evaluation = _finished(pk)
    if not (scene := _whole_images(evaluation, [image]).get(image)):
        raise Http404
    return render(request, "evaluation/image.html", {"evaluation": evaluation, "scene": scene})


@qa_only
def graded_boards(request: HttpRequest, pk: int) -> HttpResponse:
    evaluation, truth = _finished(pk), "human" if request.GET.get("truth") == "human" else "labelled"
    assert evaluation.batch.rule_set
    grades, show = [*evaluation.batch.rule_set.grades, ""], request.GET.get("show", "")
    trues, detecteds = (
        {name for name in grades if request.GET.get(key) in (None, name or NOTHING)} for key in ("true", "detected")
    )
    wanted = Q(pk=0)
    for true in trues:
        at = grades.index(true)
        shown = {"same": [true], "over": grades[:at], "under": grades[at + 1 :]}.get(show, grades)
        wanted |= Q(**{truth: true}, detected__in=detecteds.intersection(shown))
    boards = evaluation.graded_boards.filter(wanted, *[Q(has_human=True)] * (truth == "human")).order_by("pk")
    page = Paginator(boards, 12).get_page(request.GET.get("page"))
    scenes = _whole_images(evaluation, [image for board in page for image in board.images])
    context = {
        "evaluation": evaluation,
        "title": {"same": "Boards graded alike", "over": "Overgraded boards", "under": "Undergraded boards"}.get(show),
        "page": page,
        "boards": [(board, [scenes[image] for image in board.images]) for board in page],
    }
    return render(request, "evaluation/graded_boards.html", context)
