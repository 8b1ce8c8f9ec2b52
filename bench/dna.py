"""DNA on genomes, on one thread: genes, reads, amplicons and a strain, beside the usual tools."""

import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path

from .benchmark import Benchmark, read_sequences
from .hits import Table, check_row, read_table, require, reverse
from .options import BASES, letters
from .programs import find_program, time_process
from .python_calls import module
from .rows import Bar, Result, Row, figure, megabytes
from .workloads import WORKLOADS, Fields, fingerprint, input_files

GENOME, STRAIN = 5_700_000, 2_800_000
SAMPLED_LETTERS = 1500  # of the first queries, which are also aligned without shortcuts
CONFIDENT = 30  # a mapping quality
SCORES = 2, 3, 5, 2

Sequences = tuple[list[str], list[str]]  # the queries and the targets
Place = tuple[int, int, str]  # a target, a start in it and a strand


def diverged(rng: random.Random, source: str, rate: float, alphabet: str = BASES) -> str:
    """With one-letter edits: 60% substitutions, 20% deletions and 20% insertions."""
    parts, done = [], 0
    for at in sorted(rng.sample(range(len(source)), int(len(source) * rate + rng.random()))):
        kind, other = rng.random(), rng.choice(alphabet.replace(source[at], ""))
        parts += [
            source[done:at],
            other if kind < 0.6 else "" if kind < 0.8 else other + source[at],
        ]
        done = at + 1
    return "".join(parts) + source[done:]


def genome(rng: random.Random, length: int) -> str:
    """As in a bacterium, 3% of it is copies of a few elements, some exact and some not."""
    elements = [letters(rng, size) for size in (300, 800, 1300, 1300, 5000)]
    copies = (
        diverged(rng, rng.choice(elements), rng.choice((0, 0.003, 0.03)))
        for _ in range(ceil(length / 50_000))
    )
    return "".join(letters(rng, 24_000) + one + letters(rng, 24_300) for one in copies)


def placed_reads(
    rng: random.Random, targets: list[str], count: int, length: int, rate: float
) -> Iterator[tuple[str, Place]]:
    starts = [max(len(target) - length, 0) for target in targets]
    for target in rng.choices(range(len(targets)), starts, k=count):
        start, strand = rng.randrange(starts[target]), rng.choice("+-")
        read = diverged(rng, targets[target][start : start + length], rate)
        yield reverse(read) if strand == "-" else read, (target, start, strand)


def reads(
    count: int, length: int, rate: float, foreign: float, rng: random.Random, share: float
) -> Sequences:
    targets = [genome(rng, ceil(GENOME * share))]
    placed = placed_reads(rng, targets, ceil(count * share), length, rate)
    return [letters(rng, length) if rng.random() < foreign else read for read, _ in placed], targets


def amplicons(rng: random.Random, share: float) -> Sequences:
    """Genes of one family, by phylum, genus and species, and a stretch of some."""
    genes = [letters(rng, 1480)]
    for children, rate in ((14, 0.1), (37, 0.04), (9, 0.01)):
        genes = [diverged(rng, gene, rate) for gene in genes for _ in range(children)]
    genes = rng.sample(genes, ceil(len(genes) * share))
    sources = rng.choices(genes, k=ceil(1037 * share))
    return [diverged(rng, gene[530:783], 0.005) for gene in sources], genes


def strains(rng: random.Random, share: float) -> Sequences:
    """Each has an island that the other lacks in every 200,000 letters."""
    parts = [genome(rng, 200_000) for _ in range(ceil(STRAIN * share / 200_000))]
    query = "".join(diverged(rng, part, 0.001) + letters(rng, 2200) for part in parts)
    return [query], ["".join(letters(rng, 6000) + part for part in parts)]


@dataclass(frozen=True)
class Inputs:
    name: str
    seeded: Callable[[random.Random, float], Sequences]
    fingerprint: int | None

    def load(self, bench: Benchmark) -> tuple[Sequences, bool]:
        """Also says whether these are the real ones, whole."""
        files = input_files(bench.inputs, self.name) if bench.inputs else None
        if not files:
            return self.seeded(random.Random(1), bench.share), False
        queries, targets = map(read_sequences, files)
        if len(queries) == 1:
            queries, targets = (
                [one[: ceil(len(one) * bench.share)] for one in side] for side in (queries, targets)
            )
        whole = bench.share == 1 and fingerprint(files) == self.fingerprint
        return (queries[: ceil(len(queries) * bench.share)], targets), whole


