"""Where work runs, which changes no result, and what has run there."""

from typing import NamedTuple

from ._native import Context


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
    """Pickles name this class and its module."""

    device: str = "auto"
    threads: int | None = None
    max_memory: int | str | None = None
    simd: str | None = None
    no_pruning: bool = False

    def open(self) -> Context:
        return Context(self.no_pruning, *(None if one is None else str(one) for one in self[:-1]))
