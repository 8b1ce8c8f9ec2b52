"""Calling the deletions that CRISPR leaves in reads of an amplicon."""

import re

from program import run, table, variants
from sequences import EXAMPLES, only_sequence, write_fasta

AMPLICON = EXAMPLES / "amplicon.fa"


def test_the_needle_preset_calls_every_deletion_up_to_100(tmp_path):
    letters = only_sequence(AMPLICON)
    reads = {k: letters[: 125 - k // 2] + letters[125 - k // 2 + k :] for k in range(1, 101)}
    path = write_fasta(tmp_path / "reads.fa", reads)
    rows = table(run("align", "--preset", "needle", "-f", "tsv", path, AMPLICON))
    called = [re.fullmatch(r"\d+=(\d+)D\d+=", row["cigar"])[1] for row in rows]
    assert called == [str(size) for size in reads]
    found = variants(run("align", "-f", "vcf", path, AMPLICON))
    assert sorted(len(ref) - len(alt) for _, ref, alt in found) == list(reads)
