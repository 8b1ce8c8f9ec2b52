"""Listing the mutations of viral consensus genomes, which have runs of N and ragged ends."""

import io
import re

import pytest
from Bio import AlignIO
from program import run, variants, warned
from sequences import EXAMPLES, only_sequence, read_fasta, real, write_fasta

RECIPE = ["align", "--mode", "semi-global", "--wildcards", "query"]


@pytest.fixture(params=["shipped", "real"])
def viruses(request, tmp_path):
    """Genomes, their file, and the reference's. Of the real ones, those with the most N."""
    if request.param == "shipped":
        queries, reference = EXAMPLES / "viruses.fa", EXAMPLES / "virus-reference.fa"
        return read_fasta(queries), queries, reference
    every = read_fasta(real("sarscov2_200.fa.gz"))
    names = sorted(every, key=lambda name: -every[name].count("N"))
    genomes = {name: every[name] for name in names[:3] + names[20::40]}
    reference = write_fasta(tmp_path / "ref.fa", read_fasta(real("sarscov2_ref.fa.gz")))
    return genomes, write_fasta(tmp_path / "genomes.fa", genomes), reference


def test_bcftools_rebuilds_each_genome(viruses, consensus):
    """A run of N stands for any letters, and the first and last hundred may be left out."""
    genomes, queries, reference = viruses
    text = run("align", "-q", "-f", "vcf", queries, reference)
    assert text == run(*RECIPE, "-q", "-f", "vcf", queries, reference)
    assert len(variants(text)) > 3 * len(genomes)
    for name, letters in genomes.items():
        own = [line for line in text.splitlines(True) if line[0] == "#" or f"={name};" in line]
        rebuilt, done = consensus("".join(own), reference), 0
        for known in letters[100:-100].replace("N", " ").split():
            found = re.compile(re.sub("[^ACGT]", ".", known)).search(rebuilt, done)
            assert found, name
            done = found.end()


def test_the_msa_opens_in_biopython(viruses):
    genomes, queries, reference = viruses
    target, *rows = AlignIO.read(
        io.StringIO(run("align", "-q", "-f", "msa", queries, reference)), "fasta"
    )
    assert target.seq == only_sequence(reference)
    assert [row.id for row in rows] == list(genomes)
    for row, letters in zip(rows, genomes.values(), strict=True):
        assert len(re.findall("[ACGT]", str(row.seq))) > 0.99 * len(re.findall("[ACGT]", letters))
        assert sum(a != b and a in "ACGT" for a, b in zip(row, target, strict=True)) < 0.2 * len(
            row
        )


def test_the_msa_counts_the_insertions_that_it_leaves_out():
    files = EXAMPLES / "viruses.fa", EXAMPLES / "virus-reference.fa"
    insertions = sum(
        len(alt) > len(ref) for _, ref, alt in variants(run("align", "-f", "vcf", *files))
    )
    assert f" {insertions} insertions" in warned("align", "-f", "msa", *files)[1]
