from django.urls import URLPattern, path

from webapp.grades.models import KINDS
from webapp.grades.views import editor, files, repairs, uses, versions, what_if


def _for_kind(kind: str) -> list[URLPattern]:
    routes = (
        ("", versions.index, kind),
        ("import/", files.import_file, f"{kind}-import"),
        ("<int:pk>/", versions.version_page, f"{kind}-version"),
        ("<int:pk>/edit/", editor.edit, f"{kind}-edit"),
        ("<int:pk>/copy/", editor.copy, f"{kind}-copy"),
        ("<int:pk>/export.<slug:format>", files.export, f"{kind}-export"),
        ("<int:pk>/use/", uses.use, f"{kind}-use"),
        ("<int:pk>/stop/", uses.stop, f"{kind}-stop"),
        ("<int:pk>/take-over/", uses.take_over, f"{kind}-take-over"),
        ("drafts/<int:pk>/", editor.resume, f"{kind}-draft"),
    )
    return [path(f"{kind}/{route}", view, {"model": KINDS[kind]}, str(name)) for route, view, name in routes]


urlpatterns = [
    *(pattern for kind in KINDS for pattern in _for_kind(kind)),
    path("prices/new/", editor.new_price_list, name="prices-new"),
    path("prices/currency/", versions.set_currency, name="currency"),
    path("what-if/", what_if.choose, name="what-if"),
    path("what-if/count/", what_if.count, name="what-if-count"),
    path("what-if/<int:pk>/", what_if.run_page, name="what-if-run"),
    path("what-if/<int:pk>/boards/", what_if.boards, name="what-if-boards"),
    path("what-if/<int:pk>/save/", what_if.save, name="what-if-save"),
    path("what-if/<int:pk>/apply/", what_if.apply_to_history, name="what-if-apply"),
    path("repairs/", repairs.repairs_page, name="repairs"),
    path("repairs/settings/", repairs.change_settings, name="repair-settings"),
    path("repairs/export.<slug:format>", repairs.export, name="repairs-export"),
    path("repairs/boards/<int:pk>.csv", repairs.board_csv, name="board-repairs"),
]
