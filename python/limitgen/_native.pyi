from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from re import Pattern
from typing import ClassVar, Literal, Protocol, TypeAlias, final

from limitgen import results

__all__ = [
    "Chooser",
    "Family",
    "Language",
    "Limits",
    "Round",
    "check",
    "generate",
    "infer",
    "play",
    "score",
    "sweep",
]

_Pick: TypeAlias = Literal["similar", "shortest", "random"]
_Dialect: TypeAlias = Literal["rust", "python", "javascript", "java", "pcre", "ruby"]
_Language: TypeAlias = Language | str | Pattern[str]
_Source: TypeAlias = (
    str | PathLike[str] | Iterable[_Language] | Mapping[str, _Language] | Callable[[int], str]
)

_Adversary: TypeAlias = Literal["shortlex", "random", "delay", "diagonal", "race"]
_Finiteness: TypeAlias = Literal["empty", "finite", "infinite"]
_Output: TypeAlias = str | Language | None

class _Generates(Protocol):
    def generate(self, examples: list[str], /) -> _Output: ...

class _Plays(Protocol):
    def play(self, round: Round, /) -> _Output | int | Sequence[int]: ...

_Player: TypeAlias = str | _Generates | _Plays | Callable[[list[str]], _Output]

@final
class Round:
    @property
    def number(self) -> int: ...
    @property
    def input(self) -> str: ...
    @property
    def examples(self) -> list[str]: ...
    @property
    def scope(self) -> int: ...
    @property
    def fitting(self) -> list[int]: ...
    @property
    def answers(self) -> list[tuple[str, bool]]: ...
    def contains(self, index: int, string: str) -> bool: ...
    def is_subset(self, inner: int, outer: int) -> bool: ...
    def difference(self, first: int, second: int) -> _Finiteness: ...
    def intersection(self, indices: Sequence[int]) -> _Finiteness: ...
    def size(self, indices: Sequence[int]) -> int | float: ...
    def unused(self, indices: Sequence[int]) -> str | None: ...

@final
class Limits:
    def __new__(
        cls,
        *,
        steps: int | None = None,
        memory: int | None = None,
        nesting: int | None = None,
        pattern_length: int | None = None,
        line_length: int | None = None,
    ) -> Limits: ...
    def __getnewargs_ex__(self) -> tuple[tuple[()], dict[str, int]]: ...

@final
class Language:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(
        cls,
        pattern: str | Pattern[str],
        *,
        search: bool = False,
        unicode: bool = False,
        dialect: _Dialect | None = None,
        limits: Limits | None = None,
    ) -> Language: ...
    def __and__(self, other: Language, /) -> Language: ...
    def __or__(self, other: Language, /) -> Language: ...
    def __sub__(self, other: Language, /) -> Language: ...
    def __rand__(self, other: Language, /) -> Language: ...
    def __ror__(self, other: Language, /) -> Language: ...
    def __rsub__(self, other: Language, /) -> Language: ...
    def __invert__(self) -> Language: ...
    def __copy__(self) -> Language: ...
    def __deepcopy__(self, memo: object, /) -> Language: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __le__(self, other: Language, /) -> bool: ...
    def __lt__(self, other: Language, /) -> bool: ...
    def __ge__(self, other: Language, /) -> bool: ...
    def __gt__(self, other: Language, /) -> bool: ...
    def __bool__(self) -> bool: ...
    def __contains__(self, string: str, /) -> bool: ...
    def __iter__(self) -> Iterator[str]: ...
    def __getitem__(self, rank: int, /) -> str: ...
    @property
    def size(self) -> int | float: ...
    @property
    def dfa_states(self) -> int: ...
    def index(self, string: str) -> int: ...
    def first(self, n: int, *, skip: int = ...) -> list[str]: ...
    def sample(
        self,
        n: int,
        *,
        seed: int = 0,
        uniform: bool = False,
        any_characters: bool = False,
        cover: bool = False,
        outside: bool = False,
    ) -> list[str]: ...
    def matches(self, strings: Iterable[str]) -> list[bool]: ...
    def compare(self, other: Language) -> results.Compared: ...
    def to_pattern(self) -> str: ...
    def to_dot(self) -> str: ...

@final
class Chooser:
    def __new__(cls, language: _Language) -> Chooser: ...
    @property
    def lengths(self) -> list[int]: ...
    def string(self, length: int, numbers: Sequence[int]) -> str | None: ...

@final
class Family:
    def __new__(
        cls,
        source: _Source,
        *,
        search: bool = False,
        unicode: bool = False,
        dialect: _Dialect | None = None,
        format: Literal["list", "toml", "abnf", "grok"] | None = None,
        include: Sequence[str | PathLike[str]] = ...,
        depth: int | None = None,
        skip_invalid: bool = False,
        limits: Limits | None = None,
    ) -> Family: ...
    def __getitem__(self, name_or_index: str | int, /) -> Language: ...
    def __contains__(self, wanted: str | int | Language, /) -> bool: ...
    def __iter__(self) -> Iterator[Language]: ...
    def __copy__(self) -> Family: ...
    def __deepcopy__(self, memo: object, /) -> Family: ...
    @property
    def size(self) -> int | None: ...
    @property
    def notes(self) -> list[str]: ...
    def first(self, n: int) -> Family: ...
    def names(self, n: int | None = None) -> list[str]: ...

def generate(
    family: Family | _Source,
    examples: Iterable[str],
    n: int = 10,
    *,
    algorithm: str = "cautious",
    certain: bool = False,
    matching: _Language | None = None,
    excluding: _Language | None = None,
    pick: _Pick | None = None,
    horizon: int | None = None,
    noise: int = 0,
    seed: int = 0,
    groups: Sequence[_Language] = ...,
    tolerance: float | Fraction | str | None = None,
) -> results.Generation: ...
def infer(examples: Iterable[str], *, limits: Limits | None = None) -> results.Inferred: ...
def play(
    family: Family | _Source,
    target: str | int,
    *players: _Player,
    adversary: _Adversary = "shortlex",
    inputs: Iterable[str] | None = None,
    rounds: int | None = None,
    no_repeat: bool = False,
    report: str | PathLike[str] | None = None,
    pick: _Pick | None = None,
    horizon: int | None = None,
    noise: int = 0,
    seed: int = 0,
    groups: Sequence[_Language] = ...,
    tolerance: float | Fraction | str | None = None,
) -> results.Game: ...
def sweep(
    family: Family | _Source,
    targets: Literal["all"] | Iterable[str | int],
    *players: _Player,
    seeds: int = 1,
    adversary: _Adversary = "shortlex",
    rounds: int | None = None,
    no_repeat: bool = False,
    report: str | PathLike[str] | None = None,
    pick: _Pick | None = None,
    horizon: int | None = None,
    noise: int = 0,
    seed: int = 0,
    groups: Sequence[_Language] = ...,
    tolerance: float | Fraction | str | None = None,
) -> results.Sweep: ...
def check(family: Family | _Source, *, noise: int = 1) -> results.Report: ...
def score(
    target: _Language, outputs: Iterable[str], examples: Iterable[str] | None = None, *, seed: int = 0
) -> results.Score: ...
