"""The keywords that say where work runs. None of them changes a result."""

import re
from array import array
from typing import NamedTuple

from . import _native
from ._settings import choice, whole_number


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
        cards = re.fullmatch(r"gpu:([0-9]{1,4}(?:,[0-9]{1,4})*)", str(self.device))
        return _native.Context(
            choice("device", "gpu" if cards else self.device, ["auto", "cpu", "gpu"]),
            bytes(array("i", map(int, cards[1].split(",")))) if cards else b"",
            0 if self.threads is None else whole_number("threads", self.threads, 1),
            0 if self.max_memory is None else size_in_bytes(self.max_memory),
            self.simd,
            self.no_pruning,
        )


def size_in_bytes(size: int | str) -> int:
    if isinstance(size, str):
        parts = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?(?:([KMGT])I?)?B?", size.upper())
        if not parts:
            raise ValueError(f"max_memory must be a size such as '512M' or '8G', not {size!r}")
        size = int(float(parts[1]) * 1024 ** " KMGT".index(parts[2] or " "))
    return whole_number("max_memory", size, 1)
