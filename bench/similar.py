"""Similar sequences on one thread, beside the aligners that are made for them."""

import statistics
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from .benchmark import Benchmark, Task, Timing, expect
from .programs import FailedError, GaveUpError
from .rows import Bar, Result, Row, milliseconds
from .workloads import GLOBAL, WORKLOADS, Answer, Fields, Workload, similar_pairs

ONE_THREAD: Fields = {"threads": 1, "prune": True, "max_runs": 15, "seconds": 0.4}

# The bars in times WFA2-lib's speed, by length and then by percent difference.
GRID: dict[int, dict[float, float]] = {
    150: {0.1: 0.7, 1: 1, 5: 2.5, 15: 8},
    1000: {0.1: 1, 1: 1.5, 5: 2, 15: 8},
    10_000: {0.1: 1.5, 1: 2.5, 5: 5, 15: 14},
    100_000: {0.1: 2, 1: 15, 5: 15, 15: 20},
    1_000_000: {0.1: 3, 1: 100},
}
# Seeded pairs with an edit in 200 letters, whose gaps are of up to 40 letters.
INDEL_LENGTHS = [1000, 10_000, 100_000]


def time_wfa(bench: Benchmark, task: Task) -> Timing:
    """In the faster of its two memory modes."""
    timings = []
    with suppress(GaveUpError):
        timings.append(bench.time(task, ONE_THREAD | {"memory": "high"}, "wfa"))
    timings.append(bench.time(task, ONE_THREAD | {"memory": "ultralow"}, "wfa"))
    expect(timings[0].answer, timings[-1].answer)
    return min(timings, key=lambda timing: timing.cpu)


def beside_peers(
    workload: Workload, bar: Bar | None, bench: Benchmark, cigar: bool = True
) -> Result:
    task = Task(workload, cigar, share=1 if workload.name == "mito" else bench.share)
    ours = bench.time(task, ONE_THREAD)
    peers = [time_wfa(bench, task)]
    if workload.scoring.get("preset") == "edit":
        peers.append(bench.time(task, ONE_THREAD, "edlib"))
    for peer in peers:
        expect(ours.answer, peer.answer)
    if known := bench.known_answer(task):
        expect(ours.answer, known)
    theirs = " and ".join(f"{milliseconds(peer.cpu)} by {peer.engine}" for peer in peers)
    named = {"antidiag": ours} | {peer.engine.split()[0]: peer for peer in peers}
    return Result(
        min(peer.cpu for peer in peers) / ours.cpu,
        "times",
        f"{milliseconds(ours.cpu)} against {theirs}, as the peer",
        bar,
        pair_seconds={name: timing.cpu / peers[0].pairs for name, timing in named.items()},
    )


def local_over_global(workload: Workload, bench: Benchmark) -> Result:
    whole = bench.time(Task(workload.under(GLOBAL), True, share=bench.share), ONE_THREAD)
    local = bench.measure(Task(workload, True, share=bench.share), ONE_THREAD)
    if local.answer.score_sum < whole.answer.score_sum:
        raise FailedError(f"wrong answer: local {local.answer} is below global {whole.answer}")
    details = f"{milliseconds(local.cpu)} against {milliseconds(whole.cpu)} global, {local.check}"
    return Result(local.cpu / whole.cpu, "as long", details, Bar(3, 1.5))


def cells_filled(workload: Workload, bench: Benchmark) -> Result:
    task = Task(workload, cigar=True, share=bench.share)
    timing = bench.measure(task, {"threads": bench.threads, "prune": True})
    details = f"{milliseconds(timing.wall)} by {timing.engine}, {timing.check}"
    bar = Bar(12, 3) if bench.known_answer(task) else None
    return Result(100 * timing.filled_cells / timing.cells, "%", details, bar)


def beside_release(name: str, bench: Benchmark) -> Result:
    task = Task(WORKLOADS[name], cigar=True, share=1 if name == "mito" else bench.share)
    then = bench.time(task, ONE_THREAD, "release")
    now = bench.measure(task, ONE_THREAD)
    expect(now.answer, then.answer)
    details = f"{milliseconds(now.cpu)} against {milliseconds(then.cpu)}, {now.check}"
    return Result(then.cpu / now.cpu, "times", details, Bar(1.2, 2))


def means(results: dict[str, Result]) -> Iterator[tuple[str, Result]]:
    """The row that sums up the grid under `edit`, if all of that was run."""
    names = [f"similar/edit/{length}/{percent:g}" for length in GRID for percent in GRID[length]]
    if all(name in results for name in names):
        mean = statistics.geometric_mean(results[name].value for name in names)
        yield "similar/edit", Result(mean, "times", "the geometric mean", Bar(1.5, 3))


def grid_rows() -> Iterator[Row]:
    for length, bars in GRID.items():
        for percent, bar in bars.items():
            pairs = Workload(f"similar-{length}-{percent:g}", similar_pairs(length, percent))
            runs = {
                "global": partial(beside_peers, pairs.under(GLOBAL), Bar(bar, max(2 * bar, 3))),
                "local": partial(local_over_global, pairs),
                "edit": partial(beside_peers, pairs.under({"preset": "edit"}), Bar(1, 2)),
            }
            for kind, run in runs.items():
                yield Row(f"similar/{kind}/{length}/{percent:g}", run, one_thread=True)


def rows() -> list[Row]:
    # The slowest row is first, so that under --jobs the others run beside it.
    names = ("nanopore", "mito")
    found = [Row(f"release/{n}", partial(beside_release, n), one_thread=True) for n in names]
    found += sorted(grid_rows(), key=lambda row: row.name.split("/")[1])
    for length in INDEL_LENGTHS:
        shape = replace(similar_pairs(length, 2), divergence=0.005, longest_gap=40)
        run = partial(beside_peers, Workload("indels", shape, GLOBAL), None)
        found.append(Row(f"similar/indels/{length}", run, one_thread=True))
    viruses = WORKLOADS["viruses"].under(GLOBAL, Answer(11_689_164))
    found.append(
        Row("similar/viruses", partial(beside_peers, viruses, Bar(8, 25)), one_thread=True)
    )
    mito = replace(WORKLOADS["mito"], scoring=GLOBAL, answer=Answer(18_184))
    for workload in (mito, WORKLOADS["kb-pairs"].under(GLOBAL)):
        for kind in ("score", "cigar"):
            run = partial(beside_peers, workload, None, cigar=kind == "cigar")
            found.append(Row(f"wfa/{workload.name}/{kind}", run, one_thread=True))
    strains = WORKLOADS["strains"]
    for mode in ("global", "local"):
        run_mode = partial(cells_filled, strains.under({"mode": mode}, strains.answer))
        found.append(Row(f"similar/strains/{mode}", run_mode))
    return found
