"""Identity and coverage: unknown bases, the target's side, and a summary's own row."""

import pytest
from program import fields, run, table, tags, warned
from sequences import FAULTS, HBA, HBB, random_dna, reverse_complement, write_fasta

VIRUSES = "--mode", "semi-global", "--wildcards", "query", "mostly-n.fa", "virus-ref.fa"


def rows(*words):
    return table(run(*words, cwd=FAULTS))


def figures(row):
    return row["query_coverage"], row["target_coverage"], row["identity"]


def test_a_genome_of_n_does_not_pass():
    limits = "--min-coverage", 90, "--min-identity", 99
    found = rows("align", "-f", "summary", *limits, *VIRUSES)
    assert {row["query"]: row["alignments"] for row in found} == {
        "complete": "1",
        "third": "0",
        "failed": "0",
    }
    expected = [("100.00", "100.00", "99.90"), ("33.33", "33.33", "100.00"), ("0.00",) * 3]
    for form in ["-f", "summary"], ["--columns", "query_coverage,target_coverage,identity"]:
        assert [figures(row) for row in rows("align", *form, *VIRUSES)] == expected


@pytest.mark.parametrize("turn", [str, reverse_complement])
@pytest.mark.parametrize("identity_of", ["alignment", "whole", "shorter"])
def test_every_kind_of_column_with_n_is_left_out(turn, identity_of):
    """Ten N meet bases, six are inserted, and the target has two that are no wildcards."""
    a, b, c, d = (random_dna(seed, 40) for seed in range(4))
    query, target = f"{'N' * 6}{a}{'N' * 10}{b}{c}AC{d}", f"{a}{random_dna(5, 10)}{b}{c}NN{d}"
    words = ["align", "--mode=global", "--wildcards=query", "--identity-of", identity_of]
    words += ["--literal", turn(query), target]
    (row,) = rows(*words, "--columns", "+query_coverage,target_coverage")
    assert (row["matches"], row["mismatches"], row["gap_letters"]) == ("160", "2", "6")
    assert figures(row) == (f"{16000 / 178:.2f}", f"{16000 / 172:.2f}", "100.00")
    assert figures(rows(*words, "-f", "summary")[0]) == figures(row)
    (paf,) = fields(run(*words, "-f", "paf"))
    assert (paf[9], paf[10], tags(paf, 12)["NM"]) == ("160", "160", "8")
    assert "Gaps:       6/178 " in run(*words)


def test_a_summary_leaves_out_n_once_however_often_it_is_aligned():
    gene = random_dna(6, 100)
    query = gene[:40] + "N" * 20 + gene[60:]
    words = ["align", "--all-hits", "--wildcards=query", "--min-score=150", "-f", "summary"]
    (row,) = rows(*words, "--literal", query, gene + random_dna(7, 200) + gene)
    assert (row["alignments"], *figures(row)) == ("2", "80.00", "40.00", "100.00")


def test_n_in_a_primer_matches_n_in_a_read():
    for route in [], ["--no-pruning"]:
        words = ["align", *route, "--max-differences=0", "-f", "tsv"]
        (site,) = rows(*words, "tagged-primer.fa", "read-with-n.fa")
        assert (site["target_start"], site["target_end"], site["cigar"]) == ("1", "24", "24=")


def test_needles_identity_is_in_every_format_and_the_filter():
    words = ["align", "--preset", "needle", HBA, HBB]
    (whole,) = rows(*words, "-f", "tsv", "--identity-of", "whole")
    assert rows(*words, "-f", "tsv") == [whole]
    assert rows(*words, "-f", "summary")[0]["identity"] == whole["identity"]
    unrelated = ["align", "--preset=needle", "--all-vs-all", "-f", "tsv", "unrelated.faa"]
    assert max(float(row["identity"]) for row in rows(*unrelated)) < 50
    assert rows(*unrelated, "--min-identity", 90) == []
    assert "100.00" in {row["identity"] for row in rows(*unrelated, "--identity-of=alignment")}


@pytest.mark.parametrize("budget", [[], ["--max-memory", "1M"]])
def test_an_assembly_against_genes(tmp_path, budget):
    contig = random_dna(8, 3000)
    genes = {"whole": contig[500:900], "half": contig[1000:1200] + random_dna(9, 200)}
    files = write_fasta(tmp_path / "q.fa", {"c": contig}), write_fasta(tmp_path / "t.fa", genes)
    found = rows("search", *budget, "--min-target-coverage", 90, *files)
    assert [row["target"] for row in found] == ["whole"]
    assert "use --min-target-coverage" in warned("search", "--min-coverage", 90, *files)[1]
    assert "use --min-coverage" in warned("search", "--min-target-coverage", 90, *files[::-1])[1]
    assert len(rows("search", "--min-coverage", 10, *files)) == 1


@pytest.mark.parametrize("route", [[], ["--no-pruning"], ["--max-memory", "1M"]])
def test_every_copy_of_a_gene_in_an_assembly(route):
    words = ["search", *route, "--min-identity=80", "--min-target-coverage=80"]
    found = rows(*words, "copies-ref.fa", "copies.fa")
    assert [(row["target"], row["query_start"], row["strand"]) for row in found] == [
        ("present", "4001", "+"),
        ("present", "7861", "-"),
    ]
    (whole,) = rows(*words, "--top=1", "two-copies.fa", "gene.fa")
    assert (whole["query_start"], whole["query_end"]) == ("3401", "4600")


def test_a_summary_applies_coverage_to_its_own_row():
    words = ["search", "--all-hits", "-f", "summary", "gene.fa", "interrupted.fa"]
    (row,) = rows(*words, "--min-coverage", 80)
    assert (row["alignments"], row["query_coverage"]) == ("2", "100.00")
    assert rows(*words, "--min-target-coverage", 25) == [row]
    (none,) = rows(*words, "-q", "--min-target-coverage", 40)
    assert (none["target"], none["alignments"], *figures(none)) == ("contig", "0", *["0.00"] * 3)


def test_blast6_takes_the_glocal_mode():
    files = FAULTS / "foreign-reads.fa", FAULTS / "copies-ref.fa"
    local, glocal = (
        fields(run("align", "--mode", mode, "-f", "blast6", *files)) for mode in ("local", "glocal")
    )
    assert glocal[-2:] == local[-2:] and glocal[-2][0] == "unique"
    assert all(float(row[10]) > 1 for row in glocal[:-2])
