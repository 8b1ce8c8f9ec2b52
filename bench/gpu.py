"""The GPU table: the time of the kernels, of a library call, and of the whole program."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from .benchmark import Benchmark, Task, Timing, read_sequences
from .programs import FailedError, Process, time_process
from .rows import Bar, Result, Row, figure, megabytes, milliseconds
from .workloads import GLOBAL, WORKLOADS, Answer, Fields, Workload

WARM: Fields = {"gpu": True, "min_runs": 2, "max_runs": 8, "seconds": 0.3}
MATRIX_SAMPLE = 40  # sequences whose identities are computed again

Measure = Callable[[Benchmark, Task], tuple[float, str]]


def shares(timing: Timing) -> str:
    filled, ruled_out = timing.filled_cells / timing.cells, timing.ruled_out_cells / timing.cells
    return f"{filled:.1%} of cells filled" + (f", {ruled_out:.1%} ruled out" if ruled_out else "")


def kernel_time(unit: str, bench: Benchmark, task: Task, prune: bool = False) -> tuple[float, str]:
    timing = bench.measure(task, WARM | {"prune": prune})
    figures = {"ms": timing.kernel * 1e3, "GCUPS": timing.gcups(timing.kernel)}
    value = figures.pop(unit)
    if prune:
        details = [shares(timing)]
    else:
        details = [f"{figure(other)} {name}" for name, other in figures.items()]
    details += [f"call {milliseconds(timing.wall)}", f"card {megabytes(timing.device_peak)}"]
    return value, ", ".join([*details, timing.check])


def call_time(bench: Benchmark, task: Task, hold: bool = False) -> tuple[float, str]:
    timing = bench.measure(task, WARM | {"prune": True, "hold": hold, "min_runs": 4})
    details = (
        f"kernels {milliseconds(timing.kernel)}, {shares(timing)}, "
        f"card {megabytes(timing.device_peak)}, {timing.check}"
    )
    return timing.wall * 1e3, details


def describe(process: Process, check: str) -> tuple[float, str]:
    return process.wall, f"CPU {figure(process.cpu)} s, host {megabytes(process.peak)}, {check}"


def whole_time(bench: Benchmark, task: Task, device: str = "gpu") -> tuple[float, str]:
    known = bench.known_answer(task)
    expected = known or bench.measure(task, {"gpu": True, "prune": True}).answer
    process = bench.whole(task, [f"--device={device}"], expected)
    return describe(process, "known answer" if known else "as the library")


def read_matrix(path: Path) -> list[list[str]]:
    return [line.split("\t")[1:] for line in path.read_text().splitlines()[1:]]


def identity_matrix_time(bench: Benchmark, task: Task) -> tuple[float, str]:
    """A sample of the sequences must give the same table on the CPU."""
    source = bench.files(task)[0]
    sequences = read_sequences(source)
    picks = sorted(
        random.Random(1).sample(range(len(sequences)), min(len(sequences), MATRIX_SAMPLE))
    )
    command = ["align", "--all-vs-all", "--format=identity-matrix"]
    sample = bench.write("sample", [sequences[i] for i in picks])
    on_cpu = ["antidiag", *command, "--device=cpu", "--no-pruning", sample]
    expected = read_matrix(time_process(on_cpu, bench.scratch).output)

    def check(path: Path) -> None:
        lines = path.read_text().splitlines()[1:]
        found = [lines[i].split("\t")[1:] for i in picks]
        if [[row[j] for j in picks] for row in found] != expected:
            raise FailedError("wrong answer: the identities are not those of the CPU")

    return describe(bench.run_program([*command, "--device=gpu", source], check), "as the CPU")


# How each kind of row is measured, its unit, and whether it asks for CIGARs.
KINDS: dict[str, tuple[Measure, str, bool]] = {
    "score": (partial(kernel_time, "GCUPS"), "GCUPS", False),
    "cigar": (partial(kernel_time, "GCUPS"), "GCUPS", True),
    "score-ms": (partial(kernel_time, "ms"), "ms", False),
    "cigar-ms": (partial(kernel_time, "ms"), "ms", True),
    "pruned": (partial(kernel_time, "ms", prune=True), "ms", True),
    "score-call": (call_time, "ms", False),
    "cigar-call": (call_time, "ms", True),
    "held": (partial(call_time, hold=True), "ms", True),
    "whole": (whole_time, "s", True),
    "whole-auto": (partial(whole_time, device="auto"), "s", True),
    "whole-scores": (whole_time, "s", False),
    "identity-matrix": (identity_matrix_time, "s", True),
}


def one_query(length: int, top_ten: int) -> Workload:
    database = WORKLOADS["proteins-x25"]
    shape = replace(database.shape, queries=1, query_length=length)
    return replace(database, shape=shape, query_length=length, top_ten=Answer(top_ten))


VARIANTS = WORKLOADS | {
    "proteins-x25-144": one_query(144, 640),
    "proteins-x25-657": one_query(657, 4_470),
    "strains-global": WORKLOADS["strains"].under(GLOBAL, WORKLOADS["strains"].answer),
    "kb-pairs-global": WORKLOADS["kb-pairs"].under(GLOBAL, Answer(70_482_038)),
    "all-proteins-global": WORKLOADS["all-proteins"].under(GLOBAL, Answer(-4_791_574_800)),
}

# Workload, kind, bar, and the best figure that a peer reached on an H100.
TABLE = [
    ("mito", "score-ms", Bar(2, 1), "MASA-CUDAlign 15.6"),
    ("mito", "cigar-ms", None, ""),
    ("plasmids", "score-ms", Bar(35, 16), "MASA-CUDAlign 161"),
    ("genomes", "score", Bar(3000, 5000), "MASA-CUDAlign 922"),
    ("genomes", "pruned", None, ""),
    ("genomes", "whole", Bar(2.3), "MASA-CUDAlign 14.0"),
    ("strains-global", "cigar-call", Bar(500, 150), ""),
    ("proteins", "score", Bar(3500), "CUDASW++4.0 1,049"),
    ("proteins-x25", "score", Bar(5000, 6500), "CUDASW++4.0 4,094"),
    ("proteins-x25-144", "held", Bar(12, 7), ""),
    ("proteins-x25-657", "held", Bar(35, 27), ""),
    ("proteins-x25", "whole", Bar(2.8), "CUDASW++4.0 3.1, scores only"),
    ("all-proteins-global", "score", Bar(5500, 8000), ""),
    ("all-proteins", "whole-scores", Bar(1.5, 0.9), ""),
    ("all-proteins", "identity-matrix", Bar(3, 1.5), ""),
    ("short-pairs", "score", Bar(3600, 5000), "gpu-tRNA-mapper 2,398"),
    ("short-pairs", "cigar", Bar(1300, 2500), "GASAL2 631"),
    ("short-pairs", "score-call", Bar(50, 25), ""),
    ("short-pairs", "cigar-call", Bar(70, 35), ""),
    ("short-pairs", "whole", Bar(1.2), "GASAL2 3.8"),
    ("kb-pairs", "score", Bar(4000, 5500), "gpu-tRNA-mapper 2,508"),
    ("kb-pairs", "cigar", Bar(1500, 3500), "GASAL2 434"),
    ("kb-pairs", "score-call", Bar(32, 22), ""),
    ("kb-pairs", "cigar-call", Bar(62, 35), ""),
    ("kb-pairs-global", "score", Bar(6200, 8000), ""),
    ("illumina", "score", None, ""),
    ("illumina", "cigar", None, ""),
    ("nanopore", "score", Bar(3800, 5000), ""),
    ("nanopore", "cigar", Bar(2200, 3500), ""),
    ("hifi-pairs", "whole-auto", Bar(0.45, 0.25), "WFA-GPU 0.94"),
    ("ont-pairs", "whole-auto", Bar(0.65, 0.4), "WFA-GPU 0.87"),
]


def run(name: str, kind: str, bar: Bar | None, peer: str, bench: Benchmark) -> Result:
    workload = VARIANTS[name]
    measure, unit, cigar = KINDS[kind]
    search = workload.top_ten is not None
    value, details = measure(bench, Task(workload, cigar, search, bench.share))
    if bench.share < 1 and unit != "GCUPS":  # a part of the work would always beat these times
        bar, peer = None, ""
    return Result(value, unit, f"{details}; {peer}" if peer else details, bar)


def companions(bench: Benchmark) -> Result:
    """That program checks its own answers and prints its own rows."""
    process = time_process(["bench-companions"], bench.scratch)
    return Result(process.wall, "s", "for these rows:\n" + process.output.read_text().rstrip())


def rows() -> list[Row]:
    table = [
        Row(f"gpu/{row[0]}/{row[1].removesuffix('-ms')}", partial(run, *row), needs_gpu=True)
        for row in TABLE
    ]
    return [*table, Row("companions", companions, needs_gpu=True)]
