"""The keywords that decide a result, and their way into the library."""

import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, TypedDict

from . import _native
from ._progress import Progress


class SubstitutionMatrix(Protocol):
    """Such as one of Bio.Align.substitution_matrices."""

    @property
    def alphabet(self) -> Any: ...

    def __getitem__(self, letters: tuple[str, str], /) -> Any: ...


class Options(TypedDict, total=False):
    """For type checkers. At run time the library's table says which there are."""

    preset: str | None
    alphabet: Literal["auto", "dna", "protein", "dna-protein", "protein-dna"] | None
    genetic_code: int | None
    mode: Literal["local", "global", "glocal", "semi-global"] | None
    free_ends: str | Iterable[str] | None
    match: float | None
    mismatch: float | None
    matrix: str | os.PathLike[str] | SubstitutionMatrix | None
    gap_open: float | None
    gap_extend: float | None
    wildcards: Literal["none", "query", "target", "both"] | None
    composition: Literal["auto", "off"] | None
    max_differences: int | None
    max_mismatches: int | None
    pam: str | None
    min_score: float | None
    max_evalue: float | None
    min_identity: float | None
    min_coverage: float | None
    min_target_coverage: float | None
    strand: Literal["forward", "reverse", "both", "auto"] | None
    circular: bool | None
    linear: bool | None
    identity_of: Literal["alignment", "whole", "shorter"] | None
    score_only: bool | None
    all_hits: bool | None
    split: bool | None
    max_drop: float | None
    top: int | Literal["all"] | None
    mapping_quality: bool | None


class CallOptions(Options, total=False):
    progress: Progress


class Option(NamedTuple):
    """A row of the library's table."""

    name: str
    switch: int
    scores: int  # it changes the scoring
    selects: int  # under it, a pair may have no alignment, or several


OPTIONS = {
    row[0][2:].replace("-", "_"): Option(*row)
    for row in iter(map(_native.option_at, count()).__next__, None)
}
SCORING = {name for name, option in OPTIONS.items() if option.scores} | {"matrix_text"}
SELECTING = {name for name, option in OPTIONS.items() if option.selects}

Keywords = frozenset[tuple[str, Any]]


class Settings(_native.Settings):
    """Checked options. A matrix is held as its text, so a pickle needs no file."""

    options: dict[str, Any]
    selecting: list[str]

    def changed(self, options: Mapping[str, Any]) -> "Settings":
        """These settings with other values, of which None means the default."""
        merged = dict(self.options)
        for name, value in options.items():
            if name not in OPTIONS:
                raise TypeError(f"unexpected keyword argument '{name}'")
            if name == "matrix":
                merged.pop("matrix_text", None)
            if name == "circular" and "linear" not in options:  # False overrides a record's word
                merged.pop("linear", None)
                merged.update({"linear": True} if value is not None and not value else {})
            if value is None or (OPTIONS[name].switch and not value):
                merged.pop(name, None)
            elif name == "matrix":
                merged.update(matrix_keywords(value))
            elif name == "free_ends":
                merged[name] = tuple(value.split(",") if isinstance(value, str) else value)
            else:
                merged[name] = value  # the library gets its str, and checks that
        return settings_of(frozenset(merged.items()))

    def scoring(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name in SCORING}

    def __reduce__(self) -> tuple[Any, ...]:
        return settings_of, (frozenset(self.options.items()),)


def with_keywords(message: bytes) -> str:
    """A message of the library, with min_score for --min-score.

    An option after a semicolon is a remedy with its value, so "; --top all" becomes top="all".
    """
    cause, semicolon, remedy = message.decode(errors="replace").partition(";")
    text = cause + semicolon + re.sub(r"( --[a-z-]+) (\S*)", r'\1="\2"', remedy)
    return re.sub(r"(?<!\S)--([a-z-]+)", lambda option: option[1].replace("-", "_"), text)


def warn(message: bytes) -> None:
    """For the extension. The warning names the first line outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(with_keywords(message), stacklevel=level)


def matrix_keywords(matrix: Any) -> dict[str, str]:
    """As in the program, a built-in name wins over a file."""
    if isinstance(matrix, str):
        try:
            return settings_of(frozenset([("matrix", matrix)])).options
        except ValueError:
            if not ("." in matrix or "/" in matrix or os.path.exists(matrix)):
                raise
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
    given = dict(options)
    if ends := ",".join(given.pop("free_ends", ())):
        given["free_ends"] = ends
    elif "free_ends" in options:  # no free end, which the program has no way to say
        given.setdefault("mode", "global")
    text = given.pop("matrix_text", None)
    matrix = None if text is None else given.pop("matrix")
    settings = Settings(matrix, text, {OPTIONS[key].name: str(given[key]) for key in sorted(given)})
    settings.options = options
    settings.selecting = sorted(SELECTING & options.keys())
    return settings


DEFAULTS = settings_of(frozenset())
