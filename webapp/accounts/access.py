"""Every page needs a log-in, by middleware. Those that change boards also need the QA role."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from webapp.accounts.models import User


def current_user(request: HttpRequest) -> User:
    return cast(User, request.user)


def qa_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not current_user(request).may_upload:
            raise PermissionDenied
        return view(request, **kwargs)

    return guarded
