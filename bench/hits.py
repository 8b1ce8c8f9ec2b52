"""Several alignments of a pair, as whole processes: primers' sites, and a genome in pieces."""

import csv
import random
import re
from functools import partial
from itertools import pairwise
from pathlib import Path

from .benchmark import Benchmark, Task, read_sequences
from .programs import FailedError
from .rows import Bar, Result, Row, figure, megabytes
from .workloads import WORKLOADS

PRIMERS, PRIMER_LENGTHS, DIFFERENCES = 96, (18, 25), 3
SPLIT_THRESHOLD = 100
COMPLEMENT = str.maketrans("ACGT", "TGCA")

Table = list[dict[str, str]]


def read_table(path: Path) -> Table:
    csv.field_size_limit(1 << 30)
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def require(truth: bool, what: str) -> None:
    if not truth:
        raise FailedError(f"wrong answer: {what}")


def reverse(bases: str) -> str:
    return bases[::-1].translate(COMPLEMENT)


def span(row: dict[str, str], side: str) -> slice:
    return slice(int(row[f"{side}_start"]) - 1, int(row[f"{side}_end"]))


def check_row(row: dict[str, str], query: str, target: str, scores: tuple[int, ...]) -> None:
    """The CIGAR is true of the letters, and adds up to the score."""
    match, mismatch, gap_open, gap_extend = scores
    query, target = query[span(row, "query")], target[span(row, "target")]
    if row["strand"] == "-":
        query = reverse(query)
    score = i = j = 0
    for digits, op in re.findall(r"(\d+)(\D)", row["cigar"]):
        length = int(digits)
        if op == "=":
            require(query[i : i + length] == target[j : j + length], "a match of unlike letters")
        gap = -gap_open - gap_extend * length
        score += {"=": match * length, "X": -mismatch * length}.get(op, gap)
        i, j = i + length * (op != "D"), j + length * (op != "I")
    found = (float(row["score"]), len(query), len(target))
    require((score, i, j) == found, f"a CIGAR of {row['query']} does not add up")


def primers(bench: Benchmark) -> Result:
    """The primers are seeded stretches of the genome, so each has a site that must be found."""
    genome_file = bench.files(Task(WORKLOADS["genomes"]))[0]
    genome = read_sequences(genome_file)[0]
    genome = genome[: int(len(genome) * bench.share)]
    rng = random.Random(1)
    starts = rng.sample(range(len(genome) - PRIMER_LENGTHS[1]), PRIMERS)
    oligos = [genome[start : start + rng.randint(*PRIMER_LENGTHS)] for start in starts]
    files = bench.write("primers", oligos), bench.write("genome", [genome])
    command = ["align", "--device=cpu", "--threads=1", "--strand=both", *files]

    def check(exact_sites: int, path: Path) -> None:
        found = read_table(path)
        for row in found:
            check_row(row, oligos[int(row["query"])], genome, (0, 1, 0, 1))
            require(float(row["score"]) >= -DIFFERENCES, "a site with too many differences")
        exact = sum(float(row["score"]) == 0 for row in found)
        require(exact == exact_sites, f"{exact} exact sites, not {exact_sites}")

    copies = sum(genome.count(oligo) + genome.count(reverse(oligo)) for oligo in oligos)
    best = bench.run_program([*command, "--preset=edit", "--mode=glocal"], partial(check, PRIMERS))
    every = bench.run_program(
        [*command, f"--max-differences={DIFFERENCES}"], partial(check, copies)
    )
    details = (
        f"{len(read_table(bench.output)):,} sites in {figure(every.cpu)} s against "
        f"{figure(best.cpu)} s for the best of each, CIGAR"
    )
    return Result(every.cpu / best.cpu, "as long", details, Bar(1.5))


def split(bench: Benchmark) -> Result:
    task = Task(WORKLOADS["genomes"], share=bench.share)
    files = bench.files(task)
    query, target = (read_sequences(path)[0] for path in files)

    def check(path: Path) -> None:
        found = read_table(path)
        require(bool(found), "no alignment")
        for row in found:
            check_row(row, query, target, (2, 3, 5, 2))
            require(float(row["score"]) >= SPLIT_THRESHOLD, "a score below the threshold")
        spans = [span(row, "query") for row in found]
        require(all(a.stop <= b.start for a, b in pairwise(spans)), "alignments overlap")

    options = ["--device=gpu", "--split", f"--min-score={SPLIT_THRESHOLD}"]
    process = bench.run_program(["align", *options, *files], check)
    found = read_table(bench.output)
    covered = sum(len(query[span(row, "query")]) for row in found)
    matches, *others = (
        sum(int(row[name]) for row in found) for name in ("matches", "mismatches", "gap_letters")
    )
    details = (
        f"{len(found)} alignments, {sum(row['strand'] == '-' for row in found)} reversed, cover "
        f"{covered / len(query):.1%} at {matches / (matches + sum(others)):.1%} identity; "
        f"host {megabytes(process.peak)}, CIGAR"
    )
    return Result(process.wall, "s", details, Bar(3, 1.3) if bench.share == 1 else None)


def rows() -> list[Row]:
    return [
        Row("hits/primers", primers, one_thread=True),
        Row("hits/split", split, needs_gpu=True),
    ]
