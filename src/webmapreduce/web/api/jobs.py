from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from ninja import Field, Query, Router, Status

from webmapreduce.model.report import Application, Counters, Measures, Progress
from webmapreduce.web.api.paging import paged
from webmapreduce.web.api.settings import SettingsIn, SettingsOut
from webmapreduce.web.datasets.download import output_response
from webmapreduce.web.errors import error_response
from webmapreduce.web.jobs import actions, records, tester
from webmapreduce.web.jobs.export import pipeline_response
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.pages import Request

LONGEST_WAIT = 600
Wait = Annotated[
    float, Query(ge=0, description=f"Hold the answer until the job ends, for up to {LONGEST_WAIT} seconds.")
]

router = Router()


class JobIn(SettingsIn):
    test: bool = Field(False, description="Run a test job: at once, on a sample.")
    course: str | None = Field(None, description="A course's short name. Its staff can then read the job.")


class JobOut(SettingsOut):
    test: bool
    course: str | None
    state: Job.State
    error: str | None
    notes: list[str]
    progress: Progress
    counters: Counters
    measures: Measures
    rounds: int
    application: Application | None
    step_jobs: list[int] = Field(description="The jobs that hold the results of a pipeline's earlier steps.")
    output_path: str | None
    created: datetime
    started: datetime | None
    ended: datetime | None

    @staticmethod
    def resolve_course(job: Job) -> str | None:
        return job.course.slug if job.course else None

    @staticmethod
    def resolve_error(job: Job) -> str | None:
        return str(job.failure) if job.failure else None

    @staticmethod
    def resolve_step_jobs(job: Job) -> list[int]:
        return [link.step_id for link in job.links.all()]

    @staticmethod
    def resolve_output_path(job: Job) -> str | None:
        return job.output.path if job.output else None


@router.post("", response={201: JobOut})
def submit_a_job(request: Request, given: JobIn, wait: Wait = 0) -> Any:
    """Give input_text, input_paths, or both."""
    job = actions.submit(request.user, given.draft(given.course or ""), test=given.test)
    tester.wait(job, min(wait, LONGEST_WAIT))
    return Status(201, job)


@router.get("", response=list[JobOut])
@paged
def list_your_jobs(request: Request) -> QuerySet[Job]:
    """Newest first."""
    return actions.history_of(request.user).prefetch_related("links")


@router.get("/{int:job_id}", response=JobOut)
def get_a_job(request: Request, job_id: int, wait: Wait = 0) -> Job:
    job = actions.job_for(request.user, job_id)
    tester.wait(job, min(wait, LONGEST_WAIT))
    return job


@router.get("/{int:job_id}/output")
def get_its_output(request: Request, job_id: int) -> HttpResponseBase:
    """Plain text. Answers 409 unless the job has succeeded."""
    job = actions.job_for(request.user, job_id)
    if not job.output:
        why = "its output has been deleted" if job.state == Job.State.SUCCEEDED else f"its state is {job.state}"
        return error_response(request, 409, f"Job {job.id} has no output: {why}.")
    return output_response(job.output)


@router.get("/{int:job_id}/log", response=dict[str, str])
def get_what_it_printed(request: Request, job_id: int) -> dict[str, str]:
    """The log of each task that printed anything, once the job has ended."""
    report = records.load(actions.job_for(request.user, job_id).folder)
    return {task.name: task.log for task in report.tasks if task.log} if report else {}


@router.get("/{int:job_id}/pipeline.toml")
def export_a_job(request: Request, job_id: int) -> HttpResponseBase:
    """As a file that wmr run and the workbench can read."""
    return pipeline_response(actions.job_for(request.user, job_id))


@router.post("/{int:job_id}/kill", response=JobOut)
def kill_a_job(request: Request, job_id: int) -> Job:
    job = actions.job_for(request.user, job_id, to_change=True)
    actions.kill(job)
    return job


@router.delete("/{int:job_id}", response={204: None})
def delete_a_job(request: Request, job_id: int) -> Any:
    """Its output goes too."""
    actions.delete(actions.job_for(request.user, job_id, to_change=True))
    return Status(204, None)
