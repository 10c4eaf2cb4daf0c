import copy
import doctest
import itertools
import multiprocessing
import pickle
import signal
import threading
import time
import typing
from fractions import Fraction
from pathlib import Path

import pytest

import limitgen
from limitgen import Family, InputError, Language, Limits, results


def assert_shape(value, shape):
    """Every dictionary has exactly the keys that its type gives it."""
    if typing.is_typeddict(shape):
        assert set(value) == set(shape.__annotations__)
        for key, inner in shape.__annotations__.items():
            assert_shape(value[key], inner)
    elif typing.get_origin(shape) is list:
        assert isinstance(value, list)
        for item in value:
            assert_shape(item, typing.get_args(shape)[0])
    elif type(None) in typing.get_args(shape):
        if value is not None:
            assert_shape(value, typing.get_args(shape)[0])
    elif typing.get_origin(shape) is typing.Literal:
        assert value in typing.get_args(shape)
    else:
        assert isinstance(value, typing.get_origin(shape) or shape)


def test_results_have_their_declared_types():
    assert_shape(limitgen.generate("formats", ["1.2.3.4", "1.2.3.5", "é"], noise=1), results.Generation)
    assert_shape(limitgen.generate(["a"], ["a "]), results.Generation)
    assert_shape(limitgen.play("blocks", 6, "feedback", "representative", groups=["-.*"]), results.Game)
    assert_shape(limitgen.generate("shapes", ["2024-02-29", "x"]), results.Generation)
    assert_shape(limitgen.infer(["2024-02-29"]), results.Inferred)
    assert_shape(limitgen.check("rays"), results.Report)
    assert_shape(limitgen.score("[ab]", ["a", "c"]), results.Score)


