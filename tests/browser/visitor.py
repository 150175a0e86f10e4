"""Someone at a browser."""

from playwright.sync_api import expect

from tests.live import PASSWORD


class Visitor:
    def __init__(self, browser, site):
        self.site, self.faults = site, []
        self.context = browser.new_context(base_url=site.url, viewport={"width": 1366, "height": 768})
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("console", self._console)
        self.context.on("request", self._request)
        self.context.on("dialog", lambda dialog: dialog.accept())
        self.page = self.context.new_page()

    def _console(self, message):
        if message.type == "error" and "the server responded with a status of 4" not in message.text:
            self.faults.append(message.text)

    def _request(self, request):
        if not request.url.startswith(self.site.url):
            self.faults.append(f"outside request: {request.url}")

    def join(self, name, role):
        self.name, self.home = name, f"/users/{name}"
        self.page.goto(self.site.wmr("user", "add", name, "--role", role).split()[1])
        self.choose_password("Save password")
        return self

    def choose_password(self, button, password=PASSWORD):
        self.page.locator("[name$=password1]").fill(password)
        self.fill("Password again", password)
        self.press(button)

    def log_in(self, name, password=PASSWORD):
        self.fill("Username", name)
        self.fill("Password", password)
        self.press("Log in")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def fill(self, label, text):
        self.field(label).fill(text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self.page.wait_for_load_state()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()
        self.page.wait_for_load_state()

    def sees(self, text, where="main"):
        expect(self.page.locator(where)).to_contain_text(text)

    def input(self, kind, number=0):
        """Choose a kind for one of the job's inputs, and return that input."""
        block = self.page.locator(".input").nth(number)
        block.locator(".choices").get_by_text(kind, exact=True).click()
        return block

    def type_input(self, text):
        self.input("Direct Input").get_by_label("Input text").fill(text)

    def editor(self, role):
        return self.page.locator(f"[data-role={role}] .editor")

    def write(self, role, code):
        """Replace an editor's text, as by pasting."""
        expect(self.editor(role).locator(".ace_line").first).to_be_attached()
        self.editor(role).click()
        self.page.evaluate("new Promise(done => setTimeout(done))")  # Ace takes the focus again on a timer
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)

    def has_code(self, role, code):
        expect(self.page.locator(f"textarea[name={role}]")).to_have_value(code)

    def test(self, ending="succeeded"):
        with self.page.expect_response("**/send"):
            self.press("Test")
        self.sees(f"Test {ending}", "#status")

    def submit(self):
        self.press("Submit")
        self.page.wait_for_url("**/jobs/*")

    def column(self, title):
        rows = self.page.get_by_role("region", name=title).get_by_role("listitem")
        return [" ".join(row.split()) for row in rows.all_inner_texts()]

    def output(self):
        expect(self.page.locator("#output table")).to_be_visible()
        return [" ".join(row.split()[1:]) for row in self.page.locator("#output tbody tr").all_inner_texts()]


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}
