"""What a browser may keep: scripts, translations, the service worker and the page for when there is no network."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import translation
from django.utils.cache import patch_cache_control
from django.utils.http import urlencode
from django.views.i18n import JavaScriptCatalog

_IMPORTED = re.compile(r'^(?:import|\}) [^\n]*"(\.[^"]+\.js)";$', re.MULTILINE)


@cache
def modules_of(path: str) -> tuple[str, ...]:
    """A script, and all that it imports before it can run."""
    modules = [path]
    for module in modules:  # the list grows as imports are found
        for name in _IMPORTED.findall(Path(settings.STATICFILES_DIRS[0], module).read_text("utf-8")):
            if (imported := posixpath.normpath(f"{module}/../{name}")) not in modules:
                modules.append(imported)
    return tuple(modules)


def edition() -> str:
    """A query string that changes with the site's files and the language, so that the response can be cached."""
    return urlencode({"version": settings.SITE_VERSION, "language": translation.get_language() or ""})


def translations(request: HttpRequest) -> HttpResponseBase:
    asked = request.GET.get("language", "")
    script = _catalog(asked if asked in dict(settings.LANGUAGES) else translation.get_language())
    return _kept_if_current(request, HttpResponse(script, content_type="text/javascript; charset=utf-8"))


@cache
def _catalog(language: str) -> bytes:
    with translation.override(language):
        return JavaScriptCatalog().get(HttpRequest()).content


def service_worker(request: HttpRequest) -> HttpResponseBase:
    """A worker serves only the folder that it comes from, so this one line at the root loads the real one."""
    script = f'importScripts("{static("js/worker.js")}");\n'
    return _kept_if_current(request, HttpResponse(script, content_type="text/javascript"))


def offline(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, so that it can hold nothing of the player's."""
    return HttpResponse(render_to_string("races/offline.html"))


def _kept_if_current(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    is_current = request.GET.get("version") == settings.SITE_VERSION
    patch_cache_control(response, max_age=settings.WHITENOISE_MAX_AGE if is_current else 0)
    return response
