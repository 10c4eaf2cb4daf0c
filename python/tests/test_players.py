"""Players written in Python are judged as the built-in ones are."""

import runpy
from pathlib import Path

import pytest

import limitgen
import limitgen.results
from limitgen import InputError, Language


def judged(game, player):
    own = [turn for turn in game["turns"] if turn["player"] == player]
    return [{key: turn[key] for key in turn if key not in ("player", "algorithm")} for turn in own]


class NonUniform:
    def play(self, round):
        kept = []
        for index in round.fitting:
            if round.intersection([*kept, index]) == "infinite":
                kept.append(index)
        return kept


def test_a_copy_of_a_built_in_player_gets_the_same_verdicts():
    game = limitgen.play("slide", 3, "non-uniform", NonUniform(), adversary="delay", rounds=105, horizon=0)
    assert judged(game, 0) == judged(game, 1)
    assert game["results"][1]["mistakes"] == [96, 97, 98, 99, 100]
    assert game["results"][1]["calls"]["intersection"] > 200


def test_a_returned_language_is_judged_as_a_set():
    game = limitgen.play("evens", "evens", lambda _: Language("0|-?[1-9][0-9]*"), lambda _: "8", rounds=3)
    wide, single = (judged(game, player)[-1] for player in (0, 1))
    assert (wide["mistake"], wide["wrong_ahead"], wide["breadth"], wide["closure"]) == (
        "invalid",
        "infinite",
        1,
        False,
    )
    assert (single["mistake"], single["safe"], single["breadth"], single["scope"]) == (None, None, None, 0)


def test_a_player_may_ask_and_guess():
    class Asker:
        identifies = True

        def query(self, round):
            return "1" if len(round.fitting) > 1 else None

        def play(self, round):
            assert round.answers == [("1", True)] and round.examples[-1] == round.input
            assert round.contains(2, "1") and round.is_subset(1, 2) and round.difference(2, 1) == "infinite"
            assert round.size([1, 2]) == float("inf") and round.unused([1]) not in round.examples
            return round.fitting[0]

    game = limitgen.play("evens", "integers", Asker(), inputs=["0", "2"])
    assert [(turn["guess"], turn["correct"], turn["query"]) for turn in game["turns"]] == [
        (2, True, "1"),
        (2, True, None),
    ]


@pytest.mark.parametrize("play", [lambda round: 2, lambda round: [0], lambda round: round.contains(2, "0")])
def test_a_language_out_of_scope_is_refused(play):
    with pytest.raises(InputError, match="not in scope"):
        limitgen.play("evens", 1, type("Peeker", (), {"play": staticmethod(play)})(), horizon=0)


def test_a_function_may_not_return_a_number():
    with pytest.raises(TypeError, match="not int"):
        limitgen.play("evens", 1, lambda _: 2)


def test_play_writes_its_page_but_not_over_the_family(tmp_path):
    def copier(inputs):
        return inputs[0]

    copier.__name__ = "<copier>"
    family, page = tmp_path / "list.txt", tmp_path / "page.html"
    family.write_text("a+\n")
    game = limitgen.play(family, 1, copier, "vote", report=page)
    assert game["results"][0]["text"].startswith("<copier>: wrong in rounds 1-20 of 20 (20 copied)")
    assert "&lt;copier&gt;" in page.read_text() and "<copier>" not in page.read_text()
    with pytest.raises(InputError, match="will not be written over"):
        limitgen.play(family, 1, report=family)
    with pytest.raises(FileNotFoundError):
        limitgen.play(
            family, 1, lambda _: pytest.fail("the game began"), report=tmp_path / "no" / "page.html"
        )
    assert family.read_text() == "a+\n"


def test_a_sweep_starts_each_game_afresh():
    lengths = []
    result = limitgen.sweep("slide", "all", lambda inputs: lengths.append(len(inputs)), seeds=2, rounds=3)
    assert lengths == [1, 2, 3] * 6
    [player] = result["players"]
    assert (player["games"], player["mistakes"]) == (6, {"mean": 3, "deviation": 0, "min": 3, "max": 3})
    assert set(player) == set(limitgen.results.Standing.__annotations__)
    assert set(player["results"][0]) == set(limitgen.results.SweptGame.__annotations__)


def test_the_example_referees_a_plain_function(tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "referee_model.py"))

    def parrot(inputs):
        return inputs[-1]

    table = example["referee"](parrot, tmp_path, seeds=1, rounds=4)
    assert "| `rays` | parrot | 2 | 4.0 ± 0.0 | 0.0 ± 0.0 | 4.0 ± 0.0 |" in table
    assert sorted(page.name for page in tmp_path.iterdir()) == ["formats.html", "multiples.html", "rays.html"]
