"""What the browser adds to a standard job: from pressing Submit to its output on screen, beside `wmr run`."""

import functools
import shutil
from pathlib import Path

import click
from playwright.sync_api import BrowserContext, sync_playwright

from bench import table
from bench.measure import CORES, Measure
from bench.options import Bench, part
from bench.race import Runner, race
from bench.site import Client, edited, serving
from bench.systems import wmr
from bench.workloads import WORD_COUNT, Job

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 300_000


@part
def browser(bench: Bench) -> None:
    """The word count through Chromium, beside wmr run."""
    if not (chromium := next(filter(None, map(shutil.which, BROWSERS)), None)):
        click.echo("\nChromium is absent: it is not on the PATH.")
        return
    workload = WORD_COUNT.scaled(bench)
    job = workload.job(bench)
    rows: list[list[object]] = [["reduces", "wmr run", "browser", "extra"]]
    with bench.scratch() as scratch, serving(bench) as site, sync_playwright() as playwright:
        dataset = site.wmr("dataset", "publish", job.data)
        context = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_context(base_url=site.url)
        context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        for reduces in sorted({1, CORES}):
            (student,) = site.users([f"student{reduces}"], log_in=True)
            context.add_cookies([{"name": x, "value": y, "url": site.url} for x, y in student.cookies.items()])
            runners = {
                "wmr run": wmr.runner("--reduces", str(reduces)),
                "browser": Runner(functools.partial(_submit, context, student, dataset, reduces)),
            }
            plain, seen = race(job, runners, bench.rounds, scratch).values()
            rows.append([reduces, plain, seen, f"{seen.seconds / plain.seconds - 1:+.1%}"])
    title = f"The {table.megabytes(workload.size)} word count, from Submit to its output on screen"
    table.show(title, rows, "The dataset is on the site already. The outputs agree, byte for byte.")


def _submit(context: BrowserContext, student: Client, dataset: str, reduces: int, job: Job, output: Path) -> Measure:
    code = {"language": "python3", "mapper": edited(job.mapper), "reducer": edited(job.reducer)}
    saved = student.post_json("/api/configurations", name=job.name, input_paths=[dataset], reduces=reduces, **code)
    with context.new_page() as page:
        page.goto(f"/?configuration={saved['id']}", wait_until="networkidle")
        page.get_by_role("button", name="Submit", exact=True).first.click()
        page.locator("html[data-waited]").wait_for(state="attached", timeout=PATIENCE_MS)
        seconds = float(page.locator("html").get_attribute("data-waited") or "") / 1000
        output.write_text(student.get(f"/api/jobs/{page.url.rpartition('/')[2]}/output"), encoding="utf-8")
    return Measure(seconds)
