"""Redirects a page's address that has the wrong case or stray slashes."""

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
            # The same view would give another 404. API clients get the 404, so that they mend their code.
            if found and found.func != tried and not path.startswith("/api/"):
                query = iri_to_uri(request.META.get("QUERY_STRING", ""))
                return HttpResponseRedirect(escape_uri_path(path) + (f"?{query}" if query else ""))
        return response

    return redirect_if_mistyped


def _spellings(path: str) -> Iterator[str]:
    """The first changes the case of only the first part, since a later part may be a case-sensitive code."""
    first, *rest = [part for part in path.split("/") if part] or [""]
    tidy = "/".join(["", first.lower(), *rest])
    yield tidy
    yield tidy.lower()
