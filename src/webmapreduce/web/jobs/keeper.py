"""Keep each earlier step of a pipeline as a job of its own, and use one again if nothing about it has changed."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from webmapreduce.model.errors import Abandoned, WmrError
from webmapreduce.model.report import JobResult
from webmapreduce.storage.locations import AnyPath
from webmapreduce.web.jobs import queue
from webmapreduce.web.jobs.models import Job, StepLink
from webmapreduce.web.jobs.publish import publish


@dataclass(frozen=True)
class StepKeeper:
    job: Job

    @transaction.atomic
    def recall(self, number: int, fingerprint: str) -> AnyPath | None:
        """Only from the same course, because whoever can read a pipeline can read its steps."""
        same = self.job.owner.jobs.filter(fingerprint=fingerprint, output__isnull=False, course=self.job.course_id)
        if not (found := same.select_related("output").last()):
            return None
        self._link(number, found)
        return self._hold(found)

    def keep(self, number: int, fingerprint: str, result: JobResult, output: Path) -> AnyPath:
        def new_row() -> Job:
            settings = self.job.step_settings()[number]
            step = Job.objects.create(
                **settings,
                name=f"{self.job.name[:130]}: {settings['step_name']}",
                owner=self.job.owner,
                course_id=self.job.course_id,
                test=self.job.test,
                is_step=True,
                state=Job.State.RUNNING,
                started=timezone.now() - timedelta(seconds=result.seconds),
                kill_requested=queue.held(self.job).filter(kill_requested=True).exists(),
            )
            self._link(number, step)
            return step

        step = publish(self.job, result, output, fingerprint, new_row)
        if step.failure and not result.failure:
            raise WmrError(step.failure)
        return output if result.failure else self._hold(step)

    def _link(self, number: int, step: Job) -> None:
        if not queue.held(self.job).exists():
            raise Abandoned
        StepLink.objects.update_or_create(job=self.job, number=number, defaults={"step": step})

    def _hold(self, step: Job) -> AnyPath:
        """What a running job reads cannot be deleted."""
        if not step.output:
            raise WmrError("Its output was deleted as soon as it was made.")
        self.job.datasets.add(step.output)
        return step.output.root
