"""Every site of a degenerate primer, against EMBOSS fuzznuc and a search of every position."""

import random

import numpy
import pytest
from Bio.Data.IUPACData import ambiguous_dna_values
from program import run, table, tool
from sequences import (
    EXAMPLES,
    HUMAN,
    only_sequence,
    read_fasta,
    real,
    reverse_complement,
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


def edits_by_end(primer, genome):
    """Sellers' table, a row at a time: the fewest edits of the primer that ends at each place."""
    letters = numpy.frombuffer(genome.encode(), numpy.uint8)
    places = numpy.arange(len(genome) + 1)
    row = numpy.zeros(len(genome) + 1, int)
    for code in primer:
        differs = ~numpy.isin(letters, list(ambiguous_dna_values[code].encode()))
        below = row + 1
        below[1:] = numpy.minimum(below[1:], row[:-1] + differs)
        row = numpy.minimum.accumulate(below - places) + places
    return row


def check_against_every_position(primers, path, most):
    """Each reported site is real, and none is left in the stretches between them."""
    found, genome, count = sites(most, primers, path), only_sequence(path), 0
    for name, primer in read_fasta(primers).items():
        for strand, pattern in ("+", primer), ("-", reverse_complement(primer)):
            mine = [site[2:] for site in found if site[:2] == (name, strand)]
            rest = list(genome)
            for start, end, edits in mine:
                assert edits_by_end(pattern, genome[start - 1 : end])[-1] == edits <= most
                rest[start - 1 : end] = "|" * (end - start + 1)
            for stretch in filter(None, "".join(rest).split("|")):
                assert edits_by_end(pattern, stretch).min() > most, (name, strand)
            count += len(mine)
    assert count == len(found)
    return count


def test_sites_within_three_edits_on_a_real_genome(tmp_path):
    genome = only_sequence(real("hpylori_G27.fa.gz"))
    start = genome.index(reverse_complement("GTGCCAGCAGCCGCGGTAA")) - 20_000
    path = write_fasta(tmp_path / "g.fa", {"G27": genome[start : start + 40_000]})
    assert check_against_every_position(write_fasta(tmp_path / "p.fa", PRIMERS), path, 3) > 100


@pytest.mark.parametrize("most", [2, 4, 7])
def test_sites_of_the_shipped_primers(most):
    assert check_against_every_position(EXAMPLES / "primers.fa", HUMAN, most) >= 1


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
