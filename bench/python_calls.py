"""The Python module: one call beside other aligners' modules, and a batch beside the C call."""

import importlib
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from .benchmark import Benchmark, Task, expect, read_sequences
from .programs import SkippedError
from .rows import Bar, Result, Row, figure, milliseconds
from .workloads import GLOBAL, WORKLOADS, Answer, Workload, similar_pairs

ROUNDS = 7

# Aligns one pair end to end, and returns its score and its CIGAR.
Call = Callable[[str, str], tuple[float, object]]


def module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as reason:
        raise SkippedError(f"Python lacks {name}") from reason


def antidiag_call(preset: str) -> Call:
    aligner = module("antidiag").Aligner(preset=preset, mode="global")

    def call(query: str, target: str) -> tuple[float, object]:
        found = aligner.align(query, target)
        return found.score, found.cigar

    return call


def edlib_call() -> Call:
    align = module("edlib").align

    def call(query: str, target: str) -> tuple[float, object]:
        found = align(query, target, task="path")
        return -found["editDistance"], found["cigar"]

    return call


def pywfa_call() -> Call:
    """These penalties give the alignments of +2/-3, 5 + 2k, whose score is m + n less their sum."""
    aligner = module("pywfa").WavefrontAligner(
        span="end-to-end", mismatch=5, gap_opening=5, gap_extension=3
    )

    def call(query: str, target: str) -> tuple[float, object]:
        penalty = -aligner.wavefront_align(target, query)
        return len(query) + len(target) - penalty, aligner.cigarstring

    return call


def parasail_call(function: str) -> Call:
    parasail = module("parasail")
    align, matrix = getattr(parasail, function), parasail.matrix_create("ACGT", 2, -3)

    def call(query: str, target: str) -> tuple[float, object]:
        found = align(query, target, 7, 2, matrix)
        return found.score, found.cigar.decode

    return call


def biopython_call() -> Call:
    """It has no CIGAR, so this takes the coordinates."""
    aligner = module("Bio.Align").PairwiseAligner(
        match_score=2, mismatch_score=-3, open_gap_score=-7, extend_gap_score=-2
    )

    def call(query: str, target: str) -> tuple[float, object]:
        found = aligner.align(target, query)[0]
        return found.score, found.coordinates

    return call


@dataclass(frozen=True)
class PythonPeer:
    ways: list[Callable[[], Call]]  # of which the fastest counts
    bar: Bar | None  # at 5% difference
    preset: str = "blast"


PEERS = {
    "edlib": PythonPeer([edlib_call], Bar(1), preset="edit"),
    "pywfa": PythonPeer([pywfa_call], Bar(1)),
    "parasail": PythonPeer(
        [partial(parasail_call, f"nw_trace_{kind}_16") for kind in ("scan", "striped", "diag")],
        Bar(3),
    ),
    "biopython": PythonPeer([biopython_call], None),
}


def single_call(name: str, percent: float, bench: Benchmark) -> Result:
    """The aligners take turns, so that a busy moment falls on all of them."""
    peer = PEERS[name]
    calls = [antidiag_call(peer.preset), *(way() for way in peer.ways)]
    task = Task(Workload("python", similar_pairs(150, percent, 2000), GLOBAL), share=bench.share)
    pairs = list(zip(*map(read_sequences, bench.files(task)), strict=True))
    seconds: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        answers = []
        for call, taken in zip(calls, seconds, strict=True):
            start = time.process_time()
            answers.append(Answer(sum(call(query, target)[0] for query, target in pairs)))
            taken.append(time.process_time() - start)
            expect(answers[-1], answers[0])
    ours, *theirs = (statistics.median(taken) / len(pairs) * 1e6 for taken in seconds)
    details = f"{figure(ours)} against {figure(min(theirs))} microseconds a call, as the peer"
    return Result(min(theirs) / ours, "times", details, peer.bar if percent == 5 else None)


def batch_call(name: str, device: str, bench: Benchmark) -> Result:
    """The whole of align_pairs, from lists of str, over the part of it that is the C call."""
    task = Task(WORKLOADS[name], cigar=True, share=bench.share)
    aligner = module("antidiag").Aligner(
        device=device, **{"strand": "forward", **task.workload.scoring}
    )
    expected = bench.measure(task, {"threads": bench.threads, "prune": True}).answer
    queries, targets = map(read_sequences, bench.files(task))
    runs = []
    for _ in range(ROUNDS):
        before, start = aligner.usage.seconds, time.perf_counter()
        found = aligner.align_pairs(queries, targets)
        runs.append((time.perf_counter() - start, aligner.usage.seconds - before))
        expect(Answer(sum(row.score for row in found)), expected)
        del found
    whole, inside = map(statistics.median, zip(*runs[1:], strict=True))
    details = f"{milliseconds(whole)} against {milliseconds(inside)} by {aligner.usage.engine}"
    return Result(whole / inside, "as long", f"{details}, as the library", Bar(1.2))


def rows() -> list[Row]:
    singles = [
        Row(f"python/{name}/{percent}", partial(single_call, name, percent))
        for name in PEERS
        for percent in (1, 5, 15)
    ]
    return singles + [
        Row(f"python/batch/{device}/{name}", partial(batch_call, name, device), device == "gpu")
        for device in ("cpu", "gpu")
        for name in ("short-pairs", "kb-pairs")
    ]
