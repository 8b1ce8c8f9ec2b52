"""What other programs need of the tables, of PAF and of paired reads."""

import random
import re
from pathlib import Path

import pytest
from planted import GENOME, checked_sam, pair, substituted
from program import fields, refusal, run, tags, talkative, tool, variants, warned
from sequences import reverse_complement, write_fasta

FAULTS = Path(__file__).parents[1] / "cli" / "faults"


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("long-names.gbk", "NODE_1_length_1500_cov_31.220417"),
        ("spaced-names.gb", "pLab_clone_A"),
        ("unsubmitted.embl", "contig_1"),
    ],
)
def test_variants_lie_on_the_name_that_was_meant(target, name):
    calls = run("search", "--top", "1", "-f", "vcf", "piece.fa", target, cwd=FAULTS)
    assert [position for position, *_ in variants(calls)] == [300]
    assert f"\n{name}\t300\t" in calls


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("oligo-notes.fa", "line 2: length has '20 nt'"),
        ("oligo-rna.fa", "line 2: guide has 'rArA"),
        ("oligo-on-header.fa", "line 1: F has no letters"),
    ],
)
def test_oligos_as_they_are_pasted(file, cause):
    assert cause in refusal(1, "align", "--max-differences", "0", file, "piece.fa", cwd=FAULTS)


def test_pandas_reads_titles_as_text(tmp_path):
    pandas = pytest.importorskip("pandas")
    columns = "--columns", "query,query_description"
    run("align", "-q", *columns, "-o", tmp_path / "a.tsv", "titles.fa", "piece.fa", cwd=FAULTS)
    rows = pandas.read_csv(tmp_path / "a.tsv", sep="\t").values.tolist()
    assert rows == [["a", '"long form'], ["'=1+1", "one two"], ["c", '3" end']]


@pytest.mark.parametrize("form", ["tsv", "summary", "identity-matrix"])
def test_no_name_becomes_a_formula(tmp_path, form):
    names = ["=a", "+b", "-c", '@"d', "e=1"]
    path = write_fasta(tmp_path / "a.fa", dict.fromkeys(names, GENOME[:50]))
    cells = set(re.split("[\t\n]", run("align", "--all-vs-all", "-f", form, path)))
    assert {"'=a", "'+b", "'-c", '"\'@""d"', "e=1"} <= cells
    assert cells & set(names) == {"e=1"}


@pytest.mark.parametrize("strand", [str, reverse_complement])
def test_the_cs_tag_turns_the_target_into_the_query(tmp_path, strand):
    query = substituted(GENOME[100:400] + "TTGACC" + GENOME[400:700] + GENOME[709:1000], 50, 51)
    files = pair(tmp_path, strand(query), GENOME)
    (line,) = fields(run("search", "--top", "1", "-f", "paf", *files))
    rebuilt, at = "", int(line[7])
    for kind, value in re.findall(r"([:*+-])(\d+|[acgtn]+)", tags(line, 12)["cs"]):
        old = value[0] if kind == "*" else value if kind == "-" else ""
        if kind == ":":
            old = value = GENOME[at : at + int(value)]
        assert GENOME.startswith(old.upper(), at)
        at += len(old)
        rebuilt += "" if kind == "-" else value[kind == "*" :].upper()
    assert (rebuilt, at) == (query, int(line[8]))
    assert re.fullmatch(r"\d+M6I\d+M9D\d+M", tags(line, 12)["cg"])


def test_only_primary_lines_have_s2(tmp_path):
    files = pair(tmp_path, GENOME[:200], {"a": GENOME[:200], "b": GENOME[:150]})
    lines = [tags(line, 12) for line in fields(run("search", "-f", "paf", *files))]
    assert [(line["tp"], "s2" in line) for line in lines] == [("P", True), ("S", False)]


def paired_reads(folder, order):
    """Pairs that face each other, every seventh with an unplaced mate, and some single reads."""
    reads = []
    for i in range(120):
        start = i * 20
        last = reverse_complement(GENOME[start + 200 : start + 300]) if i % 7 else "N" * 100
        reads += [(f"p{i}", 77, GENOME[start : start + 100]), (f"p{i}", 141, last)]
    order(reads)
    reads += [(f"s{i}", 4, GENOME[i : i + 100]) for i in range(300)]
    lines = [f"{n}\t{f}\t*\t0\t0\t*\t*\t0\t0\t{s}\t*\tPG:Z:old\n" for n, f, s in reads]
    (folder / "reads.sam").write_text("@PG\tID:old\n" + "".join(lines))
    return folder / "reads.sam", write_fasta(folder / "t.fa", {"t": GENOME})


def test_mates_that_lie_apart_are_joined_as_fixmate_would_have_them(tmp_path):
    words = "search", "--top", "1", *paired_reads(tmp_path, random.Random(1).shuffle)
    records = checked_sam(*words)
    assert [r[0] for r in records[:240:2]] == [r[0] for r in records[1:240:2]]
    assert {(r[1], r[8]) for r in records} == {
        *[("99", "300"), ("147", "-300"), ("73", "0"), ("133", "0"), ("0", "0")]
    }
    assert not any("PG" in tags(record) for record in records)
    sam = run(*words, "-f", "sam").encode()
    mended, _ = talkative("samtools", "fixmate", "-O", "sam", "-", "-", input=sam)
    assert [r[:9] for r in fields(mended)] == [r[:9] for r in records]
    assert fields(run(*words, "-f", "sam", "--max-memory", "64K", "-t", "3")) == records


def test_no_part_ends_between_adjacent_mates(tmp_path):
    words = "search", "--top", "1", "-f", "sam", *paired_reads(tmp_path, list)
    parts = [fields(run(*words, "--part", f"{part}/7")) for part in range(1, 8)]
    assert [record for part in parts for record in part] == fields(run(*words))


def test_a_read_without_its_mate_stays_paired(tmp_path):
    sam, said = warned("search", "--top", "1", "-f", "sam", *paired_reads(tmp_path, list.pop))
    assert fields(sam)[-1][:2] == ["p119", "65"] and "mates of 1 paired" in said


def test_bgz_is_bgzf(tmp_path):
    files = pair(tmp_path, substituted(GENOME[:500], 200), GENOME)
    run("align", "-o", tmp_path / "a.vcf.bgz", *files)
    tool("bcftools", "index", tmp_path / "a.vcf.bgz")
    assert len(variants(tool("bcftools", "view", tmp_path / "a.vcf.bgz", "t"))) == 1
