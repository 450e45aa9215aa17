"""Every setting that a mill changes comes from the environment; docs/settings.md lists them."""

import os
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from tzlocal import get_localzone_name

from webapp import environment as env

PACKAGE_DIR = Path(__file__).parent

DATA_DIR: Path = env.read("KNOTLINE_DATA_DIR", env.data_folder, "a folder that this user can write to", "~/.knotline")
REDIS_URL: str = env.read("REDIS_URL", env.redis_url, "a URL such as redis://localhost:6379/0")
SITE_URL: str = env.read("KNOTLINE_URL", env.site_url, "an address such as https://knotline.example.com")
TIME_ZONE: str = env.read(
    "KNOTLINE_TIME_ZONE",
    lambda name: env.time_zone(name or get_localzone_name() or "UTC"),
    "a time zone such as Europe/Prague",
)
env.read("KNOTLINE_DEVICE", lambda name: ("auto", "cpu", "cuda").index(name.lower()), "auto, cpu or cuda", "auto")

FTP_PORT: int = env.read("KNOTLINE_FTP_PORT", env.port, "a port number", "0")
FTP_DATA_PORTS: str = env.read("KNOTLINE_FTP_DATA_PORTS", env.port_range, "a range of ports such as 50000-50019")
FTP_ADDRESS: str = os.environ.get("KNOTLINE_FTP_ADDRESS", "")
FTP_CERTIFICATE: str = env.read("KNOTLINE_FTP_CERTIFICATE", env.readable_file, "a PEM file that this user can read")
MIN_FREE_GB: float = env.read("KNOTLINE_MIN_FREE_GB", env.amount, "a number of gigabytes, such as 2.5", "1")
MAX_QUEUE: int = env.read("KNOTLINE_MAX_QUEUE", env.count, "a whole number of boards, such as 10000", "10000")

SECRET_KEY = os.environ.get("KNOTLINE_SECRET_KEY") or env.stored_secret_key(DATA_DIR)

_mail = env.read(
    "KNOTLINE_EMAIL_URL",
    env.mail_server,
    "a URL such as smtp+tls://USER:PASSWORD@mail.example.com?from=knotline@example.com",
)
EMAIL_HOST: str = _mail.get("host", "")
if EMAIL_HOST:
    EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["port"], _mail["user"], _mail["password"]
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail["scheme"] == "smtp+tls", _mail["scheme"] == "smtp+ssl"
    DEFAULT_FROM_EMAIL, EMAIL_TIMEOUT = _mail["from"], 20

DATABASES = {
    "default": env.read("DATABASE_URL", env.database, "a URL such as postgres://USER:PASSWORD@HOST:5432/NAME")
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "knotline.sqlite3")}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Deferred transactions fail at once when two of them want to write; immediate ones wait their turn.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHOSEN_HOSTS: list[str] = os.environ.get("KNOTLINE_ALLOWED_HOSTS", "").replace(",", " ").split()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *CHOSEN_HOSTS, *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SITE_URL.startswith("https:")
SECURE_HSTS_SECONDS = 365 * 86_400 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
SILENCED_SYSTEM_CHECKS = ["security.W021"]  # a mill's own site has no place on the browsers' public preload list

INSTALLED_APPS = [
    "webapp.accounts",
    "webapp.analytics",
    "webapp.audit",
    "webapp.backup",
    "webapp.boards",
    "webapp.evaluation",
    "webapp.grades",
    "webapp.heatmaps",
    "webapp.intake",
    "webapp.mill",
    "webapp.notices",
    "webapp.registry",
    "webapp.review",
    "webapp.rollout",
    "webapp.status",
    "webapp.tasks",
    "workers",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.middleware.own_content_only",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "webapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {"knotline": "webapp.display", "navigation": "webapp.navigation"},
        },
    }
]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # a new camera's token is a message
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "overview", "login"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_ENABLE_ADMIN = False  # webapp.accounts has plainer pages
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

STATIC_URL = "static/"
_plotly = find_spec("plotly")
assert _plotly and _plotly.origin
STATICFILES_DIRS = [PACKAGE_DIR / "static", ("plotly", Path(_plotly.origin).parent / "package_data")]
WHITENOISE_USE_FINDERS = True  # so that there is no collecting step
_files = env.read(
    "KNOTLINE_STORAGE_URL",
    env.storage,
    "the full path of a folder that exists, or a URL such as s3://KEY:SECRET@BUCKET?endpoint=https://HOST",
)
FILES_IN_BUCKET: bool = "bucket_name" in _files["OPTIONS"]
MEDIA_ROOT = DATA_DIR / "files" if FILES_IN_BUCKET else _files["OPTIONS"].pop("location", DATA_DIR / "files")
STORAGES = {
    "default": _files,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "pictures": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "pictures",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 300},
    },
}
FILE_UPLOAD_MAX_MEMORY_SIZE = 40 * 2**20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"workers": {"level": "INFO"}, "waitress.queue": {"level": "ERROR"}, "django": {"level": "WARNING"}},
}
