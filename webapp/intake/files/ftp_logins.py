"""A camera logs in with its name, and its token as the password."""

from typing import Any

from django.core.cache import cache
from pyftpdlib.authorizers import AuthenticationFailed, DummyAuthorizer

from webapp.intake.activity import note_refusal
from webapp.intake.files.ftp_disk import home_of
from webapp.intake.models import Camera, token_digest

MAX_FAILURES, LOCK_SECONDS = 10, 60  # short, since a camera goes on trying until someone has corrected it
_PERMISSIONS = "eldfmw"  # all but reading, appending, and setting modes and times


class CameraLogins(DummyAuthorizer):
    def validate_authentication(self, username: str, password: str, handler: Any) -> None:
        key = f"ftp-failures-{token_digest(f'{handler.remote_ip} {username.casefold()}')}"
        if cache.get(key, 0) >= MAX_FAILURES:
            raise AuthenticationFailed("Too many wrong log-ins. Try again in a minute.")
        camera = Camera.with_token(password)
        if camera is None or camera.name.casefold() != username.strip().casefold():
            cache.set(key, cache.get(key, 0) + 1, LOCK_SECONDS)
            if named := Camera.objects.named(username.replace("\0", "")):
                note_refusal(named, "FTP log-in", f"The password from {handler.remote_ip} is not the camera's token.")
            raise AuthenticationFailed
        handler.home = str(home_of(camera))

    def get_home_dir(self, username: str) -> str:
        return ""  # the session knows it, from the token

    def has_perm(self, username: str, perm: str, path: str | None = None) -> bool:
        return perm in _PERMISSIONS

    def get_perms(self, username: str) -> str:
        return _PERMISSIONS

    def get_msg_login(self, username: str) -> str:
        return "Logged in."

    def get_msg_quit(self, username: str) -> str:
        return "Goodbye."
