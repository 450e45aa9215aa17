from django.urls import path

from webapp.analytics import views
from webapp.boards.listing import board_list

urlpatterns = [
    path("", views.overview, name="overview"),
    path("boards/", board_list, name="boards"),
]
