"""Forgives a page's address its case and its stray slashes."""

from collections.abc import Callable, Iterator

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path, iri_to_uri

Handler = Callable[[HttpRequest], HttpResponse]


def forgive_paths(get_response: Handler) -> Handler:
    def redirect_if_mistyped(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 404 or request.method not in ("GET", "HEAD"):
            return response
        tried = request.resolver_match.func if request.resolver_match else None
        for path in _spellings(request.path_info):
            found = is_valid_path(path)
            # The same view would only say no again, and a program is better told of its mistake.
            if found and found.func != tried and not path.startswith("/api/"):
                query = iri_to_uri(request.META.get("QUERY_STRING", ""))
                return HttpResponseRedirect(escape_uri_path(path) + (f"?{query}" if query else ""))
        return response

    return redirect_if_mistyped


def _spellings(path: str) -> Iterator[str]:
    """The first leaves alone what may be a code."""
    first, *rest = [part for part in path.split("/") if part] or [""]
    tidy = "/".join(["", first.lower(), *rest])
    yield tidy
    yield tidy.lower()
