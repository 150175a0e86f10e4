from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import include, path

from webmapreduce.web import errors
from webmapreduce.web.api import api_urls
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.jobs.worker import worker_problem


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    Job.objects.exists()  # raises if the database is out of reach
    problem = worker_problem()
    return JsonResponse({"status": problem or "ok"}, status=503 if problem else 200)


urlpatterns = [
    path("", include("webmapreduce.web.accounts.urls")),
    path("", include("webmapreduce.web.jobs.urls")),
    path("", include("webmapreduce.web.datasets.urls")),
    path("", include("webmapreduce.web.courses.urls")),
    path("", include("webmapreduce.web.assignments.urls")),
    path("admin/", include("webmapreduce.web.manage.urls")),
    path("api/", api_urls()),
    path("health", health, name="health"),
]
handler400, handler403 = errors.bad_request, errors.forbidden
handler404, handler500 = errors.not_found, errors.server_error
