"""The pipeline file."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.job import SortOrder
from webmapreduce.model.limits import Limits
from webmapreduce.model.pipeline import Pipeline, Step
from webmapreduce.pipelines import files

text = st.text(st.sampled_from("'\"\\\n\t\r\0\x7f[]=# aé😀"), max_size=12)
names = st.from_regex(r"[a-z][a-z0-9_.-]{0,4}", fullmatch=True)
steps = st.builds(
    Step,
    names,
    names,
    text,
    st.none() | text,
    st.lists(text.filter(bool), min_size=1, max_size=2).map(tuple),
    combiner=st.none() | text,
    sort=st.sampled_from(SortOrder),
    maps=st.none() | st.integers(1, 9),
    skip_header=st.booleans(),
    params=st.dictionaries(names, text, max_size=2),
    files=st.dictionaries(names, text, max_size=2),
    repeat=st.integers(1, 3),
    until_zero=text,
)
STEP = "[[step]]\ninput = 'in'\nmapper = 'm'\nreducer = 'r'\n"


def parse(source):
    return files.parse(source, "p.toml", lambda name: f"code of {name}")


@given(st.builds(Pipeline, text, st.lists(steps, min_size=1, max_size=3).map(tuple)))
def test_any_pipeline_comes_back_from_its_file(pipeline):
    assert parse(files.dump(pipeline)) == pipeline


def test_a_step_follows_on_from_the_one_before():
    pipeline = parse(
        STEP + "language = 'c'\n[[step]]\nmapper_file = 'm.c'\nmap_only = true\nparams = {n = 2, b = true}"
    )
    assert pipeline.name == "p"
    assert pipeline.steps[1] == Step("step2", "c", "code of m.c", None, ("step:step1",), params={"n": "2", "b": "true"})


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("[[step]\n", "not valid TOML"),
        ("[step]\nmapper = 'm'", "Start each with a line [[step]]"),
        ("format = 2\n" + STEP, "later version"),
        (STEP + "reduce = 2", 'in step 1, there is no key named "reduce". Did you mean reduce'),
        (STEP + "repeat = '3'", "repeat must be a whole number"),
        (STEP + "maps = true", "maps must be a whole number"),
        (STEP + "map_only = true", "either a reducer"),
        (STEP + "mapper_file = 'm'", "not both"),
        (STEP + "sort = 'down'", "numeric-descending"),
        (STEP + "encoding = 'klingon'", "not known"),
        (STEP.replace("input = 'in'", ""), "there is no input"),
        (STEP.replace("'m'", "'count.py'"), "write mapper_file"),
        (STEP + "[step.params]\nleast = 2\nrepeat = 3", "repeat is below [step.params]"),
        (STEP + "[params]\nleast = 2", "params belongs to a step"),
        ("[step]\n[step]\n", "in two brackets"),
    ],
)
def test_a_slip_is_named(source, says):
    with pytest.raises(InputError, match=r"p\.toml") as caught:
        parse(source)
    assert says in str(caught.value)


values = st.sampled_from(
    ["1", "-1", "1e999", "true", "''", "'step:'", "[]", "[1]", "{}", "{a = []}", "1979-05-27", "9" * 5000]
)


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from(files.STEP_KEYS), values, max_size=3))
def test_any_value_for_any_key_is_used_or_refused(changes):
    table = {"input": "'in'", "mapper": "'m'", "reducer": "'r'"} | changes
    with contextlib.suppress(WmrError):
        pipeline = parse("[[step]]\n" + "".join(f"{key} = {value}\n" for key, value in table.items()))
        pipeline.check(Limits())
        assert parse(files.dump(pipeline)) == pipeline