def test_families_come_from_files_lists_and_functions(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("a+\n(\nb+\n")
    with pytest.raises(InputError, match="list.txt:2"):
        Family(path)
    family = Family(path, skip_invalid=True)
    assert family.names() == ["line 1", "line 3"] and len(family.notes) == 1
    assert list(family) == [family[1], family["line 3"]] == list(Family(["a+", "b+"]))
    with pytest.raises(KeyError):
        family[2]
    runs = Family(lambda n: f"(a{{{n}}})+")
    assert runs.size is None and runs.first(4).size == 4 and runs[3] == Language("(aaa)+")
    assert limitgen.generate(runs, ["a" * 6], 2, pick="shortest")["strings"] == ["a" * 12, "a" * 18]


def test_generate_says_what_is_certain_and_why_it_stops():
    generation = limitgen.generate(["[xy]|a+", "[xy]|b+"], ["x"], 2, pick="shortest")
    assert (generation["strings"], generation["certain"]) == (["y", "a"], [True, False])
    assert limitgen.generate(["[xy]|a+", "[xy]|b+"], ["x"], certain=True)["strings"] == ["y"]
    nothing = limitgen.generate(["a+"], ["a", "q"])
    assert nothing["strings"] == [] and "noise=1" in nothing["summary"]["text"]
    fair = limitgen.generate(
        ["[ab]+"], ["b"], algorithm="representative", groups=[Language("a.*")], tolerance=Fraction(1, 3)
    )
    assert [string[0] for string in fair["strings"]] == ["b"] * 10


def test_any_object_can_play():
    class Successor:
        def generate(self, examples):
            return str(int(examples[-1]) + 1)

    def silent(examples):
        return None

    inputs = (str(2 * n) for n in itertools.count())
    game = limitgen.play("evens", "evens", Successor(), silent, "non-uniform", inputs=inputs, rounds=3)
    mistakes = {result["algorithm"]: result["mistakes"] for result in game["results"]}
    assert mistakes == {"Successor": [1, 2, 3], "silent": [1, 2, 3], "non-uniform": []}
    assert [turn["output"] for turn in game["turns"][:3]] == ["1", None, "2"]


def test_the_callers_own_exceptions_come_back():
    with pytest.raises(ZeroDivisionError):
        limitgen.play("evens", 1, lambda examples: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        limitgen.check(lambda index: str(1 / 0))
    with pytest.raises(InputError, match="not in the target"):
        limitgen.play("evens", 1, inputs=["1"])


def test_check_and_score():
    report = limitgen.check("slide")
    assert [row["m"] for row in report["languages"]] == ["0", "95", "100"] and "101" in report["text"]
    score = limitgen.score("[0-9]{2}", iter(["10", "12", "12", "13", "x"]), ["10", "11"])
    assert [score[key] for key in ["outputs", "valid", "distinct", "new"]] == [5, 4, 3, 2]
    assert score["invalid"] == [{"line": 5, "string": "x", "position": 1}]


ENDLESS = Limits(steps=10**15, memory=2**40)
WIDE = "[ab]{0,60}a[ab]{60}"


@pytest.mark.parametrize(
    "call",
    [
        lambda: Language(WIDE, limits=ENDLESS).size,
        lambda: Language("[a-z]*").first(10**15),
        lambda: limitgen.check(Family([WIDE], limits=ENDLESS)),
        lambda: limitgen.generate("formats", ["a"], 10**15),
        lambda: limitgen.play("evens", 1, rounds=10**15),
        lambda: limitgen.score("a", itertools.repeat("a")),
    ],
)
def test_endless_calls_release_the_gil_and_stop_on_ctrl_c(call):
    def interrupt():
        # This thread can run only if the call lets go of the GIL.
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        call()
    thread.join()
    assert Language("a").size == 1


def test_the_manual_is_true():
    root = Path(__file__).parents[2]
    for page in [root / "README.md", root / "docs" / "python.md", root / "docs" / "players.md"]:
        examples = doctest.DocTestParser().get_doctest(
            page.read_text().replace("```", ""), {}, page.name, None, 0
        )
        failed, tried = doctest.DocTestRunner().run(examples)
        assert failed == 0 and tried > 0


def test_a_family_takes_languages_and_names():
    odd = limitgen.Language("[0-9]+") - limitgen.Language(".*[02468]")
    listed = limitgen.Family(["a+", odd, limitgen.Language("b+")])
    assert listed.names() == ["a+", "language 2", "b+"]
    named = limitgen.Family({"odd": odd, "word": "[a-z]+"})
    assert limitgen.generate(named, ["13"], 1)["summary"]["tightest"] == ["odd"]
    assert "odd" in named and 2 in named and limitgen.Language("[0-9]*[13579]") in named
    assert not any(absent in named for absent in ["even", 0, -1, 3, limitgen.Language("x")])
    assert "date" in limitgen.Family("formats")


def test_families_pickle_and_copy(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("a+\n(\nb+\nc\n")
    from_file = limitgen.Family(path, search=True, skip_invalid=True).first(3)
    path.unlink()
    from_function = limitgen.Family("a{{{}}}".format).first(2)
    from_dict = limitgen.Family({"x": ~limitgen.Language("x"), "y": "y"})
    for family in [from_file, from_function, from_dict, limitgen.Family("formats", search=True)]:
        for twin in [pickle.loads(pickle.dumps(family)), copy.copy(family), copy.deepcopy(family)]:
            assert (twin.names(), twin.notes, list(twin)) == (family.names(), family.notes, list(family))


def closure_dimension(family):
    return limitgen.check(limitgen.Family(family))["closure_dimension"]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_has_threads_of_its_own():
    patterns = ["x|a+", "x|b+", "x|c+"]
    assert closure_dimension(patterns) == "1"
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(closure_dimension, [patterns] * 2).get(timeout=60) == ["1", "1"]


def test_a_lone_surrogate_is_an_invalid_output_and_a_bad_example():
    judged = limitgen.score(".*", ["ab", "a\ud800b"], examples=["\udc00"])
    assert (judged["valid"], judged["invalid"]) == (1, [{"line": 2, "string": r"a\ud800b", "position": 2}])
    game = limitgen.play([".*"], 1, lambda _: "\ud800", rounds=2)
    assert game["results"][0]["mistakes"] == [1, 2]
    with pytest.raises(limitgen.InputError, match="surrogate"):
        limitgen.generate([".*"], ["\ud800"])


def test_a_tolerance_may_be_any_float():
    for tolerance in [1e-9, 1 / 3, 1.0]:
        options = {"algorithm": "representative", "groups": ["a.*"], "tolerance": tolerance}
        assert limitgen.generate(["[a-z]+"], ["ab", "ac"], 1, **options)["strings"][0].startswith("a")


def test_messages_name_keywords_and_results_list_their_limits():
    with pytest.raises(limitgen.InputError, match="skip_invalid=True"):
        limitgen.Family(["("])
    with pytest.raises(limitgen.InputError, match="no examples"):
        limitgen.generate("formats", [])
    wide = limitgen.Language("[ab]*a[ab]{30}", limits=limitgen.Limits(steps=10**6))
    reached = limitgen.score(wide, ["a" * 31])["limits_reached"]
    assert reached == [{"subject": "breadth", "resource": "steps", "max": 10**6}]
