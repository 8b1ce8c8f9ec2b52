"""Searches on a GPU as a user gives them, where a coarse fill rules most pairs out."""

from collections.abc import Callable
from functools import partial

from .benchmark import Benchmark, Task, Timing, expect
from .dna import RESISTANCE, write
from .gpu import VARIANTS, WARM, describe, shares
from .hits import require
from .rows import Bar, Result, Row, milliseconds


def bar_for(bench: Benchmark, bar: Bar) -> Bar | None:
    return bar if bench.share == 1 else None


def search_call(bench: Benchmark, name: str, hold: bool) -> Timing:
    task = Task(VARIANTS[name], cigar=True, search=True, share=bench.share)
    fields = WARM | {"by_default": True, "hold": hold, "min_runs": 4}
    timing = bench.time(task, fields | {"prune": True})
    expect(timing.answer, bench.time(task, fields | {"prune": False, "min_runs": 1}).answer)
    return timing


def kernels(bench: Benchmark) -> Result:
    timing = search_call(bench, "proteins-x25", hold=False)
    details = (
        f"with the bound; call {milliseconds(timing.wall)}, {shares(timing)}, as the full fill"
    )
    return Result(timing.gcups(timing.kernel), "GCUPS", details, Bar(8500, 11000))


def held(name: str, bar: Bar, bench: Benchmark) -> Result:
    timing = search_call(bench, name, hold=True)
    details = f"kernels {milliseconds(timing.kernel)}, {shares(timing)}, as the full fill"
    return Result(timing.wall * 1e3, "ms", details, bar_for(bench, bar))


def whole(bench: Benchmark, words: list[object], bar: Bar) -> Result:
    command = ["search", "--device=gpu", *words]
    process = bench.run_program(command, lambda path: None)
    rows = bench.output.read_bytes()
    bench.run_program(
        [*command, "--no-pruning"], lambda path: require(path.read_bytes() == rows, "other rows")
    )
    seconds, details = describe(process, "as the full fill")
    return Result(seconds, "s", details, bar_for(bench, bar))


def proteins(bench: Benchmark) -> Result:
    task = Task(VARIANTS["proteins-x25"], cigar=True, search=True, share=bench.share)
    return whole(bench, [*bench.files(task)], Bar(1.55, 1.2))


def genes(bench: Benchmark) -> Result:
    files = write(bench, *RESISTANCE.load(bench)[0])
    return whole(bench, ["--min-score=60", *files], Bar(5.5, 3.5))


def rows() -> list[Row]:
    measures: dict[str, Callable[[Benchmark], Result]] = {
        "proteins-x25/kernels": kernels,
        "proteins-x25/whole": proteins,
        "proteins-x25-144/held": partial(held, "proteins-x25-144", Bar(6, 4)),
        "proteins-x25-657/held": partial(held, "proteins-x25-657", Bar(21, 14)),
        "resistance/whole": genes,
    }
    return [Row(f"gpu/default/{name}", run, needs_gpu=True) for name, run in measures.items()]
