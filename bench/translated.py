"""Proteins on the six frames of a genome: one thread beside tblastn, and the GPU."""

import random
from functools import partial
from itertools import product
from math import ceil

from .benchmark import Benchmark
from .dna import (
    GENOME,
    MAKE_DATABASE,
    Inputs,
    Sequences,
    diverged,
    genome,
    run_peer,
    totals,
    write,
)
from .gpu import describe
from .hits import Table, read_table, require, reverse, span
from .programs import Process, find_program
from .rows import Bar, Result, Row, figure

STANDARD_CODE = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
CODONS = dict(zip(map("".join, product("ACGT", repeat=3)), STANDARD_CODE, strict=True))
SEARCH = ["search", "--max-evalue=1e-3", "--columns=+target_aligned"]
TBLASTN = MAKE_DATABASE, "tblastn -evalue 1e-3 -query {q} -db {o} -outfmt 6"
SURE_EVALUE = 1e-5


def translate(bases: str) -> str:
    return "".join(CODONS.get(bases[at : at + 3], "X") for at in range(0, len(bases), 3))


def proteins(count: int, rng: random.Random, share: float) -> Sequences:
    """Each is a distant relative of a stretch of the genome."""
    target = genome(rng, ceil(GENOME * share))
    starts = rng.sample(range(len(target) - 1350), ceil(count * share))
    stretches = (target[start : start + 1350] for start in starts)
    genes = (rng.choice([bases, reverse(bases)]) for bases in stretches)
    return [
        diverged(rng, translate(gene).replace("*", "Q"), 0.3, "ARNDCQEGHILKMFPSTWYV")
        for gene in genes
    ], [target]


# With the rows on the real inputs, and the sum of their scores.
HUNDRED = Inputs("translated", partial(proteins, 100), 0x16419D67), (298, 94_641)
FIVE_HUNDRED = Inputs("translated-500", partial(proteins, 500), 0xCC06D3CC), (2201, 574_721)


def run_checked(
    inputs: Inputs, known: tuple[int, int], where: list[str], bench: Benchmark
) -> tuple[Table, Process, str]:
    (queries, targets), real = inputs.load(bench)
    files, table = write(bench, queries, targets), []
    process = bench.run_program([*SEARCH, *where, *files], lambda p: table.extend(read_table(p)))
    for row in table:
        bases = targets[int(row["target"])][span(row, "target")]
        letters = translate(reverse(bases) if row["strand"] == "-" else bases)
        shown = row["target_aligned"].replace("-", "")
        require("X" in letters or shown == letters, "a row is not of its bases")
    if real:
        require(totals(table) == known, f"{totals(table)} rows and scores, not {known}")
        return table, process, "known answer"
    sample = [row for row in table if row["query"] == "0"]
    words = [*SEARCH, "--device=cpu", "--no-pruning", bench.write("sample", queries[:1]), files[1]]
    bench.run_program(words, lambda p: require(read_table(p) == sample, "not as the full fill"))
    return table, process, "as the full fill"


def is_found(hit: list[str], table: Table) -> bool:
    """Whether a row has half of the bases of a line of BLAST, in the same frame."""
    first, last = sorted(map(int, hit[8:10]))
    pair = [*hit[:2], "+" if first == int(hit[8]) else "-"]
    rows = (row for row in table if [row["query"], row["target"], row["strand"]] == pair)
    return any(
        (first - 1 - own.start) % 3 == 0
        and 2 * (min(last, own.stop) - max(first, own.start)) > last - first
        for own in (span(row, "target") for row in rows)
    )


def on_cpu(bench: Benchmark) -> Result:
    find_program("tblastn")
    table, process, check = run_checked(*HUNDRED, ["--device=cpu", "--threads=1"], bench)
    theirs = run_peer(TBLASTN, bench)
    hits = [line.split("\t") for line in (bench.scratch / "stdout").read_text().splitlines()]
    found = [is_found(hit, table) for hit in hits if float(hit[10]) <= SURE_EVALUE]
    details = (
        f"{len(table):,} rows in {figure(process.cpu)} s against tblastn's {figure(theirs)} s, "
        f"with {sum(found)} of its {len(found)} hits at E <= {SURE_EVALUE}, {check}"
    )
    bar = Bar(0.25, 0.5) if bench.share == 1 else None
    # In the seeded repeats, tblastn sums the scores of pieces that are nothing by themselves.
    enough = sum(found) >= 0.99 * len(found) or check != "known answer"
    return Result(theirs / process.cpu, "times", details, bar, enough)


def on_gpu(bench: Benchmark) -> Result:
    _, process, check = run_checked(*FIVE_HUNDRED, ["--device=gpu"], bench)
    seconds, details = describe(process, check)
    return Result(seconds, "s", details, Bar(1, 0.6) if bench.share == 1 else None)


def rows() -> list[Row]:
    return [
        Row("gpu/translated-500/whole", on_gpu, needs_gpu=True),
        Row("translated", on_cpu, one_thread=True),
    ]
