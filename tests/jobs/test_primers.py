"""Every site of a degenerate primer, against EMBOSS fuzznuc and a search of every position."""

import random

import pytest
from program import run, table, tool
from sequences import (
    only_sequence,
    real,
    write_fasta,
)

# Four primers for 16S rRNA, which H. pylori has twice, and two short patterns with many sites.
PRIMERS = {
    "27F": "AGAGTTTGATYMTGGCTCAG",
    "341F": "CCTACGGGNGGCWGCAG",
    "515F": "GTGYCAGCMGCCGCGGTAA",
    "806R": "GGACTACNVGGGTWTCTAAT",
    "short": "TTAAAGCGNTWGAR",
    "shorter": "GGGCAYGAWKCC",
}


def sites(differences, primers, genome):
    rows = table(run("align", "--max-differences", differences, "-f", "tsv", primers, genome))
    return [
        (row["query"], row["strand"], int(row["target_start"]), int(row["target_end"]))
        + (-int(row["score"]),)
        for row in rows
    ]


def test_exact_sites_are_fuzznucs(tmp_path):
    genome = write_fasta(tmp_path / "g.fa", {"G27": only_sequence(real("hpylori_G27.fa.gz"))})
    theirs = set()
    for name, pattern in PRIMERS.items():
        words = ["-auto", "-stdout", "-complement", "-rformat", "excel", "-pattern", pattern]
        for row in table(tool("fuzznuc", *words, genome)):
            theirs.add((name, row["Strand"], int(row["Start"]), int(row["End"]), 0))
    ours = sites(0, write_fasta(tmp_path / "primers.fa", PRIMERS), genome)
    assert sorted(ours) == sorted(theirs)
    assert {site[0] for site in ours} == set(PRIMERS)
    assert len([site for site in ours if site[0] == "515F"]) == 2


@pytest.mark.parametrize("job", ["align -f tsv", "align -f sam", "search -f paf"])
def test_many_sites_stream_within_a_small_budget(tmp_path, job):
    chance = random.Random(1)
    genome = "".join(chance.choice(["GATTACA", "TGTAATC"]) + "CC" for _ in range(30_000))
    guides = {"none": "GGGGGGGG", "many": "GATTACA", "neither": "AAAAAAAA", "again": "TGTAATC"}
    files = write_fasta(tmp_path / "q.fa", guides), write_fasta(tmp_path / "t.fa", {"t": genome})
    words = [*job.split(), "--max-differences", "0", *files]
    whole, streamed = (
        [line for line in run(*words, *budget).splitlines() if not line.startswith("@")]
        for budget in ([], ["--max-memory", "2M"])
    )
    assert whole == streamed
    assert len([line for line in whole if line.startswith(("many", "again"))]) == 60_000
