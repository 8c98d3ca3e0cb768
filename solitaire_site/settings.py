import contextlib
import zoneinfo
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import platformdirs
from csp.constants import NONE, SELF
from django.http.request import split_domain_port
from django.utils.functional import lazy

from solitaire_site import config

django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and seeds/ inside this package; a checkout has them beside it.
RESOURCE_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
SEEDS_DIR = RESOURCE_DIR / "seeds"

DATA_DIR = Path(config.text("SOLITAIRE_DATA_DIR") or platformdirs.user_data_dir("solitaire-race")).expanduser()
with contextlib.suppress(OSError):  # `serve` reports it; `deal`, `solve` and `verify` need no folder
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = config.text("SECRET_KEY") or lazy(config.stored_secret_key, str)(DATA_DIR)
DATABASES = {"default": config.database(DATA_DIR)}
DIRECT_DATABASE_URL = config.direct_database_url()
REDIS_URL = config.redis_url()
REDIS_NAMESPACE = ""  # set at start-up, so that sites which share a Redis do not hear each other
PUBLIC_URL = config.public_url()
LAN_URL = ""  # set by `serve` when it listens on every interface
LAN_LINKS = config.switch("SOLITAIRE_LAN_LINKS", default=True)
SITE_NAME = config.site_name()
CONTACT_URL = config.contact_url()
OUTBOUND_ALLOW = config.outbound_allow()
MEMBERS_ONLY = config.switch("SOLITAIRE_MEMBERS_ONLY", default=False)
RATE_LIMITS = config.switch("SOLITAIRE_RATE_LIMITS", default=True)
BEHIND_PROXY = config.switch("SOLITAIRE_BEHIND_PROXY", default=False)
METRICS = config.switch("SOLITAIRE_METRICS", default=False)
config.check_solver_niceness()

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "solitaire_site",
    "games.followups",
    "games.players",
    "games.notices",
    "games.deals",
    "games.races",
    "games.lobby",
    "games.replays",
    "games.standings",
    "games.clubs",
    "games.matches",
    "games.puzzles",
    "games.accounts",
    "games.pages",
]

MIDDLEWARE = [
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "solitaire_site.serving.middleware.PagePolicyMiddleware",
    "solitaire_site.serving.middleware.keep_pages_private",
    "solitaire_site.serving.paths.forgive_paths",
    "solitaire_site.serving.middleware.RefusalMiddleware",
    "games.accounts.login.repeats.answer_repeats",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "games.accounts.login.keeping.keep_players",
    "solitaire_site.serving.members.MembersOnlyMiddleware",
]

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "games.accounts.backends.AnyCaseBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
] + [{"NAME": "games.accounts.login.tokens.RevokeWithPassword"}]
LOGIN_URL = "log-in"
PASSWORD_RESET_TIMEOUT = 3600

# Many people may share an address, so a lock is on one username there.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
AXES_USERNAME_CALLABLE = "games.accounts.login.throttling.attempted_username"
AXES_CLIENT_IP_CALLABLE = "games.accounts.login.throttling.client_address"
AXES_LOCKOUT_CALLABLE = "games.accounts.login.throttling.locked_out"

_mail = config.mail_server()
SENDS_MAIL = bool(_mail)
EMAIL_BACKEND = "games.accounts.mail.smtp.EmailBackend"
EMAIL_HOST = _mail.get("EMAIL_HOST", "")
EMAIL_PORT = _mail.get("EMAIL_PORT", 25)
EMAIL_HOST_USER = _mail.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _mail.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = config.mail_sender(PUBLIC_URL)

SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains, and its preloading, would bind other sites of the host's
    "security.W021",
]
ROOT_URLCONF = "solitaire_site.urls"
ASGI_APPLICATION = "solitaire_site.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
APPEND_SLASH = False
LANGUAGES = config.languages()
LANGUAGE_CODE = LANGUAGES[0][0]
LANGUAGE_COOKIE_NAME = "language"  # lib/choices.js writes it
LOCALE_PATHS = [DATA_DIR / "locale", PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"
zoneinfo.reset_tzpath([])  # zones come from the tzdata package, and not from a system that may be years behind

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["solitaire_site.host_tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "games.players.identity.player_context",
            ],
        },
    }
]

CACHES = {
    name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"} for name in ("default", "template_fragments")
}

# The fingerprint in the path lets browsers cache for ever, ES module imports included, with no collectstatic step.
STATICFILES_DIRS = [PACKAGE_DIR.parent / "games" / "static"]
STATIC_VERSION = config.fingerprint(*STATICFILES_DIRS)
STATIC_URL = f"/static/{STATIC_VERSION}/"
SITE_VERSION = config.fingerprint(*STATICFILES_DIRS, RESOURCE_DIR / "templates", *LOCALE_PATHS)
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = False
WHITENOISE_MAX_AGE = 365 * 24 * 3600

# The pub/sub layer has no capacity or group expiry to run into, and outlives idle spells and Redis restarts.
CHANNEL_LAYERS: dict[str, Any] = {}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {
            "prefix": "solitaire",
            "hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2, "health_check_interval": 10}],
        },
    }

# With no public address, friends reach the site by whatever name or address the machine has.
_public_host = split_domain_port(urlsplit(PUBLIC_URL).netloc)[0]
ALLOWED_HOSTS = [_public_host, "localhost", "127.0.0.1", "[::1]"] if PUBLIC_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_ENGINE = "games.players.sessions"
SESSION_COOKIE_AGE = 400 * 24 * 3600  # a guest's history hangs on this cookie; browsers allow no longer
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # browsers complain of it over plain HTTP
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # These repeat a traceback every second of an outage, which the hub reports once.
        "channels_redis": {"level": "CRITICAL"},
        "uvicorn": {"level": "ERROR"},  # it warns of each malformed request, whose sender is told
        "axes": {"level": "ERROR"},  # a mistyped password is no news; the admin lists the attempts
        "psycopg.pool": {"level": "ERROR"},
        # Whoever sent the request is told, and there is nothing for the host to do.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "django.security.TooManyFieldsSent": {"level": "CRITICAL"},
        "django.security.TooManyFilesSent": {"level": "CRITICAL"},
    },
}
