"""The menus: a section for each job, with a tab for each of its pages."""

from typing import NamedTuple
from urllib.parse import urlencode

from django import template
from django.http import HttpRequest

register = template.Library()
Link = tuple[str, str, bool]  # label, URL, and whether it is the current page


class Section(NamedTuple):
    label: str
    tabs: dict[str, str]  # labels by the start of their paths
    needs: str = "is_authenticated"  # an attribute of the user


_DASHBOARDS = {
    "/": "Overview",
    "/now/": "This shift",
    "/defects/": "Defects",
    "/costs/": "Costs",
    "/sources/": "Sources",
    "/changes/": "Changes",
    "/trust/": "Trust",
    "/alerts/": "Alerts",
}
_SECTIONS = (
    Section("Dashboards", _DASHBOARDS),
    Section("Boards", {"/boards/": "Boards", "/lines/": "Lines and lots"}),
    Section("Grading", {"/rules/": "Rule sets", "/prices/": "Prices", "/what-if/": "What if", "/repairs/": "Repairs"}),
    Section("Upload", {"/uploads/": "Upload"}, "may_upload"),
    Section("Quality", {"/review/": "Review", "/batches/": "Labelled batches", "/quality/": "Accuracy"}, "may_upload"),
    Section(
        "Admin",
        {
            "/admin/first-steps/": "First steps",
            "/admin/models/": "Models",
            "/admin/cameras/": "Cameras",
            "/status/": "Status",
            "/admin/": "Users and settings",
        },
        "is_staff",
    ),
)
_CARRIED = ("period", "from", "to", "line", "shift", "lot", "supplier", "species", "grade", "defect")


def _current_tab(request: HttpRequest) -> str | None:
    starts = (start for section in _SECTIONS for start in section.tabs)
    fitting = [start for start in starts if request.path == start or (start != "/" and request.path.startswith(start))]
    return max(fitting, key=len, default=None)


@register.filter
def main_menu(request: HttpRequest) -> list[Link]:
    current = _current_tab(request)
    sections = [section for section in _SECTIONS if getattr(request.user, section.needs, False)]
    return [(section.label, next(iter(section.tabs)), current in section.tabs) for section in sections]


@register.filter
def section_menu(request: HttpRequest) -> list[Link]:
    """The filters go along from one dashboard to the next."""
    current = _current_tab(request)
    tabs = next((section.tabs for section in _SECTIONS if current in section.tabs and len(section.tabs) > 1), {})
    query = urlencode({name: request.GET[name] for name in _CARRIED if name in request.GET and tabs is _DASHBOARDS})
    return [(label, f"{start}?{query}" if query else start, start == current) for start, label in tabs.items()]
