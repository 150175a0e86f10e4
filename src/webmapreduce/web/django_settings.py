"""Django's settings, all derived from ours. Importing this writes nothing: `site.open_site` prepares the folder."""

import os
from urllib.parse import urlsplit

from webmapreduce.model.units import MIB
from webmapreduce.settings import load_settings
from webmapreduce.web.database.config import database_config
from webmapreduce.web.proxy import prefix_of

WMR = load_settings()
_url, _prefix = urlsplit(WMR.url), prefix_of(WMR.url)
_secret = WMR.data / "secret"

DEBUG = False
SECRET_KEY = _secret.read_text() if _secret.exists() else ""  # Django refuses to use an empty one
# `wmr serve` names the hosts when it listens beyond loopback.
ALLOWED_HOSTS = [
    *("localhost", "127.0.0.1", "[::1]"),
    *filter(None, [_url.hostname, os.environ.get("WEBMAPREDUCE_SERVED_HOST")]),
]
CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"] if WMR.url else []
FORCE_SCRIPT_NAME = _prefix or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = _prefix or "/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _url.scheme == "https"
# Cookies ignore ports, so the default names would clash with any other Django site on this host.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "wmr_session", "wmr_csrf"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # lab computers are shared
CSRF_FAILURE_VIEW = "webmapreduce.web.errors.csrf_failure"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_ace",
    "django_htmx",
    "webmapreduce.web",
    "webmapreduce.web.accounts",
    "webmapreduce.web.assignments",
    "webmapreduce.web.courses",
    "webmapreduce.web.datasets",
    "webmapreduce.web.jobs",
    "webmapreduce.web.manage",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webmapreduce.web.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "webmapreduce.web.datasets.uploads.receive_uploads",
    "webmapreduce.web.middleware.LoginRequired",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "webmapreduce.web.errors.ShowErrors",
]
ROOT_URLCONF = "webmapreduce.web.urls"
APPEND_SLASH = False
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "webmapreduce.web.templatetags.wmr"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "webmapreduce.web.pages.for_every_page",
            ],
        },
    }
]
STATIC_URL = f"{_prefix}/static/"
WHITENOISE_USE_FINDERS = True  # straight from the packages, with no collectstatic step

DATABASES = {"default": database_config(WMR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["webmapreduce.web.accounts.access.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "workbench", "login"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# Typed input and source code. Files do not count: see datasets/uploads.py.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * MIB + 6 * WMR.limits.source_bytes
DATA_UPLOAD_MAX_NUMBER_FILES = None
DATA_UPLOAD_MAX_NUMBER_FIELDS = WMR.limits.upload_files + 1000

USE_I18N = False
TIME_ZONE = WMR.time_zone
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR"},
        "webmapreduce": {"handlers": ["stderr"], "level": "INFO"},
    },
}
