"""From a site's first start to a standard job's output, as WebMapReduce's guide walks a student through it."""

from playwright.sync_api import expect

from tests.live import LiveSite
from tests.support import ENDLESS_MAPPER

# Two-space indents, a string for the 1, and a variable that hides a builtin, as handouts have.
MAPPER = "def mapper(line, rest):\n  for w in line.split():\n    Wmr.emit(w, '1')\n"
REDUCER = "def reducer(w, ones):\n  sum = 0\n  for one in ones:\n    sum += int(one)\n  Wmr.emit(w, str(sum))\n"


def test_the_walk_through(visit, tmp_path):
    with LiveSite(tmp_path) as site:
        user = visit(site)
        page = user.page
        page.goto(site.setup_link())
        user.fill("Username", "teacher")
        user.choose_password("Create account")
        user.press("Log out")
        user.log_in("teacher")

        user.fill("Job Name", "My count")
        user.field("Source Code Language").select_option("Python 3")
        user.type_input("up down up\nleft up")
        user.write("mapper", MAPPER)
        user.write("reducer", REDUCER)
        user.test()
        assert user.column("Mapper output") == ["up 1", "down 1", "up 1", "left 1", "up 1"]
        assert user.column("Reducer output") == ["down 1", "left 1", "up 3"]

        user.follow("Resubmit Job")
        expect(user.field("Cluster Path")).to_be_checked()
        expect(user.field("Path of the input")).to_have_value("/users/teacher/data/typed-up-down-up-left.txt")
        user.has_code("mapper", MAPPER)
        user.submit()
        assert user.output() == ["down 1", "left 1", "up 3"]

        user.follow("Resubmit Job")
        user.type_input("\n".join(f"w{number:03}" for number in range(120)))
        user.write("mapper", "import time\n" + MAPPER + "    time.sleep(0.03)\n")
        user.submit()
        page.wait_for_function("() => (share => share > 0 && share < 1)(document.querySelector('progress')?.value)")
        assert user.output()[0] == "w000 1"
        user.follow("Next")
        assert user.output()[0] == "w050 1"
        user.follow("Last")
        assert user.output()[-1] == "w119 1"

        user.follow("Resubmit Job")
        user.write("mapper", ENDLESS_MAPPER)
        user.submit()
        user.sees("Running", "#progress")
        user.press("Kill Job")
        user.sees("The job was killed")
