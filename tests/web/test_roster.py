import codecs
import io

import pytest

from webmapreduce.model.errors import WmrError
from webmapreduce.web.courses.roster import Person, read_roster

PLAIN = "Username,Name\nzoe,Zoë Ångström\njnunez,José Núñez\n"
CLASS = [Person("zoe", "Zoë Ångström"), Person("jnunez", "José Núñez")]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Ångström, Zoë",501,00123,Zoe,CS 1,9.00,90.00
"Waiting, Still",502,00124,,CS 1,,
"Student, Test",503,,5c1e0f6a8b7d4c3e2f1a0b9c8d7e6f5a4b3c2d1e,CS 1,,
"""
MOODLE = '\ufeff"First name","Last name","ID number","Email address",Groups\nZoë,Ångström,7,Zoe@example.edu,"A, B"\n'


def read(content, *arguments, name="class.csv", **options):
    return read_roster(
        io.BytesIO(content.encode() if isinstance(content, str) else content), name, *arguments, **options
    )


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        "sep=;\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n"),
        codecs.BOM_UTF8 + PLAIN.encode(),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r").rstrip(),
        "Class list; spring, section 2\nEmail,office@example.edu\n\n" + PLAIN,
        PLAIN.replace("Username,Name", " USER NAME , name").replace("zoe", "ZOE "),
        ",\n" + PLAIN.replace("\n", "\n,\n\n"),
        PLAIN.replace("ë", "e\u0308"),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace("jnunez", "Username,Name\njnunez"),
        'Nom;Prénom;Username;Notes\nÅngström;Zoë;zoe;"a;b;c\nd;e;f"\nNúñez;José;jnunez;\n',
    ],
)
def test_each_way_of_saving_gives_the_same_class(content):
    roster = read(content)
    assert (roster.people, roster.left_out) == (CLASS, [])


def test_canvas():
    roster = read(CANVAS)
    assert roster.people == [Person("zoe", "Ångström, Zoë", "00123")]
    assert roster.left_out == [
        "Line 5, Waiting, Still: it has no username.",
        "Line 6, Student, Test: this is Canvas's test student.",
    ]


def test_moodle():
    assert read(MOODLE).people == [Person("zoe@example.edu", "Zoë Ångström", "7")]
    assert read(MOODLE, drop_domain=True).people[0].username == "zoe"


def test_another_encoding_has_to_be_named():
    with pytest.raises(WmrError, match=r"line 2, is not UTF-8.*Encoding"):
        read(PLAIN.encode("cp1252"))
    assert read(PLAIN.encode("cp1252"), "windows-1252").people == CLASS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ZOE,Another", "line 2 has the username zoe too"),
        ("josé,José", "cannot be a username"),
        ("Total,2", "a row of totals"),
        ("1.23E+08,Number", "a spreadsheet has rounded"),
        ("ann,Lee, Ann", "more cells than there are headings"),
    ],
)
def test_a_row_that_is_left_out_says_why(row, cause):
    roster = read(f"{PLAIN}{row}\n")
    assert roster.people == CLASS
    assert roster.left_out[0].startswith("Line 4, ") and cause in roster.left_out[0]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "no column headed Username"),
        ("zoe,Zoë\n", "a.csv", "no column headed Username"),
        ("Username,Name\n", "a.csv", "has no students"),
        (PLAIN.replace("Zoë", '"Zoë'), "a.csv", "line 2, has a quotation mark"),
        (PLAIN.replace("Zoë", '"Zoë').replace("José Núñez", '"José Núñez"'), "a.csv", "line 2, has a quotation mark"),
        ("Username\nzoe\n".encode("utf-16le"), "a.csv", "UTF-16"),
        (b"PK", "a.xlsx", "Save it as text or as CSV"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, name, cause):
    with pytest.raises(WmrError, match=cause):
        read(content, name=name)
