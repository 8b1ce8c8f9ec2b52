"""The search for cliffs: seeded cases, each of which should be about as fast as its neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from .benchmark import Benchmark, Task
from .programs import SkippedError
from .rows import Result, Row, figure
from .workloads import Fields, Shape, Workload, pairs

LENGTHS = [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000]
VARIED_LENGTHS = [100, 1000, 100_000]
LOPSIDED_LENGTHS = [30, 300, 3000]
LONG = 3_000_000

GPU_CELLS = 2e10  # for each case: a few milliseconds on a large card
THREAD_CELLS = 1e9
MAX_PAIRS = 500_000
MAX_OVERRUN = 600  # a single pair may be this many times a case's usual cells


@dataclass(frozen=True)
class Case:
    name: str
    shape: Shape  # of one pair; the counts are raised to fill the device
    neighbours: list[str]
    scoring: Fields
    cigar: bool = False

    def filled(self, cells: float) -> Shape:
        shape = self.shape
        count = min(max(round(cells / shape.query_length / shape.target_length), 1), MAX_PAIRS)
        if shape.paired:
            return replace(shape, queries=count, targets=count)
        if shape.query_length < shape.target_length:
            return replace(shape, queries=count)
        return replace(shape, targets=count)


def series(name: str, shapes: dict[int, Shape], cigar: bool = False) -> Iterator[Case]:
    """Cases by length, each the neighbour of the next."""
    names = [f"{name}/{length}" for length in shapes]
    for at, shape in enumerate(shapes.values()):
        yield Case(names[at], shape, names[:at][-1:] + names[at + 1 : at + 2], {}, cigar)


def variants(length: int) -> Iterator[Case]:
    """Cases that differ in one way from plain pairs of this length."""
    plain = pairs(1, length, length)
    changes: dict[str, tuple[Shape, Fields]] = {
        "global": (plain, {"mode": "global"}),
        "glocal": (plain, {"mode": "glocal"}),
        "water": (plain, {"preset": "water"}),
        "with-n": (replace(plain, unknown=0.01), {}),
        "ragged": (replace(plain, spread=0.7), {}),
        "protein": (replace(plain, protein=True, divergence=0.3), {}),
        "one-query": (replace(plain, paired=False), {}),
    }
    for name, (shape, scoring) in changes.items():
        yield Case(f"{name}/{length}", shape, [f"score/{length}"], scoring)


def cases() -> Iterator[Case]:
    yield from series("score", {n: pairs(1, n, n) for n in LENGTHS})
    yield from series("cigar", {n: pairs(1, n, n) for n in LENGTHS[:-1]}, cigar=True)
    for length in VARIED_LENGTHS:
        yield from variants(length)
    for length in LOPSIDED_LENGTHS:
        square = [f"score/{length}"]
        yield Case(f"long-target/{length}", Shape(1, length, 1, LONG), square, {})
        yield Case(f"long-query/{length}", Shape(1, LONG, 1, length), square, {})


def run(case: Case, gpu: bool, bench: Benchmark) -> Result:
    cells = (GPU_CELLS if gpu else THREAD_CELLS * bench.threads) * bench.share
    if case.shape.query_length * case.shape.target_length > MAX_OVERRUN * cells:
        raise SkippedError("one pair would take too long")
    task = Task(Workload("sweep", case.filled(cells), case.scoring), case.cigar)
    timing = bench.measure(
        task, {"gpu": gpu, "threads": bench.threads, "max_runs": 3, "seconds": 0.15}
    )
    shape = task.workload.shape
    details = f"{max(shape.queries, shape.targets):,} pairs, call {figure(timing.wall * 1e3)} ms"
    speed = timing.gcups(timing.kernel if gpu else timing.wall)
    return Result(speed, "GCUPS", f"{details}, {timing.check}")


def cliffs(results: dict[str, Result]) -> Iterator[str]:
    """Names each case that ran at under half the speed of all its neighbours."""
    for prefix in ("sweep/gpu/", "sweep/cpu/"):
        speeds = {name.removeprefix(prefix): result.value for name, result in results.items()}
        for case in cases():
            around = [speeds[name] for name in case.neighbours if name in speeds]
            if around and case.name in speeds and speeds[case.name] < min(around) / 2:
                share = speeds[case.name] / min(around)
                yield f"{prefix}{case.name} runs at {share:.0%} of its slowest neighbour"


def rows() -> list[Row]:
    return [
        Row(f"sweep/{device}/{case.name}", partial(run, case, device == "gpu"), device == "gpu")
        for device in ("gpu", "cpu")
        for case in cases()
    ]
