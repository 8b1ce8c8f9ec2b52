"""Shortcuts must never be much worse than the plain fill: seeded cases beside --no-pruning."""

import random
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import ceil
from pathlib import Path

from .benchmark import Benchmark
from .dna import Sequences, diverged, genome
from .hits import require, reverse
from .options import RESIDUES, letters
from .rows import Bar, Result, Row, figure, megabytes

MOST_TIME, MOST_MEMORY = 1.5, 4
ATTEMPTS = 3  # a case that seems slow runs so often, and its quickest runs count
DRAWN_PAIRS, DRAWN_SEARCHES = 400, 150
CELLS = 4e8  # in a case of many pairs

Pair = tuple[str, str]
Kind = Callable[[random.Random, str], Pair]  # makes a query and a target from random bases


def similar(rate: float, rng: random.Random, bases: str) -> Pair:
    return diverged(rng, bases, rate), bases


def copies(in_query: int, in_target: int, rng: random.Random, bases: str) -> Pair:
    unit = bases[: len(bases) // min(in_query, in_target)]
    return diverged(rng, unit * in_query, 0.01), diverged(rng, unit * in_target, 0.002)


def repeat(period: int, rng: random.Random, bases: str) -> Pair:
    """Copies of a short unit, from a third of the way on."""
    start = len(bases) // 3
    return similar(0.02, rng, (bases[:start] + bases[:period] * len(bases))[: len(bases)])


def rearranged(change: Callable[[str], str], rng: random.Random, bases: str) -> Pair:
    """The query's middle third is changed."""
    start, end = len(bases) // 3, 2 * len(bases) // 3
    return diverged(rng, bases[:start] + change(bases[start:end]) + bases[end:], 0.01), bases


def protein(rng: random.Random, bases: str) -> Pair:
    residues = letters(rng, len(bases), RESIDUES)
    return diverged(rng, residues, 0.1, RESIDUES), residues


KINDS: dict[str, Kind] = {
    **{f"differ-{percent}": partial(similar, percent / 100) for percent in (1, 7, 15, 30)},
    "unrelated": lambda rng, bases: (letters(rng, len(bases)), bases),
    "reversed": lambda rng, bases: (diverged(rng, reverse(bases), 0.02), bases),
    "overlap": lambda rng, bases: (bases[len(bases) // 2 :] + letters(rng, len(bases) // 2), bases),
    "inside": lambda rng, bases: (diverged(rng, bases[len(bases) * 7 // 8 :], 0.03), bases),
    "target-twice": partial(copies, 1, 2),
    "query-twice": partial(copies, 2, 1),
    "tandem": partial(copies, 10, 10),
    "microsatellite": partial(repeat, 3),
    "homopolymer": partial(repeat, 1),
    "deletion": partial(rearranged, lambda part: ""),
    "inversion": partial(rearranged, reverse),
    "unknown": partial(rearranged, lambda part: "N" * len(part)),
    "protein": protein,
}
LENGTHS = [150, 600, 3000, 12_000]
SCORINGS = {
    "blast": "",
    "bwa": "--preset=bwa",
    "water": "--preset=water",
    "edit": "--preset=edit",
    "free-gaps": "--gap-open=5 --gap-extend=0",
    "cheap-gaps": "--match=10 --mismatch=9 --gap-open=0 --gap-extend=1",
    "no-gain": "--match=0 --mismatch=1 --gap-open=1 --gap-extend=0",
    "large": "--match=100 --mismatch=301 --gap-open=997 --gap-extend=53",
}
JOBS = {
    **{mode: f"--mode={mode}" for mode in ("local", "global", "glocal", "semi-global")},
    "score": "--mode=local --score-only",
    "global-score": "--mode=global --score-only",
    "strands": "--mode=local --strand=both",
    "circle": "--mode=local --circular",
    "all-hits": "--mode=local --all-hits --min-score={least}",
    "split": "--mode=local --split --min-score={least}",
}
MATCH = {"blast": 2, "bwa": 1, "water": 5, "free-gaps": 2, "cheap-gaps": 10, "large": 100}


def units(period: int, rate: float, rng: random.Random, size: int) -> list[str]:
    """A tenth of it is one tandem repeat."""
    array = diverged(rng, letters(rng, period) * (size // 10 // period), rate)
    return [letters(rng, size // 2) + array + letters(rng, size * 2 // 5)]


def family(rng: random.Random, size: int) -> list[str]:
    gene = letters(rng, 1000)
    return [diverged(rng, gene, rng.choice((0.002, 0.02, 0.1))) for _ in range(size // 1000)]


TARGETS: dict[str, Callable[[random.Random, int], list[str]]] = {
    "genome": lambda rng, size: [genome(rng, size)],
    "contigs": lambda rng, size: [letters(rng, 900) for _ in range(size // 900)],
    "family": family,
    "at-rich": lambda rng, size: [letters(rng, size, "AAAAAAAAACGTTTTTTTTT")],
    "satellite": partial(units, 171, 0.03),
    "microsatellite": partial(units, 2, 0.01),
    "homopolymer": partial(units, 1, 0),
}
QUERIES: dict[str, Callable[[random.Random, str], str]] = {
    "clean": lambda rng, stretch: diverged(rng, stretch, 0.01),
    "noisy": lambda rng, stretch: diverged(rng, reverse(stretch), 0.12),
    "unrelated": lambda rng, stretch: letters(rng, len(stretch)),
    "chimeric": lambda rng, stretch: stretch[: len(stretch) // 2] + letters(rng, len(stretch) // 2),
    "tailed": lambda _, stretch: stretch[: len(stretch) * 2 // 3] + "A" * (len(stretch) // 3),
    "unknown": lambda rng, stretch: diverged(rng, stretch, 0.05, "NN"),
}
SEARCHES = {
    "align": "align --strand=both",
    "best": "search --top=1 --format=paf",
    "ten": "search",
    "glocal": "search --top=1 --mode=glocal",
    "circle": "search --top=1 --circular",
    "97": "search --top=1 --min-identity=97 --min-coverage=90",
    "95": "search --min-identity=95 --min-coverage=90",
    "90": "search --min-identity=90 --min-coverage=60",
    "score": "search --min-score={least}",
    "split": "search --split --min-score={least}",
}


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[random.Random, float], Sequences]
    command: str


def pairs(kind: Kind, length: int, rng: random.Random, share: float) -> Sequences:
    """As many as take a few hundredths of a second to fill, of 64 different ones at most."""
    count = ceil(share * CELLS / (length + 150) ** 2)
    made = [kind(rng, letters(rng, length)) for _ in range(min(count, 64))]
    queries, targets = zip(*rng.choices(made, k=count), strict=True)
    return list(queries), list(targets)


def is_sound(kind: str, scoring: str, job: str) -> bool:
    if kind == "protein":
        return scoring in ("blast", "free-gaps") and job not in ("strands", "circle")
    return scoring in MATCH or "{least}" not in JOBS[job]


def pair_cases() -> Iterator[Case]:
    """A seeded draw of all combinations."""
    choices = [
        (kind, length, scoring, job)
        for kind in KINDS
        for length in LENGTHS
        for scoring in SCORINGS
        for job in JOBS
        if is_sound(kind, scoring, job)
    ]
    for kind, length, scoring, job in sorted(random.Random(1).sample(choices, DRAWN_PAIRS)):
        options = JOBS[job].format(least=MATCH.get(scoring, 0) * max(length // 20, 30))
        yield Case(
            f"align/{kind}/{length}/{scoring}/{job}",
            partial(pairs, KINDS[kind], length),
            f"align --paired {SCORINGS[scoring]} {options}",
        )


def on_target(
    target_kind: str, query_kind: str, length: int, rng: random.Random, share: float
) -> Sequences:
    size = 200 * max(length, 500)
    targets = TARGETS[target_kind](rng, size)
    count = ceil(share * max(2 * CELLS / length / size, 8))
    sources = rng.choices(targets, k=count)
    starts = [rng.randrange(max(len(source) - length, 1)) for source in sources]
    stretches = (one[at : at + length] for one, at in zip(sources, starts, strict=True))
    return [QUERIES[query_kind](rng, stretch) for stretch in stretches], targets


def search_cases() -> Iterator[Case]:
    choices = product(TARGETS, QUERIES, (30, 150, 800), SEARCHES)
    for target, query, length, job in sorted(random.Random(1).sample([*choices], DRAWN_SEARCHES)):
        yield Case(
            f"search/{target}/{query}/{length}/{job}",
            partial(on_target, target, query, length),
            SEARCHES[job].format(least=max(length // 2, 40)),
        )


def run(case: Case, bench: Benchmark) -> Result:
    queries, targets = case.make(random.Random(case.name), bench.share)
    files = bench.write("queries", queries), bench.write("targets", targets)
    words = [*case.command.split(), "--device=cpu", "--threads=1", *files]
    checksums = set()

    def check(path: Path) -> None:
        checksums.add(zlib.crc32(path.read_bytes()))
        require(len(checksums) == 1, "not as the full fill")

    ours, plain = [], []
    for _ in range(ATTEMPTS):
        plain.append(bench.run_program([*words, "--no-pruning"], check))
        ours.append(bench.run_program(words, check))
        pruned, full = (min(runs, key=lambda run: run.cpu) for runs in (ours, plain))
        if pruned.cpu <= MOST_TIME * full.cpu:
            break
    details = (
        f"{figure(pruned.cpu)} s and {megabytes(pruned.peak)} against "
        f"{figure(full.cpu)} s and {megabytes(full.peak)}, as the full fill"
    )
    fits = pruned.peak <= MOST_MEMORY * full.peak
    return Result(pruned.cpu / full.cpu, "as long", details, Bar(MOST_TIME), fits)


def cliffs(results: dict[str, Result]) -> Iterator[str]:
    for name, result in results.items():
        if name.startswith("cliffs/") and not (result.reaches(MOST_TIME) and result.within_limits):
            yield f"{name} takes {result.details}"


def rows() -> list[Row]:
    return [
        Row(f"cliffs/{case.name}", partial(run, case), one_thread=True)
        for case in (*pair_cases(), *search_cases())
    ]
