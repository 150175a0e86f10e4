"""Read a class list, as Canvas, Moodle or a spreadsheet saves it."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from django.core.exceptions import ValidationError

from webmapreduce.model.errors import InputError, LimitError
from webmapreduce.model.units import MIB, size_text
from webmapreduce.storage.text import encoding_named, read_stream
from webmapreduce.web.accounts.models import User

MOST_BYTES, MOST_PEOPLE = 8 * MIB, 2000
HEADING_WITHIN = 30  # rows
SEPARATORS = ",;\t|"
# Each kind of column, and its headings as `_folded` spells them. The earlier heading wins.
HEADINGS = {
    "username": ("sisloginid", "username", "loginid", "login", "netid", "anmeldename", "benutzername"),
    "email": ("emailaddress", "email", "mail", "emailadresse", "adressedecourriel", "direcciondecorreo"),
    "name": ("student", "fullname", "studentname", "name", "nom"),
    "first": ("firstname", "givenname", "vorname", "prenom", "nombre"),
    "last": ("lastname", "surname", "familyname", "nachname", "nomdefamille", "apellidos", "nom", "name"),
    "id": ("sisuserid", "idnumber", "studentid", "studentnumber"),
}
TEST_STUDENT = ("studenttest", "teststudent")
ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
NO_HEADING = (
    "has no column headed Username, SIS Login ID or Email. "
    "Put one of those above the column that names each student's account."
)


@dataclass(frozen=True)
class Person:
    username: str
    name: str = ""
    student_id: str = ""


@dataclass
class Roster:
    column: str  # the heading of the one that gave the usernames
    people: list[Person] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # each row's line, and why


Row = tuple[int, list[str]]  # its line in the file, and its cells


def read_roster(stream: IO[bytes], name: str, encoding: str = "utf-8", *, drop_domain: bool = False) -> Roster:
    text = _text(stream, name, encoding)
    separator, start, headings = _heading(text, name)
    columns = _columns(headings)
    login = columns.get("username", columns.get("email", 0))
    roster, lines = Roster(headings[login]), dict[str, int]()
    for line, cells in _rows(text, separator, start, name):
        if not any(cells) or cells == headings:
            continue
        values = {kind: cells[place] for kind, place in columns.items() if place < len(cells)}
        username = "".join(cells[login : login + 1]).lower()
        person = _person(username.partition("@")[0] if drop_domain else username, values)
        # Canvas has rows of its own below its headings, with nothing in its first five columns but this.
        if not person.username and _folded(person.name) in ("", "pointspossible") and not person.student_id:
            continue
        if problem := _problem(person, lines, misshapen=any(cells[len(headings) :])):
            roster.left_out.append(f"Line {line}, {person.name or person.username}: {problem}")
        else:
            lines[person.username] = line
            roster.people.append(person)
    if not roster.people:
        raise InputError("\n".join([f"{name} has no students under “{roster.column}”.", *roster.left_out[:5]]))
    if len(roster.people) > MOST_PEOPLE:
        raise LimitError(f"{name} has more students than the limit of {MOST_PEOPLE:,}. Import it in parts.")
    return roster


def _text(stream: IO[bytes], name: str, encoding: str) -> str:
    data = bytearray()
    for block in read_stream(stream, name, name, encoding_named(encoding), MOST_BYTES):
        data += block
        if len(data) > MOST_BYTES:
            raise LimitError(f"{name} is larger than a roster's limit of {size_text(MOST_BYTES)}.")
    if b"\0" in data:
        raise InputError(f"{name} is not plain text. Save it as CSV or, if it is UTF-16, choose that Encoding.")
    return unicodedata.normalize("NFC", data.decode())


def _heading(text: str, name: str) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the row that names the most columns. Titles and `sep=;` may be above it."""
    best: tuple[str, int, list[str]] = "", 0, []
    filled = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(SEPARATORS + ' "')]
    for number, line in filled[:HEADING_WITHIN]:
        for separator in SEPARATORS:
            cells = _tidy(
                next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
            )
            columns = _columns(cells)
            better = (len(columns), len(cells)) > (len(_columns(best[2])), len(best[2]))
            if better and columns.keys() & {"username", "email"}:
                best = separator, number, cells
    if not best[2]:
        raise InputError(f"{name} {NO_HEADING}")
    return best


def _columns(headings: list[str]) -> dict[str, int]:
    folded = list(map(_folded, headings))
    places = {kind: [folded.index(each) for each in known if each in folded] for kind, known in HEADINGS.items()}
    if not places["first"]:  # "Name" is a surname only beside a first name
        places["last"] = [place for place in places["last"] if place not in places["name"]]
    return {kind: found[0] for kind, found in places.items() if found}


def _rows(text: str, separator: str, start: int, name: str) -> Iterator[Row]:
    """Those below the line `start`."""
    below = itertools.islice(io.StringIO(text), start, None)
    reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, _tidy(cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}, has a quotation mark that is out of place or not closed.") from error


def _tidy(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()).strip("\ufeff\u200b") for cell in cells]


def _folded(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _person(username: str, values: dict[str, str]) -> Person:
    in_parts = " ".join(filter(None, (values.get("first"), values.get("last"))))
    name = in_parts if "first" in values and "last" in values else values.get("name") or in_parts
    return Person(username, name[:200], values.get("id", "")[:64])


def _problem(person: Person, lines: dict[str, int], *, misshapen: bool) -> str:
    if _folded(person.name) in TEST_STUDENT and not person.student_id:
        return "this is Canvas's test student."
    if person.username in ("total", "totals"):
        return "this is a row of totals."
    if misshapen:
        return "it has more cells than there are headings. Put quotation marks around a name that has a comma."
    if not person.username:
        return "it has no username."
    if ROUNDED_NUMBER.fullmatch(person.username):
        return f"a spreadsheet has rounded the username to {person.username}. Format that column as text."
    if person.username in lines:
        return f"line {lines[person.username]} has the username {person.username} too."
    try:
        User._meta.get_field("username").run_validators(person.username)
    except ValidationError as error:
        return f"“{person.username[:80]}” cannot be a username. {error.messages[0]}"
    return ""
