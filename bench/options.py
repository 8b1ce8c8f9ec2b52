"""Options that give many results, at ten times their input: the time should grow tenfold, and the
memory stay in its budget. The inputs are seeded, with a known number of results planted."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path

from .benchmark import Benchmark
from .hits import require, reverse
from .rows import Result, Row, figure, megabytes

BUDGET = 64 << 20
BASES, RESIDUES = "ACGT", "ACDEFGHIKLMNPQRSTVWY"


@dataclass(frozen=True)
class Planted:
    queries: list[str]
    targets: list[str]
    results: int


def letters(rng: random.Random, length: int, alphabet: str = BASES) -> str:
    return "".join(rng.choices(alphabet, k=length))


def substituted(bases: str, at: int) -> str:
    return bases[:at] + reverse(bases[at]) + bases[at + 1 :]


def sites(rng: random.Random, count: int) -> Planted:
    """A genome with a site of one of 24 primers in every 1,000 letters."""
    primers = [letters(rng, 25) for _ in range(24)]
    genome = "".join(letters(rng, 975) + rng.choice(primers) for _ in range(count))
    return Planted(primers, [genome], count)


def tandem(rng: random.Random, count: int) -> Planted:
    """A target that is nothing but copies of the query."""
    unit = letters(rng, 20)
    return Planted([unit], [unit * count], count)


def clones(rng: random.Random, count: int) -> Planted:
    """Rotated, reversed copies of a plasmid, each with one substitution."""
    plasmid = letters(rng, 3000)
    rotated = (plasmid[at:] + plasmid[:at] for at in rng.choices(range(3000), k=count))
    return Planted([reverse(substituted(one, 1500)) for one in rotated], [plasmid], count)


def chimeras(rng: random.Random, count: int) -> Planted:
    """Reads whose two halves are from opposite strands."""
    genome = letters(rng, 20_000)
    halves = [genome[at : at + 300] for at in rng.choices(range(19_700), k=2 * count)]
    reads = [one + reverse(other) for one, other in zip(halves[::2], halves[1::2], strict=True)]
    return Planted(reads, [genome], 2 * count)


def consensus(rng: random.Random, count: int) -> Planted:
    """Viral genomes with a run of N and a substitution."""
    virus = letters(rng, 30_000)
    masked = (
        virus[:at] + "N" * 200 + virus[at + 200 :] for at in rng.choices(range(20_000), k=count)
    )
    return Planted([substituted(one, 25_000) for one in masked], [virus], count)


def family(rng: random.Random, count: int) -> Planted:
    """Proteins of which every tenth holds one of the ten queries."""
    queries = [letters(rng, 200, RESIDUES) for _ in range(10)]
    targets = [letters(rng, 300, RESIDUES) for _ in range(9 * count)]
    targets += [rng.choice(queries) + letters(rng, 100, RESIDUES) for _ in range(count)]
    rng.shuffle(targets)
    return Planted(queries, targets, count)


@dataclass(frozen=True)
class Job:
    plant: Callable[[random.Random, int], Planted]
    usual: int
    command: str
    lines_per_result: int = 1
    header_lines: int = 1  # apart from those that begin with # or @


JOBS = {
    "sites": Job(sites, 1000, "align --max-differences=2"),
    "circular-sites": Job(sites, 1000, "align --max-differences=2 --circular"),
    "tandem": Job(tandem, 100_000, "align --max-differences=0"),
    "free-gaps": Job(
        tandem,
        10_000,
        "align --mode=glocal --gap-extend=0 --all-hits --min-score=40 --strand=forward",
    ),
    "clones": Job(clones, 200, "align --circular --strand=both --format=vcf", header_lines=0),
    "split": Job(chimeras, 200, "search --split --min-score=100 --format=sam", header_lines=0),
    "msa": Job(consensus, 200, "align --mode=semi-global --wildcards=query --format=msa", 2, 2),
    "filters": Job(family, 500, "search --top=all --min-identity=90 --min-coverage=90"),
}


def check(job: Job, results: int, path: Path) -> None:
    with path.open() as file:
        lines = sum(line[0] not in "#@" for line in file)
    found = (lines - job.header_lines) / job.lines_per_result
    require(found == results, f"{found:g} results, where {results} were planted")


def run(job: Job, bench: Benchmark) -> Result:
    processes, details = [], []
    usual = ceil(job.usual * bench.share)
    for count in (usual, 10 * usual):
        planted = job.plant(random.Random(1), count)
        files = bench.write("queries", planted.queries), bench.write("targets", planted.targets)
        words = [*job.command.split(), "--device=cpu", "--threads=1", f"--max-memory={BUDGET}"]
        process = bench.run_program([*words, *files], partial(check, job, planted.results))
        processes.append(process)
        details.append(f"{planted.results:,} in {figure(process.cpu)} s, {megabytes(process.peak)}")
    return Result(processes[1].cpu / processes[0].cpu, "as long", "; ".join(details) + ", planted")


def rows() -> list[Row]:
    return [
        Row(f"options/{name}", partial(run, job), one_thread=True) for name, job in JOBS.items()
    ]
