"""Rule sets and price lists in and out. An import opens in the editor, to be checked before it is saved."""

from itertools import zip_longest
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from detection.errors import InputError
from detection.grading import dump_rules, read_rules
from webapp.accounts.access import qa_only
from webapp.exports import table_response
from webapp.grades.models import AnyVersion, Draft, PriceListVersion, RuleSetVersion
from webapp.grades.prices.sheet import MAX_BYTES, PriceSheet
from webapp.grades.prices.written import PER, SIZES
from webapp.grades.uses import grades_in_use
from webapp.grades.versions import newest_versions
from webapp.grades.views.editor import successor
from webapp.mill.models import Mill


@qa_only
@require_POST
def import_file(request: HttpRequest, model: type[AnyVersion]) -> HttpResponse:
    """`into` names the version that it is to follow; without one it starts a new rule set or price list."""
    into = request.POST.get("into", "")
    follows: Any = get_object_or_404(model, pk=into) if into.isdecimal() and len(into) < 19 else None
    draft = successor(follows) if follows else Draft(kind=model.kind, definition={})
    try:
        if not (files := request.FILES.getlist("file")):
            raise InputError("Choose a file.")
        data, name = files[0].read(MAX_BYTES + 1), files[0].name or "The file"
        if model is RuleSetVersion:
            rules = read_rules(data, name)
            draft.title, draft.definition = draft.title or rules.title, rules.model_dump(mode="json")
        else:
            _read_prices(request, draft, data, name)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(follows or str(model.kind))
    draft.save()
    messages.info(request, f"Check what was read from {name}, then preview or save it.")
    return redirect(draft)


def _read_prices(request: HttpRequest, draft: Draft, data: bytes, name: str) -> None:
    known = [grade for version in newest_versions(RuleSetVersion) for grade in version.grades] + grades_in_use()
    sheet = PriceSheet(data, name, Mill.load(), known)
    before = draft.based_on.definition if draft.based_on else {}
    kept = {key: before[key] for key in ("lengths_mm", "kerf_mm") if key in before}
    draft.title = draft.title or PurePath(name).stem[:200]
    draft.definition = sheet.price_list(**kept).model_dump(mode="json")
    for note in sheet.notes:
        messages.warning(request, note)


def export(request: HttpRequest, model: type[AnyVersion], pk: int, format: str) -> HttpResponseBase:
    version: Any = get_object_or_404(model, pk=pk)
    name = f"{version.title} v{version.version}"
    if model is PriceListVersion:
        return _price_sheet(version, name, format)
    if format != "yaml":
        raise Http404
    disposition = content_disposition_header(True, f"{slugify(name, allow_unicode=True)}.yaml")
    return HttpResponse(dump_rules(version.rules), "application/yaml", headers={"Content-Disposition": disposition})


def _price_sheet(version: PriceListVersion, name: str, format: str) -> HttpResponseBase:
    prices = version.prices
    price_heading = " ".join(filter(None, ["Price,", Mill.load().currency, PER[prices.unit]]))
    sizes = [f"{size.capitalize()} from (mm)" for size in SIZES]
    rows = [[row.grade, *(mm or None for mm in row.sizes_mm), row.price] for row in prices.prices]
    beside = zip_longest(rows, prices.lengths_mm, [prices.kerf_mm])
    headings = ["Grade", *sizes, price_heading, "Allowed lengths (mm)", "Kerf (mm)"]
    return table_response(name, headings, ([*(row or [None] * 5), *rest] for row, *rest in beside), format)
