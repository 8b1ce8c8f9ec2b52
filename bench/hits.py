"""Several alignments of a pair, as a whole process: a genome in pieces."""

import csv
import re
from itertools import pairwise
from pathlib import Path

from .benchmark import Benchmark, Task, read_sequences
from .programs import FailedError
from .rows import Bar, Result, Row, megabytes
from .workloads import WORKLOADS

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
        Row("hits/split", split, needs_gpu=True),
    ]
