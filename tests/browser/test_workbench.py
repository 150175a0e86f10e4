"""The New Job page: inputs, editors, drafts and test results."""

import re

from playwright.sync_api import expect

from tests.browser.visitor import file
from tests.support import COPY_MAPPER, COPY_REDUCER, ENDLESS_MAPPER, catalogue, need
from webmapreduce.model.job import Role


def test_all_four_inputs_at_once(student, live, tmp_path):
    (tmp_path / "public.txt").write_text("public")
    live.wmr("dataset", "publish", tmp_path / "public.txt")
    (tmp_path / "folder/deep").mkdir(parents=True)
    (tmp_path / "folder/deep/a.txt").write_text("inner")
    (tmp_path / "folder/b.txt").write_text("outer")
    page = student.page
    page.reload()
    student.input("Upload").get_by_label("Choose a folder").set_input_files(tmp_path / "folder")
    student.test()
    expect(student.field("Path of the input")).to_have_value(f"{student.home}/data/folder")
    student.fill("Path of the input", f"{student.home}/data/folder/d")
    expect(page.locator("datalist option")).to_have_attribute("value", f"{student.home}/data/folder/deep/a.txt")
    student.fill("Path of the input", f"{student.home}/data/folder/deep")

    for _ in range(3):
        student.press("Add another input")
    student.input("Cluster Dataset", 1).get_by_label("Public dataset").select_option("/shared/public.txt")
    student.input("Direct Input", 2).get_by_label("Input text").fill("typed")
    upload = student.input("Upload", 3)
    upload.get_by_label("Choose files").set_input_files(file("menu.txt", b"caf\xe9"))
    student.press("Test")
    student.sees("menu.txt, line 1, is not UTF-8", "#refusal")
    upload.get_by_label("Encoding").select_option("windows-1252")
    student.test()
    assert student.column("Reducer output") == ["café 1", "inner 1", "public 1", "typed 1"]
    student.test()
    student.follow("Datasets")
    expect(page.get_by_role("link", name=student.home)).to_have_count(3)


def test_the_keyboard_alone_edits_tests_and_leaves(student):
    page, keys = student.page, student.page.keyboard
    student.write("mapper", COPY_MAPPER)
    student.write("reducer", COPY_REDUCER)
    for key in ("Escape", "Tab", "Tab"):  # past the combiner's fold
        keys.press(key)
    expect(page.get_by_role("button", name="Test", exact=True)).to_be_focused()
    student.type_input("k ")
    for key in ("Tab", "v", "Enter", "Enter", "Control+Enter"):
        keys.press(key)
    student.sees("Test succeeded", "#status")
    assert student.column("Input records") == ["k· v", "empty empty"]
    expect(student.field("Cluster Path")).to_be_checked()
    keys.type("more")
    expect(student.field("Input text")).to_have_value("k \tv\n\nmore")
    expect(student.field("Direct Input")).to_be_checked()
    keys.press("Escape")
    keys.press("Tab")
    expect(student.field("Input text")).not_to_be_focused()


def test_an_uploaded_source_file_lands_in_the_editor_with_highlighting(student):
    source = COPY_MAPPER.replace("\n", "\r\n").encode("utf-16")
    student.page.get_by_label("Upload the mapper's source").set_input_files(file("map.py", source))
    student.has_code("mapper", COPY_MAPPER)
    expect(student.editor("mapper").locator(".ace_keyword").first).to_have_text("def")


def test_changing_the_language_offers_its_starter_and_keeps_typed_code(student, live):
    need(not catalogue().named("c").missing_tools, "gcc")
    live.wmr("doctor", "c")
    student.page.reload()
    starter = student.page.locator("textarea[name=mapper]").input_value()
    student.page.get_by_text("Language reference").click()
    student.field("Source Code Language").select_option("c")
    student.has_code("mapper", catalogue().named("c").starter(Role.MAPPER))
    expect(student.page.get_by_role("region", name="Language reference")).to_contain_text("wmr_emit")
    student.test()
    assert student.column("Reducer output")[-1] == "the 3"
    student.write("mapper", "void mapper(char *key, char *value) {\n    lost = 1;\n}")
    student.test("failed")
    expect(student.editor("mapper").locator(".error-line")).to_have_count(1)
    student.write("mapper", "# mine")
    student.field("Source Code Language").select_option("python3")
    student.has_code("mapper", "# mine")
    student.press("Replace it with this language's word count")
    student.has_code("mapper", starter)


def test_a_draft_survives_a_refresh_a_closed_tab_and_an_expired_login(student):
    student.write("mapper", "# draft")
    student.type_input("kept")
    student.page.reload()
    student.has_code("mapper", "# draft")
    student.page.close()
    student.page = student.context.new_page()
    student.page.goto("/")
    student.has_code("mapper", "# draft")
    student.context.clear_cookies(name="wmr_session")
    student.write("mapper", "# later")
    student.press("Test")
    student.follow("Log in again")
    student.log_in(student.name)
    student.has_code("mapper", "# later")
    expect(student.field("Input text")).to_have_value("kept")
    student.press("Log out")
    student.join(f"next{student.name}", "student")
    expect(student.editor("mapper")).to_contain_text("def mapper")


