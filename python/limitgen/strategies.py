"""Strategies for Hypothesis, which the extra `limitgen[hypothesis]` installs."""

from re import Pattern

from limitgen._native import Chooser, Language

try:
    from hypothesis import strategies
except ImportError as missing:
    raise ImportError("limitgen.strategies needs Hypothesis: pip install hypothesis") from missing

__all__ = ["strings"]

# Hypothesis can draw only so much for one test, so a longer string uses its numbers more than once.
_MOST_NUMBERS = 200
# Counting that far reaches any character. The small range keeps ASCII common in a wide class.
_NUMBERS = strategies.integers(0, 127) | strategies.integers(0, 0x10FFFF)


def strings(language: Language | str | Pattern[str]) -> strategies.SearchStrategy[str]:
    """Strings of a language or a pattern. They shrink towards the least: by length, then by code point."""
    chooser = Chooser(language)
    lengths = chooser.lengths
    if not lengths:
        return strategies.nothing()

    @strategies.composite
    def of_language(draw: strategies.DrawFn) -> str:
        length = lengths[draw(strategies.integers(0, len(lengths) - 1))]
        string = chooser.string(length, [draw(_NUMBERS) for _ in range(min(length, _MOST_NUMBERS))])
        assert string is not None, "the language has strings of each of these lengths"
        return string

    return of_language()
