"""Ten times the input under one memory budget: time should follow the cells, and memory not."""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

from .benchmark import Benchmark, Task
from .rows import Result, Row, figure, megabytes
from .workloads import WORKLOADS, Fields

BUDGET = 256 << 20

# What grows, the workload whose seeded shape it starts from, and the fields that grow.
TABLE = [
    ("reads", "short-pairs", ("queries", "targets")),
    ("database", "proteins", ("targets",)),
    ("length", "plasmids", ("query_length", "target_length")),
]


def run(name: str, grown: tuple[str, ...], device: str, bench: Benchmark) -> Result:
    usual = WORKLOADS[name]
    fields: Fields = {"gpu": device == "gpu", "prune": True, "max_memory": BUDGET}
    options = [f"--device={device}", f"--max-memory={BUDGET}"]
    costs, details = [], []
    for factor in (bench.share, 10 * bench.share):
        sizes: dict[str, Any] = {key: ceil(getattr(usual.shape, key) * factor) for key in grown}
        workload = replace(usual, name="scaling", shape=replace(usual.shape, **sizes))
        task = Task(workload, cigar=True, search=usual.shape.protein)
        timing = bench.measure(task, fields)
        process = bench.whole(task, options, timing.answer)
        costs.append(process.wall / timing.cells)
        card = f", card {megabytes(timing.device_peak)}" * (device == "gpu")
        details.append(
            f"{timing.cells:.2g} cells in {figure(process.wall)} s, "
            f"host {megabytes(process.peak)}{card}"
        )
    return Result(costs[1] / costs[0], "times", "the time a cell: " + "; ".join(details))


def rows() -> list[Row]:
    return [
        Row(f"scaling/{device}/{what}", partial(run, name, grown, device), device == "gpu")
        for device in ("gpu", "cpu")
        for what, name, grown in TABLE
    ]
