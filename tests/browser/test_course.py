"""An instructor and three students, from an empty site to exported grades."""

import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.visitor import file
from tests.live import LiveSite
from tests.support import COUNT_MAPPER

LOWER_CASE = COUNT_MAPPER.replace("key.split()", "key.lower().split()")
ROSTER = "Class list\n\nName;USERNAME\nZoë Right;zoe\n=Wrong();will\n"


def hand_in(student, mapper, outcome):
    student.follow("Courses")
    student.follow("Big Data")
    student.follow("Count words")
    student.follow("Open in the workbench")
    student.sees("in lower case", "#brief")
    student.write("mapper", mapper)
    student.press("Hand In")
    student.sees(outcome, "#verdict")


def test_from_an_empty_site_to_exported_grades(visit, tmp_path):
    with LiveSite(tmp_path) as site:
        teacher, right, wrong, late = (visit(site) for _ in range(4))
        teacher.page.goto(site.setup_link())
        teacher.fill("Username", "teacher")
        teacher.choose_password("Create account")
        teacher.follow("Courses")
        teacher.follow("New course")
        teacher.fill("Course name", "Big Data")
        teacher.fill("Short name", "big-data")
        teacher.field("Time zone").select_option("Asia/Tokyo")
        teacher.press("Create course")

        teacher.follow("People")
        code = teacher.page.locator(".code").inner_text()
        teacher.field("Roster file").set_input_files(file("class.csv", ROSTER.encode("cp1252")))
        teacher.press("Preview")
        teacher.sees("line 4, is not UTF-8")
        teacher.field("Roster file").set_input_files(file("class.csv", ROSTER.encode("cp1252")))
        teacher.page.get_by_label("Encoding").select_option("windows-1252")
        teacher.press("Preview")
        teacher.press("Import")
        teacher.sees("Made 2 accounts")
        for student, link in zip((right, wrong), teacher.page.locator(".secret").all_inner_texts(), strict=True):
            student.page.goto(link)
            student.choose_password("Save password")
        late.page.goto("/signup")
        late.fill("Registration key", code)
        late.fill("Username", "lee")
        late.choose_password("Sign up")

        teacher.follow("New Job")
        teacher.type_input("The cat\nthe hat")
        teacher.write("mapper", LOWER_CASE)
        teacher.test()
        teacher.page.goto("/courses/1")
        teacher.follow("New assignment")
        teacher.fill("Title", "Count words")
        teacher.fill("Brief", "Count each word, **in lower case**.")
        teacher.field("Solution").select_option(label="Word count (job 1)")
        teacher.press("Create assignment")
        teacher.fill("Or text", "quiet quiet words")
        teacher.press("Add as hidden")
        teacher.sees("Hidden input 1")
        teacher.sees("Ready")

        wrong.page.goto("/assignments/1/workbench")
        wrong.test()
        wrong.press("Check")
        wrong.sees("1 differing line", "#verdict")
        wrong.sees("Checked: 0 of 1 passed", "#status")
        teacher.page.goto("/courses/1/lab")
        hand_in(wrong, COUNT_MAPPER, "1 extra line")
        teacher.page.locator("#failing").get_by_role("link", name="=Wrong()").click()  # with no reload
        teacher.sees("for word in key.split()")
        hand_in(right, LOWER_CASE, "Passed")
        right.sees("will appear after", "#verdict")

        # The due date moves into the past, for all but those two.
        now = datetime.now(ZoneInfo("Asia/Tokyo"))
        teacher.follow("Edit")
        teacher.fill("Due", f"{now - timedelta(hours=1):%Y-%m-%dT%H:%M}")
        teacher.press("Save")
        for name in ("Zoë Right (zoe)", "=Wrong() (will)"):
            teacher.follow("Results")
            teacher.field("Student").select_option(label=name)
            teacher.fill("Extended to", f"{now + timedelta(hours=1):%Y-%m-%dT%H:%M}")
            teacher.press("Save the extension")
            teacher.sees("The extension has been saved")
        hand_in(late, LOWER_CASE, "Late")

        teacher.follow("Results")
        expect(teacher.page.locator("#results b")).to_have_text(["100%", "50%", "100%"])
        with teacher.page.expect_download() as download:
            teacher.page.get_by_role("link", name="Grades as CSV").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as grades:
            rows = [(row["Name"], row["Username"], row["Score (%)"], row["Status"]) for row in csv.DictReader(grades)]
    assert rows == [
        ("", "lee", "100", "Late"),
        ("'=Wrong()", "will", "50", "On time"),
        ("Zoë Right", "zoe", "100", "On time"),
    ]


def test_the_workbench_follows_the_chosen_course(visit, live, student):
    teacher = visit(live).join("ines", "instructor")
    expect(student.field("Course")).to_have_count(0)
    teacher.page.goto("/courses/new")
    teacher.fill("Course name", "Python only")
    teacher.fill("Short name", "python")
    teacher.page.locator("[name=languages][value=python3]").check()
    teacher.press("Create course")
    teacher.field("Choose files").set_input_files(file("poem.txt", b"rose rose"))
    teacher.press("Upload")
    teacher.sees("/courses/python/poem.txt")
    teacher.page.go_back()
    teacher.follow("People")
    student.follow("Courses")
    student.fill("Course code", teacher.page.locator(".code").inner_text())
    student.press("Join")

    student.follow("New Job")
    expect(student.field("Course")).to_have_value("python")
    expect(student.page.locator("[name=language] option:not([hidden])")).to_have_count(1)
    student.input("Cluster Dataset").get_by_label("Public dataset").select_option("/courses/python/poem.txt")
    student.fill("Job Name", "In class")
    student.test()
    student.field("Course").select_option("")
    student.fill("Job Name", "My own")
    student.page.reload()
    expect(student.page.locator("[name=language] option[hidden]")).to_have_count(0)
    student.test()
    teacher.follow("Jobs")
    expect(teacher.page.locator("tbody a")).to_have_text(["In class (test)"])
