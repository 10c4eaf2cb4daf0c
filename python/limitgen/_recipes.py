"""Pickling a `Language`, as the way that it was made.

A recipe is a tuple: the name of an operation, and then its arguments. Those of an operator are recipes
themselves. A fold over many languages nests them too deeply for `pickle`, so they travel as a flat list.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from limitgen._native import Language, Limits

if TYPE_CHECKING:
    from limitgen._native import _Dialect

Recipe = tuple[Any, ...]

_OPERATORS: dict[str, Callable[..., Language]] = {
    "&": operator.and_,
    "|": operator.or_,
    "-": operator.sub,
    "~": operator.invert,
}


def _from_pattern(
    pattern: str, search: bool, unicode: bool, dialect: "_Dialect | None", limits: Limits
) -> Language:
    return Language(pattern, search=search, unicode=unicode, dialect=dialect, limits=limits)


_SOURCES: dict[str, Callable[..., Language]] = {"pattern": _from_pattern, "member": operator.getitem}


def flatten(recipe: Recipe) -> list[Recipe]:
    """The steps in order. An operator's arguments become the positions of earlier steps."""
    steps: list[Recipe] = []
    positions: dict[int, int] = {}
    pending = [recipe]
    while pending:
        current = pending[-1]
        name, *arguments = current
        if name in _OPERATORS:
            if missing := [operand for operand in arguments if id(operand) not in positions]:
                pending.extend(missing)
                continue
            arguments = [positions[id(operand)] for operand in arguments]
        pending.pop()
        if id(current) not in positions:
            positions[id(current)] = len(steps)
            steps.append((name, *arguments))
    return steps


def rebuild(steps: list[Recipe]) -> Language:
    made: list[Language] = []
    for name, *arguments in steps:
        if name in _OPERATORS:
            made.append(_OPERATORS[name](*(made[position] for position in arguments)))
        else:
            made.append(_SOURCES[name](*arguments))
    return made[-1]
