"""What is aligned: the named workloads, their known answers and their seeded stand-ins."""

import gzip
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path

Fields = dict[str, object]

STRICT: Fields = {"match": 1, "mismatch": 3, "gap-open": 3, "gap-extend": 2}
BWA: Fields = {"preset": "bwa"}
BOTH_STRANDS: Fields = {"strand": "both"}
GLOBAL: Fields = {"mode": "global"}
WFA: Fields = {"match": 0, "mismatch": 4, "gap-open": 6, "gap-extend": 2} | GLOBAL


@dataclass(frozen=True)
class Shape:
    """Seeded sequences: each query is a noisy copy of a stretch of a random target."""

    queries: int
    query_length: int
    targets: int
    target_length: int
    paired: bool = False
    all_vs_all: bool = False  # the queries are the targets too
    protein: bool = False
    divergence: float = 0.05  # edits for each letter
    longest_gap: int = 3
    spread: float = 0  # the deviation of the lengths' logarithm
    unknown: float = 0  # the share of query letters that are N
    reversed: float = 0  # the share of queries on the reverse strand


@dataclass(frozen=True)
class Answer:
    score_sum: float
    reversed: int = 0


@dataclass(frozen=True)
class Workload:
    name: str
    shape: Shape
    scoring: Fields = field(default_factory=dict)  # named as on the command line
    # The rest describes the real input.
    fingerprint: int | None = None
    answer: Answer | None = None
    top_ten: Answer | None = None  # of a database search
    query_length: int | None = None  # only the first query of this length is used

    def under(self, scoring: Fields, answer: Answer | None = None) -> "Workload":
        """The same sequences under a changed scoring."""
        return replace(self, scoring=self.scoring | scoring, answer=answer)

    def files(self, folder: Path) -> tuple[Path, Path] | None:
        return input_files(folder, self.name, "qq" if self.shape.all_vs_all else "qt")


def input_files(folder: Path, name: str, sides: str = "qt") -> tuple[Path, Path] | None:
    """NAME.q.* and NAME.t.*, if the folder has both."""
    query, target = (min(folder.glob(f"{name}.{side}.*"), default=None) for side in sides)
    return (query, target) if query and target else None


def fingerprint(paths: tuple[Path, Path]) -> int:
    """Tells the real inputs from others of the same name, by the first 64 KiB of each."""
    checksum = 0
    for path in paths:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            checksum = zlib.crc32(file.read(65536), checksum)
    return checksum


def pair(query_length: int, target_length: int, divergence: float) -> Shape:
    return Shape(1, query_length, 1, target_length, divergence=divergence)


def pairs(count: int, query_length: int, target_length: int, divergence: float = 0.05) -> Shape:
    return Shape(count, query_length, count, target_length, paired=True, divergence=divergence)


def similar_pairs(length: int, percent: float, count: int | None = None) -> Shape:
    """With one-letter edits. By default 2,000,000 letters, or fewer if the edits are many."""
    edits = length * percent / 100
    count = count or int(min(2e6 / length, 1 + 2e7 / edits**2))
    return replace(pairs(count, length, length, percent / 100), longest_gap=1)


def database(entries: int) -> Shape:
    return Shape(20, 2088, entries, 453, protein=True, divergence=0.5, spread=0.8)


def reads(count: int, length: int, reference: int, divergence: float, spread: float = 0) -> Shape:
    return Shape(count, length, 1, reference, divergence=divergence, spread=spread, reversed=0.5)


WORKLOADS = {
    workload.name: workload
    for workload in [
        Workload("mito", pair(16_569, 16_499, 0.12), STRICT, 0xD04984E0, Answer(6_680)),
        Workload("plasmids", pair(175_879, 224_152, 0.2), STRICT, 0x33DF8CF3, Answer(18_989)),
        Workload("genomes", pair(1_652_982, 1_658_051, 0.11), STRICT, 0x6E0688DB, Answer(752_082)),
        Workload(
            "short-pairs", pairs(1_000_000, 150, 300, 0.027), BWA, 0x249C1D2B, Answer(128_223_810)
        ),
        Workload("kb-pairs", pairs(100_000, 1000, 1000), BWA, 0x4D00494F, Answer(72_037_385)),
        Workload("proteins", database(20_000), {}, 0x29819B58, Answer(15_302_672), Answer(126_217)),
        Workload(
            "proteins-x25",
            database(500_000),
            {},
            0x8D7D3CFB,
            Answer(25 * 15_302_672),
            Answer(223_840),
        ),
        Workload(
            "illumina",
            reads(10_000, 72, 10_149, 0.05),
            BOTH_STRANDS,
            0x2C1B6206,
            Answer(1_193_071, 5_009),
        ),
        Workload(
            "nanopore",
            reads(300, 4_147, 48_502, 0.14, spread=0.8),
            BOTH_STRANDS,
            0xD15340F6,
            Answer(1_406_925, 154),
        ),
        Workload(
            "viruses",
            Shape(200, 29_820, 1, 29_903, divergence=0.001, unknown=0.001),
            {},
            0xD4882FA7,
            Answer(11_725_008),
        ),
        Workload(
            "strains", pairs(1, 2_809_422, 2_872_769, 0.001), {}, 0xEBD18346, Answer(5_092_877)
        ),
        Workload(
            "hifi-pairs", similar_pairs(15_000, 0.5, 10_000), WFA, 0x8CBECFF6, Answer(-4_182_158)
        ),
        Workload(
            "ont-pairs", similar_pairs(10_000, 5, 5_000), WFA, 0x808562B2, Answer(-13_460_882)
        ),
        Workload(
            "all-proteins",
            replace(database(5_000), queries=5_000, query_length=453, all_vs_all=True),
            {},
            0x521BF341,
            Answer(423_505_027),
        ),
    ]
}
