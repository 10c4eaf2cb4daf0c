"""The shapes of results.

A quantity is a string, because it may be `"infinite"` or a lower bound such as `">=100"`.
"""

from typing import Literal, TypedDict

Verdict = Literal["yes", "no", "unknown"]


class LimitReached(TypedDict):
    subject: str | None
    resource: Literal["steps", "memory", "nesting", "pattern_length", "line_length"]
    max: int


class Compared(TypedDict):
    relation: Literal["equal", "subset", "superset", "disjoint", "overlap"]
    both: str | None
    only_first: str | None
    only_second: str | None


class Nearest(TypedDict):
    name: str
    misses: int
    line: int
    example: str


class Inferred(TypedDict):
    pattern: str
    notes: list[str]


class Shape(Inferred):
    examples: int


class Summary(TypedDict):
    text: str
    examples: int
    tried: int
    goes_on: bool
    any_fits: bool | None
    fitting: int
    tightest: list[str]
    shape_count: int
    shapes: list[Shape]
    rejected: list[tuple[int, str]]
    nearest: Nearest | None
    hint: Literal["outer-spaces", "quotes", "header"] | None
    written: int
    certain: int
    passed_over: int
    abandoned: int
    provisional: bool
    limits_reached: list[LimitReached]


class Generation(TypedDict):
    strings: list[str]
    certain: list[bool | None]
    summary: Summary


class Turn(TypedDict):
    round: int
    player: int
    algorithm: str
    input: str
    distinct: int
    output: str | None
    correct: bool
    mistake: Literal["invalid", "copy", "pass", "guess"] | None
    identifier: bool
    safe: bool | None
    wrong_ahead: str | None
    covered: bool | None
    missed: str | None
    breadth: float | None
    density: float
    scope: int
    kept: list[int]
    skipped: list[int]
    refuted: list[int]
    closure: bool
    fallback: bool
    guess: int | None
    query: str | None
    answer: bool | None
    distribution: list[tuple[str, str]]
    representative: bool | None


class Calls(TypedDict):
    membership: int
    inclusion: int
    intersection: int
    cache_hits: int


class _Played(TypedDict):
    algorithm: str
    rounds: int
    distinct: int
    mistakes: list[int]
    bound: str | None
    mistake_bound: int | None
    invalid: int
    copies: int
    density: float
    uncovered: list[int] | None
    scope: str
    stopped: bool
    calls: Calls
    notes: list[str]
    limits_reached: list[LimitReached]


class GameResult(_Played):
    text: str


class Game(TypedDict):
    turns: list[Turn]
    results: list[GameResult]
    remarks: list[str]


class SweptGame(_Played):
    target: int
    seed: int


class Spread(TypedDict):
    mean: float
    deviation: float
    min: float
    max: float


class Standing(TypedDict):
    algorithm: str
    games: int
    stopped: int
    scope: str
    mistakes: Spread | None
    invalid: Spread | None
    copies: Spread | None
    last_mistake: Spread | None
    density: Spread | None
    results: list[SweptGame]
    limits_reached: list[LimitReached]


class Sweep(TypedDict):
    players: list[Standing]
    remarks: list[str]


class LanguageReport(TypedDict):
    index: int
    name: str
    size: str
    nfa_states: int | None
    dfa_states: int | None
    duplicate_of: int | None
    contains: list[int]
    m: str | None
    m_languages: list[int]
    t_star: str | None
    t_cautious: str | None
    m_pareto: str | None
    tell_tale: list[str] | None
    tell_tale_smallest: bool
    weak_tell_tale: list[str] | None
    weak_tell_tale_smallest: bool


class Defeat(TypedDict):
    sample: int
    by: str
    misses: str


class Lacking(TypedDict):
    language: str
    defeats: list[Defeat]


class Oracles(TypedDict):
    membership: Verdict
    inclusion: Verdict
    intersection: Verdict


class Report(TypedDict):
    text: str
    languages: list[LanguageReport]
    infinite: bool
    has_finite: Verdict
    has_infinite: Verdict
    closure_dimension: str
    feedback_dimension: str
    noisy_dimension: str
    noise: int
    identifiable: Verdict
    exhaustive: Verdict
    no_tell_tale: Lacking | None
    no_weak_tell_tale: Lacking | None
    reason: str | None
    oracles: Oracles
    limits_reached: list[LimitReached]


class Invalid(TypedDict):
    line: int
    string: str
    position: int | None


class Breadth(TypedDict):
    transitions: int
    coverage: float
    uniform_coverage: float
    distance: float
    uniform_distance: float
    unreached: list[str]


class Score(TypedDict):
    outputs: int
    valid: int
    distinct: int
    new: int
    invalid: list[Invalid]
    breadth: Breadth | None
    limits_reached: list[LimitReached]
