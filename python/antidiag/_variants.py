"""The records of the program's `vcf`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas


class Variant(NamedTuple):
    """Positions count from 1, as in VCF. `query` and `target` are indices."""

    target: int
    pos: int
    end: int
    ref: str
    alt: str
    qual: int | None
    filter: str
    svtype: str | None
    query: int
    query_pos: int
    strand: str
    query_name: str | None
    target_name: str | None


class Variants(list[Variant]):
    """In order of target and position."""

    def to_pandas(self) -> pandas.DataFrame:
        """A DataFrame with a column for each field."""
        import pandas

        return pandas.DataFrame(self, columns=Variant._fields)


def qualities_of(record: Any) -> bytes:
    """As in FASTQ; empty for a sequence that has none."""
    phred = getattr(record, "letter_annotations", {}).get("phred_quality", ())
    return bytes(min(quality, 93) + 33 for quality in phred)
