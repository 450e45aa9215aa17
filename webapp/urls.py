from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path, reverse_lazy

from webapp.accounts import views as accounts
from webapp.api.health import healthz
from webapp.api.v1 import api_urls
from webapp.boards import views as boards
from webapp.boards.pictures import picture
from webapp.heatmaps import views as heatmaps
from webapp.tasks import views as tasks

admin.site.site_header = admin.site.site_title = "Knotline"
admin.site.index_template, admin.site.enable_nav_sidebar = "admin/settings.html", False

_APPS_WITH_PAGES = ("analytics", "evaluation", "grades", "intake", "notices", "review", "rollout", "status")

urlpatterns = [
    path("api/v1/", api_urls()),  # first, since it is matched for every frame
    *(path("", include(f"webapp.{app}.urls")) for app in _APPS_WITH_PAGES),
    path("boards/<int:pk>/", boards.board_page, name="board"),
    path("boards/<int:pk>/retry/", boards.retry, name="board-retry"),
    path("boards/<int:pk>/<slug:side>.jpg", picture, name="side-picture"),
    path("defects/<int:pk>/heat-maps/", heatmaps.panel, name="heat-maps"),
    path("heat-maps/<int:pk>.jpg", heatmaps.picture, name="heat-map-picture"),
    path("tasks/<int:pk>/", tasks.progress, name="task"),
    path("tasks/<int:pk>/cancel/", tasks.cancel, name="task-cancel"),
    path("login/", accounts.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("overview")),
        name="password",
    ),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("admin/login/", accounts.admin_login, name="admin-login"),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
]
