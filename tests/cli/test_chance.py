"""A search reports no chance hit, and loses no copy of a gene."""

import itertools
import os
import random

import pytest
from program import SANITIZED, fields, refusal, run, table
from sequences import FAULTS, random_dna, read_fasta, write_fasta

BASES, RESIDUES = "ACGT", "ACDEFGHIKLMNPQRSTVWY"


def places(*words):
    found = table(run("search", *words, cwd=FAULTS))
    return [(row["query"], row["strand"], row["target_start"], row["target_end"]) for row in found]


def test_an_absent_gene_is_not_found():
    words = "--top", 1, "--min-identity", 90, "copies.fa", "copies-ref.fa"
    assert places(*words) == [("present", "+", "4001", "4860")]
    assert "absent" in {place[0] for place in places("--max-evalue", "inf", *words)}


@pytest.mark.parametrize(
    "scoring", [[], ["--preset", "bwa"], ["--mode", "glocal"], ["--wildcards", "query"]]
)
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


def random_letters(chance, alphabet, length):
    return chance.randbytes(length).translate((alphabet.encode() * 64)[:256]).decode()


def substituted(chance, letters, alphabet, count):
    letters = list(letters)
    for at in chance.sample(range(len(letters)), count):
        letters[at] = chance.choice(alphabet.replace(letters[at], ""))
    return "".join(letters)


@pytest.mark.skipif(SANITIZED, reason="the database is large")
@pytest.mark.parametrize(
    ("alphabet", "query", "millions"), [(BASES, random_dna(1, 20), 100), (RESIDUES, "LSAEVGKTI", 2)]
)
def test_a_perfect_short_query_in_a_large_database(tmp_path, alphabet, query, millions):
    """Its E-value is over the limit, as is that of two thirds of it, which is no hit."""
    chance = random.Random(2)
    background = random_letters(chance, alphabet, 1_000_000)
    targets = dict.fromkeys(range(millions), background)
    targets |= {"part": query[: len(query) * 2 // 3], "whole": background[:100] + query}
    files = write_fasta(tmp_path / "q", {"q": query}), write_fasta(tmp_path / "t", targets)
    for options in [], ["--all-hits"]:
        (hit,) = table(run("search", *options, *files))
        assert (hit["target"], hit["target_start"]) == ("whole", "101")
        assert hit["cigar"] == f"{len(query)}=" and float(hit["evalue"]) > 0.001


def near_the_limit(folder, alphabet):
    """Targets with one or two parts of a query, of all sizes round the least that is no chance."""
    chance = random.Random(3)
    queries = {f"q{at}": random_letters(chance, alphabet, 90) for at in range(6)}
    longest = 26 if alphabet == BASES else 19

    def part(query, mismatches):
        start, length = chance.randrange(60), chance.randint(longest - 12, longest)
        flank = random_letters(chance, alphabet, chance.randint(20, 150))
        return substituted(chance, query[start : start + length], alphabet, mismatches) + flank

    targets = {}
    for at in range(240):
        query = chance.choice(list(queries.values()))
        targets[f"t{at}"] = "".join(part(query, at % 2) for _ in range(chance.randint(1, 2)))
    return write_fasta(folder / "q", queries), write_fasta(folder / "t", targets)


@pytest.mark.parametrize(
    ("alphabet", "job"),
    [
        *itertools.product(
            [BASES, RESIDUES],
            ["", "--top 1", "--top 25", "--top all", "--min-identity 96", "--all-hits --top 20"],
        ),
        (BASES, "--top 3 --min-identity 96"),
        (BASES, "--max-evalue 1e-4"),
        (BASES, "--preset bwa --top all"),
        (RESIDUES, "--max-evalue 1e-4 --top 15"),
        (RESIDUES, "--preset ssearch --top all"),
    ],
)
def test_a_database_in_pieces_gives_the_rows_of_a_whole_one(tmp_path, alphabet, job):
    """For one query a pipe is read once, so the size for the E-values is known only at its end."""
    queries, targets = near_the_limit(tmp_path, alphabet)
    whole = run("search", *job.split(), queries, targets)
    assert len(table(whole)) >= 6
    words = "search", *job.split(), "--max-memory", "64K"
    assert run(*words, queries, targets) == whole
    first = write_fasta(tmp_path / "first", {"q0": read_fasta(queries)["q0"]})
    nowhere = {**os.environ, "TMPDIR": "/nonexistent"}
    piped = run(*words, first, "-", input=targets.read_bytes(), env=nowhere)
    assert table(piped) == [row for row in table(whole) if row["query"] == "q0"] != []


@pytest.mark.parametrize("alphabet", [BASES, RESIDUES])
def test_the_limit_is_an_evalue_of_a_thousandth(tmp_path, alphabet):
    words = "search", "--top", "all", *near_the_limit(tmp_path, alphabet)
    every = table(run(*words, "--max-evalue", "inf"))
    assert table(run(*words)) == [row for row in every if float(row["evalue"]) <= 0.001]
    for lowest in 0.0001, 0.001:
        assert sum(lowest < float(row["evalue"]) < 10 * lowest for row in every) >= 5


@pytest.mark.parametrize(
    "scoring",
    [f"--preset {name}" for name in ("ssearch", "bwa", "water", "textbook")]
    + ["--matrix EDNAFULL --wildcards query", "--match 3 --mismatch 7"],
)
def test_a_scoring_without_evalues_has_a_limit_too(scoring):
    words = "search", *scoring.split(), "--top", 1, "foreign-reads.fa", "copies-ref.fa"
    found = table(run(*words, cwd=FAULTS))
    assert [(row["query"], row["evalue"]) for row in found] == [
        ("unique", "NA"),
        ("repeated", "NA"),
    ]
    assert len(table(run(*words, "--max-evalue", "inf", cwd=FAULTS))) == 7


def test_a_scoring_without_a_lambda_has_no_limit():
    words = "--match", 4, "--mismatch", 1, "foreign-reads.fa", "copies-ref.fa"
    assert len(places("--top", 1, *words)) == 7
    assert "needs --min-score" in refusal(2, "search", "--all-hits", *words, cwd=FAULTS)


def test_a_filter_lists_the_copy_across_an_origin(tmp_path):
    gene = random_dna(1, 300)
    circle = gene[200:] + random_dna(2, 900) + gene + random_dna(3, 500) + gene[:200]
    files = write_fasta(tmp_path / "q", {"gene": gene}), write_fasta(tmp_path / "t", {"t": circle})
    inner, across = ("gene", "+", "1001", "1300"), ("gene", "+", "1801", "2100")
    assert places("--min-coverage", 90, *files) == [inner]
    assert places("--min-coverage", 90, "--circular", *files) == [inner, across]
