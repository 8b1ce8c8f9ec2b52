"""Exact pairwise sequence alignment on a CPU or a GPU.

>>> import antidiag
>>> antidiag.align("GATTACAGATTACA", "GATTACGATTACA").cigar
'6=1I7='

For many pairs, or for a search, make an `Aligner`.
"""

from ._aligner import Aligner, Database, align
from ._alignment import Alignment, Difference
from ._alignments import Alignments, Summary
from ._machine import Usage
from ._native import DeviceError, gpus, version
from ._variants import Variant, Variants

__version__ = version
__all__ = [
    "Aligner",
    "Alignment",
    "Alignments",
    "Database",
    "DeviceError",
    "Difference",
    "Summary",
    "Usage",
    "Variant",
    "Variants",
    "align",
    "gpus",
]
