"""The GPU table: kernel time by CUDA events, and whole time from FASTA to the output file."""

from functools import partial

from .benchmark import Benchmark, Task
from .programs import time_process
from .rows import Result, Row, figure, megabytes
from .workloads import WORKLOADS, Fields

WARM: Fields = {"gpu": True, "min_runs": 2, "max_runs": 8, "seconds": 0.3}

# Workload, kind, bar, unit, and the best figure that a peer reached on an H100.
TABLE = [
    ("mito", "score", 2.0, "ms", "MASA-CUDAlign 15.6"),
    ("mito", "cigar", None, "ms", ""),
    ("plasmids", "score", 35, "ms", "MASA-CUDAlign 161"),
    ("genomes", "score", 3000, "GCUPS", "MASA-CUDAlign 922"),
    ("genomes", "pruned", None, "ms", ""),
    ("genomes", "whole", 2.3, "s", "MASA-CUDAlign 23.1"),
    ("proteins", "score", 3500, "GCUPS", "CUDASW++4.0 1,049"),
    ("proteins-x25", "score", 5000, "GCUPS", "CUDASW++4.0 4,094"),
    ("proteins-x25", "whole", 2.8, "s", "CUDASW++4.0 3.1, scores only"),
    ("short-pairs", "score", 3600, "GCUPS", "gpu-tRNA-mapper 2,398"),
    ("short-pairs", "cigar", 1300, "GCUPS", "GASAL2 631"),
    ("short-pairs", "whole", 1.2, "s", "GASAL2 3.8"),
    ("kb-pairs", "score", 4000, "GCUPS", "gpu-tRNA-mapper 2,508"),
    ("kb-pairs", "cigar", 1500, "GCUPS", "GASAL2 434"),
    ("illumina", "score", None, "GCUPS", ""),
    ("illumina", "cigar", None, "GCUPS", ""),
    ("nanopore", "score", None, "GCUPS", ""),
    ("nanopore", "cigar", None, "GCUPS", ""),
]


def kernel_time(bench: Benchmark, task: Task, prune: bool, unit: str) -> tuple[float, str]:
    timing = bench.measure(task, WARM | {"prune": prune})
    figures = {"ms": timing.kernel * 1e3, "GCUPS": timing.gcups(timing.kernel)}
    value = figures.pop(unit)
    if prune:
        details = [f"{timing.pruned_cells / timing.cells:.0%} of cells pruned"]
    else:
        details = [f"{figure(other)} {name}" for name, other in figures.items()]
    details += [f"call {figure(timing.wall * 1e3)} ms", f"card {megabytes(timing.device_peak)}"]
    return value, ", ".join([*details, timing.check])


def whole_time(bench: Benchmark, task: Task) -> tuple[float, str]:
    known = bench.known_answer(task)
    expected = known or bench.measure(task, {"gpu": True, "prune": True}).answer
    process = bench.whole(task, ["--device=gpu"], expected)
    check = "known answer" if known else "as the library"
    return process.wall, f"CPU {figure(process.cpu)} s, host {megabytes(process.peak)}, {check}"


def run(name: str, kind: str, bar: float | None, unit: str, peer: str, bench: Benchmark) -> Result:
    workload = WORKLOADS[name]
    task = Task(workload, cigar=kind != "score", search=workload.shape.protein, share=bench.share)
    if kind == "whole":
        value, details = whole_time(bench, task)
    else:
        value, details = kernel_time(bench, task, kind == "pruned", unit)
    if bench.share < 1 and unit != "GCUPS":  # a part of the work would always beat these times
        bar, peer = None, ""
    return Result(value, unit, f"{details}; {peer}" if peer else details, bar)


def companions(bench: Benchmark) -> Result:
    """That program checks its own answers and prints its own rows."""
    process = time_process(["bench-companions"], bench.scratch)
    return Result(process.wall, "s", "for these rows:\n" + process.output.read_text().rstrip())


def rows() -> list[Row]:
    table = [Row(f"gpu/{row[0]}/{row[1]}", partial(run, *row), needs_gpu=True) for row in TABLE]
    return [*table, Row("companions", companions, needs_gpu=True)]
