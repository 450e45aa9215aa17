from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.first_user import may_set_up, needs_administrator
from webapp.accounts.models import Role, User
from webapp.audit.log import Area, record


class LoginView(auth.LoginView):
    template_name = "accounts/login.html"
    extra_context = {"needs_administrator": needs_administrator}


@login_not_required
def admin_login(request: HttpRequest) -> HttpResponse:
    """The site has one log-in page, and the admin sends people here when they lack its role."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise PermissionDenied
    return auth.redirect_to_login(request.GET.get("next", "/admin/"))


class AdministratorForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username",)


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not may_set_up(token):
        return render(request, "accounts/setup.html", status=404)
    form = AdministratorForm(request.POST or None, instance=User(role=Role.ADMINISTRATOR))
    if form.is_valid():
        login(request, form.save(), "django.contrib.auth.backends.ModelBackend")
        record(form.instance, Area.USERS, f"Added user {form.instance} (administrator) by the one-time link.")
        return redirect("first-steps")
    return render(request, "accounts/setup.html", {"form": form})
