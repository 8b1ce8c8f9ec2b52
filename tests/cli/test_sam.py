"""SAM and BAM, as samtools takes them."""

import shutil
from itertools import groupby

import pytest
from program import (
    SANITIZED,
    attempt,
    fields,
    refusal,
    run,
    table,
    tags,
    tool,
    warned,
    without_command_line,
)
from sequences import HUMAN, READS, random_dna, read_fasta, read_text, real, write_fasta


def check_with_samtools(sam, targets, folder):
    """calmd complains of each NM or MD that it has to change."""
    reference = write_fasta(folder / "reference.fa", {n: s for n, s in targets.items() if s})
    ordered = folder / "sorted.bam"
    tool("samtools", "sort", "-o", ordered, "-", input=sam.encode())
    tool("samtools", "index", ordered)
    recomputed = fields(tool("samtools", "calmd", ordered, reference))
    assert sorted(recomputed) == sorted(fields(sam))


def reads_in(fastq):
    lines = fastq.splitlines()
    return [(lines[i].split()[0], lines[i + 1], lines[i + 3]) for i in range(0, len(lines), 4)]


@pytest.mark.parametrize(
    ("reads", "reference", "total", "reversed_count"),
    [
        ("illumina_SRR059298_10k.fq.gz", "illumina_ref_dwv.fa.gz", 1193071, 5009),
        pytest.param(
            *("nanopore_lambda_300.fq.gz", "lambda.fa.gz", 1406925, 154),
            marks=pytest.mark.skipif(SANITIZED, reason="takes minutes under a sanitizer"),
        ),
    ],
    ids=["illumina", "nanopore"],
)
def test_real_reads_go_through_samtools(device, tmp_path, reads, reference, total, reversed_count):
    words = ["search", "--device", device, "--top", "1", "--max-evalue", "inf", "-f", "sam"]
    sam = run(*words, real(reads), real(reference))
    assert sum(int(tags(record).get("AS", 0)) for record in fields(sam)) == total
    assert sum(record[1] == "16" for record in fields(sam)) == reversed_count
    check_with_samtools(sam, read_fasta(real(reference)), tmp_path)
    returned = attempt("fastq", "-", program="samtools", input=sam.encode()).stdout.decode()
    assert reads_in(returned) == reads_in(read_text(real(reads)))


@pytest.mark.parametrize("mode", ["local", "global", "glocal", "semi-global"])
def test_every_mode_goes_through_samtools(dna, tmp_path, mode):
    sam = run("align", "--mode", mode, "--strand", "both", "-f", "sam", *dna.files)
    check_with_samtools(sam, dna.targets, tmp_path)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("preset", ["blast", "water"])
def test_bam_holds_the_records_of_sam(dna, tmp_path, threads, preset):
    for files in dna.files, (READS, HUMAN):
        words = ["search", "--preset", preset, "-t", threads, *files]
        run(*words, "-o", tmp_path / "out.bam")
        viewed = tool("samtools", "view", "-h", tmp_path / "out.bam")
        assert without_command_line(viewed) == without_command_line(run(*words, "-f", "sam"))


@pytest.mark.parametrize("name", ["align", "search --top 10"])
def test_each_query_has_one_primary_record_or_is_unmapped(dna, name):
    words = [*name.split(), "--strand", "both", "--min-score", "40", *dna.files]
    rows = table(run(*words, "-f", "tsv"))
    groups = [(q, list(g)) for q, g in groupby(fields(run(*words, "-f", "sam")), lambda r: r[0])]
    assert [query for query, _ in groups] == list(dna.queries)
    assert 2 < sum(records[0][1] == "4" for _, records in groups) < 20
    for query, records in groups:
        own = [row for row in rows if row["query"] == query]
        best = max(own, key=lambda row: int(row["score"]), default=None)
        expected = [
            [str(16 * (r["strand"] == "-") + 256 * (r is not best)), r["target"], r["target_start"]]
            for r in own
        ]
        assert [record[1:4] for record in records] == (expected or [["4", "*", "0"]])


def test_letters_outside_a_region_are_clipped_hard():
    words = ["search", "-f", "sam", READS, HUMAN, "--query-region"]
    (forward,), (reverse,) = (fields(run(*words, f"{read}:11-70")) for read in ("read1", "read2"))
    assert forward[1] == "0" and forward[5].startswith("10H") and forward[5].endswith("30H")
    assert reverse[1] == "16" and reverse[5].startswith("30H") and reverse[5].endswith("10H")
    assert len(forward[9]) == len(reverse[10]) == 60


