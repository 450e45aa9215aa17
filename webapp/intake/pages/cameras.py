from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.accounts.access import administrators_only, current_user
from webapp.boards.models import Line
from webapp.intake import cameras
from webapp.intake.activity import camera_activity
from webapp.intake.forecast import disk_forecast
from webapp.intake.health.images import learn_look
from webapp.intake.models import Camera
from webapp.intake.overload import overload
from webapp.intake.pages.forms import CameraForm


def _token_key(camera: Camera) -> str:
    return f"new-token-{camera.pk}"


@administrators_only
def camera_list(request: HttpRequest) -> HttpResponse:
    context = {"activities": camera_activity(), "forecast": disk_forecast(), "overload": overload()}
    return render(request, "intake/cameras/list.html", context)


@administrators_only
def add(request: HttpRequest) -> HttpResponse:
    form = CameraForm(request.POST or None, initial={"line": Line.objects.first() or cameras.MAIN_LINE})
    if not form.is_valid():
        return render(request, "intake/cameras/form.html", {"form": form, "lines": Line.objects.all()})
    token = cameras.register(form.instance, current_user(request))
    request.session[_token_key(form.instance)] = token
    return redirect(form.instance)


@administrators_only
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    form = CameraForm(request.POST or None, instance=get_object_or_404(Camera, pk=pk))
    if not form.is_valid():
        context = {"form": form, "camera": Camera.objects.get(pk=pk), "lines": Line.objects.all()}
        return render(request, "intake/cameras/form.html", context)
    cameras.change(form.instance, form.fields, current_user(request))
    messages.success(request, "Saved. Boards that have been measured keep their scale.")
    return redirect(form.instance)


@administrators_only
@never_cache
def camera_page(request: HttpRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, pk=pk)
    site = settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")
    context = {
        "camera": camera,
        "activity": camera_activity(pk=pk)[0],
        "overload": overload(),
        "token": None if request.headers.get("HX-Request") else request.session.pop(_token_key(camera), None),
        "side": camera.sides[0] if camera.sides else "top",
        "site": site,
        "ftp": settings.FTP_PORT
        and {"host": settings.FTP_ADDRESS or urlsplit(site).hostname, "port": settings.FTP_PORT},
        "ftps": bool(settings.FTP_CERTIFICATE),
    }
    return render(request, "intake/cameras/camera.html", context)


@administrators_only
@require_POST
def token(request: HttpRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, pk=pk)
    if "revoke" in request.POST:
        cameras.revoke_token(camera, current_user(request))
    else:
        request.session[_token_key(camera)] = cameras.replace_token(camera, current_user(request))
    return redirect(camera)


@administrators_only
@require_POST
def accept_look(request: HttpRequest, pk: int) -> HttpResponse:
    camera = get_object_or_404(Camera, pk=pk)
    learn_look(camera)
    messages.success(request, "Its images will be held against the last ones from now on.")
    return redirect(camera)
