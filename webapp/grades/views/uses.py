"""Puts a version to use for the mill, a line or a lot."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from webapp.accounts.access import qa_only
from webapp.boards.models import NAME_LENGTH, Line, Lot
from webapp.grades import uses
from webapp.grades.behind import offer_update
from webapp.grades.models import AnyVersion, PriceListVersion, RuleSetVersion
from webapp.grades.uses import Use


class UseForm(forms.Form):
    place = forms.ChoiceField()
    lot = forms.CharField(max_length=NAME_LENGTH, required=False, widget=forms.TextInput({"list": "recent-lots"}))

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self._places = {use.key: use for use in (uses.whole_mill(), *map(uses.use_by, Line.objects.all()))}
        choices = [(key, use.label) for key, use in self._places.items()]
        self.fields["place"] = forms.ChoiceField(label="Use it for", choices=[*choices, ("lot", "a lot…")])
        self.recent_lots = Lot.objects.values_list("name", flat=True)[:200]

    def clean(self) -> None:
        place, name = self.cleaned_data.get("place"), self.cleaned_data.get("lot", "")
        if place in self._places:
            self.use = self._places[place]
        elif lot := Lot.objects.named(name):
            self.use = uses.use_by(lot)
        else:
            raise forms.ValidationError(f"There is no lot called “{name}”." if name else "Name the lot.")


@qa_only
@require_POST
def use(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    version: Any = get_object_or_404(model, pk=pk)
    if (form := UseForm(request.POST)).is_valid():
        return _assign(request, version, [form.use])
    messages.error(request, str(next(iter(form.errors.values()))[0]))
    return redirect(version)


@qa_only
@require_POST
def stop(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    version: Any = get_object_or_404(model, pk=pk)
    return _assign(request, version, _ticked(request, uses.uses_of([version])), stop=True)


@qa_only
@require_POST
def take_over(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    version: Any = get_object_or_404(model, pk=pk)
    places, came_from = _ticked(request, uses.uses_of(uses.superseded(version))), request.POST.get("what_if", "")
    if not (came_from.isascii() and came_from.isdecimal()):
        return _assign(request, version, places)
    _assign(request, version, places, offer=False)  # that page is about the past boards already
    return redirect("what-if-run", came_from)


def _ticked(request: HttpRequest, offered: list[Use]) -> list[Use]:
    return [use for use in offered if use.key in request.POST.getlist("place")]


def _assign(
    request: HttpRequest, version: AnyVersion, places: list[Use], stop: bool = False, offer: bool = True
) -> HttpResponse:
    if places:
        messages.success(request, uses.assign(version, places, request.user, stop=stop))
        if isinstance(version, RuleSetVersion) and (prices := uses.usual(PriceListVersion)):
            for warning in uses.price_warnings(prices.grades):
                messages.warning(request, f"{prices}: {warning}")
        if offer:
            offer_update(request, places[0].owner if len(places) == 1 else None)
    else:
        messages.info(request, "Nothing was changed.")
    return redirect(version)
