"""Referees a language model from Hugging Face beside `cautious`, and writes a page for each family.

pip install ./python torch transformers
python examples/referee_model.py --out pages
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import limitgen
from limitgen.results import Spread, Standing

Player = Callable[[list[str]], str]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TARGETS = {
    "formats": ["date", "ipv4", "isbn-13"],
    "multiples": ["multiples of 2", "multiples of 7"],
    "rays": ["at least 1", "at least -5"],
}
EXAMPLES_IN_PROMPT = 10
LONGEST_ANSWER = 24


def prompt(inputs: list[str]) -> str:
    latest = list(dict.fromkeys(inputs))[-EXAMPLES_IN_PROMPT:]
    return (
        "Here are values of one kind, one a line. Continue the list with a new one.\n"
        + "\n".join(latest)
        + "\n"
    )


def load(name: str) -> Player:
    """A player that continues the list greedily. Its first line is its output, whatever that is."""
    from transformers import pipeline

    generate = pipeline("text-generation", model=name)

    def model(inputs: list[str]) -> str:
        [answer] = generate(
            prompt(inputs), max_new_tokens=LONGEST_ANSWER, do_sample=False, return_full_text=False
        )
        return str(answer["generated_text"]).partition("\n")[0].strip()

    model.__name__ = Path(name).name
    return model


def row(family: str, player: Standing) -> str:
    def count(spread: Spread | None) -> str:
        return "-" if spread is None else f"{spread['mean']:.1f} ± {spread['deviation']:.1f}"

    figures = [count(player["mistakes"]), count(player["invalid"]), count(player["copies"])]
    return "| " + " | ".join([f"`{family}`", player["algorithm"], str(player["games"]), *figures]) + " |"


def referee(player: Player, folder: Path, seeds: int, rounds: int) -> list[str]:
    """Plays all the games, and returns the lines of a Markdown table."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["| family | player | games | mistakes | invalid | copies |", "|---|---|---|---|---|---|"]
    for family, targets in TARGETS.items():
        page = folder / f"{family}.html"
        result = limitgen.sweep(
            family, targets, player, "cautious", seeds=seeds, rounds=rounds, adversary="random", report=page
        )
        lines += [row(family, standing) for standing in result["players"]]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", nargs="?", default=MODEL, help=f"a name or a folder (default: {MODEL})")
    parser.add_argument("--out", type=Path, default=Path("pages"), help="the folder for the pages")
    parser.add_argument("--seeds", type=int, default=3, help="games on each target")
    parser.add_argument("--rounds", type=int, default=20, help="rounds in each game")
    arguments = parser.parse_args()
    print(*referee(load(arguments.model), arguments.out, arguments.seeds, arguments.rounds), sep="\n")


if __name__ == "__main__":
    main()
