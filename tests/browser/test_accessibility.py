"""axe finds nothing on any page, in either theme or at either width, and no page scrolls sideways.

Set WEBMAPREDUCE_SCREENSHOTS to a folder to keep a picture of each.
"""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

from tests.browser.visitor import file
from tests.live import LiveSite
from tests.support import COUNT_MAPPER, ENDLESS_MAPPER

LOOKS = (("light", 1366), ("dark", 1366), ("light", 375), ("dark", 375))


class Inspector:
    def __init__(self, user):
        self.user, self.faults, self.axe = user, [], Axe()

    def check(self, name):
        page = self.user.page
        for theme, width in LOOKS:
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size({"width": width, "height": 768})
            page.wait_for_timeout(60)  # the editors redraw on the next frames
            for violation in self.axe.run(page).response["violations"]:
                self.faults.append((name, theme, width, violation["id"], violation["nodes"][0]["html"]))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                self.faults.append((name, width, "scrolls sideways"))
            if folder := os.environ.get("WEBMAPREDUCE_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{width}-{theme}.png"), full_page=True)
        page.set_viewport_size({"width": 1366, "height": 768})

    def check_each(self, state, *addresses):
        for address in addresses:
            self.user.page.goto(address)
            self.check(state + address.replace("/", "-"))


def test_every_page(visit, tmp_path):
    lists = (
        "/jobs",
        "/configurations",
        "/datasets",
        "/storage",
        "/account",
        "/admin/",
        "/admin/keys",
        "/admin/datasets",
    )
    with LiveSite(tmp_path) as site:
        inspector = Inspector(user := visit(site))
        check, check_each = inspector.check, inspector.check_each
        check_each("stranger", "/login", "/signup", "/api/docs", "/nowhere")
        user.page.goto(site.setup_link())
        user.fill("Username", "teacher")
        user.choose_password("Create account", "short")
        check("set-up")
        user.choose_password("Create account")
        check_each("empty", *lists, "/")

        user.type_input("\n".join(f"{n * n % 41} {n % 7} x\ty " for n in range(60)) + "\n\n" + "long" * 99)
        user.test()
        user.page.locator("#groups-1").click()
        user.sees("Choose the same row")
        check("traced")
        user.press("Save")
        user.sees("Saved as")
        user.page.get_by_text("Task counts").click()
        user.fill("Number of Reduce Tasks", "2")
        user.press("Save")
        user.sees("Saved as")
        user.submit()
        user.output()
        check_each("job", "/jobs/1", "/jobs/2", "/jobs/2?show=bars", "/jobs/2?show=chart&order=-key&top=15")

        user.page.goto("/")
        user.write("mapper", "def mapper(key, value):\n    print(key)\n    int(key)")
        user.test("failed")
        for kind in ("Cluster Dataset", "Upload"):
            user.press("Add another input")
            user.input(kind, -1)
        for summary in ("Language reference", "Combiner"):
            user.page.locator("summary", has_text=summary).click()
        user.press("Test")
        user.sees("Choose a file", "#refusal")
        check("failed")
        user.page.goto("/?job=2")
        user.write("mapper", ENDLESS_MAPPER.replace("pass", "__import__('time').sleep(1)"))
        user.submit()
        check("running")

        user.page.goto("/admin/datasets")
        user.field("Choose files").set_input_files([file(f"{n}.csv", b"id,name,\n1,a b,c\n") for n in range(2)])
        user.press("Publish")
        user.sees("Rename")
        check("dataset")
        user.page.goto("/admin/keys")
        user.fill("Who it is for", "CS1, autumn")
        user.press("Make a key")
        user.page.goto("/admin/users")
        user.fill("Usernames", "first.student second.student")
        user.press("Add users")
        check("links")
        user.page.goto("/account")
        user.fill("What it is for", "notebook")
        user.press("Make a token")
        check("token")
        check_each("full", *lists, "/jobs/3", "/configurations/1", "/admin/users", "/admin/users/2")
    assert inspector.faults == []


def test_every_page_of_a_course(visit, tmp_path):
    with LiveSite(tmp_path) as site:
        teacher, student = visit(site).join("teacher", "admin"), visit(site).join("zoe", "student")
        staff, own = Inspector(teacher), Inspector(student)
        teacher.press("Save")
        teacher.sees("Saved as")
        teacher.page.goto("/courses/new")
        teacher.fill("Course name", "Parallel and Distributed Computing")
        teacher.fill("Short name", "cs300")
        staff.check("new-course")
        teacher.press("Create course")
        staff.check("empty-course")
        teacher.press("Share a copy")
        teacher.follow("People")
        roster = "Username;Name\nzoe;Zoë Ångström\njose.nunez@example.edu;José Núñez\nli;Li Wei\n;Nobody\n"
        teacher.field("Roster file").set_input_files(file("class.csv", roster.encode()))
        teacher.press("Preview")
        staff.check("roster")
        teacher.press("Import")
        staff.check("slips")
        staff.check_each("staff", "/courses/1/people", "/gallery")
        teacher.press("Assign Word count")
        teacher.follow("Inputs and solution")
        teacher.sees("Ready")
        staff.check("inputs")

        own.check_each("student", "/courses")
        student.press("Accept")
        student.page.goto("/assignments/1/workbench")
        student.write("mapper", "def mapper(key, value):\n    int(key)")
        student.test("failed")
        student.press("Check")
        student.sees("Checked: 0 of 1", "#status")
        student.write("mapper", COUNT_MAPPER)
        student.press("Hand In")
        student.sees("missing lines")
        own.check("handed-in")
        own.check_each("student", "/courses/1", "/assignments/1", "/")
        pages = ("", "/lab", "/jobs", "/people/2", "/settings", "/assignments/new")
        staff.check_each("staff", *(f"/courses/1{end}" for end in pages), "/assignments/1/results", "/work/2")
        staff.check_each("staff", "/assignments/1/edit", "/admin/courses", "/admin/courses/1/remove")
    assert staff.faults + own.faults == []
