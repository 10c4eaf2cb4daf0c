import itertools
import pickle
import re

import pytest

from limitgen import Family, InputError, Language, score

STRINGS = ["".join(letters) for size in range(4) for letters in itertools.product("aAé٣ \n", repeat=size)]


@pytest.mark.parametrize("text", [r"\w+", r"a .$\n?", r"\d|É\b.", r"a$\s^a", r"(?>a|aé)\s?+\s?"])
@pytest.mark.parametrize("flags", [0, re.I, re.A | re.I, re.M, re.S | re.X])
def test_a_compiled_pattern_means_what_re_makes_of_it(text, flags):
    compiled = re.compile(text, flags)
    assert Language(compiled).matches(STRINGS) == [bool(compiled.fullmatch(s)) for s in STRINGS]
    assert Language(compiled, search=True).matches(STRINGS) == [bool(compiled.search(s)) for s in STRINGS]


def test_a_compiled_pattern_serves_wherever_a_pattern_does():
    family = Family([re.compile("a", re.I), r"\d"])
    assert [family[1].size, family[2].size] == [2, 10]
    assert score(re.compile("a", re.I), ["A", "b"])["valid"] == 1
    assert pickle.loads(pickle.dumps(Language(re.compile(r"\d")))) == Language(r"\d", unicode=True)
    with pytest.raises(TypeError):
        Language(re.compile(b"a"))
    with pytest.raises(InputError, match="Python's dialect"):
        Language(re.compile("a"), dialect="java")


def test_a_doubtful_spelling_needs_a_dialect():
    with pytest.raises(InputError, match="dialect="):
        Language(r"\p{Digit}")
    with pytest.raises(InputError, match="javascript"):
        Language("a", dialect="perl")
    assert pickle.loads(pickle.dumps(Language(r"\p{Digit}", dialect="java"))).size == 10


def test_re_reads_a_written_pattern_alike():
    language = Language(r"(?=.*a)\S+\s?") - Language(".*AA.*")
    written = re.compile(language.to_pattern())
    assert language.matches(STRINGS) == [bool(written.fullmatch(s)) for s in STRINGS]


def test_a_grammar_pickles_with_its_includes_and_depth(tmp_path):
    (tmp_path / "main").write_text('nest = "(" (nest / bit) ")"\n')
    (tmp_path / "more").write_text('bit = "0"\n')
    family = Family(tmp_path / "main", format="abnf", include=[tmp_path / "more"], depth=2)
    (tmp_path / "more").unlink()
    assert list(pickle.loads(pickle.dumps(family))["nest"]) == ["(0)", "((0))"]


def test_samples_cover_the_options_and_can_miss_by_one_edit():
    language = Language("[a-z]{8}|off")
    assert "off" in language.sample(2, cover=True)
    misses = language.sample(50, cover=True, outside=True)
    assert len(set(misses)) == 50 and not any(language.matches(misses))
    assert {len(string) for string in misses} <= {2, 3, 4, 7, 8, 9}
