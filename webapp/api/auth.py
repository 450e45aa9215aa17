"""A camera's token."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from webapp.intake.models import Camera


class CameraRequest(HttpRequest):
    auth: Camera


class CameraToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Camera | None:
        return Camera.with_token(token)
