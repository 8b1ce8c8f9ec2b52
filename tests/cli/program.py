"""Running the program and other tools, and reading what they write."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(shutil.which(os.environ.get("ANTIDIAG", "antidiag")) or "build/antidiag")
SANITIZED = bool(os.environ.get("ANTIDIAG_SANITIZE"))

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


def fasta_records(text):
    records = [record.split("\n", 1) for record in ("\n" + text).split("\n>")[1:]]
    return {header.split()[0]: "".join(letters.split()).upper() for header, letters in records}


def without_command_line(text):
    return [line for line in text.splitlines() if not line.startswith("@PG")]


def warned(*words, count=1, **how):
    """Standard output of a run that must succeed with exactly `count` warnings, and those."""
    done = attempt(*words, **how)
    assert done.returncode == 0, done.stderr
    lines = done.stderr.splitlines()
    assert all(line.startswith(b"antidiag: warning: ") for line in lines), done.stderr
    assert done.stderr.count(b"\n") == count, done.stderr
    return done.stdout.decode(), done.stderr.decode()


def variants(text):
    """The position and the two alleles of each VCF record."""
    records = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return [(int(record[1]), record[3], record[4]) for record in records]


def tags(record, first=11):
    return {tag[:2]: tag[5:] for tag in record[first:]}


def talkative(name, *words, **how):
    """Standard output and error of a tool that reports even its successes."""
    tool(name, "--version")
    done = attempt(*words, program=name, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(), done.stderr.decode()


def rebuilt_by_bcftools(calls, reference):
    """The letters of each record of a FASTA file, once a compressed VCF file is applied to them."""
    tool("bcftools", "index", "--force", calls)
    fasta, said = talkative("bcftools", "consensus", "-f", reference, calls)
    assert "overlaps" not in said
    return fasta_records(fasta)
