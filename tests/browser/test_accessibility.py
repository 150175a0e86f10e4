"""axe finds nothing on any page, in either theme or at either width, and no page scrolls sideways.

Set WEBMAPREDUCE_SCREENSHOTS to a folder to keep a picture of each.
"""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

from tests.browser.visitor import file
from tests.live import LiveSite
from tests.support import ENDLESS_MAPPER

LOOKS = (("light", 1366), ("dark", 1366), ("light", 375), ("dark", 375))


def test_every_page(visit, tmp_path):
    faults, axe = [], Axe()

    def check(name):
        page = user.page
        for theme, width in LOOKS:
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size({"width": width, "height": 768})
            page.wait_for_timeout(60)  # the editors redraw on the next frames
            for violation in axe.run(page).response["violations"]:
                faults.append((name, theme, width, violation["id"], violation["nodes"][0]["html"]))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((name, width, "scrolls sideways"))
            if folder := os.environ.get("WEBMAPREDUCE_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{width}-{theme}.png"), full_page=True)
        page.set_viewport_size({"width": 1366, "height": 768})

    def check_each(state, *addresses):
        for address in addresses:
            user.page.goto(address)
            check(state + address.replace("/", "-"))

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
        user = visit(site)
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
    assert faults == []
