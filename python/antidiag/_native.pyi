from collections.abc import Callable, Iterable
from typing import Any, Final, Literal, TypeVar, final, overload

from typing_extensions import Self, disjoint_base

_Kind = TypeVar("_Kind", bound=Alignment)
_Letters = str | bytes
_Report = Callable[[float], object] | None

version: str

class DeviceError(RuntimeError): ...

@final
class Sequences:
    def __new__(cls, source: Iterable[Any], convert: Callable[[Any], _Letters], /) -> Self: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _Letters: ...

@disjoint_base
class Settings:
    def __new__(cls, **keywords: str) -> Self: ...

@final
class Context:
    def __new__(
        cls,
        device: int,
        gpus: bytes,
        threads: int,
        max_memory: int,
        simd: str | None,
        no_pruning: bool,
        /,
    ) -> Self: ...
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
    _inputs: Final[tuple[_Letters, _Letters]]
    def _differences(self) -> list[tuple[int, int, int, int]]: ...
    _searched: Final[bool]
    def _pretty(self, query_name: str, target_name: str, colour: bool, /) -> str: ...
    def _state(self) -> tuple[Any, ...]: ...

@final
class Results:
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Alignment: ...

@overload
def align_pair(
    context: Context,
    settings: Settings,
    query: _Letters,
    target: _Letters,
    kind: type[_Kind],
    progress: _Report,
    /,
) -> _Kind: ...
@overload
def align_pair(
    context: Context,
    settings: Settings,
    query: _Letters,
    target: _Letters,
    kind: None,
    progress: _Report,
    /,
) -> float: ...
def dump_pair(
    context: Context,
    settings: Settings,
    query: _Letters,
    target: _Letters,
    show: int,
    rows: tuple[int, int, int],
    columns: tuple[int, int, int],
    progress: _Report,
    /,
) -> bytearray: ...
def align_lists(
    context: Context,
    settings: Settings,
    queries: Sequences,
    targets: Sequences,
    progress: _Report,
    pairing: str,
    kind: type[Alignment],
    database: object = ...,
    /,
) -> Results: ...
def score_lists(
    context: Context,
    settings: Settings,
    queries: Sequences,
    targets: Sequences,
    progress: _Report,
    /,
) -> bytearray: ...
def new_database(
    context: Context, settings: Settings, of: Sequences, encoded: bool, /
) -> object: ...
def place_lists(
    context: Context,
    settings: Settings,
    queries: Sequences,
    targets: Sequences,
    progress: _Report,
    paired: bool,
    qualities: Sequences,
    /,
) -> list[tuple[str | None, list[tuple[Any, ...]]]]: ...
def figure_column(
    rows: Results | list[Alignment], name: str, /
) -> tuple[bytearray, bool] | None: ...
def summarize(alignments: list[_Kind], /) -> tuple[int, float, float, float]: ...
def restore_alignment(kind: type[_Kind], /, *state: Any) -> _Kind: ...
def option_at(index: int, /) -> tuple[str, str | None, int] | None: ...
def gpus() -> list[str]: ...