RESISTANCE = Inputs("resistance", partial(reads, 3148, 920, 0.01, 0.75), 0x50961598)
SHORT_READS = Inputs("short-reads", partial(reads, 100_000, 150, 0.01, 0), 0x3197C5E4)
MIXED_READS = Inputs("mixed-reads", partial(reads, 20_000, 150, 0.01, 0.1), 0xA6B40E09)
LONG_READS = Inputs("long-reads", partial(reads, 1000, 10_000, 0.05, 0), 0x6E6191B5)
AMPLICONS = Inputs("amplicons", amplicons, 0xABD516FF)
STRAINS = Inputs("strains", strains, WORKLOADS["strains"].fingerprint)

# A peer is its commands, in which {q} and {t} are the inputs and {o} is a place to write.
MAKE_DATABASE = "makeblastdb -dbtype nucl -in {t} -out {o}"
MEGABLAST = MAKE_DATABASE, "blastn -query {q} -db {o} -outfmt 6"
BLASTN = MAKE_DATABASE, "blastn -task blastn -evalue 1e-3 -query {q} -db {o} -outfmt 6"
MINIMAP_SHORT = ("minimap2 -t 1 -ax sr {t} {q}",)
MINIMAP_LONG = ("minimap2 -t 1 -ax map-ont {t} {q}",)
VSEARCH = ("vsearch --threads 1 --usearch_global {q} --db {t} --id 0.97 --strand both --uc {o}",)
DNADIFF = ("dnadiff -p {o} {t} {q}",)


@dataclass(frozen=True)
class Job:
    inputs: Inputs
    options: Fields  # as Python names them
    peer: tuple[str, ...]
    bar: Bar | None
    known: tuple[int, int] | None = None  # the rows, and the sum of their scores
    format: str = "tsv"

    def words(self) -> list[str]:
        named = (f"--{key.replace('_', '-')}={value}" for key, value in self.options.items())
        command = ["align", "--split"] if self.inputs is STRAINS else ["search"]
        return [*command, *named, f"--format={self.format}", "--device=cpu", "--threads=1"]


def at_least(identity: int, coverage: int) -> Fields:
    return {"min_identity": identity, "min_coverage": coverage}


BEST: Fields = {"top": 1}
JOBS = {
    "resistance/95": Job(RESISTANCE, at_least(95, 90), MEGABLAST, Bar(1, 2), (913, 1_539_577)),
    "resistance/90": Job(RESISTANCE, at_least(90, 60), BLASTN, Bar(1.5, 10), (990, 1_631_377)),
    # One and a half times the speed of a full fill, which takes 125 times as long as blastn.
    "resistance/80": Job(RESISTANCE, at_least(80, 80), BLASTN, Bar(0.012, 1)),
    "resistance/score": Job(RESISTANCE, {"min_score": 60}, BLASTN, None, (3114, 2_180_873)),
    "short-reads": Job(SHORT_READS, BEST, MINIMAP_SHORT, Bar(1, 2), (100_000, 29_090_836), "sam"),
    "mixed-reads": Job(
        MIXED_READS, BEST | at_least(92, 90), MINIMAP_SHORT, Bar(0.5, 1), (18_000, 5_236_557), "sam"
    ),
    "long-reads": Job(LONG_READS, BEST, MINIMAP_LONG, Bar(1, 2), (1000, 16_975_075), "sam"),
    "amplicons": Job(AMPLICONS, BEST | at_least(97, 90), VSEARCH, Bar(4, 10)),
    "strains": Job(STRAINS, {"min_score": 100}, DNADIFF, Bar(0.6, 2)),
}


def read_sam(path: Path) -> Table:
    """The mapped records, as the columns of a table that check_row needs, and `mapq`."""
    table = []
    for line in path.read_text().splitlines():
        if line[0] == "@":
            continue
        name, flag, target, start, mapq, cigar, *_ = line.split("\t")
        if int(flag) & 4:
            continue
        runs = [(int(length), op) for length, op in re.findall(r"(\d+)(\D)", cigar)]
        length, op = runs[-1 if int(flag) & 16 else 0]
        clipped = length * (op in "SH")
        row = {
            "query": name,
            "query_start": clipped + 1,
            "query_end": clipped + sum(length for length, op in runs if op in "M=XI"),
            "strand": "-" if int(flag) & 16 else "+",
            "target": target,
            "target_start": start,
            "target_end": int(start) - 1 + sum(length for length, op in runs if op in "M=XD"),
            "score": re.findall(r"\tAS:i:(\S+)", line)[0],
            "cigar": re.sub(r"\d+[SH]", "", cigar),
            "mapq": mapq,
        }
        table.append({key: str(value) for key, value in row.items()})
    return table


def totals(table: Table) -> tuple[int, float]:
    return len(table), sum(float(row["score"]) for row in table)


def write(bench: Benchmark, queries: list[str], targets: list[str]) -> tuple[Path, Path]:
    return bench.write("queries", queries), bench.write("targets", targets)


