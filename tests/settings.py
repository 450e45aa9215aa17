"""The real settings, in a folder of their own. Only the live site in tests/site.py uses the broker."""

import os
import tempfile

_data_dir = tempfile.TemporaryDirectory(prefix="knotline-tests-")
os.environ["KNOTLINE_DATA_DIR"] = _data_dir.name
os.environ["KNOTLINE_TIME_ZONE"] = "Europe/Prague"
for _name in ("KNOTLINE_URL", "KNOTLINE_ALLOWED_HOSTS"):
    os.environ.pop(_name, None)

from webapp.settings import *  # noqa: E402, F403

REDIS_URL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # skips listing the static files for each test client
EMAIL_HOST = "127.0.0.1"  # so that email is queued; pytest-django keeps it from being sent
