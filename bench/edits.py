"""The edit distance on one thread, beside the tools that are made for it."""

import random
import statistics
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .benchmark import Benchmark, Task, expect, read_sequences
from .hits import check_row, read_table, require, reverse
from .python_calls import module
from .rows import Bar, Result, Row, figure, milliseconds
from .similar import ONE_THREAD
from .workloads import WORKLOADS, Workload, reads, similar_pairs

GUIDES = Workload("guides", reads(100, 20, 5_682_322, 0))
ROUNDS = 3


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        answer = work()
        seconds.append(time.process_time() - start)
    return statistics.median(seconds), answer


def random_dna(rng: random.Random, length: int) -> str:
    return "".join(rng.choices("ACGT", k=length))


def guides(bench: Benchmark) -> tuple[Path, Path]:
    return bench.files(Task(GUIDES, share=bench.share))


def barcodes(bench: Benchmark) -> tuple[Path, Path]:
    """Each read has one, with up to two substitutions, on either strand."""
    rng = random.Random(1)
    codes = [random_dna(rng, 24) for _ in range(96)]

    def read() -> str:
        code = list(rng.choice(codes))
        for at in rng.sample(range(len(code)), 2):
            code[at] = rng.choice("ACGT")
        start = rng.randrange(126)
        letters = random_dna(rng, start) + "".join(code) + random_dna(rng, 126 - start)
        return reverse(letters) if rng.random() < 0.5 else letters

    count = 1 + int(9_999 * bench.share)
    return bench.write("barcodes", codes), bench.write("reads", [read() for _ in range(count)])


def sites(
    inputs: Callable[[Benchmark], tuple[Path, Path]], most: int, bar: Bar, bench: Benchmark
) -> Result:
    """Our whole process against the faster way of Sassy's call, which reads and writes nothing."""
    searcher = module("sassy").Searcher("iupac", rc=True)
    queries, targets = map(read_sequences, inputs(bench))
    files = bench.write("patterns", queries), bench.write("texts", targets)
    patterns, texts = ([letters.encode() for letters in side] for side in (queries, targets))
    ways = ["single", "batch_texts"] if len(texts) > 1 else ["single"]
    theirs, matches = min(
        (timed(partial(searcher.search_many, patterns, texts, most, 1, way)) for way in ways),
        key=lambda run: run[0],
    )
    expected = Counter((m.pattern_idx, m.text_idx, m.strand, m.cost) for m in matches)

    def check(path: Path) -> None:
        found: Counter[tuple[int, int, str, int]] = Counter()
        for row in read_table(path):
            query, target = int(row["query"]), int(row["target"])
            check_row(row, queries[query], targets[target], (0, 1, 0, 1))
            found[query, target, row["strand"], -int(row["score"])] += 1
        require(found == expected, f"sites differ: {found - expected}, {expected - found}")

    command = ["align", "--device=cpu", "--threads=1", f"--max-differences={most}", *files]
    ours = bench.run_program(command, check).cpu
    details = f"{len(matches):,} sites in {figure(ours)} s against {figure(theirs)} s, as the peer"
    return Result(theirs / ours, "times", details, bar)


def matrix(count: int, length: int, bar: Bar, bench: Benchmark) -> Result:
    rng = random.Random(1)
    count = 1 + int((count - 1) * bench.share)
    queries, targets = ([random_dna(rng, length) for _ in range(count)] for _ in range(2))
    aligner = module("antidiag").Aligner(preset="edit", alphabet="dna", device="cpu", threads=1)
    cdist, scorer = module("rapidfuzz.process").cdist, module("rapidfuzz.distance.Levenshtein")
    theirs, distances = timed(partial(cdist, queries, targets, scorer=scorer.distance))
    ours, scores = timed(partial(aligner.score_matrix, queries, targets))
    require(bool((-scores == distances).all()), "distances differ")
    details = f"{figure(ours)} s against {figure(theirs)} s, as the peer"
    return Result(theirs / ours, "times", details, bar)


def long_pairs(workload: Workload, letters: int, peer: str, bench: Benchmark) -> Result:
    """With CIGARs, over edlib or the release that had no bit-parallel kernels."""
    share = bench.share * min(letters / workload.shape.query_length, 1)
    shape = replace(workload.shape, paired=True)  # so that the share cuts both sides
    task = Task(Workload(workload.name, shape, {"preset": "edit"}), cigar=True, share=share)
    then, now = bench.time(task, ONE_THREAD, peer), bench.time(task, ONE_THREAD)
    expect(now.answer, then.answer)
    details = f"{milliseconds(now.cpu)} against {milliseconds(then.cpu)}, as the peer"
    return Result(then.cpu / now.cpu, "times", details, Bar(3, 8) if peer == "release" else None)


def rows() -> list[Row]:
    pairs = [(Workload(f"similar-{n}-15", similar_pairs(n, 15)), n) for n in (10_000, 100_000)]
    pairs += [(WORKLOADS["genomes"], 300_000), (WORKLOADS["strains"], 500_000)]
    return [
        *(
            Row(f"edit/long/{peer}/{w.name}", partial(long_pairs, w, letters, peer))
            for peer in ("edlib", "release")
            for w, letters in pairs
        ),
        Row("edit/guides/3", partial(sites, guides, 3, Bar(2, 5))),
        Row("edit/guides/1", partial(sites, guides, 1, Bar(1.3, 5))),
        Row("edit/barcodes", partial(sites, barcodes, 3, Bar(2, 4))),
        Row("edit/matrix/150", partial(matrix, 500, 150, Bar(1.2, 3))),
        Row("edit/matrix/16", partial(matrix, 2000, 16, Bar(0.5, 1.5))),
    ]
