import re

import pytest
from hypothesis import find, given, settings

import limitgen
from limitgen import InputError, Language
from limitgen.strategies import strings

SEEDED = settings(derandomize=True, database=None, deadline=None)
LOTS = ["LOT-10482", "LOT-22917", "LOT-30551", "LOT-41876", "LOT-07220"]


def test_shapes_need_only_examples():
    made = limitgen.generate("shapes", LOTS, 100)
    assert all(re.fullmatch(r"LOT-\d{5}", string) for string in made["strings"])
    assert made["certain"] == [True] * 100
    assert made["summary"]["shapes"] == [{"examples": 5, "pattern": "LOT-[0-9]{5}", "notes": []}]


def test_outputs_can_be_narrowed():
    made = limitgen.generate("shapes", LOTS, 50, matching="LOT-2.*", excluding=Language(".*[02468]"))
    assert len(made["strings"]) == 50
    assert all(re.fullmatch(r"LOT-2\d{3}[13579]", string) for string in made["strings"])


def test_infer_gives_a_pattern_that_python_reads_alike():
    assert limitgen.infer(iter(LOTS)) == {"pattern": "LOT-[0-9]{5}", "notes": []}
    awkward = ["a&&b ~~[^]", "c--d\\\t\u00a0", "é\U0001f600 x\u200b", "{1}|$", "\x00\n", ""]
    for examples in [awkward, *([example] for example in awkward)]:
        pattern = limitgen.infer(examples)["pattern"]
        assert all(re.fullmatch(pattern, example) and example in Language(pattern) for example in examples)
    with pytest.raises(InputError, match="no examples"):
        limitgen.infer([])


@SEEDED
@given(strings(Language("[a-z]+@.{2,400}") - Language("a.*")))
def test_drawn_strings_are_in_the_language(string):
    assert re.fullmatch("[b-z][a-z]*@.{2,400}", string)


def test_drawn_strings_shrink_towards_the_least():
    address = limitgen.Family("formats")["ipv4"]
    assert find(strings(address), lambda _: True, settings=SEEDED) == "0.0.0.0"
    assert find(strings("[a-z]+"), lambda word: len(word) > 2, settings=SEEDED) == "aaa"
    assert find(strings("[a-z]{3}"), lambda word: word[1] >= "m", settings=SEEDED) == "ama"
    assert find(strings("a{5000}[bc]"), lambda _: True, settings=SEEDED) == "a" * 5000 + "b"
    assert strings(Language("a") & Language("b")).is_empty
