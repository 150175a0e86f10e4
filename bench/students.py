"""A lab's students: each one's own test job, and the two ways to send it."""

import json
import random
import re
import time
from collections import Counter
from dataclasses import dataclass

from bench.measure import Failed
from bench.site import Client

POLL_SECONDS = 0.4  # as in jobs/result.html
PATIENCE_SECONDS = 120
WORDS = ("one", "two", "red", "blue", "old", "new", "fish", "star", "car", "hat")

PYTHON = (
    'def mapper(key, value):\n    for word in key.split():\n        Wmr.emit(word + "-TAG", 1)\n',
    'def reducer(key, values):\n    Wmr.emit(key, f"{sum(map(int, values))}-TAG")\n',
)
ENDLESS = ('def mapper(key, value):\n    while key != "TAG":\n        pass\n', PYTHON[1])
JAVA = (
    """public class Mapper {
  public void map(String key, String value) {
    for (String word : key.split(" ")) Wmr.emit(word + "-TAG", "1");
  }
}
""",
    """public class Reducer {
  public void reduce(String key, WmrIterator values) {
    long total = 0;
    for (String value : values) total += Long.parseLong(value);
    Wmr.emit(key, total + "-TAG");
  }
}
""",
)


@dataclass(frozen=True)
class Test:
    code: dict[str, str]
    text: str
    expected: str | None  # None for one that a limit must stop

    def is_right(self, client: Client, job_id: int) -> bool:
        job = json.loads(client.get(f"/api/jobs/{job_id}"))
        if self.expected is None:
            return job["state"] == "failed" and "limit" in job["error"]
        return job["state"] == "succeeded" and client.get(f"/api/jobs/{job_id}/output") == self.expected


def test_of(sources: tuple[str, str], rng: random.Random) -> Test:
    """A word count, with a tag in both programs that no other student has, and that shows in the output."""
    tag = f"{time.time_ns():x}{rng.randrange(1 << 32):x}"
    lines = [rng.choices(WORDS, k=6) for _ in range(4)]
    counts = sorted(Counter(word for line in lines for word in line).items())
    mapper, reducer = (source.replace("TAG", tag) for source in sources)
    return Test(
        {"language": "java" if sources is JAVA else "python3", "mapper": mapper, "reducer": reducer},
        "".join(" ".join(line) + "\n" for line in lines),
        None if sources is ENDLESS else "".join(f"{word}-{tag}\t{count}-{tag}\n" for word, count in counts),
    )


def through_page(client: Client, test: Test) -> int:
    """The workbench's requests, from its Test button until it has the data flow. Returns the job's id."""
    step = test.code | {"sort": "alphabetic", "inputs": [{"kind": "text", "content": test.text}]}
    form = json.dumps({"name": "Lab", "engine": "", "steps": [step]})
    html = json.loads(client.post_form("/send", action="test", job=form))["html"]
    job_id, deadline = int(re.findall(r"/jobs/(\d+)", html)[0]), time.monotonic() + PATIENCE_SECONDS
    while "Resubmit Job" not in html:
        if time.monotonic() > deadline:
            raise Failed(f"A test did not end in {PATIENCE_SECONDS} s.")
        time.sleep(POLL_SECONDS)
        html = client.poll(f"/jobs/{job_id}/result?workbench")
    return job_id


def through_api(client: Client, test: Test) -> int:
    """Submit and wait, and then fetch the output. Returns the job's id."""
    job = client.post_json(f"/api/jobs?wait={PATIENCE_SECONDS}", test=True, input_text=test.text, **test.code)
    if job["state"] == "succeeded":
        client.get(f"/api/jobs/{job['id']}/output")
    return int(job["id"])
