"""A new site has no password. Whoever can read its console gets a link that creates the first administrator."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse

from webapp.accounts.models import Role, User

_SALT = "first administrator"
_VALID_FOR = timedelta(days=1)


def needs_administrator() -> bool:
    return not User.objects.filter(role=Role.ADMINISTRATOR).exists()


def setup_path() -> str:
    return reverse("setup", args=[signing.dumps(1, salt=_SALT).replace(":", ".")])


def may_set_up(token: str) -> bool:
    try:
        signing.loads(token.replace(".", ":"), salt=_SALT, max_age=_VALID_FOR)
    except signing.BadSignature:
        return False
    return needs_administrator()
