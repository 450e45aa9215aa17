from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.boards.models import Defect
from webapp.heatmaps.models import HeatMap
from webapp.heatmaps.requests import ask
from webapp.registry.models import ModelVersion


class CompareForm(forms.Form):
    beside = forms.ModelChoiceField(
        ModelVersion.objects.all(), required=False, empty_label="No other model", label="Compare with"
    )


def panel(request: HttpRequest, pk: int) -> HttpResponse:
    """A POST asks for the heat maps of the board's own model and perhaps another. A GET shows how far they are."""
    defect = Defect.objects.select_related("side__board__model_version").filter(pk=pk).first()
    own = defect and defect.side.board.model_version
    if not (defect and own):  # the board was inspected again while its page was open
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    form = CompareForm(request.POST or request.GET, auto_id=f"%s-{defect.side.name}")
    beside = form.cleaned_data["beside"] if form.is_valid() else None
    versions = [own, beside] if beside and beside != own else [own]
    if request.method == "POST":
        ask(defect, versions)
    asked = HeatMap.objects.filter(defect=defect, model_version__in=versions).select_related("model_version")
    maps = sorted(asked.defer("jpeg"), key=lambda heat_map: heat_map.model_version != own)
    context = {
        "defect": defect,
        "side": defect.side,
        "points": defect.side.svg_points(defect.corners_mm),
        "form": form,
        "beside": beside,
        "maps": maps,
        "waiting": any(heat_map.free_at for heat_map in maps),
    }
    return render(request, "heatmaps/panel.html", context)


def picture(request: HttpRequest, pk: int) -> HttpResponse:
    heat_map = get_object_or_404(HeatMap, pk=pk, free_at=None, problem="")
    return HttpResponse(bytes(heat_map.jpeg), content_type="image/jpeg")
