"""Sequences with planted changes, and the tools that check what is written of them."""

from pathlib import Path

from program import attempt, fields, rebuilt_by_bcftools, run, talkative, tool, variants
from sequences import random_dna, write_fasta

GENOME = random_dna(7, 3000)
OTHER_BASE = str.maketrans("ACGT", "CGTA")


def substituted(letters, *places):
    return "".join(c.translate(OTHER_BASE) if i in places else c for i, c in enumerate(letters))


def pair(folder, queries, targets):
    """Two files, from a dictionary or one sequence each."""
    return [
        write_fasta(folder / f"{name}.fa", {name: given} if isinstance(given, str) else given)
        for name, given in (("q", queries), ("t", targets))
    ]


def differences(*words):
    """POS, REF and ALT of each record."""
    return variants(run(*words, "-f", "vcf"))


def consensus(*words, norm=True):
    """The targets, which are the last word, once bcftools has applied the records to them."""
    reference = Path(words[-1])
    calls = reference.with_name("calls.vcf.gz")
    Path(f"{reference}.fai").unlink(missing_ok=True)
    run(*words, "-o", calls)
    if norm:
        talkative("bcftools", "norm", "--check-ref", "e", "-f", reference, calls)
    return rebuilt_by_bcftools(calls, reference)


def checked_sam(*words):
    """The records, which samtools sorts and whose NM and MD it confirms. The targets come last."""
    sam = run(*words, "-f", "sam")
    ordered = tool("samtools", "sort", "-O", "sam", input=sam.encode())
    recomputed = tool("samtools", "calmd", "-", words[-1], input=ordered.encode())
    assert sorted(fields(recomputed)) == sorted(fields(sam))
    bam = attempt(*words, "-f", "bam").stdout
    assert fields(tool("samtools", "view", input=bam)) == fields(sam)
    return fields(sam)


def reads_of(*words):
    """What `samtools fasta` makes of the SAM, by name."""
    lines = talkative("samtools", "fasta", input=run(*words, "-f", "sam").encode())[0].split()
    return dict(zip((name[1:] for name in lines[::2]), lines[1::2], strict=True))
