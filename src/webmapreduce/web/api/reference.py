"""The API's reference page, drawn from its OpenAPI schema in the site's own style."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        calls = [
            call | {"method": method.upper(), "path": path, "fields": _fields(call, schema["components"]["schemas"])}
            for path, methods in schema["paths"].items()
            for method, call in methods.items()
        ]
        return render(request, "api.html", {"calls": calls, "schema_url": self.get_openapi_url(api, kwargs)})


def _fields(call: Json, schemas: Json) -> list[Json]:
    fields = [each for each in call.get("parameters", []) if each["in"] == "query"]
    for content in call.get("requestBody", {}).get("content", {}).values():
        body = schemas.get(content["schema"].get("$ref", "").rpartition("/")[2], content["schema"])
        for name, field in body["properties"].items():
            fields.append(field | {"name": name, "in": "body", "required": name in body.get("required", ())})
    return fields
