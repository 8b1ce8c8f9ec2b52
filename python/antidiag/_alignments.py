"""The alignments of one call, as a sequence and as a table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from . import _native
from ._alignment import Alignment

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

TSV_COLUMNS = (
    *("query", "query_length", "query_start", "query_end", "strand"),
    *("target", "target_length", "target_start", "target_end", "score", "identity"),
    *("matches", "mismatches", "gap_opens", "gap_letters", "cigar"),
)
SHOWN_COLUMNS = (
    *("query", "query_name", "query_start", "query_end", "strand"),
    *("target", "target_name", "target_start", "target_end", "score", "identity", "evalue"),
    "mapq",
)
SHOWN_FORMATS = {"score": ".12g", "identity": ".2f", "evalue": ".3g"}
SHOWN_ROWS = 10


class Summary(NamedTuple):
    """The alignments of one pair together, in percent, as in the program's `summary`."""

    query: int
    target: int
    alignments: int
    query_coverage: float
    target_coverage: float
    identity: float


class Alignments(Sequence[Alignment]):
    """Alignments in the order of the program's rows. Each becomes an object only when asked for."""

    def __init__(self, rows: Iterable[Alignment] | _native.Results = ()) -> None:
        self._rows: Any = rows if isinstance(rows, _native.Results) else list(rows)
        if isinstance(self._rows, list) and not all(isinstance(r, Alignment) for r in self._rows):
            raise TypeError("Alignments can hold only alignments")

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Alignment]:
        yield from self._rows

    @overload
    def __getitem__(self, index: int) -> Alignment: ...
    @overload
    def __getitem__(self, index: slice) -> Alignments: ...
    def __getitem__(self, index: int | slice) -> Alignment | Alignments:
        if isinstance(index, slice):
            return Alignments(self._rows[at] for at in range(len(self))[index])
        found: Alignment = self._rows[index]
        return found

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Alignments | list) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return Alignments, (list(self),)

    def summary(self) -> list[Summary]:
        """For each pair, how much of each sequence its alignments cover, and their identity."""
        # Alignments that were gathered from several calls share indices, so the letters count too.
        pairs: dict[tuple[int, int, object, object], list[Alignment]] = {}
        for found in self:
            pair = found.query, found.target, found._query, found._target
            pairs.setdefault(pair, []).append(found)
        return [Summary._make(pair[:2] + _native.summarize(rows)) for pair, rows in pairs.items()]

    def to_numpy(self, columns: Iterable[str] | None = None) -> NDArray[Any]:
        """A structured array of these attributes; by default those of `tsv`, less the CIGAR."""
        import numpy

        if columns is None:
            columns = (name for name in self._usual_columns() if name != "cigar")
        arrays = self._columns(columns)
        table = numpy.empty(len(self), [(name, array.dtype) for name, array in arrays.items()])
        for name, array in arrays.items():
            table[name] = array
        return table

    def to_pandas(self, columns: Iterable[str] | None = None) -> pandas.DataFrame:
        """A DataFrame of these attributes; by default those of `tsv`, and the names of records."""
        import pandas

        if columns is None:
            names = [name for name in ("query_name", "target_name") if self._has(name)]
            columns = [*names, *self._usual_columns()]
        return pandas.DataFrame(self._columns(columns))

    def _has(self, column: str) -> bool:
        return bool(self) and getattr(self[0], column, None) is not None

    def _usual_columns(self) -> list[str]:
        if not self:
            return [*TSV_COLUMNS, "evalue", "bit_score"]
        further = ["evalue", "bit_score"] * bool(self[0]._searched)
        further += ["frame"] * bool(self[0].frame) + ["mapq"] * self._has("mapq")
        return [*filter(self._has, TSV_COLUMNS), *further]

    def _columns(self, names: Iterable[str]) -> dict[str, NDArray[Any]]:
        names = names.split(",") if isinstance(names, str) else names
        return {name: self._column(name) for name in names}

    def _column(self, name: str) -> NDArray[Any]:
        import numpy

        if name == "strand":
            return numpy.where(self._column("reverse"), "-", "+")
        if figures := _native.figure_column(self._rows, name):
            values, whole = figures
            return numpy.frombuffer(values).astype(numpy.int64 if whole else float, copy=False)
        attribute = getattr(Alignment, name, None)
        if name.startswith("_") or attribute is None or callable(attribute):
            raise ValueError(f"there is no column named {name!r}")
        return numpy.fromiter((getattr(found, name) for found in self), object, len(self))

    def _shown(self) -> list[list[str]]:
        names = [*filter(self._has, SHOWN_COLUMNS)]
        return [names] + [[cell(found, name) for name in names] for found in self[:SHOWN_ROWS]]

    def _count(self) -> str:
        cut = f", of which the first {SHOWN_ROWS} are shown" * (len(self) > SHOWN_ROWS)
        return f"{len(self):,} alignment{'s' * (len(self) != 1)}{cut}"

    def __repr__(self) -> str:
        rows = self._shown() if self else []
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join([*("  ".join(map(str.rjust, row, widths)) for row in rows), self._count()])

    def _repr_html_(self) -> str:
        rows = "".join(
            "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>"
            for tag, row in zip(["th", *["td"] * SHOWN_ROWS], self._shown(), strict=False)
        )
        return f"<table>{rows}</table><p>{self._count()}</p>"


def cell(found: Alignment, column: str) -> str:
    value = getattr(found, column, None)
    return "" if value is None else format(value, SHOWN_FORMATS.get(column, ""))
