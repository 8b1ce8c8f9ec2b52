"""Chosen columns, and what identity is counted against."""

import json
import random
import re

import pytest
from planted import GENOME, pair, substituted
from program import attempt, fields, refusal, run, table, tool
from sequences import GLOBINS, HBA, HBB, read_fasta, reverse_complement, write_fasta

NEW = "query_description,target_description,query_coverage,target_coverage"
NEW += ",similarity,query_aligned,target_aligned"


def test_the_new_columns(tmp_path):
    files = pair(tmp_path, {'q say "hi"\tthere': "PPHEAGAWGHEEWW"}, "HDAGPWHEEWW")
    words = "align", "--gap-open", "5", "--columns", NEW, *files
    (row,) = table(run(*words, "-f", "tsv"))
    expected = ['say "hi" there', "", "85.71", "100.00", "83.33", "HEAGAWGHEEWW", "HDAGPW-HEEWW"]
    cells = ['"say ""hi"" there"', *expected[1:]]
    assert list(row.items()) == list(zip(NEW.split(","), cells, strict=True))
    values = [*expected[:2], *map(float, expected[2:5]), *expected[5:]]
    assert json.loads(run(*words, "-f", "json")) == dict(zip(row, values, strict=True))
    (row,) = table(run(*words, "-f", "tsv", "--score-only"))
    assert list(row.values()) == cells[:2] + ["*"] * 5


@pytest.mark.parametrize("name", ["align", "search"])
def test_columns_are_chosen_or_added(name):
    words = name, "-f", "tsv", HBA, HBB
    (usual,), (searched,) = table(run(*words)), table(run("search", HBA, HBB))
    (added,) = table(run(*words, "--columns", "+similarity,evalue"))
    assert list(added) == list({**usual, "similarity": 0, "evalue": 0})
    assert added["evalue"] == searched["evalue"]
    assert (
        run(*words, "--columns", "score, query") == f"score\tquery\n{usual['score']}\tHBA_HUMAN\n"
    )


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("query,qlen", "no column 'qlen'; the columns are query, query_length"),
        ("query,", "no column ''"),
        ("+", "no column ''"),
        ("score,score", "named twice"),
    ],
)
def test_bad_columns(columns, cause):
    assert cause in refusal(2, "search", "--columns", columns, HBA, HBB)


def test_the_gapped_rows_go_round_a_circle(tmp_path):
    letters = GENOME[2930:] + GENOME[:60]
    words = (
        "align",
        "--circular",
        "--strand",
        "both",
        *pair(tmp_path, reverse_complement(letters), GENOME),
    )
    columns = "target_start,target_end,query_aligned,target_aligned"
    assert fields(run(*words, "-f", "tsv", "--columns", columns))[1] == [
        "2931",
        "3060",
        letters,
        letters,
    ]
    assert run(*words, "-f", "fasta") == f">q 1-130 -\n{letters}\n>t 2931-3060 +\n{letters}\n"
    pretty = run(*words)
    assert "t, 2931-3060 of 3000 letters, across the origin\n" in pretty
    numbers = re.findall(r"^Target +(\d+) \w+ (\d+)$", pretty, re.M)
    assert numbers == [("2931", "2990"), ("2991", "50"), ("51", "60")]


@pytest.mark.parametrize(("of", "whole"), [("alignment", 100), ("whole", 170), ("shorter", 120)])
def test_identity_in_every_format(tmp_path, of, whole):
    query, target = substituted(GENOME[:100], 50) + "N" * 20, "N" * 50 + GENOME[:100]
    words = "align", "--mode", "local", "--alphabet", "dna", "--identity-of", of
    files, percent = pair(tmp_path, query, target), 9900 / whole
    for form in "tsv", "summary":
        assert table(run(*words, "-f", form, *files))[0]["identity"] == f"{percent:.2f}"
    assert json.loads(run(*words, "-f", "json", *files))["identity"] == round(percent, 2)
    assert fields(run(*words, "-f", "blast6", *files))[0][2] == f"{percent:.3f}"
    assert f"Identity:   99/{whole} ({percent:.2f}%)\n" in run(*words, *files)
    both = write_fasta(tmp_path / "both.fa", {"q": query, "t": target})
    assert (
        fields(run(*words, "--all-vs-all", "-f", "identity-matrix", both))[1][2] == f"{percent:.2f}"
    )


