"""Standard jobs, output, configurations, history, datasets, accounts and the API's tokens, through the browser."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.visitor import file
from tests.live import Api
from tests.support import COPY_MAPPER, COPY_REDUCER, ENDLESS_MAPPER


def download(user, link):
    with user.page.expect_download() as started:
        user.page.get_by_role("link", name=link).click()
    return Path(started.value.path()).read_bytes()


def test_a_job_waits_its_turn_and_an_administrator_can_kill_the_one_ahead(student, admin):
    student.fill("Job Name", "Endless")
    student.write("mapper", ENDLESS_MAPPER)
    student.submit()
    student.sees("Running", "#progress")
    student.page.go_back()
    student.write("mapper", "def mapper(key, value):\n    Wmr.emit(key, 1 / 0)")
    student.submit()
    student.sees("It is next in the queue")
    admin.follow("Admin")
    admin.sees(student.name)
    admin.press("Kill Job")
    student.sees("ZeroDivisionError", ".failure")
    expect(student.page.locator(".source .marked")).to_contain_text("1 / 0")
    student.follow("Resubmit Job")
    expect(student.editor("mapper").locator(".error-line")).to_have_count(1)


def test_a_finished_job_and_all_that_can_be_done_with_its_output(student):
    page = student.page
    student.type_input("3 10 10 10 =x 2 2")
    student.field("Sort Order").select_option("Numeric")
    page.get_by_text("Task counts").click()
    student.fill("Number of Reduce Tasks", "2")
    student.submit()
    assert student.output() == ["=x 1", "2 2", "3 1", "10 3"]
    expect(page.get_by_role("row", name="Map output")).to_contain_text("7")
    expect(page.get_by_role("region", name="Tasks", exact=True)).to_contain_text("reduce task 2")
    expect(page.get_by_role("table", name="Heaviest keys").get_by_role("rowheader").first).to_have_text("10")
    assert download(student, "TSV") == b"=x\t1\n2\t2\n3\t1\n10\t3\n"
    assert download(student, "CSV").decode("utf-8-sig") == '"\'=x",1\r\n2,2\r\n3,1\r\n10,3\r\n'

    student.fill("Search", "3")
    student.press("Apply")
    expect(page.locator("#output tbody tr")).to_have_count(2)
    student.fill("Search", "")
    student.field("Sort by").select_option("Value, highest first")
    student.fill("Top N", "2")
    student.press("Apply")
    page.wait_for_url(re.compile("top=2"))
    assert student.output() == ["10 3", "2 2"]
    student.field("Show as").select_option("chart")
    student.press("Apply")
    expect(page.locator("#output polyline")).to_have_attribute("points", "0.0,33.33 100.0,0.00")
    student.field("Show as").select_option("bars")
    student.press("Apply")
    expect(page.locator("#output rect").last).to_have_attribute("width", "66.67%")

    student.follow("Use as input")
    student.write("mapper", "def mapper(key, value): Wmr.emit(value, 1)")
    student.test()
    assert student.column("Reducer output") == ["1 2", "2 1", "3 1"]


def test_configurations_keep_every_setting_and_their_versions(student):
    student.fill("Job Name", "Lab 1")
    student.field("Sort Order").select_option("Numeric")
    student.page.get_by_text("Task counts").click()
    student.fill("Number of Map Tasks", "5")
    for code in ("\n# one", "# two"):
        student.write("mapper", code)
        student.press("Save")
        student.sees("Saved as “Lab 1”", "#status")
    student.follow("Saved Configurations")
    expect(student.page.get_by_role("row", name="Lab 1")).to_have_count(1)
    student.follow("Versions")
    student.press("Restore")
    student.sees("now the current one")
    student.page.locator("main").get_by_role("link", name="New Job").first.click()
    student.has_code("mapper", "\n# one")
    for label, value in (("Job Name", "Lab 1"), ("Sort Order", "numeric"), ("Number of Map Tasks", "5")):
        expect(student.field(label)).to_have_value(value)
    expect(student.field("Cluster Path")).to_be_checked()
    expect(student.field("Input text")).to_have_value(re.compile("the cat"))


def test_history_and_storage(student):
    page = student.page
    student.fill("Job Name", "Older")
    student.test()
    student.fill("Job Name", "Newer")
    student.submit()
    student.output()
    student.press("Delete output")
    student.sees("The output has been deleted")
    student.follow("Job History")
    expect(page.locator("td.name")).to_have_text(["Newer", "Older (test)"])
    expect(page.locator("td.name i")).to_have_text(["Older"])
    student.fill("Job name or state", "new")
    student.press("Search")
    expect(page.locator("td.name")).to_have_text(["Newer"])
    student.press("Delete")
    student.sees("No job matches")
    page.locator(".storage").click()
    student.press("Delete all test jobs")
    student.sees("Deleted 1 test job")
    student.press("Delete")
    student.sees("0 bytes of 10 GiB used")


def test_a_dataset_from_a_failed_upload_to_its_deletion(student):
    student.follow("Datasets")
    student.field("Choose files").set_input_files(file("Städte.csv", "Ort;Zahl\r\nKöln;7\r\n".encode("cp1252")))
    student.fill("Name (optional)", "towns")
    student.press("Upload")
    student.sees("Städte.csv, line 2, is not UTF-8")
    student.page.get_by_label("Encoding").select_option("windows-1252")
    student.press("Upload")
    student.sees("2 lines")
    expect(student.page.locator(".preview th")).to_have_text(["Line", "[0]", "[1]"])
    student.fill("New name", "a/b")
    student.press("Rename")
    student.sees("no slash")
    student.fill("New name", "cities.csv")
    student.press("Rename")
    student.sees(f"{student.home}/data/cities.csv")
    assert download(student, "Download") == "Ort;Zahl\nKöln;7\n".encode()
    student.press("Delete")
    student.sees("You have uploaded nothing yet")


def test_an_upload_shows_its_progress(student):
    student.follow("Datasets")
    conditions = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 1_000_000}
    student.context.new_cdp_session(student.page).send("Network.emulateNetworkConditions", conditions)
    student.field("Choose files").set_input_files(file("slow.txt", b"word\n" * 500_000))
    student.press("Upload")
    student.page.wait_for_function("() => (x => x > 0 && x < 1)(document.querySelector('.picker progress').value)")
    student.sees("500,000 lines")


def test_an_administrator_publishes_and_mounts(admin, student, tmp_path):
    (tmp_path / "mounted.txt").write_text("m")
    admin.page.goto("/admin/datasets")
    admin.fill("Folder or file on the server", str(tmp_path / "mounted.txt"))
    admin.press("Mount")
    admin.sees("Unmount")
    admin.page.goto("/admin/datasets")
    admin.field("Choose files").set_input_files(file("published.txt", b"p"))
    admin.press("Publish")
    admin.page.wait_for_url("**/datasets/*")
    student.follow("Datasets")
    for path in ("/shared/mounted.txt", "/shared/published.txt"):
        student.sees(path)


def test_a_student_signs_up_forgets_a_password_and_meets_a_quota(admin, visit, live):
    admin.page.goto("/admin/keys")
    admin.fill("Who it is for", "CS1")
    admin.press("Make a key")
    newcomer = visit(live)
    newcomer.page.goto("/")
    newcomer.follow("Sign up")
    newcomer.fill("Registration key", admin.page.locator(".secret").first.inner_text())
    newcomer.fill("Username", "newcomer")
    newcomer.choose_password("Sign up")
    newcomer.press("Log out")
    newcomer.log_in("newcomer", "forgotten")
    newcomer.sees("do not match")

    admin.follow("Users and quotas")
    admin.follow("newcomer")
    admin.fill("Storage quota in MiB", "0")
    admin.press("Save")
    admin.follow("newcomer")
    admin.press("Make a reset link")
    newcomer.page.goto(admin.page.locator(".secret").inner_text())
    newcomer.choose_password("Save password", "a-second-password")
    newcomer.press("Test")
    newcomer.sees("Your storage is too full", "#refusal")
    newcomer.follow("newcomer")
    newcomer.fill("Old password", "a-second-password")
    newcomer.choose_password("Change password")
    newcomer.sees("Your password has been changed")


def test_a_token_from_the_account_page_runs_a_job(student, live):
    student.follow(student.name)
    student.fill("What it is for", "notebook")
    student.press("Make a token")
    script = Api(live.url, student.page.locator(".secret").inner_text())
    assert script.output(script.submit(wait=30, name="From a script")) == "a\t1\nb\t2\n"
    student.page.reload()
    expect(student.page.get_by_role("row", name="notebook")).to_have_count(1)
    student.follow("HTTP API")
    student.sees("POST /api/jobs")


def test_markup_control_characters_and_right_to_left_text_show_as_text(student):
    page, markup = student.page, '<img src=x class="evil">'
    hostile, shown = f"{markup}\x1b\u202eשלום", f"{markup}\\x1b\\u202eשלום"

    def shows_it(where):
        student.sees(shown, where)
        expect(page.locator(".evil")).to_have_count(0)

    student.fill("Job Name", hostile)
    student.input("Upload").get_by_label("Choose files").set_input_files(file("<b>.txt", f"{hostile}\t1".encode()))
    student.write("mapper", COPY_MAPPER + "    print(key)\n")
    student.write("reducer", "def reducer(key, values):\n    raise ValueError(key)")
    student.test("failed")
    for where in ("#flow", ".log", ".failure .message"):
        shows_it(where)
    student.press("Save")
    student.sees("Saved as", "#status")
    student.write("reducer", COPY_REDUCER)
    student.submit()
    for where in ("h1", "#output"):
        shows_it(where)
    assert page.title().startswith(shown)
    expect(page.locator("#output td bdi").first).to_have_css("unicode-bidi", "isolate")
    for link in ("Job History", "Saved Configurations", "Versions"):
        student.follow(link)
        shows_it("main")
    student.follow("Datasets")
    page.get_by_role("link", name="<b>.txt").click()
    shows_it(".preview")
