"""Times each call beside the same call in Rust, and beside automata-lib and greenery.

Run `python benches/python.py` from the root, with the wheel and those two packages installed.
The Rust figures come from `cargo bench`, whose rows "as from Python" do the same jobs.
"""

import random
import re
import string
import subprocess
import time
from collections.abc import Callable
from typing import Any

import greenery
from automata.fa.dfa import DFA
from automata.fa.nfa import NFA

import limitgen
from limitgen import Family, Language

Job = Callable[[], object]

EMAIL = r"[a-z0-9]+(\.[a-z0-9]+)*[@][a-z]+\.(com|org|net)"
DATE = "(19|20)[0-9]{2}/(0[1-9]|1[0-2])/(0[1-9]|[12][0-9]|3[01])"
WORDS = ["[a-z]{0,12}", "[a-z]*cat[a-z]*", "[a-z]*dog[a-z]*"]
DATES = ["2022-03-14", "2023-11-02", "2024-07-21"]
SYMBOLS = frozenset(string.ascii_lowercase + string.digits + ".@/")
MANY = 1_000_000
# The peers do this many times fewer strings, and their time is scaled up.
FEWER = 200


def best(job: Job) -> float:
    times: list[float] = []
    while len(times) < 2 or sum(times) < 1:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def rust_times() -> dict[str, float]:
    rows = subprocess.check_output(["cargo", "bench", "-q", "--", "as from Python"], text=True)
    units = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}
    found = re.findall(r"as from Python: (.*?) \| ([\d.]+)(\S+) ", rows)
    return {name: float(number) * units[unit] for name, number, unit in found}


def automata_lib(pattern: str) -> Any:
    return DFA.from_nfa(NFA.from_regex(pattern, input_symbols=SYMBOLS))


def size(dfa: Any) -> Any:
    """automata-lib's cached methods fail on an automaton that nothing else refers to."""
    return dfa.cardinality()


def fsm(pattern: str) -> Any:
    return greenery.parse(pattern).to_fsm().reduce()


def main() -> None:
    rust = rust_times()

    def row(name: str, ours: Job, peers: dict[str, Job] | None = None, scale: int = 1) -> None:
        seconds = best(ours)
        ratios = [f"{peer} {scale * best(job) / seconds:.0f}×" for peer, job in (peers or {}).items()]
        print(f"| {name} | {seconds * 1e3:.3g} ms | {seconds / rust[name]:.1f}× | {'; '.join(ratios)} |")

    def agreeing(name: str, ours: Job, first: Job, second: Job) -> None:
        assert ours() == first() == second(), name
        row(name, ours, {"automata-lib": first, "greenery": second})

    agreeing(
        "compile and count",
        lambda: Language(DATE).size,
        lambda: size(automata_lib(DATE)),
        lambda: fsm(DATE).cardinality(),
    )
    agreeing(
        "intersect and count",
        lambda: (Language(WORDS[0]) & Language(WORDS[1]) & Language(WORDS[2])).size,
        lambda: size(automata_lib(WORDS[0]) & automata_lib(WORDS[1]) & automata_lib(WORDS[2])),
        lambda: (fsm(WORDS[0]) & fsm(WORDS[1]) & fsm(WORDS[2])).cardinality(),
    )
    agreeing(
        "inclusion",
        lambda: Language(DATE) <= Language("[0-9/]+"),
        lambda: automata_lib(DATE) <= automata_lib("[0-9/]+"),
        lambda: fsm(DATE) <= fsm("[0-9/]+"),
    )

    # The peers list strings breadth-first, which on e-mail addresses would never finish.
    dates = Language(DATE)
    in_order: dict[str, Job] = {
        "automata-lib": lambda: list(automata_lib(DATE)),
        "greenery": lambda: list(fsm(DATE).strings([])),
    }
    assert all(job() == dates.first(MANY) for job in in_order.values())
    row("compile and list 74,400", lambda: Language(DATE).first(MANY), in_order)

    email, dfa, machine, few = Language(EMAIL), automata_lib(EMAIL), fsm(EMAIL), MANY // FEWER
    samples = email.sample(MANY)
    assert all(email.matches(samples))
    row("a million in order", lambda: email.first(MANY))
    drawn: dict[str, Job] = {
        "automata-lib": lambda: [dfa.random_word(random.randint(8, 23)) for _ in range(few)]
    }
    row("a million samples", lambda: email.sample(MANY), drawn, FEWER)
    tested: dict[str, Job] = {
        "automata-lib": lambda: [dfa.accepts_input(sample) for sample in samples[-few:]],
        "greenery": lambda: [machine.accepts(sample) for sample in samples[-few:]],
    }
    row("a million tests", lambda: email.matches(samples), tested, FEWER)

    formats = Family("formats")
    row("generate 100,000", lambda: limitgen.generate(formats, DATES, 100_000))
    row("shapes 100,000", lambda: limitgen.generate("shapes", DATES, 100_000))
    row("infer a million", lambda: limitgen.infer(samples))
    row("play 10,000 rounds", lambda: limitgen.play("zero", 2, "non-uniform", rounds=10_000))
    row("check formats", lambda: limitgen.check("formats"))
    row("score a million", lambda: limitgen.score(email, samples))


if __name__ == "__main__":
    main()
