"""Language generation in the limit, for families of regular languages.

Everything is computed by the Rust library of the same name. Results are plain dictionaries, typed in
`limitgen.results`, with the keys that the command line's `--json` has.
"""

from limitgen._native import Family, Language, Limits, check, generate, infer, play, score
from limitgen.errors import InputError, LimitError, LimitgenError

__all__ = [
    "Family",
    "InputError",
    "Language",
    "LimitError",
    "LimitgenError",
    "Limits",
    "check",
    "generate",
    "infer",
    "play",
    "score",
]
