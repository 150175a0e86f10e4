"""What a finished job shows: its output in each view, and a test's data flow."""

import csv
import io
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import COPY_MAPPER, COPY_REDUCER, eventually
from tests.web.people import body, words
from webmapreduce.storage import paging
from webmapreduce.web import site
from webmapreduce.web.jobs import arranged, charts


def copy_job(person, text, **fields):
    return person.run(input_text=text, mapper=COPY_MAPPER, reducer=COPY_REDUCER, **fields)


def rows(person, job, **query):
    page = body(person.web.get(f"/jobs/{job['id']}/output", query)).decode()
    return re.findall(r"<td><bdi>(.*?)</bdi></td><td><bdi>(.*?)</bdi></td>", page)


@given(st.lists(st.lists(st.text("ab\t", max_size=9), max_size=9), max_size=3), st.slices(20), st.booleans())
def test_any_slice_of_an_indexed_output(tmp_path_factory, monkeypatch, parts, cut, backwards):
    monkeypatch.setattr(paging, "STEP_BYTES", 7)
    folder = tmp_path_factory.mktemp("output")
    for number, part in enumerate(parts):
        (folder / f"part-{number}").write_text("".join(f"{line}\n" for line in part))
    paging.write_index(folder)
    expected = [line.encode() for part in parts for line in part][:: -1 if backwards else 1][:12]
    assert paging.Lines.of(folder, backwards=backwards, most=12)[cut.start : cut.stop] == expected[cut.start : cut.stop]


def test_paging_searching_sorting_and_top(ann):
    job = copy_job(ann, "".join(f"k{n:03}\t{n * 7 % 250}\n" for n in range(250)) + "Émile\tnone\n", reduces=3)
    assert rows(ann, job, page=3)[0] == ("k100", "200")
    assert len(rows(ann, job, page=6)) == 1
    assert rows(ann, job, order="-value", top=2) == [("k107", "249"), ("k214", "248")]
    assert rows(ann, job, order="value", top=3) == [("Émile", "none"), ("k000", "0"), ("k143", "1")]
    assert rows(ann, job, search="éMI") == [("Émile", "none")]
    assert [key for key, _ in rows(ann, job, search="k24", order="-key")] == [f"k24{n}" for n in range(9, -1, -1)]
    assert "No line holds that text" in words(ann.web.get(f"/jobs/{job['id']}", {"search": "zzz"}))
    assert "Top N: " in words(ann.web.get(f"/jobs/{job['id']}", {"top": "-1"}))


def test_a_large_output_is_sorted_once_in_the_background(ann):
    rng = random.Random(3)
    values = {f"key{n}": rng.randrange(-(10**6), 10**6) for n in range(350_000)}
    job = copy_job(ann, "".join(f"{key}\t{value}\n" for key, value in values.items()))
    assert job["counters"]["reduce_output_bytes"] > arranged.SMALL_BYTES
    expected = [(key, str(value)) for value, key in sorted((value, key) for key, value in values.items())]
    assert eventually(lambda: rows(ann, job, order="value", page=4000)) == expected[199_950:200_000]
    assert rows(ann, job, order="-value", top=1) == expected[-1:]
    views = site.settings().data / "views" / str(ann.user.id)
    assert len(list(views.iterdir())) == 1
    ann.api.delete(f"/api/jobs/{job['id']}")
    assert list(views.iterdir()) == []


def test_the_tsv_is_exact_and_no_csv_cell_is_a_formula(ann):
    cells = {
        "-1.5e3": "-1.5e3",
        "+7": "+7",
        "=1+1": "'=1+1",
        " =A1": "' =A1",
        "@SUM(1)": "'@SUM(1)",
        "-2+3": "'-2+3",
        "＝1": "'＝1",
        'é,"=q"': 'é,"=q"',
    }
    text = "".join(f"{cell}\t{cell}\t{cell}\n" for cell in sorted(cells))
    job = copy_job(ann, text, name='a"; b\u202e')
    assert body(ann.web.get(f"/jobs/{job['id']}/output.tsv")) == text.encode()
    response = ann.web.get(f"/jobs/{job['id']}/output.csv")
    assert response["Content-Disposition"] == f'attachment; filename="a-b-{job["id"]}.csv"'
    table = body(response).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table))) == [[cells[cell]] * 3 for cell in sorted(cells)]
    assert "\n-1.5e3,-1.5e3,-1.5e3\r\n" in table


def test_charts():
    chart = charts.chart_of([b"up\t3", b"down\t-1", b"word\tnan", b"huge\t1e999"], "chart")
    assert [(bar.label, bar.start, bar.width) for bar in chart.bars] == [(b"up", 25, 75), (b"down", 0, 25)]
    assert chart.skipped == 2
    assert charts.chart_of([b"10\t4", b"0\t0", b"5\t1"], "chart").line.points == "0.0,100.00 50.0,75.00 100.0,0.00"
    assert len(charts.chart_of([b"10\t4", b"0\t0"], "bars").bars) == 2


def lit(person, job, pick):
    page = body(person.web.get(f"/jobs/{job['id']}/flow", {"pick": pick})).decode()
    return " ".join(re.findall(r'id="([a-z]+-\d+)" class="pair related"', page))


@pytest.mark.parametrize(
    ("pick", "related"),
    [
        ("records-0", "records-0 pairs-1 pairs-2 groups-0 groups-1 results-0 results-1"),
        ("records-1", "records-1"),
        ("pairs-0", "pairs-0 groups-2 results-2 results-3"),
        ("pairs-3", "records-2 pairs-3 groups-1 results-0 results-1"),
        ("groups-0", "records-0 pairs-2 groups-0"),
        ("results-1", "records-0 records-2 pairs-1 pairs-3 groups-1 results-1"),
        ("groups-9", ""),
    ],
)
def test_tracing(ann, pick, related):
    mapper = "Wmr.emit('z', 'at load')\ndef mapper(key, value):\n for word in key.split(): Wmr.emit(word, 1)"
    reducer = "def reducer(key, values):\n if key != 'a': Wmr.emit('x', 1); Wmr.emit('y', 2)"
    job = ann.submit(test=True, input_text="b a\n\nb\n", mapper=mapper, reducer=reducer)
    assert lit(ann, job, pick) == related


def test_tracing_in_a_long_result_shows_the_related_rows_alone(ann):
    job = ann.submit(test=True, input_text="".join(f"w{n % 30_000}\n" for n in range(60_000)))
    assert lit(ann, job, "pairs-3") == "records-3 pairs-3 groups-22223 results-22223"
    assert "Mapper output 2 of 60,000" in words(ann.web.get(f"/jobs/{job['id']}/flow", {"pick": "groups-0"}))
    found = body(ann.web.get(f"/jobs/{job['id']}/flow", {"find": "w3"})).decode()
    assert 'id="groups-22223" class="pair related" aria-pressed="true"' in found
