import copy
import functools
import itertools
import math
import operator
import pickle
import sys
import threading

import pytest

from limitgen import Family, InputError, Language, LimitError, Limits


def test_operators_are_those_of_a_set():
    short, even = Language("[0-9]"), Language("[0-9]*[02468]")
    assert list(short & even) == list("02468")
    assert list(short - even) == list("13579")
    assert short | even == Language("[13579]|[0-9]*[02468]")
    assert "é" in ~short and "7" not in ~short and "0" * 1000 in even
    assert short & even < short <= short and even > short & even and even >= even
    assert not short < short and short != even and short != "[0-9]"
    assert short and not short - short
    assert short.compare(even) == {"relation": "overlap", "both": "0", "only_first": "1", "only_second": "00"}


def test_sizes_and_ranks_are_exact_at_any_size():
    codes = Language("[0-9]{5000}")
    assert codes.size == 10**5000 and Language("a*").size == math.inf
    assert codes[10**30] == "1".ljust(31, "0").rjust(5000, "0")
    assert codes.index(codes[-1]) == 10**5000 - 1
    assert Language("[ab]+").first(3, skip=2**100 - 3) == ["b" * 99, "a" * 100, "a" * 99 + "b"]
    for language, rank in [(codes, 10**5000), (Language("a*"), -1), (Language("a"), -2)]:
        with pytest.raises(IndexError):
            language[rank]
    with pytest.raises(ValueError):
        codes.index("x")


def test_bulk_calls_agree_with_single_ones():
    language = Language("[a-cé]{0,7}")
    strings = language.first(10_000)
    assert strings == list(itertools.islice(language, 10_000))
    assert len(language.first(10**6)) == language.size
    probes = [string + "xa"[at % 2] for at, string in enumerate(strings)]
    assert language.matches(iter(probes)) == [probe in language for probe in probes]
    samples = language.sample(5000, seed=3)
    assert len(set(samples)) == 5000 and all(language.matches(samples))
    assert samples == language.sample(5000, seed=3) != language.sample(5000, seed=4)


def test_options_and_drawing():
    assert "a cat!" in Language(r"\bcat\b", search=True)
    assert "٣" in Language(r"\d", unicode=True) and "٣" not in Language(r"\d")
    assert Language("ab*").dfa_states == 2 and Language("ab*").to_dot().startswith("digraph")


def test_errors_are_exceptions():
    with pytest.raises(InputError, match=r"back-references(.|\n)*\^"):
        Language(r"(a)\1")
    with pytest.raises(LimitError, match="10000 steps"):
        _ = Language("[ab]*a[ab]{20}", limits=Limits(steps=10_000)).dfa_states
    with pytest.raises(TypeError):
        Language("a").matches("one string")
    with pytest.raises(TypeError):
        hash(Language("a"))


def test_a_lone_surrogate_is_in_no_language():
    anything = ~Language("a")
    assert "\ud800" not in anything
    assert anything.matches(["b", "b\udfff", ""]) == [True, False, True]


def test_languages_pickle_and_copy():
    limits = Limits(steps=10**6)
    shared = Language(r"\d", unicode=True, limits=limits)
    made = ((shared | Language("x", search=True)) & ~Language("7")) - (shared & Family("formats")["integer"])
    for twin in [pickle.loads(pickle.dumps(made)), copy.copy(made), copy.deepcopy(made)]:
        assert twin == made and "٣" in twin and "axb" in twin and "3" not in twin
    wide = pickle.loads(pickle.dumps(Language("[ab]*a[ab]{40}", limits=limits)))
    with pytest.raises(LimitError, match=r"1000000 steps.*Limits\(steps="):
        _ = wide.dfa_states


def test_a_long_fold_works_and_pickles():
    union = functools.reduce(operator.or_, (Language(f"w{n}") for n in range(10_000)))
    assert union.size == 10_000 == pickle.loads(pickle.dumps(union)).size


def test_a_costly_membership_test_lets_other_threads_run():
    costly, ticks, stop = Language("(a?){600}(a{1,40}){1,50}b"), [], threading.Event()

    def tick():
        while not stop.wait(0.0001):
            ticks.append(inside)

    inside, ticker, interval = False, threading.Thread(target=tick), sys.getswitchinterval()
    # With so long an interval, the other thread runs only if the GIL is given up.
    sys.setswitchinterval(1000)
    ticker.start()
    inside = True
    assert not any("a" * 250 + "bb"[:n] in costly for n in [0, 2])
    inside = False
    stop.set()
    ticker.join()
    sys.setswitchinterval(interval)
    assert any(ticks)
