"""The HTTP API. It checks a token, and then calls what the pages call."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer

from webmapreduce.model.errors import WmrError
from webmapreduce.web import errors
from webmapreduce.web.accounts.credentials import user_of_token
from webmapreduce.web.accounts.models import User
from webmapreduce.web.api import configurations, datasets, jobs
from webmapreduce.web.api.reference import Reference


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := user_of_token(token):
            request.user = user
        return user


def _no_token(request: HttpRequest, error: object) -> HttpResponse:
    response = errors.error_response(request, 401, "Send a valid token, as `Authorization: Bearer TOKEN`.")
    response["WWW-Authenticate"] = "Bearer"
    return response


def _bad_fields(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = []
    for each in error.errors:
        where, *names = each["loc"]
        field = ".".join(map(str, names[1:] if where == "body" else names))  # the first is our parameter's
        problems.append(f"{field or 'The JSON object'}: {each['msg']}.")
    return errors.error_response(request, 422, " ".join(problems))


def api_urls() -> Any:
    api = NinjaAPI(title="webmapreduce", urls_namespace="api", auth=TokenAuth(), docs=Reference())
    for prefix, module in (("jobs", jobs), ("datasets", datasets), ("configurations", configurations)):
        api.add_router(f"/{prefix}", module.router, tags=[prefix.title()])
    handlers: dict[type[Exception], Any] = {
        AuthenticationError: _no_token,
        ValidationError: _bad_fields,
        WmrError: errors.refusal,
        Http404: errors.not_found,
        PermissionDenied: errors.forbidden,
        RequestDataTooBig: errors.bad_request,
    }
    for kind, handler in handlers.items():
        api.add_exception_handler(kind, handler)
    urls: Any = api.urls
    for pattern in urls[0]:  # a token takes the place of a login
        login_not_required(pattern.callback)
    return urls
