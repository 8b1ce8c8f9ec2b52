"""The CPU tables: one thread beside parasail, and all threads beside one."""

import json
import platform
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from .benchmark import Benchmark, Task, Timing, expect
from .programs import FailedError, SkippedError, time_process
from .rows import Bar, Result, Row, figure, megabytes
from .workloads import WORKLOADS, Answer, Fields

ONE_THREAD: Fields = {"threads": 1, "max_runs": 5, "seconds": 1}
ON_ONE_THREAD = ["--device=cpu", "--threads=1"]
TRIAL_CELLS = 5e8
CONTROL_CELLS = 3e10
MITO_MEMORY_BAR = 32e6

# Workload, whether with CIGARs, and the bar in times parasail's speed.
TABLE = [
    ("proteins", False, 2.5),
    ("short-pairs", False, 4),
    ("short-pairs", True, 4),
    ("kb-pairs", False, 4),
    ("kb-pairs", True, 2.5),
    ("plasmids", False, 3),
    ("mito", True, 6),
    ("illumina", False, None),
    ("nanopore", False, None),
]

parasail_timings: dict[tuple[str, bool], Timing] = {}  # each serves a cpu and an avx2 row


def rank_parasail(bench: Benchmark, task: Task) -> list[str]:
    """Its striped and scan functions that are right on a part of the task, the fastest first."""
    part = replace(task, share=task.share * min(TRIAL_CELLS / bench.load(task).cells, 1))
    expected = bench.time(replace(part, cigar=False), {}).answer
    functions = [
        f"sw{'_trace' * task.cigar}_{kind}_profile_{width}"
        for kind in ("striped", "scan")
        for width in ("8", "16", "32", "sat")
    ]
    trials = [bench.time(part, {"function": name, "min_runs": 2}, "parasail") for name in functions]
    trials.sort(key=lambda trial: trial.cpu)
    return [trial.engine for trial in trials if trial.answer == expected]


def parasail_process(bench: Benchmark, task: Task, function: str, like: Timing) -> Timing:
    queries, targets = bench.files(task)
    script = (
        f"load\tqueries={queries}\ttargets={targets}\tprotein=1\nmeasure\tfunction={function}\n"
    )
    process = time_process(["bench-parasail"], bench.scratch, script)
    run = json.loads(process.output.read_text().splitlines()[-1])[0]
    return replace(like, cpu=process.cpu, engine=function, answer=Answer(run["score_sum"]))


def time_parasail(bench: Benchmark, task: Task, ours: Timing) -> Timing:
    for function in rank_parasail(bench, task):
        if task.workload.shape.protein:
            timing = parasail_process(bench, task, function, ours)
        else:
            timing = bench.time(task, ONE_THREAD | {"function": function}, "parasail")
        if timing.answer == ours.answer:
            return timing
    raise FailedError(f"wrong answer: no function of parasail agrees with {ours.answer}")


def time_antidiag(bench: Benchmark, task: Task, simd: Fields) -> Timing:
    """A database is timed as a whole process, and the rest around the library's calls."""
    if not task.workload.shape.protein:
        return bench.measure(task, ONE_THREAD | simd)
    known = bench.known_answer(task)
    if known:
        timing = Timing(bench.load(task).cells, 0, 0, 0, 0, 0, 0, 0, "", known, "known answer")
    else:
        timing = bench.measure(task, simd)
    process = bench.whole(task, ON_ONE_THREAD, timing.answer, simd.get("simd"))
    return replace(timing, cpu=process.cpu, engine="whole process")


def beside_parasail(
    name: str, cigar: bool, bar: float | None, simd: Fields, bench: Benchmark
) -> Result:
    if simd and (platform.machine() != "x86_64" or "avx2" not in Path("/proc/cpuinfo").read_text()):
        raise SkippedError("this processor has no AVX2")
    workload = WORKLOADS[name]
    # A part of one pair has lower scores, and so narrower lanes, than the whole.
    task = Task(workload, cigar, share=1 if name in ("mito", "plasmids") else bench.share)
    ours = time_antidiag(bench, task, simd)
    memory, small = "", True
    if name == "mito":
        peak = bench.whole(task, ON_ONE_THREAD, ours.answer, simd.get("simd")).peak
        memory = f", program {megabytes(peak)} of {megabytes(MITO_MEMORY_BAR)}"
        small = peak <= MITO_MEMORY_BAR
    if (name, cigar) not in parasail_timings:
        parasail_timings[name, cigar] = time_parasail(bench, task, ours)
    theirs = parasail_timings[name, cigar]
    expect(ours.answer, theirs.answer)
    details = f"{compare(ours, theirs)}, {ours.check}{memory}"
    return Result(theirs.cpu / ours.cpu, "times", details, Bar(bar) if bar else None, small)


def compare(ours: Timing, theirs: Timing) -> str:
    return " against ".join(
        f"{figure(timing.gcups(timing.cpu))} GCUPS by {timing.engine}" for timing in (ours, theirs)
    )


def separate_processes(bench: Benchmark, task: Task) -> float:
    """What the machine itself gives: one process on each thread, over one alone."""
    part = replace(task, share=task.share * min(CONTROL_CELLS / bench.load(task).cells, 1))
    with ExitStack() as stack, ThreadPoolExecutor(bench.threads) as pool:
        copies = [
            stack.enter_context(closing(replace(bench, drivers={}))) for _ in range(bench.threads)
        ]
        list(pool.map(lambda one: one.load(part), copies))
        alone = copies[0].time(part, {"threads": 1})
        together = list(pool.map(lambda one: one.time(part, {"threads": 1}), copies))
    return sum(alone.wall / timing.wall for timing in together)


def all_threads(name: str, bench: Benchmark) -> Result:
    """No cell is pruned, so one thread takes minutes over the whole of the genomes."""
    task = Task(WORKLOADS[name], share=bench.share)
    control = separate_processes(bench, task)
    many = bench.measure(task, {"threads": bench.threads})
    one = bench.time(task, {"threads": 1})
    expect(one.answer, many.answer)
    fast, slow = many.gcups(many.wall), one.gcups(one.wall)
    details = (
        f"{figure(fast)} GCUPS by {many.engine}, {figure(many.cpu / many.wall)} of them busy; "
        f"{figure(slow)} by one; separate processes gave {figure(control)} times, {many.check}"
    )
    return Result(fast / slow, "times", details, Bar(12) if bench.threads == 16 else None)


def rows() -> list[Row]:
    kinds = {False: "score", True: "cigar"}
    found = []
    for name, cigar, bar in TABLE:
        label, run = f"{name}/{kinds[cigar]}", partial(beside_parasail, name, cigar)
        found.append(Row(f"cpu/{label}", partial(run, bar, {}), one_thread=True))
        found.append(Row(f"avx2/{label}", partial(run, 1, {"simd": "avx2"}), one_thread=True))
    return found + [Row(f"threads/{n}", partial(all_threads, n)) for n in ("proteins", "genomes")]
