from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from webapp.accounts import views as accounts
from webapp.analytics import views as analytics
from webapp.api.health import healthz
from webapp.api.v1 import api_urls
from webapp.boards import views as boards
from webapp.heatmaps import views as heatmaps
from webapp.intake import views as uploads

admin.site.site_header = admin.site.site_title = "Knotline"
admin.site.index_title = "Administration"

urlpatterns = [
    path("", analytics.overview, name="overview"),
    path("boards/", boards.board_list, name="boards"),
    path("boards/<int:pk>/", boards.board_page, name="board"),
    path("boards/<int:pk>/retry/", boards.retry, name="board-retry"),
    path("boards/<int:pk>/<slug:side>.jpg", boards.picture, name="side-picture"),
    path("defects/<int:pk>/heat-maps/", heatmaps.panel, name="heat-maps"),
    path("heat-maps/<int:pk>.jpg", heatmaps.picture, name="heat-map-picture"),
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/new/", uploads.start, name="upload-start"),
    path("uploads/<int:pk>/", uploads.upload_page, name="upload"),
    path("uploads/<int:pk>/files/", uploads.add_files, name="upload-files"),
    path("uploads/<int:pk>/sample.jpg", uploads.sample, name="upload-sample"),
    path("uploads/<int:pk>/delete/", uploads.delete, name="upload-delete"),
    path("login/", accounts.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("overview")),
        name="password",
    ),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("admin/login/", accounts.admin_login),
    path("admin/", admin.site.urls),
    path("api/v1/", api_urls()),
    path("healthz", healthz, name="healthz"),
]
