"""Listing the mutations of viral consensus genomes, which have runs of N and ragged ends."""

import io
import re

import pytest
from Bio import AlignIO
from program import run, table, variants, warned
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
    genomes, queries, reference = viruses
    length = len(only_sequence(reference))
    rows = table(run(*RECIPE, "-f", "tsv", queries, reference))
    lines = run(*RECIPE, "-f", "vcf", queries, reference).splitlines(keepends=True)
    assert [row["query"] for row in rows] == list(genomes)
    assert len(variants("".join(lines))) > 3 * len(genomes)
    for row in rows:
        own = "".join(line for line in lines if line[0] == "#" or f"={row['query']};" in line)
        rebuilt = consensus(own, reference)
        rebuilt = rebuilt[int(row["target_start"]) - 1 :][: int(row["target_end"]) - length or None]
        aligned = genomes[row["query"]][int(row["query_start"]) - 1 : int(row["query_end"])]
        assert len(aligned) > 0.99 * len(genomes[row["query"]])
        assert re.fullmatch(re.sub("[^ACGT]", ".", aligned), rebuilt), row["query"]


def test_the_msa_opens_in_biopython(viruses):
    genomes, queries, reference = viruses
    target, *rows = AlignIO.read(
        io.StringIO(run(*RECIPE, "-q", "-f", "msa", queries, reference)), "fasta"
    )
    assert target.seq == only_sequence(reference)
    assert [row.id for row in rows] == list(genomes)
    counts = table(run(*RECIPE, "-f", "tsv", queries, reference))
    for row, known in zip(rows, counts, strict=True):
        runs = re.findall(r"(\d+)[=X]", known["cigar"])
        assert len(str(row.seq).replace("-", "")) == sum(map(int, runs))


def test_the_msa_counts_the_insertions_that_it_leaves_out():
    files = EXAMPLES / "viruses.fa", EXAMPLES / "virus-reference.fa"
    insertions = sum(row["cigar"].count("I") for row in table(run(*RECIPE, "-f", "tsv", *files)))
    assert f" {insertions} insertions" in warned(*RECIPE, "-f", "msa", *files)[1]
