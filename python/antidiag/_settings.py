"""The keywords that decide a result, and their way into the library."""

import math
import operator
import os
import sys
import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict

from . import _native


class SubstitutionMatrix(Protocol):
    """Such as one of Bio.Align.substitution_matrices."""

    @property
    def alphabet(self) -> Any: ...

    def __getitem__(self, letters: tuple[str, str], /) -> Any: ...


class ScoringOptions(TypedDict, total=False):
    preset: str | None
    alphabet: Literal["auto", "dna", "protein"] | None
    mode: Literal["local", "global", "glocal", "semi-global"] | None
    free_ends: str | Iterable[str] | None
    match: float | None
    mismatch: float | None
    matrix: str | os.PathLike[str] | SubstitutionMatrix | None
    gap_open: float | None
    gap_extend: float | None
    wildcards: Literal["query", "target", "both"] | None
    composition: Literal["auto", "off"] | None
    max_differences: int | None


class Filters(TypedDict, total=False):
    min_score: float | None
    max_evalue: float | None
    min_identity: float | None
    min_coverage: float | None


class Options(ScoringOptions, Filters, total=False):
    strand: Literal["forward", "reverse", "both"] | None
    circular: bool | None
    identity_of: Literal["alignment", "whole", "shorter"] | None
    score_only: bool | None
    all_hits: bool | None
    split: bool | None
    max_drop: float | None
    top: int | Literal["all"] | None


SWITCHES = frozenset({"circular", "score_only", "all_hits", "split"})
COUNTS = frozenset({"top", "max_differences"})
WORDS = frozenset(
    {"preset", "alphabet", "mode", "wildcards", "composition", "strand", "identity_of"}
)
FILTERS = frozenset(Filters.__annotations__)
SCORING = frozenset(ScoringOptions.__annotations__) | {"matrix_text"}
SEVERAL_HITS = frozenset({"all_hits", "split", "max_differences"})
SELECTING = FILTERS | SEVERAL_HITS | {"max_drop"}
SET_BY_MAX_DIFFERENCES = frozenset(
    {"preset", "mode", "free_ends", "match", "mismatch", "matrix", "gap_open", "gap_extend"}
    | {"min_score", "max_evalue", "split"}
)
IMPLIED_BY_MAX_DIFFERENCES = frozenset({("preset", "edit"), ("mode", "glocal")})

Keywords = frozenset[tuple[str, Any]]


class Settings(_native.Settings):
    """Checked options. A matrix is held as its text, so a pickle needs no file."""

    options: dict[str, Any]
    selecting: list[str]  # the options by which a pair may have no alignment, or several

    def changed(self, options: Mapping[str, Any]) -> "Settings":
        """These settings with other values, of which None means the default."""
        merged = dict(self.options)
        for name, value in options.items():
            if name not in Options.__annotations__:
                raise TypeError(f"unexpected keyword argument '{name}'")
            if name == "matrix":
                merged.pop("matrix_text", None)
            if value is None or (name in SWITCHES and not value):
                merged.pop(name, None)
            elif name == "matrix":
                merged.update(matrix_keywords(value))
            else:
                merged[name] = plain_value(name, value)
        return settings_of(frozenset(merged.items()))

    def scoring(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name in SCORING}

    def warn_of_guess(self, alphabet: str) -> None:
        """Called by the extension. The warning names the first line outside this package."""
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        taken = f"the letters may be DNA or protein, and were taken for {alphabet}"
        warnings.warn(f"{taken}; say which with alphabet=", stacklevel=level)

    def __reduce__(self) -> tuple[Any, ...]:
        return settings_of, (frozenset(self.options.items()),)


def whole_number(name: str, value: Any, least: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return operator.index(value)


def plain_value(name: str, value: Any) -> Any:
    """A value of the one type that the extension takes for this option."""
    if name in SWITCHES:
        return bool(value)
    if name == "free_ends":
        return tuple(value.split(",") if isinstance(value, str) else value)
    if name in COUNTS:
        return value if (name, value) == ("top", "all") else whole_number(name, value, 0)
    if name in WORDS:
        if not isinstance(value, str):
            raise TypeError(f"{name} must be a str, not {value!r}")
        return value
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if math.isnan(value):  # the library would take it for the default
        raise ValueError(f"{name} must be a number, not NaN")
    return float(value)


def is_built_in(matrix: str) -> bool:
    names = map(_native.matrix_name, count())
    return matrix.upper() in iter(names.__next__, None)


def matrix_keywords(matrix: Any) -> dict[str, str]:
    """As in the program, a built-in name wins over a file."""
    if isinstance(matrix, str):
        is_file = "." in matrix or "/" in matrix or os.path.exists(matrix)
        if is_built_in(matrix) or not is_file:
            return {"matrix": matrix}
    if isinstance(matrix, str | os.PathLike):
        text = Path(matrix).read_text(encoding="utf-8-sig", errors="replace")
        return {"matrix": os.fspath(matrix), "matrix_text": text}
    if not hasattr(matrix, "alphabet"):
        raise TypeError(f"matrix must be a name, a file or a Biopython matrix, not {matrix!r}")
    letters = list(matrix.alphabet)
    rows = [[row, *(f"{matrix[row, column]:.10g}" for column in letters)] for row in letters]
    text = "".join(" ".join(line) + "\n" for line in [letters, *rows])
    return {"matrix": "the given matrix", "matrix_text": text}


@lru_cache(maxsize=256)
def settings_of(keywords: Keywords) -> Settings:
    options = dict(keywords)
    if "all_hits" in options and "split" in options:
        raise ValueError("all_hits and split contradict each other")
    others = {name for name, _ in keywords - IMPLIED_BY_MAX_DIFFERENCES}
    if "max_differences" in options and (both := SET_BY_MAX_DIFFERENCES & others):
        raise ValueError(f"max_differences and {min(both)} contradict each other")
    native = dict(options)
    if options.get("top") == "all":
        native["top"] = -1
    # Free ends imply the global mode, but the library cannot tell an empty list from none given.
    if "free_ends" in options:
        native.setdefault("mode", "global")
    settings = Settings(**native)
    settings.options = options
    settings.selecting = sorted(SELECTING & options.keys())
    return settings


DEFAULTS = settings_of(frozenset())
