"""Every setting that a mill changes comes from the environment; docs/deployment.md lists them."""

import secrets
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
from filelock import FileLock
from tzlocal import get_localzone_name

env = environ.Env()
PACKAGE_DIR = Path(__file__).parent

DATA_DIR = Path(env.str("KNOTLINE_DATA_DIR", "") or "~/.knotline").expanduser().absolute()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
REDIS_URL: str = env.str("REDIS_URL", "")
SITE_URL: str = env.str("KNOTLINE_URL", "").rstrip("/")
TIME_ZONE = env.str("KNOTLINE_TIME_ZONE", "") or get_localzone_name() or "UTC"

FTP_PORT: int = env.int("KNOTLINE_FTP_PORT", 0)
FTP_DATA_PORTS: str = env.str("KNOTLINE_FTP_DATA_PORTS", "")
FTP_ADDRESS: str = env.str("KNOTLINE_FTP_ADDRESS", "")
FTP_CERTIFICATE: str = env.str("KNOTLINE_FTP_CERTIFICATE", "")
MIN_FREE_GB: float = env.float("KNOTLINE_MIN_FREE_GB", 1)
MAX_QUEUE: int = env.int("KNOTLINE_MAX_QUEUE", 10_000)
EMAIL_HOST = ""


def _stored_secret_key() -> str:
    path = DATA_DIR / "secret-key"
    with FileLock(DATA_DIR / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


SECRET_KEY = env.str("KNOTLINE_SECRET_KEY", "") or _stored_secret_key()

DATABASES = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "knotline.sqlite3")}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Deferred transactions fail at once when two of them want to write; immediate ones wait their turn.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHOSEN_HOSTS: list[str] = env.list("KNOTLINE_ALLOWED_HOSTS", default=[])
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *CHOSEN_HOSTS, *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https:")

INSTALLED_APPS = [
    "webapp.accounts",
    "webapp.analytics",
    "webapp.audit",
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
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

STATIC_URL = "static/"
_plotly = find_spec("plotly")
assert _plotly and _plotly.origin
STATICFILES_DIRS = [PACKAGE_DIR / "static", ("plotly", Path(_plotly.origin).parent / "package_data")]
WHITENOISE_USE_FINDERS = True  # so that there is no collecting step
MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": {"BACKEND": "webapp.storage.DurableStorage"},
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
