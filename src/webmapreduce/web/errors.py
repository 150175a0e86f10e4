"""Turn a refusal into a page, or into JSON for a script."""

import sys
from http import HTTPStatus
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from webmapreduce.model.errors import HostError, QuotaError, WmrError
from webmapreduce.storage.importing import too_many
from webmapreduce.web import site
from webmapreduce.web.database.outages import OUTAGES, outage_text


def wants_json(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/") or request.headers.get("Accept") == "application/json"


def error_response(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"detail": message}, status=status)
    title = "That could not be done" if status in (422, 429) else HTTPStatus(status).phrase
    return render(request, "error.html", {"title": title, "message": message}, status=status)


def refusal(request: HttpRequest, error: WmrError) -> HttpResponse:
    status = 429 if isinstance(error, QuotaError) else 503 if isinstance(error, HostError) else 422
    response = error_response(request, status, str(error))
    if isinstance(error, QuotaError):
        response["Retry-After"] = error.retry_seconds
    return response


class ShowErrors(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, WmrError):
            return None
        if request.method == "POST" and not wants_json(request):
            messages.error(request, str(exception))
            return back(request, otherwise=reverse("workbench"))
        return refusal(request, exception)


def back(request: HttpRequest, *, otherwise: str, gone: str = "") -> HttpResponse:
    """Return to the page that a form was sent from, unless that is unknown or has just been deleted."""
    page = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(page, {request.get_host(), urlsplit(site.settings().url).netloc})
    return HttpResponseRedirect(page if ours and urlsplit(page).path != gone else otherwise)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_response(request, 413, "That is too much text to send at once. Upload large input as a file.")
    if isinstance(exception, TooManyFieldsSent):
        return error_response(request, 413, str(too_many(site.settings().limits)))
    return error_response(request, 400, "The request was not understood, or was for another site's address.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, str(exception) or "Only an administrator can do that.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, "There is nothing of yours at this address. It may have been deleted.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Plain, because the database behind a page may be what failed."""
    status, cause = 500, "Something went wrong on the server."
    if isinstance(error := sys.exception(), OUTAGES):
        status, cause = 503, outage_text(error)
    message = f"{cause} Try again, and tell its administrator if this goes on."
    if wants_json(request):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message, status=status, content_type="text/plain")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(request, 403, "The form has expired, or cookies are off. Reload its page and try again.")
