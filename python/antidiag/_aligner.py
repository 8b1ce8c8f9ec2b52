"""The aligner and its calls, which only carry arguments to the library."""

from __future__ import annotations

import warnings
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from ._alignment import Alignment
from ._alignments import Alignments
from ._machine import Machine, Usage
from ._native import call
from ._progress import Report, reporter
from ._sequences import (
    ManySequences,
    OneSequence,
    is_one_sequence,
    items_of,
    letters_of,
    name_of,
    refuse_file_names,
    sequence_list,
)
from ._settings import DEFAULTS, CallOptions, Options, Settings
from ._variants import Variant, Variants, qualities_of

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Unpack


class Aligner:
    """A way to score and a place to run. Make one and keep it: it holds threads and a GPU.

    The keywords are the program's options with `_`. Each call takes all but the last group too,
    for that call alone.

    scoring   preset, mode, free_ends, match, mismatch, matrix, gap_open, gap_extend, alphabet,
              genetic_code, wildcards, composition. A gap of k letters costs gap_open + k *
              gap_extend. The default is a local alignment with BLAST's scores, for the alphabet of
              the letters. DNA against protein is translated in six frames.
    what      strand, circular, linear, score_only, all_hits, split, max_drop, identity_of
    sites     max_differences, max_mismatches, pam
    filters   min_score, max_evalue, min_identity, min_coverage, min_target_coverage
    search    top, mapping_quality
    where     device ("auto", "cpu", "gpu" or "gpu:0,1"), threads, max_memory, simd, no_pruning

    A sequence is str, bytes, or Biopython's Seq or SeqRecord, and a list of them is any iterable.
    A call's `progress` is a tqdm bar, or a function of the share that is done.

    An aligner pickles and survives a fork. Threads may share it, and their calls take turns.
    """

    def __init__(
        self,
        *,
        device: str = "auto",
        threads: int | None = None,
        max_memory: int | str | None = None,
        simd: str | None = None,
        no_pruning: bool = False,
        **options: Unpack[Options],
    ) -> None:
        machine = Machine(device, threads, max_memory, simd, no_pruning)
        self.__setstate__((machine, DEFAULTS.changed(options)))

    def __getstate__(self) -> tuple[Machine, Settings]:
        return self._machine, self._settings

    def __setstate__(self, state: tuple[Machine, Settings]) -> None:
        # A missing GPU is raised by the first call instead. An exception here would kill a worker
        # of a multiprocessing pool as it unpickles its task, and the pool would wait for ever.
        self._machine, self._settings = state
        self._context = self._machine.open()

    def __repr__(self) -> str:
        given = [*sorted(self._settings.options.items())]
        given += [item for item in self._machine._asdict().items() if item[1] and item[1] != "auto"]
        words = (f"{name}={value!r}" for name, value in given if name != "matrix_text")
        return f"Aligner({', '.join(words)})"

    @property
    def usage(self) -> Usage:
        """The engine, cells and seconds so far."""
        return Usage(*self._context.usage())

    def align(
        self, query: OneSequence, target: OneSequence, **options: Unpack[CallOptions]
    ) -> Alignment:
        """The best alignment of one pair."""
        # The usual case is spelled out: on a short pair, each further Python call would show.
        settings, report = self._settings, None
        if options or settings.selecting:
            settings, report = self._for_task("align", options)
        ours = query if type(query) is str else letters_of(query)
        theirs = target if type(target) is str else letters_of(target)
        try:
            found: Alignment = call("align", self._context, settings, ours, theirs, report, None)
        except ValueError:
            refuse_file_names(query, target)
            raise
        return found

    def score(
        self, query: OneSequence, target: OneSequence, **options: Unpack[CallOptions]
    ) -> float:
        """The best score of one pair, which needs no traceback."""
        return float(self._call("score", letters_of(query), letters_of(target), options))

    def align_pairs(
        self, queries: ManySequences, targets: ManySequences, **options: Unpack[CallOptions]
    ) -> Alignments:
        """Query i with target i, or each with a single sequence that stands for the other list.

        Pairs that fail a filter are left out; `.query` and `.target` tell the rest apart.
        """
        single = is_one_sequence(queries) or is_one_sequence(targets)
        return self._align("product" if single else "paired", queries, targets, options)

    def all_vs_all(self, sequences: ManySequences, **options: Unpack[CallOptions]) -> Alignments:
        """Each pair of the list once, with the earlier sequence as the query."""
        listed = sequence_list(sequences)
        return self._align("all-vs-all", listed, listed, options)

    def all_hits(
        self, query: ManySequences, target: ManySequences, **options: Unpack[CallOptions]
    ) -> Alignments:
        """Every place in the target that passes the filters, or by default is no chance hit.

        Given lists, every query meets every target. DNA is tried on both strands.
        """
        return self._align("product", query, target, {**options, "all_hits": True})

    def split(
        self, query: ManySequences, target: ManySequences, **options: Unpack[CallOptions]
    ) -> Alignments:
        """The query in pieces that are each at their best place, as across an inversion.

        Given lists, every query meets every target. DNA is tried on both strands.
        """
        return self._align("product", query, target, {**options, "split": True})

    def variants(
        self,
        queries: ManySequences,
        reference: ManySequences,
        *,
        paired: bool = False,
        **options: Unpack[CallOptions],
    ) -> Variants:
        """The variants of each query against the reference, which may be several sequences.

        A SeqRecord's qualities and topology are used. With `paired`, query i has only target i.
        """
        given = list(items_of(queries))
        ours = sequence_list(queries if is_one_sequence(queries) else given)
        theirs = sequence_list(reference)
        marks = sequence_list(map(qualities_of, given))
        task = "paired variants" if paired else "variants"
        placed = self._call(task, ours, theirs, options, marks)
        if untold := [(-count, at, line) for at, (count, line, _) in enumerate(placed) if line]:
            _, at, line = min(untold)
            share = f"{len(untold)} of {len(placed)} queries"
            warnings.warn(
                f"variants do not tell all of {share}: in query {at + 1}, {line}", stacklevel=2
            )
        found = (
            Variant._make((*fields, name_of(ours[at]), name_of(theirs[fields[0]])))
            for at, (*_, records) in enumerate(placed)
            for fields in records
        )
        return Variants(sorted(found, key=lambda record: record[:2]))

    def score_matrix(
        self, queries: ManySequences, targets: ManySequences, **options: Unpack[CallOptions]
    ) -> NDArray[numpy.float64]:
        """The score of every pair, with a row for each query."""
        import numpy

        rows = sequence_list(queries)
        columns = rows if targets is queries else sequence_list(targets)
        scores = self._call("scores", rows, columns, options)
        return numpy.frombuffer(scores).reshape(len(rows), len(columns))

    def database(self, targets: ManySequences) -> Database:
        """Encodes targets once for many searches, and keeps them on the GPU if they fit."""
        return Database(self, targets, _encoded=True)

    def search(
        self,
        query: ManySequences,
        database: Database | ManySequences,
        **options: Unpack[CallOptions],
    ) -> Alignments:
        """The best `top` targets (10, or "all") of a query, or of each in a list, best first.

        Chance hits are left out unless `max_evalue` is inf. With a filter and no `top`, all that
        passes is listed, and for DNA every place. A hit's `.target` is its index, and under
        `mapping_quality` it has `.mapq`. DNA is tried on both strands.
        """
        if not isinstance(database, Database):
            return self._align("search", query, database, options)
        settings, report = self._for_task("search", options)
        owner, lists = database._aligner, (sequence_list(query), database._targets)
        if settings.scoring() != owner._settings.scoring():
            raise ValueError("the database was made for another scoring")
        return Alignments(call("search", owner._context, settings, *lists, report, database._held))

    def dump(
        self,
        query: OneSequence,
        target: OneSequence,
        show: Literal["h", "e", "f", "trace", "diagonal"] = "h",
        *,
        rows: range | None = None,
        columns: range | None = None,
        **options: Unpack[CallOptions],
    ) -> NDArray[numpy.float64]:
        """The scoring matrix: rows are query letters, and row and column 0 are the border.

        `rows` and `columns` choose a rectangle. With a step, each value is a block's maximum.
        """
        import numpy

        pair = letters_of(query), letters_of(target)
        rows = range(len(pair[0]) + 1) if rows is None else rows
        columns = range(len(pair[1]) + 1) if columns is None else columns
        values = self._call("dump", *pair, options, (show, bounds_of(rows), bounds_of(columns)))
        return numpy.frombuffer(values).reshape(len(rows), len(columns))

    def _for_task(self, task: str, options: CallOptions) -> tuple[Settings, Report | None]:
        """An aligner may hold an option for only some calls, but a call must use what it gets."""
        report = reporter(options.pop("progress", None))
        for name in ("top", "mapping_quality") if options and task != "search" else ():
            if options.get(name) is not None:
                raise ValueError(f"{name} applies only to a search")
        settings = self._settings.changed(options) if options else self._settings
        given = settings.options
        held = "max_drop" in given and "max_drop" not in options
        if held and not {"all_hits", "split"} & given.keys():
            settings = settings.changed({"max_drop": None})
        if settings.selecting and task in ("align", "score", "scores", "dump"):
            raise ValueError(
                f"this call gives exactly one result for a pair, so it takes no "
                f"{settings.selecting[0]}: use align_pairs, all_hits, split or search"
            )
        if task == "dump" and (given.get("strand", "forward") != "forward" or "circular" in given):
            raise ValueError("a scoring matrix is that of the forward strand and a linear target")
        return settings, report

    def _call(
        self, task: str, queries: Any, targets: Any, options: CallOptions, extra: object = None
    ) -> Any:
        settings, report = self._for_task(task, options)
        return call(task, self._context, settings, queries, targets, report, extra)

    def _align(self, task: str, queries: Any, targets: Any, options: CallOptions) -> Alignments:
        return Alignments(self._call(task, sequence_list(queries), sequence_list(targets), options))