def shares(text):
    return re.findall(r"(Identity|Similarity|Gaps): +(\d+)/(\d+)", text)


def test_the_figures_of_needle(tmp_path):
    whole = read_fasta(HBA)["HBA_HUMAN"]
    records = {
        "full": whole,
        "fragment": whole[30:90],
        "beta": read_fasta(HBB)["HBB_HUMAN"],
        "unrelated": "WP" * 20 + "V",
    }
    both = write_fasta(tmp_path / "all.fa", records)
    matrix = table(
        run("align", "--all-vs-all", "--preset", "needle", "-f", "identity-matrix", both)
    )
    for name in list(records)[1:]:
        files = pair(tmp_path, whole, records[name])
        options = (
            "-gapopen",
            "10",
            "-gapextend",
            "0.5",
            "-sprotein1",
            "-sprotein2",
            "-auto",
            "-stdout",
        )
        expected = shares(tool("needle", *files, *options))
        assert shares(run("align", "--preset", "needle", *files)) == expected
        assert matrix[0][name] == f"{100 * int(expected[0][1]) / int(expected[0][2]):.2f}"
    words = "align", "--preset", "needle", *pair(tmp_path, whole, records["fragment"])
    assert table(run(*words, "-f", "tsv"))[0]["identity"] == matrix[0]["fragment"]
    assert shares(run(*words, "--identity-of", "alignment"))[0] == ("Identity", "60", "60")


def test_every_format_has_the_corrected_statistics(tmp_path):
    chance = random.Random(3)
    files = pair(tmp_path, *("".join(chance.choices("QQQQPPPEL", k=200)) for _ in range(2)))
    (row,), (plain,) = (
        table(run("search", "--composition", how, *files)) for how in ("auto", "off")
    )
    assert row["score"] == plain["score"] and float(row["evalue"]) > 1000 * float(plain["evalue"])
    assert float(row["bit_score"]) < float(plain["bit_score"])
    assert f"({row['bit_score']} bits, E-value {row['evalue']})" in run(
        "search", "-f", "pretty", *files
    )
    (blast,) = fields(run("search", "-f", "blast6", *files))
    assert float(blast[10]) == pytest.approx(float(row["evalue"]), rel=0.06, abs=0)
    assert float(blast[11]) == pytest.approx(float(row["bit_score"]), abs=1)


def test_an_identity_matrix_of_several_pages(tmp_path):
    records = {
        f"s{i}": substituted(GENOME[:40], i % 40, i * 7 % 40)[: 25 + i % 16] for i in range(70)
    }
    words = "align", "--all-vs-all", "--mode", "global", write_fasta(tmp_path / "all.fa", records)
    known = {(name, name): "100.00" for name in records}
    for row in table(run(*words, "-f", "tsv")):
        known[row["query"], row["target"]] = known[row["target"], row["query"]] = row["identity"]
    expected = [["", *records]] + [[a, *(known[a, b] for b in records)] for a in records]
    assert fields(run(*words, "-t", "3", "-f", "identity-matrix")) == expected


def test_equal_names_in_an_identity_matrix(tmp_path):
    records = {"South Africa/1": GENOME[:40], "other": GENOME[:40], "South Africa/2": GENOME[:40]}
    words = "align", "--all-vs-all", "-f", "identity-matrix"
    done = attempt(*words, write_fasta(tmp_path / "all.fa", records))
    assert done.returncode == 0 and done.stderr.count(b"\n") == 1
    assert b"named 'South'; names are cut at the first blank" in done.stderr
    assert run(*words, GLOBINS)
