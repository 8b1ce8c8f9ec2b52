"""A search reports no chance hit, and loses no copy of a gene."""

import pytest
from program import fields, run, table
from sequences import FAULTS


def places(*words):
    found = table(run("search", *words, cwd=FAULTS))
    return [(row["query"], row["strand"], row["target_start"], row["target_end"]) for row in found]


def test_an_absent_gene_is_not_found():
    words = "--top", 1, "--min-identity", 90, "copies.fa", "copies-ref.fa"
    assert places(*words) == [("present", "+", "4001", "4860")]
    assert "absent" in {place[0] for place in places("--max-evalue", "inf", *words)}


@pytest.mark.parametrize("scoring", [[], ["--preset", "bwa"], ["--mode", "glocal"]])
def test_foreign_reads_are_unmapped(scoring):
    words = "search", *scoring, "--top", 1, "-f", "sam", "foreign-reads.fa", "copies-ref.fa"
    records = [(record[0], record[1], record[4]) for record in fields(run(*words, cwd=FAULTS))]
    foreign = [(f"foreign{at}", "4", "0") for at in range(5)]
    assert records == [*foreign, ("unique", "0", "60"), ("repeated", "0", "0")]


def test_a_filter_lists_every_copy():
    found = places("--min-identity", 80, "--min-coverage", 80, "copies.fa", "copies-ref.fa")
    assert found == [("present", "+", "4001", "4860"), ("present", "-", "7861", "8720")]


def test_a_better_piece_that_fails_hides_no_copy():
    words = "--top", 1, "--min-coverage", 90, "--min-identity", 80, "gene.fa", "two-copies.fa"
    assert places(*words) == [("gene", "+", "3401", "4600")]


def test_an_overlap_of_a_few_letters_passes_no_filter():
    words = "align", "--mode=semi-global", "--all-vs-all", "--min-identity=90", "unrelated.faa"
    found = table(run(*words, "-f", "tsv", cwd=FAULTS))
    assert [(row["query"], row["target"]) for row in found] == [("full", "fragment")]
