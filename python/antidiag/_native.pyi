from collections.abc import Callable
from typing import Any, Final, Literal, final

from typing_extensions import Self, disjoint_base

_Letters = str | bytes

version: str

class DeviceError(RuntimeError): ...

@final
class Sequences:
    def __new__(cls, source: list[Any], convert: Callable[[Any], _Letters], /) -> Self: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _Letters: ...

@disjoint_base
class Settings:
    def __new__(cls, matrix: str | None, text: str | None, options: dict[str, str], /) -> Self: ...

@final
class Context:
    # The device, threads, max_memory and simd, as the program's options give them.
    def __new__(cls, no_pruning: bool, /, *words: str | None) -> Self: ...
    def usage(self) -> tuple[str, int, float, float, float, float, float, int]: ...

@disjoint_base
class Alignment:
    query: Final[int]
    target: Final[int]
    query_length: Final[int]
    target_length: Final[int]
    query_start: Final[int]
    query_end: Final[int]
    target_start: Final[int]
    target_end: Final[int]
    reverse: Final[int]
    frame: Final[int]
    matches: Final[int]
    mismatches: Final[int]
    gap_opens: Final[int]
    gap_letters: Final[int]
    score: Final[float]
    identity: Final[float]
    similarity: Final[float]
    query_coverage: Final[float]
    target_coverage: Final[float]
    evalue: Final[float | None]
    bit_score: Final[float | None]
    mapq: Final[int]
    cigar: Final[str]
    query_aligned: Final[str]
    target_aligned: Final[str]
    match_line: Final[str]
    role: Final[Literal["primary", "secondary", "supplementary"]]
    _query: Final[_Letters]
    _target: Final[_Letters]
    _searched: Final[int]  # the targets of its search, or 0
    def _differences(self) -> list[tuple[int, int, int, int]]: ...
    def _pretty(self, query_name: str, target_name: str, colour: bool, /) -> str: ...
    def _state(self) -> tuple[Any, ...]: ...

@final
class Results:
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Alignment: ...

# calls.c has the tasks, with what each takes and gives.
def call(
    task: str,
    context: Context,
    settings: Settings,
    queries: _Letters | Sequences,
    targets: _Letters | Sequences,
    progress: Callable[[float], object] | None,
    extra: object,
    /,
) -> Any: ...

# Doubles, and whether they are whole; None if the name is no figure's.
def figure_column(rows: Results | list[Any], name: str, /) -> tuple[bytearray, bool] | None: ...

# The count, the two coverages and the identity of one pair's alignments.
def summarize(alignments: list[Any], /) -> tuple[int, float, float, float]: ...
def restore_alignment(*state: Any) -> Alignment: ...
def says_circular(description: bytes, /) -> bool: ...
def option_at(index: int, /) -> tuple[str, int, int, int] | None: ...
def gpus() -> list[str]: ...
