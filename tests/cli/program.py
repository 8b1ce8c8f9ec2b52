"""Running the program, and making and reading what goes in and out of it."""

import gzip
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(shutil.which(os.environ.get("ANTIDIAG", "antidiag")) or "build/antidiag")
EXAMPLES = ROOT / "data/examples"
HBA, HBB, GLOBINS = EXAMPLES / "hba.fa", EXAMPLES / "hbb.fa", EXAMPLES / "globins.fa"
HUMAN, ORANGUTAN = EXAMPLES / "mt-human.fa", EXAMPLES / "mt-orangutan.fa"
READS = EXAMPLES / "reads.fq"
SANITIZED = bool(os.environ.get("ANTIDIAG_SANITIZE"))
COMPLEMENT = str.maketrans("ACGTRYKMBVDH", "TGCAYRMKVBHD")

unsanitized = pytest.mark.skipif(SANITIZED, reason="a sanitizer owns malloc and the address space")


def command(*words, program=PROGRAM):
    return [str(word) for word in (program, *words)]


def attempt(*words, program=PROGRAM, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 600, **how}
    return subprocess.run(command(*words, program=program), **how)


def run(*words, **how):
    """Standard output of a run that must succeed and say nothing else."""
    done = attempt(*words, **how)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode(errors="surrogateescape")


def run_within(memory, *words):
    """The same, with at most so many bytes of data."""
    limited = f'ulimit -d {memory >> 10} && exec "$@"'
    return run("-c", limited, "sh", *command(*words), program="sh")


def refusal(status, *words, **how):
    """The one line of a run that must fail with this status and print no result."""
    done = attempt(*words, **how)
    assert (done.returncode, done.stdout or b"") == (status, b""), done.stderr
    assert done.stderr.startswith(b"antidiag") and done.stderr.count(b"\n") == 1, done.stderr
    return done.stderr.decode()


def tool(name, *words, **how):
    """Standard output of another program, which must have no complaint."""
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    return run(*words, program=name, **how)


def table(text):
    header, *lines = [line.split("\t") for line in text.splitlines()]
    return [dict(zip(header, line, strict=True)) for line in lines]


def fields(text):
    return [line.split("\t") for line in text.splitlines() if not line.startswith("@")]


def without_command_line(text):
    return [line for line in text.splitlines() if not line.startswith("@PG")]


def real(name):
    if "ANTIDIAG_TEST_DATA" not in os.environ:
        pytest.skip("ANTIDIAG_TEST_DATA is not set")
    return Path(os.environ["ANTIDIAG_TEST_DATA"]) / "real" / name


def read_text(path):
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


def read_fasta(path):
    records = [record.split("\n", 1) for record in ("\n" + read_text(path)).split("\n>")[1:]]
    return {header.split()[0]: "".join(letters.split()).upper() for header, letters in records}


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


def warned(*words, **how):
    """Standard output of a run that must succeed with exactly one warning, and that warning."""
    done = attempt(*words, **how)
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith(b"antidiag: warning: "), done.stderr
    assert done.stderr.count(b"\n") == 1, done.stderr
    return done.stdout.decode(), done.stderr.decode()


def variants(text):
    """The position and the two alleles of each VCF record."""
    records = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return [(int(record[1]), record[3], record[4]) for record in records]
