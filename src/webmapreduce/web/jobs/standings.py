"""How each step of a pipeline's run has fared."""

from dataclasses import dataclass

from webmapreduce.model.units import plural
from webmapreduce.web.jobs.models import Job


@dataclass(frozen=True)
class Standing:
    state: str = ""
    words: str = ""
    job: Job | None = None  # which holds its result


def standings_of(job: Job) -> list[Standing]:
    """An earlier step has a job of its own once it has ended. The last step's is the pipeline's."""
    names = [step["step_name"] for step in job.step_settings()]
    links = job.links.select_related("step", "step__output") if job.earlier_steps else ()
    ended = {link.number: link.step for link in links}
    stopped_early = job.failure and job.earlier_steps and job.failure.step != names[-1]
    if not job.active and not stopped_early:
        ended[len(names) - 1] = job
    standings = []
    for number in range(len(names)):
        if step := ended.get(number):
            standings.append(Standing(step.state, _outcome(step, reused=step.created < job.created), step))
        elif job.state == Job.State.RUNNING and number == job.shares.step:
            standings.append(Standing(job.state, f"round {job.shares.round}" if job.shares.round > 1 else "running"))
        else:
            standings.append(Standing("", "waiting" if job.active else "no result"))
    return standings


def _outcome(step: Job, *, reused: bool) -> str:
    if step.failure:
        return f"{step.state} in round {step.failure.round}" if step.failure.round else step.state
    lines = plural(step.output.lines, "line") if step.output else "done"
    return f"{lines}, reused" if reused else f"{lines}, {step.rounds} rounds" if step.rounds > 1 else lines
