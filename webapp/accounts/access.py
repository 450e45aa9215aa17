"""Every page needs a log-in, by middleware. Those that change something also need a role."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from webapp.accounts.models import User

View = Callable[..., HttpResponseBase]


def current_user(request: HttpRequest) -> User:
    return cast(User, request.user)


def _only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if not allowed(current_user(request)):
                raise PermissionDenied
            return view(request, **kwargs)

        return guarded

    return guard


qa_only = _only(lambda user: user.may_upload)
administrators_only = _only(lambda user: user.is_staff)
