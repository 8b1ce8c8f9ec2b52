"""`align -f vcf` on whole genomes, on one thread, beside MUMmer's dnadiff."""

import random
from functools import partial
from pathlib import Path

from .benchmark import Benchmark
from .dna import DNADIFF, STRAINS, Inputs, Sequences, diverged, genome, run_peer, strains, write
from .hits import require, reverse
from .programs import find_program
from .rows import Bar, Result, Row, figure, megabytes
from .workloads import WORKLOADS

STRUCTURAL = 50
LEAST_SHARED = 0.95  # of dnadiff's substitutions

Substitution = tuple[int, str]  # a position in the target, and the query's base


def contigs(rng: random.Random, share: float) -> Sequences:
    (query,), targets = strains(rng, share)
    cuts = sorted(rng.sample(range(len(query)), len(query) // 3600))
    parts = (query[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return [rng.choice((part, reverse(part))) for part in parts if part], targets


def genomes(rng: random.Random, share: float) -> Sequences:
    """Of one species, with an inversion."""
    target = genome(rng, int(1_650_000 * share) + 1)
    query, third = diverged(rng, target, 0.05), len(target) // 3
    return [query[:third] + reverse(query[third:-third]) + query[-third:]], [target]


INPUTS = (
    STRAINS,
    Inputs("contigs", contigs, None),
    Inputs("genomes", genomes, WORKLOADS["genomes"].fingerprint),
)


def read_substitutions(path: Path, target: str) -> set[Substitution]:
    found = set()
    for line in path.read_text().splitlines():
        if line[0] == "#":
            continue
        _, position, _, ref, alt, *_ = line.split("\t")
        start = int(position)
        true = target[start - 1 : start - 1 + len(ref)]
        require(all(a in (b, "N") for a, b in zip(ref, true, strict=True)), "REF is not the target")
        if len(ref) == len(alt) < STRUCTURAL:
            found |= {(start + at, base) for at, base in enumerate(alt) if base != ref[at]}
    return found


def run(inputs: Inputs, bench: Benchmark) -> Result:
    find_program("dnadiff")
    (queries, targets), _ = inputs.load(bench)
    ours: set[Substitution] = set()
    words = [
        "align",
        "--format=vcf",
        "--device=cpu",
        "--threads=1",
        *write(bench, queries, targets),
    ]
    process = bench.run_program(
        words, lambda path: ours.update(read_substitutions(path, targets[0]))
    )
    seconds = run_peer(DNADIFF, bench)
    listed = (line.split("\t") for line in (bench.scratch / "peer.snps").read_text().splitlines())
    theirs = {(int(at), new) for at, old, new, *_ in listed if "." not in (old, new)}
    shared = len(ours & theirs) / max(len(theirs), 1)
    details = (
        f"{figure(process.cpu)} s and {megabytes(process.peak)} against {figure(seconds)} s; "
        f"{len(ours):,} substitutions, with {shared:.1%} of its {len(theirs):,}"
    )
    bar = Bar(2) if bench.share == 1 else None
    return Result(seconds / process.cpu, "times", details, bar, shared >= LEAST_SHARED)


def rows() -> list[Row]:
    return [Row(f"variants/{one.name}", partial(run, one), one_thread=True) for one in INPUTS]
