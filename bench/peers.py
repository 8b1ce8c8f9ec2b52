"""Other programs from PATH, each timed as a whole process beside antidiag doing the same job."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .benchmark import Benchmark, Task
from .programs import Process, find_program, time_process
from .rows import Result, Row, figure, megabytes
from .workloads import WORKLOADS


@dataclass(frozen=True)
class Peer:
    program: str
    workload: str
    gpu: bool
    cigar: bool
    run: Callable[[Benchmark, Path, Path], tuple[Process, float]]  # and the sum of its scores


def top_ten_sum(hits: Iterable[tuple[str, float]]) -> float:
    scores = defaultdict(list)
    for query, score in hits:
        scores[query].append(score)
    return sum(sum(sorted(found)[-10:]) for found in scores.values())


def ssearch(bench: Benchmark, queries: Path, targets: Path) -> tuple[Process, float]:
    """It is given antidiag's own BLOSUM62, since its built-in one scores B, Z and X otherwise."""
    matrix = bench.scratch / "BLOSUM62"
    show = ["antidiag", "matrix", "--show=substitution", "--matrix=BLOSUM62"]
    time_process(show, bench.scratch).output.rename(matrix)
    options = ["-q", "-p", "-T", 1, "-s", matrix, "-f", -11, "-g", -1, "-z", -1, "-b", 10, "-d", 0]
    process = time_process(["ssearch36", *options, queries, targets], bench.scratch)
    tables = process.output.read_text().split("The best scores are:")
    return process, top_ten_sum(
        (str(query), float(score))
        for query, table in enumerate(tables)
        for score in re.findall(r"\( *\d+\) +(\d+)$", table, re.M)
    )


def cudasw(bench: Benchmark, queries: Path, targets: Path) -> tuple[Process, float]:
    """Building its database is not timed. Its scores differ, as it always charges 10 + k."""
    database, table = bench.scratch / "cudasw", bench.scratch / "cudasw.tsv"
    time_process(["cudasw4-makedb", targets, database], bench.scratch)
    options = ["--query", queries, "--db", database, "--top", 10, "--dpx", "--tsv", "--of", table]
    process = time_process(["cudasw4-align", *options], bench.scratch)
    header, *lines = (line.split("\t") for line in table.read_text().splitlines())
    score = header.index("Result score")
    return process, top_ten_sum((line[0], float(line[score])) for line in lines)


def gasal(bench: Benchmark, queries: Path, targets: Path) -> tuple[Process, float]:
    options = ["-y", "local", "-t", "-p", "-a", 1, "-b", 4, "-q", 6, "-r", 1]
    process = time_process(["gasal2", *options, queries, targets], bench.scratch)
    return process, sum(map(float, re.findall(r"\bscore=(\d+)", process.output.read_text())))


def wfa_gpu(max_cost: int, bench: Benchmark, queries: Path, targets: Path) -> tuple[Process, float]:
    """Exact, in one batch. A pair that costs more than the limit goes to its CPU code."""
    table = bench.scratch / "wfa-gpu.tsv"
    options = ["-Q", queries, "-T", targets, "-g", "4,6,2", "-x", "-e", max_cost, "-o", table]
    process = time_process(["wfa.affine.gpu", *options], bench.scratch)
    return process, sum(float(line.split()[0]) for line in table.read_text().splitlines())


def cudalign(bench: Benchmark, query: Path, target: Path) -> tuple[Process, float]:
    """Its scoring is fixed, and is that of the workload. It saves rows in memory to trace from."""
    folder = bench.scratch / "cudalign"
    options = ["--clear", f"--work-dir={folder}", "--verbose=0", "--ram-size=2G"]
    process = time_process(["cudalign", *options, query, target], bench.scratch)
    alignment = (folder / "alignment.00.txt").read_text()
    return process, sum(map(float, re.findall(r"Total Score: +(\d+)", alignment)))


PEERS = [
    Peer("ssearch36", "proteins", gpu=False, cigar=False, run=ssearch),
    Peer("cudasw4-align", "proteins-x25", gpu=True, cigar=False, run=cudasw),
    Peer("cudalign", "genomes", gpu=True, cigar=True, run=cudalign),
    Peer("gasal2", "short-pairs", gpu=True, cigar=True, run=gasal),
    Peer("wfa.affine.gpu", "hifi-pairs", gpu=True, cigar=True, run=partial(wfa_gpu, 700)),
    Peer("wfa.affine.gpu", "ont-pairs", gpu=True, cigar=True, run=partial(wfa_gpu, 3200)),
]


def run(peer: Peer, bench: Benchmark) -> Result:
    find_program(peer.program)
    workload = WORKLOADS[peer.workload]
    task = Task(workload, peer.cigar, search=workload.shape.protein, share=bench.share)
    expected = bench.known_answer(task) or bench.measure(task, {"gpu": peer.gpu}).answer
    options = ["--device=auto"] if peer.gpu else ["--device=cpu", "--threads=1"]
    ours = bench.whole(task, options, expected)
    runs = [peer.run(bench, *bench.files(task)) for _ in range(bench.repeat)]
    theirs, score_sum = sorted(runs, key=lambda run: run[0].wall)[len(runs) // 2]
    seconds = [process.wall if peer.gpu else process.cpu for process in (ours, theirs)]
    details = (
        f"{figure(seconds[0])} s and {megabytes(ours.peak)} against "
        f"{figure(seconds[1])} s and {megabytes(theirs.peak)}"
    )
    if score_sum != expected.score_sum:
        details += (
            f"; ITS SCORES DIFFER: they sum to {score_sum:,.0f}, not {expected.score_sum:,.0f}"
        )
    return Result(seconds[1] / seconds[0], "times", details)


def rows() -> list[Row]:
    return [
        Row(f"peers/{peer.program}/{peer.workload}", partial(run, peer), peer.gpu, not peer.gpu)
        for peer in PEERS
    ]
