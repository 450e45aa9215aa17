"""The real settings, in a folder of their own. Only the live site in tests/site.py uses the broker."""

import os
import tempfile

for _name in [name for name in os.environ if name.startswith(("KNOTLINE_", "AWS_")) and name != "KNOTLINE_DEVICE"]:
    del os.environ[_name]  # a real site's bucket and mail server are not for tests
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
_data_dir = tempfile.TemporaryDirectory(prefix="knotline-tests-")
os.environ["KNOTLINE_DATA_DIR"] = _data_dir.name
os.environ["KNOTLINE_TIME_ZONE"] = "Europe/Prague"

from webapp.settings import *  # noqa: E402, F403

REDIS_URL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # skips listing the static files for each test client
EMAIL_HOST = "127.0.0.1"  # so that email is queued; pytest-django keeps it from being sent
