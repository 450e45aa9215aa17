"""The lists of rule sets and price lists, and the page of one version."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detection.classes import describe
from detection.grading import PriceList, Rules, options_of, table_columns, table_of, type_choices
from webapp.accounts.access import qa_only
from webapp.audit.log import Area, record
from webapp.grades import uses
from webapp.grades.differences import differences
from webapp.grades.models import AnyVersion, RuleSetVersion
from webapp.grades.prices.form import size_headings, size_texts
from webapp.grades.prices.grid import Grid
from webapp.grades.prices.written import PER, size_text, usual_units
from webapp.grades.versions import locked_mill, newest_versions
from webapp.grades.views.uses import UseForm
from webapp.mill.models import Mill
from webapp.registry.versions import detected_classes

_CurrencyForm = modelform_factory(Mill, fields=["currency"])


def index(request: HttpRequest, model: type[AnyVersion]) -> HttpResponse:
    rows = [(newest, uses.uses_of(list(model.objects.filter(name=newest.name)))) for newest in newest_versions(model)]
    context = {
        "kind": model.kind,
        "own": [(version, found, _is_behind(version)) for version, found in rows if not version.is_preset],
        "presets": [(version, found, _is_behind(version)) for version, found in rows if version.is_preset],
        "currency_form": _CurrencyForm(instance=Mill.load()),
    }
    return render(request, f"grades/{model.kind}.html", context)


def _is_behind(newest: AnyVersion) -> bool:
    return newest.version > 1 and bool(uses.uses_of(uses.superseded(newest)))


def version_page(request: HttpRequest, model: type[AnyVersion], pk: int) -> HttpResponse:
    version: Any = get_object_or_404(model, pk=pk)
    history = list(model.objects.filter(name=version.name))
    before: Any = version.based_on or next((other for other in history if other.version < version.version), None)
    offers = version == history[0] and (version.version > 1 or "saved" in request.GET)
    context = {
        "version": version,
        "history": history,
        "before": before,
        "differences": differences(before, version) if before else [],
        "uses": uses.uses_of([version]),
        "use_form": UseForm(),
        "older_uses": uses.uses_of(uses.superseded(version)) if offers else [],
        "is_default": version == uses.usual(model) and getattr(Mill.load(), version.field) is None,
    }
    table = _rule_table(version.rules) if model is RuleSetVersion else _price_table(version.prices)
    return render(request, f"grades/{model.kind}_version.html", context | table)


def _rule_table(rules: Rules) -> dict[str, Any]:
    types, detected = dict(type_choices(rules)), detected_classes()
    return {
        "rules": rules,
        "columns": table_columns(rules),
        "rows": table_of(rules),
        "options": [(option.label, dict(option.choices)[option.value]) for option in options_of(rules)],
        "classes": [(describe(name), types.get(rules.classes.get(name, ""))) for name in detected],
        "other_classes": [(describe(name), types[as_]) for name, as_ in rules.classes.items() if name not in detected],
    }


def _price_table(prices: PriceList) -> dict[str, Any]:
    mill, grid = Mill.load(), Grid.of(prices)
    units = usual_units(mill)
    return {
        "per": f"{mill.currency or 'Prices'} {PER[prices.unit]}",
        "size_headings": size_headings(units),
        "columns": grid.grades,
        "rows": [
            (size_texts(sizes_mm, units), [row.get(grade) for grade in grid.grades])
            for sizes_mm, row in sorted(grid.rows.items())
        ],
        "lengths": [size_text(mm, units["length"]) for mm in prices.lengths_mm],
        "kerf": size_text(prices.kerf_mm, units["kerf"]) or "0",
        "size_units": units,
        "warnings": uses.price_warnings(grid.grades),
    }


@qa_only
@require_POST
@transaction.atomic
def set_currency(request: HttpRequest) -> HttpResponse:
    form = _CurrencyForm(request.POST, instance=locked_mill())
    if not form.is_valid():
        messages.error(request, f"Currency: {form.errors['currency'][0]}")
    elif form.has_changed():
        text = f"The currency is now {form.save().currency or 'not set'}."
        record(request.user, Area.PRICES, text)
        messages.success(request, text)
    return redirect("prices")
