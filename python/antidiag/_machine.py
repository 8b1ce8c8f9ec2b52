"""The keywords that say where work runs. None of them changes a result."""

from typing import NamedTuple

from . import _native
from ._settings import whole_number


class Usage(NamedTuple):
    """What an aligner has done so far in this process."""

    engine: str
    threads: int
    cells: float  # query letters times target letters, over all pairs and strands
    pruned_cells: float  # those that a proof made needless
    filled_cells: float  # those really computed, second passes included
    seconds: float  # inside the library's calls
    kernel_seconds: float
    device_peak: int  # the most bytes held on one GPU


class Machine(NamedTuple):
    device: str = "auto"
    threads: int | None = None
    max_memory: int | str | None = None
    simd: str | None = None
    no_pruning: bool = False

    def open(self) -> _native.Context:
        threads = 0 if self.threads is None else whole_number("threads", self.threads, 1)
        size = None if self.max_memory is None else str(self.max_memory)
        return _native.Context(str(self.device), threads, size, self.simd, self.no_pruning)
