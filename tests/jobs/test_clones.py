"""Checking a plasmid clone, which a sequencer gives on either strand and from any start."""

import random

import pytest
from program import fields, run, table, tool, variants
from sequences import EXAMPLES, random_dna, reverse_complement, write_fasta

CHECK = ["align", "--circular", "--strand", "both"]
OTHER_BASE = dict(zip("ACGT", "CGTA", strict=True))


def planted(plasmid):
    """Six mutations, each with one best place, as VCF records. The substitution of two letters
    across the origin is one mutation, and two records."""
    length = len(plasmid)

    def substitution(at):
        return at, plasmid[at - 1], OTHER_BASE[plasmid[at - 1]]

    def unique_gap(start, size):
        while any(plasmid[start + i] == plasmid[start + i + size] for i in (-1, 0)):
            start += 1
        return start

    cut = unique_gap(1500, 7)
    added = next(base for base in "ACGT" if base not in plasmid[2199:2201]) * 5
    return [
        substitution(1),
        substitution(40),
        substitution(900),
        (cut, plasmid[cut - 1 : cut + 7], plasmid[cut - 1]),
        (2200, plasmid[2199], plasmid[2199] + added),
        substitution(length - 60),
        substitution(length),
    ]


def with_variants(letters, records):
    for position, old, new in reversed(records):
        letters = letters[: position - 1] + new + letters[position - 1 + len(old) :]
    return letters


@pytest.mark.parametrize("mode", ["local", "glocal"])
@pytest.mark.parametrize("seed", range(4))
def test_a_rotated_clone_gives_its_mutations(tmp_path, consensus, seed, mode):
    plasmid = random_dna(seed, 3000)
    mutations = planted(plasmid)
    mutant = with_variants(plasmid, mutations)
    start = random.Random(seed).choice([300, 1200, 1900, 2600])
    clone = mutant[start:] + mutant[:start]
    clone = reverse_complement(clone) if seed else clone
    reference = write_fasta(tmp_path / "plasmid.fa", {"plasmid": plasmid})
    query = write_fasta(tmp_path / "clone.fa", {"clone": clone})
    found = run(*CHECK, "--mode", mode, "-f", "vcf", query, reference)
    assert variants(found) == mutations
    assert consensus(found, reference) == mutant


def test_a_deletion_across_the_origin(tmp_path, consensus):
    plasmid = "CCG" + "A" + random_dna(5, 2000) + "T" + "GCCG"
    mutant = plasmid[3:-4]
    reference = write_fasta(tmp_path / "plasmid.fa", {"plasmid": plasmid})
    clone = reverse_complement(mutant[700:] + mutant[:700])
    found = run(*CHECK, "-f", "vcf", write_fasta(tmp_path / "clone.fa", {"c": clone}), reference)
    assert variants(found) == [(1, "CCGA", "A"), (len(plasmid) - 4, "TGCCG", "T")]
    assert consensus(found, reference) == mutant


def test_an_alignment_across_the_origin_is_two_sam_records():
    files = EXAMPLES / "clone.fa", EXAMPLES / "plasmid.embl"
    (row,) = table(run(*CHECK, "-f", "tsv", *files))
    assert int(row["target_end"]) - int(row["target_start"]) + 1 == int(row["target_length"])
    sam = run(*CHECK, "-f", "sam", *files)
    assert sorted(int(record[3]) for record in fields(sam)) == [1, int(row["target_start"])]
    assert tool("samtools", "view", "-c", "-F", "0x900", input=sam.encode()) == "1\n"


def test_a_record_marked_circular_needs_no_option():
    files = EXAMPLES / "clone.fa", EXAMPLES / "plasmid.embl"
    assert run("align", *files) == run(*CHECK, *files) != run("align", "--linear", *files)
