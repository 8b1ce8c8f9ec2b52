"""One alignment. Its figures and rows come from the library, through the base class."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from weakref import WeakValueDictionary

from . import _native
from ._sequences import name_of

if TYPE_CHECKING:
    import Bio.Align

# Biopython's sequences that are in use, so that the hits in a genome share one copy of it.
CONVERTED: WeakValueDictionary[tuple[str | bytes, int], Any] = WeakValueDictionary()

MOST_NOTEBOOK_BLOCKS = 50
# For a terminal's yellow, red and cyan. These suit dark themes too.
BACKGROUNDS = {"33": "#e6b80055", "31": "#e6404055", "36": "#30a0e055"}


def painted(run: re.Match[str]) -> str:
    colour = BACKGROUNDS.get(run[1])
    return f'<span style="background:{colour}">{run[2]}</span>' if colour else run[2]


class Difference(NamedTuple):
    """Touching mismatches and gaps, as spans on the forward strands. Either may be empty."""

    target_start: int
    target_end: int
    query_start: int
    query_end: int


class Alignment(_native.Alignment):
    """The alignment of a query with a target. Spans are 0-based and half-open, so they slice.

    Printing it gives the program's `pretty` format. Under `score_only`, asking for a span or for
    anything about the columns raises AttributeError.
    """

    __slots__ = ()

    @property
    def strand(self) -> Literal["+", "-"]:
        """Minus if the query's reverse complement aligned, or that of translated DNA."""
        return "-" if self.reverse else "+"

    @property
    def aligned(self) -> tuple[str, str]:
        """The query's row and the target's, with - for gaps."""
        return self.query_aligned, self.target_aligned

    @property
    def query_name(self) -> str | None:
        """The id of a query that was given as a record."""
        return name_of(self._query)

    @property
    def target_name(self) -> str | None:
        """The id of a target that was given as a record."""
        return name_of(self._target)

    @property
    def runs(self) -> list[tuple[int, str]]:
        """The CIGAR as lengths and operations, such as [(12, "="), (1, "X")]."""
        return [(int(length), kind) for length, kind in re.findall(r"(\d+)(.)", self.cigar)]

    def differences(self) -> list[Difference]:
        """Where a DNA alignment differs. For true variants, see `Aligner.variants`."""
        return list(map(Difference._make, self._differences()))

    def to_biopython(self) -> Bio.Align.Alignment:
        """A Bio.Align.Alignment with the same rows and `score`, and as there the target first.

        Across a circle's origin, its target is the circle followed by itself.
        """
        import numpy
        from Bio import Align, Seq, SeqRecord

        if self.frame:
            raise ValueError("a Biopython alignment cannot hold DNA against protein; use .aligned")
        step = -1 if self.reverse else 1
        corners = [(self.target_start, self.query_end if self.reverse else self.query_start)]
        for block in re.findall(r"(?:\d+[=X])+|\d+[ID]", self.cigar):
            length = sum(map(int, re.findall(r"\d+", block)))
            across, down = length * (block[-1] != "I"), length * (block[-1] != "D")
            corners.append((corners[-1][0] + across, corners[-1][1] + step * down))

        def sequence(given: str | bytes, copies: int) -> Any:
            letters = CONVERTED.get((given, copies))
            if letters is None:
                letters = CONVERTED[given, copies] = Seq.Seq(given[:] * copies)
            name = name_of(given)
            return SeqRecord.SeqRecord(letters, name, description="") if name else letters

        laps = 2 if self.target_end > self.target_length else 1
        converted: Bio.Align.Alignment = Align.Alignment(
            [sequence(self._target, laps), sequence(self._query, 1)], numpy.array(corners).T.copy()
        )
        converted.score = self.score
        return converted

    def _key(self) -> tuple[object, ...]:
        """The letters, the score and the path, but not how they were found."""
        letters = [
            one.encode() if isinstance(one, str) else one for one in (self._query, self._target)
        ]
        traced = [getattr(self, name, None) for name in ("query_start", "target_start", "cigar")]
        return self.score, self.reverse, self.frame, *traced, *letters

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Alignment) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return _native.restore_alignment, self._state()

    def __repr__(self) -> str:
        words = f"score={self.score:.12g} strand={self.strand}"
        if hasattr(self, "cigar"):
            cigar = self.cigar if len(self.cigar) <= 40 else f"{self.cigar[:37]}..."
            words += f" query[{self.query_start}:{self.query_end}]"
            words += f" target[{self.target_start}:{self.target_end}] cigar={cigar!r}"
        return f"<Alignment {words}>"

    def _laid_out(self, colour: bool) -> str:
        return self._pretty(
            f"{self.query_name or 'query'}", f"{self.target_name or 'target'}", colour
        )

    def __str__(self) -> str:
        return self._laid_out(colour=False)

    def _repr_html_(self) -> str:
        parts = self._laid_out(colour=True).split("\n\n", MOST_NOTEBOOK_BLOCKS + 1)
        if len(parts) > MOST_NOTEBOOK_BLOCKS + 1:
            parts[-1] = "... print() shows the rest.\n"
        shown = re.sub(r"\033\[(\d+)m([^\033]*)", painted, escape("\n\n".join(parts)))
        return f'<pre style="line-height:1.25">{shown}</pre>'
