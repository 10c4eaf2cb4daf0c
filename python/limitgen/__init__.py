"""Language generation in the limit, for families of regular languages.

Everything is computed by the Rust library of the same name. Results are plain dictionaries, typed in
`limitgen.results`, with the keys that the command line's `--json` has.
"""

from limitgen._native import Family, Language, Limits, Round, check, generate, infer, play, score, sweep
from limitgen.errors import InputError, LimitError, LimitgenError

__all__ = [
    "Family",
    "InputError",
    "Language",
    "LimitError",
    "LimitgenError",
    "Limits",
    "Round",
    "check",
    "generate",
    "infer",
    "play",
    "score",
    "sweep",
]
