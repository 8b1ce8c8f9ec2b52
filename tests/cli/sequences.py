"""The sequences of the tests: the example files, real data, and random ones."""

import gzip
import os
import random
from pathlib import Path

import pytest
from program import ROOT, fasta_records

EXAMPLES = ROOT / "data/examples"
HBA, HBB, GLOBINS = EXAMPLES / "hba.fa", EXAMPLES / "hbb.fa", EXAMPLES / "globins.fa"
HUMAN, ORANGUTAN = EXAMPLES / "mt-human.fa", EXAMPLES / "mt-orangutan.fa"
FAULTS = ROOT / "tests/cli/faults"
READS = EXAMPLES / "reads.fq"
COMPLEMENT = str.maketrans("ACGTRYKMBVDH", "TGCAYRMKVBHD")


def real(name):
    if "ANTIDIAG_TEST_DATA" not in os.environ:
        pytest.skip("ANTIDIAG_TEST_DATA is not set")
    return Path(os.environ["ANTIDIAG_TEST_DATA"]) / "real" / name


def read_text(path):
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


def read_fasta(path):
    return fasta_records(read_text(path))


def only_sequence(path):
    (letters,) = read_fasta(path).values()
    return letters


def write_fasta(path, records):
    path.write_text("".join(f">{name}\n{letters}\n" for name, letters in records.items()))
    return path


def reverse_complement(letters):
    return letters[::-1].translate(COMPLEMENT)


def random_dna(seed, length):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def mutated(chance, letters):
    edits = [lambda c: c, lambda c: chance.choice("ACGTN"), lambda c: "", lambda c: c + "GA"]
    return "".join(chance.choices(edits, [40, 2, 1, 1])[0](letter) for letter in letters)


def related_dna(seed, query_count, target_count):
    """Targets that overlap each other, some equal and one empty, and reads from both strands."""
    chance = random.Random(seed)
    genome = random_dna(seed, 400)

    def piece(shortest, longest):
        start = chance.randrange(300)
        return mutated(chance, genome[start : start + chance.randint(shortest, longest)])

    targets = [piece(60, 200) for _ in range(target_count)]
    targets[-1], targets[-2], targets[1] = targets[0], targets[2], ""
    queries = [piece(20, 70) for _ in range(query_count)]
    queries = [reverse_complement(q) if chance.random() < 0.5 else q for q in queries]
    queries[2], queries[3] = "", "NNNNNNNN"
    return (
        {f"q{i}": letters for i, letters in enumerate(queries)},
        {f"t{i}": letters for i, letters in enumerate(targets)},
    )