def run_checked(job: Job, bench: Benchmark) -> tuple[Sequences, Table, float, str]:
    """Gives the inputs, the program's rows, its CPU time, and words on its memory and check."""
    (queries, targets), real = job.inputs.load(bench)
    read, table = read_sam if job.format == "sam" else read_table, []
    files = write(bench, queries, targets)
    process = bench.run_program([*job.words(), *files], lambda path: table.extend(read(path)))
    for row in table:
        check_row(row, queries[int(row["query"])], targets[int(row["target"])], SCORES)
    check, sampled = "CIGAR", SAMPLED_LETTERS // len(queries[0])
    if real and job.known:
        require(totals(table) == job.known, f"{totals(table)} rows and scores, not {job.known}")
        check = "known answer"
    elif sampled:
        sample = [row for row in table if int(row["query"]) < sampled]
        words = [*job.words(), "--no-pruning", bench.write("sample", queries[:sampled]), files[1]]
        bench.run_program(words, lambda path: require(read(path) == sample, "not as the full fill"))
        check = "as the full fill"
    return (queries, targets), table, process.cpu, f"{megabytes(process.peak)}, {check}"


def run_peer(peer: tuple[str, ...], bench: Benchmark) -> float:
    """The median CPU time of its commands together, on the files last written."""
    names = {"q": "queries.fa", "t": "targets.fa", "o": "peer"}
    paths = {key: bench.scratch / name for key, name in names.items()}
    commands = [[word.format(**paths) for word in command.split()] for command in peer]
    runs = (
        sum(time_process(words, bench.scratch).cpu for words in commands)
        for _ in range(bench.repeat)
    )
    return sorted(runs)[bench.repeat // 2]


def run(job: Job, python: bool, bench: Benchmark) -> Result:
    """Python's time is that of the call, from lists of str to its rows."""
    peer = job.peer[-1].split()[0]
    find_program(peer)
    aligner = module("antidiag").Aligner(device="cpu", threads=1) if python else None
    sequences, table, ours, check = run_checked(job, bench)
    if aligner:
        call, start = (
            aligner.split if job.inputs is STRAINS else aligner.search,
            time.process_time(),
        )
        found = call(*sequences, **job.options)
        ours, check = time.process_time() - start, f"as the program's {figure(ours)} s"
        same = (len(found), sum(row.score for row in found)) == totals(table)
        require(same, "Python's rows are not the program's")
    theirs = run_peer(job.peer, bench)
    details = (
        f"{len(table):,} rows in {figure(ours)} s against {peer}'s {figure(theirs)} s, {check}"
    )
    return Result(theirs / ours, "times", details, job.bar if bench.share == 1 else None)


def count_confident(sam: Path, places: list[Place], length: int) -> tuple[int, int]:
    """The reads of a high mapping quality, and those of them that do not overlap their place."""
    confident, placed = set(), set()
    for row in read_sam(sam):
        if int(row["mapq"]) >= CONFIDENT:
            target, start, strand = places[int(row["query"])]
            overlaps = int(row["target_start"]) <= start + length and int(row["target_end"]) > start
            confident.add(row["query"])
            if overlaps and (int(row["target"]), row["strand"]) == (target, strand):
                placed.add(row["query"])
    return len(confident), len(confident - placed)


def mapping_quality(job: Job, count: int, length: int, rate: float, bench: Benchmark) -> Result:
    find_program("minimap2")
    (_, targets), _ = job.inputs.load(bench)
    count = ceil(count * bench.share)
    simulated = list(placed_reads(random.Random(2), targets, count, length, rate))
    places, counts = [place for _, place in simulated], []
    files = write(bench, [read for read, _ in simulated], targets)
    bench.run_program(
        [*job.words(), *files], lambda sam: counts.append(count_confident(sam, places, length))
    )
    run_peer(job.peer, bench)
    (ours, misplaced), (theirs, their_misplaced) = (
        counts[0],
        count_confident(bench.scratch / "stdout", places, length),
    )
    details = (
        f"of {count:,} reads {ours / count:.2%} reach {CONFIDENT}, {misplaced} misplaced; "
        f"by minimap2 {theirs / count:.2%}, {their_misplaced} misplaced, planted"
    )
    return Result(100 * misplaced / max(ours, 1), "%", details, Bar(0.02), ours >= 0.99 * theirs)


def rows() -> list[Row]:
    timed = [
        Row(f"dna/{way}/{name}", partial(run, job, way == "python"), one_thread=way == "program")
        for way in ("program", "python")
        for name, job in JOBS.items()
    ]
    simulations = [
        (JOBS["short-reads"], 100_000, 150, 1),
        (JOBS["short-reads"], 20_000, 100, 4),
        (JOBS["long-reads"], 5000, 1000, 5),
    ]
    return timed + [
        Row(
            f"dna/mapq/{length}/{percent}",
            partial(mapping_quality, job, count, length, percent / 100),
            one_thread=True,
        )
        for job, count, length, percent in simulations
    ]
