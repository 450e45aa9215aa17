from django.urls import path

from webapp.analytics.pages import views
from webapp.analytics.pages.frame import table_file
from webapp.boards.listing import board_list

urlpatterns = [
    path("", views.overview, name="overview"),
    path("now/", views.now, name="now"),
    path("defects/", views.defects, name="defects"),
    path("costs/", views.costs, name="costs"),
    path("sources/", views.sources_page, name="sources"),
    path("changes/", views.changes_page, name="changes"),
    path("trust/", views.trust, name="trust"),
    path("tables/<slug:name>.<slug:format>", table_file, name="table-file"),
    path("lots/<int:pk>/report/", views.lot_report, name="lot-report"),
    path("boards/", board_list, name="boards"),
]
