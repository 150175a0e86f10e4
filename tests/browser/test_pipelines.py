"""Pipelines and the gallery, in the workbench."""

import tomllib

from playwright.sync_api import expect

from tests.browser.visitor import file
from tests.support import COPY_MAPPER, COPY_REDUCER

SWAP = "def mapper(key, value):\n    Wmr.emit(value, key)\n"
HALVE = """\
def reducer(key, values):
    for value in values:
        Wmr.count("above one", int(key) > 3)
        Wmr.emit(max(1, int(key) // 2), value)
"""


def step_button(visitor, name):
    return visitor.page.get_by_role("list", name="Steps").get_by_role("button", name=name)


def test_a_finished_job_grows_into_a_pipeline(student):
    page = student.page
    student.type_input("b a b\nc b b b b b b a\n")
    student.submit()
    student.output()
    student.follow("Add a step")
    expect(page.get_by_label("Step whose output this is")).to_have_value("step1")
    student.write("mapper", SWAP)
    student.write("reducer", COPY_REDUCER)
    student.field("Sort Order").select_option("Numeric, descending")
    step_button(student, "step1").click()
    student.fill("Step Name", "count")
    step_button(student, "step2").click()
    expect(page.get_by_label("Step whose output this is")).to_have_value("count")

    student.test()
    assert student.column("Reducer output") == ["8 b", "2 a", "1 c"]
    page.locator("#step-0").click()
    student.sees("Below is the result of count")
    assert student.column("Reducer output") == ["a 2", "b 8", "c 1"]

    student.press("Add a step")
    student.write("mapper", COPY_MAPPER)
    student.write("reducer", HALVE.replace("// 2", "// 0"))
    page.locator("#options summary").click()
    student.fill("Rounds", "9")
    student.fill("Stop when this counter is zero", "above one")
    step_button(student, "count").click()
    student.test("failed")
    student.sees("In step step3, round 1: The reducer failed with ZeroDivisionError")
    expect(step_button(student, "step3")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("[data-role=reducer] .error-line")).to_be_visible()

    student.write("reducer", HALVE)
    page.reload()
    student.submit()
    assert student.output() == ["1 a", "1 c", "1 b"]
    student.sees('The counter "above one" was zero after 3 rounds.')
    expect(page.locator("#step-0")).to_contain_text("3 lines, reused")  # from the job that it began as
    with page.expect_download() as download:
        student.follow("Export")
    exported = download.value.path().read_bytes()
    assert [step["name"] for step in tomllib.loads(exported.decode())["step"]] == ["count", "step2", "step3"]

    student.follow("New Job")
    student.field("Open another draft").select_option("afresh")
    expect(page.locator("#steps")).to_be_hidden()
    page.locator("#import").set_input_files(file("mine.toml", exported))
    step_button(student, "step2").click()
    student.press("Remove this step")
    step_button(student, "step3").click()
    expect(page.get_by_label("Step whose output this is")).to_have_value("count")


def test_an_example_is_one_click_from_the_gallery(student):
    student.follow("Gallery")
    student.page.get_by_role("link", name="PageRank").click()
    student.sees("Try next")
    student.test()
    student.sees("rounds", "[aria-label=Pipeline]")
    assert student.column("Reducer output")


def test_options_reach_the_programs(student):
    student.type_input("word\nb\na\n")
    student.write(
        "mapper", 'def mapper(key, value):\n    Wmr.emit(key, Wmr.param("mark") + open(Wmr.file("f")).read(3))'
    )
    student.page.locator("#options summary").click()
    student.field("Skip each file's header line").check()
    student.field("No reducer (map only)").check()
    expect(student.editor("reducer")).to_be_hidden()
    student.fill("Parameters", "mark = a=b")
    student.fill("Side Files", "f=/shared/sample-accidents/accidents.csv")
    student.test()
    assert student.column("Mapper output") == ["b a=bacc", "a a=bacc"]


def test_a_draft_from_before_pipelines_opens(student):
    state = {"name": "Old", "language": "python3", "sort": "numeric", "mapper": SWAP, "reducer": COPY_REDUCER}
    state |= {"reuse": True, "inputs": [{"kind": "text", "text": "a\t10\nb\t9\n"}]}
    draft = {"id": "x", "time": 1, "state": state}
    student.page.evaluate(
        "([k, v]) => localStorage.setItem(k, JSON.stringify(v))", [f"wmr-draft {student.name} x", draft]
    )
    student.follow("New Job")
    student.test()
    assert student.column("Reducer output") == ["9 b", "10 a"]
    student.sees("The combiner turned 2 pairs")