def test_no_way_around_the_site_loses_typed_code(student):
    first = student.page
    student.write("mapper", COPY_MAPPER)
    student.submit()
    first.go_back()
    student.has_code("mapper", COPY_MAPPER)

    student.page = student.context.new_page()
    student.page.goto("/")
    student.write("mapper", "# second tab")
    student.page = first
    first.reload()
    student.has_code("mapper", COPY_MAPPER)
    student.write("mapper", "# first tab")

    student.follow("Datasets")
    student.follow("Use as input")
    student.has_code("mapper", "# first tab")
    student.follow("Job History")
    student.follow("Resubmit Job")
    student.has_code("mapper", COPY_MAPPER)
    student.field("Open another draft").select_option(index=3)
    student.has_code("mapper", "# second tab")
    student.field("Open another draft").select_option("afresh")
    expect(student.editor("mapper")).to_contain_text("key.split()")


def test_tracing_lights_up_the_related_rows(student):
    student.type_input("a b\nb c\nd")
    student.test()
    student.page.get_by_role("region", name="Shuffled groups").get_by_role("button", name="b 1 1").click()
    expect(student.page.locator(".related .key")).to_have_text(["a b", "b c", "b", "b", "b", "b"])
    expect(student.page.locator("#flow [aria-pressed=true]")).to_be_focused()
    student.page.keyboard.press("Enter")
    expect(student.page.locator(".related")).to_have_count(0)


def test_a_large_input_is_sampled_paged_and_searched(student):
    text = "".join(f"line{number}\n" for number in range(200_000))
    student.input("Upload").get_by_label("Choose files").set_input_files(file("large.txt", text.encode()))
    student.test()
    student.sees(f"It left out the rest of {student.home}/data/large.txt")
    student.page.locator("#records-next").click()
    student.sees("21–40")
    assert student.column("Input records")[0] == "line20 empty"
    student.fill("Key to trace", "line777")
    student.press("Trace")
    expect(student.page.locator(".related .key")).to_have_text(["line777"] * 4)


def test_an_error_marks_its_line_and_comes_into_view_with_its_log_and_hint(student):
    student.write("reducer", "#\n" * 60 + "def reducer(key, values):\n    print('got', key)\n    0 + values[0]\n")
    student.page.keyboard.press("Control+Enter")
    expect(student.page.locator(".failure")).to_be_in_viewport()
    for text in ("TypeError", "At line 63", 'the key "cat"', "always strings"):
        student.sees(text, ".failure")
    student.sees("got cat", ".log")
    expect(
        student.editor("reducer").locator(".ace_gutter-cell:has(.ace_error), .ace_gutter-cell.ace_error")
    ).to_have_text("63")
    student.page.keyboard.type("#")
    expect(student.editor("reducer").locator(".error-line")).to_have_count(0)


def test_an_endless_test_can_be_killed_or_replaced(student):
    student.write("mapper", ENDLESS_MAPPER)
    student.press("Test")
    student.press("Kill Job")
    student.sees("Test killed", "#status")
    student.press("Test")
    student.sees("Still running", "#status")
    student.write("mapper", COPY_MAPPER)
    student.write("reducer", COPY_REDUCER)
    student.test()
    student.follow("Job History")
    student.page.wait_for_timeout(1000)
    student.page.reload()
    expect(student.page.locator(".state")).to_have_text(["Succeeded", "Killed", "Killed"])


def test_a_combiner_shows_its_saving_and_a_wrong_one_is_warned_of(student):
    student.write("mapper", "def mapper(key, value):\n with Wmr.timer('work'): Wmr.emit('k', 1)\n Wmr.count('lines')")
    student.type_input("x\n" * 20)
    student.page.locator("#combining summary").click()
    student.field("Use the reducer as the combiner").check()
    student.test()
    student.sees("turned 20 pairs into 2, which saved 89%", "#result")
    expect(student.page.locator(".facts")).to_contain_text(re.compile(r"lines\s*20\s*work\s*20 times"))
    expect(student.page.locator("#result .bad")).to_have_count(0)
    student.field("Use the reducer as the combiner").uncheck()
    student.write("combiner", "def reducer(key, values): Wmr.emit(key, max(values))")
    student.test()
    student.sees('the output has "k\\t2" with it, and "k\\t20" without it', "#result .bad")
    student.submit()
    student.sees("turned 20 pairs into 1")
    student.follow("Resubmit Job")
    expect(student.editor("combiner")).to_be_visible()
    student.has_code("combiner", "def reducer(key, values): Wmr.emit(key, max(values))")