def bounds_of(side: range) -> tuple[int, int, int]:
    if not isinstance(side, range):
        raise TypeError(f"rows and columns must be ranges, not {side!r}")
    if not side or side.start < 0 or side.step < 0:
        raise ValueError(f"rows and columns must run upwards from 0 or more, unlike {side}")
    return side.start, side.stop - 1, side.step


class Database:
    """Targets that are ready for `Aligner.search`; `Aligner.database` makes one.

    It is searched on the device of the aligner that made it. After pickling or a fork it is encoded
    again at its first search.
    """

    def __init__(self, aligner: Aligner, targets: ManySequences, _encoded: bool = False) -> None:
        self._aligner = aligner
        self._targets = both = sequence_list(targets)
        self._held = call(
            "database", aligner._context, aligner._settings, both, both, None, _encoded
        )

    def __len__(self) -> int:
        return len(self._targets)

    def __reduce__(self) -> tuple[Any, ...]:
        return Database, (self._aligner, [self._targets[at] for at in range(len(self))])

    def __repr__(self) -> str:
        return f"<Database of {len(self):,} sequences for {self._aligner!r}>"


@lru_cache(maxsize=4)
def shared_aligner(device: str, threads: int | None) -> Aligner:
    return Aligner(device=device, threads=threads)


def align(
    query: OneSequence,
    target: OneSequence,
    *,
    device: str = "auto",
    threads: int | None = None,
    **options: Unpack[CallOptions],
) -> Alignment:
    """The best alignment of one pair, as by `Aligner(device=..., threads=...).align`."""
    return shared_aligner(device, threads).align(query, target, **options)