def test_a_reversed_read_keeps_its_ambiguity_codes():
    words = ["align", "-q", "-f", "sam", "--strand", "reverse", "--alphabet", "dna", "--literal"]
    assert fields(run(*words, "ACGURYSWKMBDHVN", "ACGT"))[0][9] == "NBDHVKMWSRYACGT"


def test_a_command_line_cannot_break_the_header(tmp_path):
    odd = shutil.copy(READS, tmp_path / "tab\there\n@SQ.fq")
    header = tool(
        "samtools", "view", "-H", "--no-PG", input=run("search", "-f", "sam", odd, HUMAN).encode()
    )
    assert [line[:3] for line in header.splitlines()] == ["@HD", "@SQ", "@PG"]
    assert "tab\\x09here\\x0a@SQ.fq" in header


@pytest.mark.parametrize(
    ("query", "targets", "cause"),
    [
        ("n" * 255, ["t"], "over 254 characters"),
        ("q", ["t", "u", "t"], "two targets named 't'"),
        ("q", ["a,b", "a(b"], "two targets named 'a_b'"),
    ],
)
def test_names_that_sam_cannot_hold(tmp_path, query, targets, cause):
    files = write_fasta(tmp_path / "q", {query: "ACGTACGT"}), tmp_path / "t"
    files[1].write_text("".join(f">{name}\nACGTACGT\n" for name in targets))
    assert cause in refusal(1, "align", "-q", "-o", tmp_path / "out.sam", *files)
    assert sorted(tmp_path.iterdir()) == list(files)


def test_names_that_sam_can_hold_once_they_are_changed(tmp_path):
    left, right = random_dna(1, 200), random_dna(2, 200)
    queries = write_fasta(tmp_path / "q", {"a@b": left + right, "é": right})
    targets = write_fasta(tmp_path / "t", {"empty": "", "pET-28a(+)": left, "*α": right})
    sam, said = warned("search", "--split", "-f", "sam", queries, targets, count=2)
    records = fields(tool("samtools", "view", input=sam.encode()))
    names = [("a%40b", "pET-28a_+_"), ("a%40b", "_%CE%B1"), ("%C3%A9", "_%CE%B1")]
    assert [(record[0], record[2]) for record in records] == names
    assert tags(records[1])["SA"].startswith("pET-28a_+_,1,+")
    assert "'pET-28a(+)'" in said and "'a@b'" in said


def test_a_failure_in_a_late_page_keeps_the_old_output(tmp_path):
    reads = {f"r{i}": "ACGTACGT" for i in range(20_000)} | {"b" * 255: "ACGTACGT"}
    files = write_fasta(tmp_path / "q", reads), write_fasta(tmp_path / "t", {"t": "ACGTACGT"})
    old = tmp_path / "out.sam"
    old.write_text("old")
    assert "over 254 characters" in refusal(1, "align", "-t", "3", "-o", old, *files)
    assert old.read_text() == "old" and set(tmp_path.iterdir()) == {old, *files}


@pytest.mark.parametrize("threads", [1, 3])
def test_the_bam_of_a_failed_run_does_not_look_whole(tmp_path, threads):
    queries = write_fasta(tmp_path / "q", {"good": "ACGTACGT", "b" * 255: "ACGTACGT"})
    done = attempt("align", "-t", threads, "-f", "bam", queries, HUMAN)
    end_of_file = attempt("align", "-f", "bam", "--literal", "A", "A").stdout[-28:]
    assert done.returncode == 1 and not done.stdout.endswith(end_of_file)


def test_a_cigar_too_long_for_its_bam_field(tmp_path):
    query = write_fasta(tmp_path / "q", {"q": "AC" * 33_000})
    target = write_fasta(tmp_path / "t", {"t": "AG" * 33_000})
    words = ["align", "--mode", "global", query, target, "-o", tmp_path / "out.bam"]
    run(*words)
    (record,) = fields(tool("samtools", "view", tmp_path / "out.bam"))
    assert record[5] == "1=1X" * 33_000 and tags(record)["NM"] == "33000"
