"""The output formats, each against tsv, and tsv against the letters."""

import gzip
import io
import json
import re

import pytest
from program import attempt, fields, run, table
from sequences import (
    GLOBINS,
    HBA,
    HBB,
    HUMAN,
    ORANGUTAN,
    read_fasta,
    reverse_complement,
    write_fasta,
)

MODES = ["local", "global", "glocal", "semi-global"]
SPANS = ["query_start", "query_end", "target_start", "target_end"]
COUNTS = ["matches", "mismatches", "gap_opens", "gap_letters"]


def both_ways(dna, mode, form):
    words = ["align", "--paired", "--strand", "both", "--mode", mode, *dna.files]
    rows = table(run(*words, "-f", "tsv"))
    assert {row["strand"] for row in rows} == {"+", "-"}
    return rows, run(*words, "-f", form)


def operations(row):
    return "".join(op * int(count) for count, op in re.findall(r"(\d+)(.)", row["cigar"]))


def gapped_rows(dna, row):
    query_start, query_end, target_start, target_end = (int(row[key]) for key in SPANS)
    query = dna.queries[row["query"]][max(query_start - 1, 0) : query_end]
    query = iter(reverse_complement(query) if row["strand"] == "-" else query)
    target = iter(dna.targets[row["target"]][max(target_start - 1, 0) : target_end])
    top = "".join("-" if op == "D" else next(query) for op in operations(row))
    bottom = "".join("-" if op == "I" else next(target) for op in operations(row))
    assert not list(query) and not list(target)
    return top, bottom


@pytest.mark.parametrize("mode", MODES)
def test_tsv_agrees_with_the_letters(dna, mode):
    rows, _ = both_ways(dna, mode, "tsv")
    assert [row["query"] for row in rows] == list(dna.queries)
    for row in rows:
        ops = operations(row)
        for op, a, b in zip(ops, *gapped_rows(dna, row), strict=True):
            assert (op == "=") == (a == b != "N")
        matches, mismatches, opens, letters = (int(row[key]) for key in COUNTS)
        assert (matches, mismatches) == (ops.count("="), ops.count("X"))
        assert (opens, letters) == (len(re.findall("I+|D+", ops)), len(ops) - matches - mismatches)
        assert row["score"] == str(2 * matches - 3 * mismatches - 5 * opens - 2 * letters)
        assert row["identity"] == f"{100 * matches / max(len(ops), 1):.2f}"


def literal_row(*words):
    return run("align", "-f", "tsv", "--literal", *words).splitlines()[1].replace("\t", " ")


def test_rows_at_the_edges():
    assert literal_row("GGG", "AAA") == "query 3 0 0 + target 3 0 0 0 0.00 0 0 0 0 *"
    assert literal_row("--score-only", "ACG", "ACG") == "query 3 * * + target 3 * * 6 * * * * * *"
    all_gap = literal_row("--mode", "global", "", "ACG")
    assert all_gap == "query 0 1 0 + target 3 1 3 -11 0.00 0 0 1 3 3D"
    for mismatch, score in ("0.5", "-0.5"), ("0.05", "-0.05"), ("1.25", "-1.25"), ("10", "-10"):
        assert literal_row("--mode", "global", "--mismatch", mismatch, "A", "C").split()[9] == score


@pytest.mark.parametrize(("matches", "columns"), [(1, 32), (3, 32), (1, 4000), (3, 4000)])
def test_identity_halfway_rounds_as_printf_does(matches, columns):
    row = literal_row("--mode", "global", "A" * matches, "A" * columns).split()
    assert row[10] == f"{100 * matches / columns:.2f}"


@pytest.mark.parametrize("mode", MODES)
def test_paf_agrees_with_tsv(dna, mode):
    rows, paf = both_ways(dna, mode, "paf")
    for row, line in zip([row for row in rows if row["cigar"] != "*"], fields(paf), strict=True):
        expected = list(row.values())[:9]
        expected[2], expected[7] = str(int(expected[2]) - 1), str(int(expected[7]) - 1)
        columns = len(operations(row))
        edits = columns - int(row["matches"])
        runs = re.findall("M+|I+|D+", re.sub("[=X]", "M", "".join(operations(row))))
        cigar = "".join(f"{len(letters)}{letters[0]}" for letters in runs)
        tags = [f"NM:i:{edits}", f"AS:i:{row['score']}", f"cg:Z:{cigar}"]
        assert line[:15] == [*expected, row["matches"], str(columns), "255", *tags]
        assert line[-1] == "tp:A:P"


@pytest.mark.parametrize("form", ["paf", "sam"])
def test_a_fractional_score_is_rounded_away_from_zero_and_kept_exact(form):
    def tags(*words):
        return fields(run("align", "-f", form, "--mode", "global", "--literal", *words))[0]

    assert {"AS:i:-3", "ZS:f:-2.5"} <= set(tags("--mismatch", "2.5", "A", "C"))
    assert {"AS:i:129987", "ZS:f:129987.13"} <= set(tags("--match", "9999.01", "A" * 13, "A" * 13))
    assert not [tag for tag in tags("--match", "0.5", "AC", "AC") if tag.startswith("ZS")]


@pytest.mark.parametrize("options", [[], ["--score-only"], ["--preset", "water"]])
def test_json_has_the_values_of_tsv(dna, options):
    rows = table(run("search", *options, *dna.files))
    lines = run("search", "-f", "json", *options, *dna.files).splitlines()
    assert len(rows) > 100
    for row, line in zip(rows, lines, strict=True):
        values = json.loads(line)
        assert list(values) == list(row)
        for key, text in row.items():
            is_text = key in ("query", "strand", "target", "cigar")
            assert values[key] == (
                None if text in ("*", "NA") else text if is_text else float(text)
            )


def test_names_stay_text(tmp_path):
    name = b'a"b\\c\x1b[31m\x7f\xc2\x9b\xc3\xa9\xff'
    path = tmp_path / "odd.fa"
    path.write_bytes(b">" + name + b"\nACGTACGTTT\n")
    text = attempt("align", "-f", "json", path, path).stdout.decode()
    assert json.loads(text)["query"] == 'a"b\\c\x1b[31m\x7f\x9b\xe9\xff'
    assert text.rstrip("\n").isprintable()
    assert attempt("align", "-f", "tsv", path, path).stdout.count(name.replace(b'"', b'""')) == 2
    assert 'a"b\\c\\x1b[31m\\x7f\\xc2\\x9b\xe9\\xff, ' in run("align", path, path)


@pytest.mark.parametrize("mode", MODES)
def test_biopython_reads_the_gapped_rows(dna, mode):
    seqio = pytest.importorskip("Bio.SeqIO")
    rows, fasta = both_ways(dna, mode, "fasta")
    records = [(record.id, str(record.seq)) for record in seqio.parse(io.StringIO(fasta), "fasta")]
    assert records == [
        record
        for row in rows
        for record in zip((row["query"], row["target"]), gapped_rows(dna, row), strict=True)
    ]


def test_biopython_reads_blast6(dna):
    searchio = pytest.importorskip("Bio.SearchIO")
    rows = table(run("search", *dna.files))
    results = searchio.parse(io.StringIO(run("search", "-f", "blast6", *dna.files)), "blast-tab")
    hits = [hsp for result in results for hsp in result.hsps]
    assert {row["strand"] for row in rows} == {"+", "-"}
    for row, hit in zip(rows, hits, strict=True):
        assert (hit.query_id, hit.hit_id) == (row["query"], row["target"])
        spans = hit.query_start + 1, hit.query_end, hit.hit_start + 1, hit.hit_end
        assert list(map(str, spans)) == [row[key] for key in SPANS]
        assert (hit.query_strand, hit.hit_strand) == (1, int(row["strand"] + "1"))
        assert (hit.aln_span, hit.gapopen_num) == (len(operations(row)), int(row["gap_opens"]))
        assert hit.evalue == pytest.approx(float(row["evalue"]), rel=0.06, abs=0.0005)


@pytest.mark.parametrize("mode", MODES)
def test_pretty_shows_the_rows_and_numbers_them(dna, mode):
    rows, pretty = both_ways(dna, mode, "pretty")
    for row, text in zip(rows, pretty.split("Query:")[1:], strict=True):
        assert f"Score:      {row['score']}\n" in text
        for side, letters in zip(("query", "target"), gapped_rows(dna, row), strict=True):
            lines = re.findall(rf"^{side.title()} +(\d*) ([A-Z-]+) ?(\d*)$", text, re.MULTILINE)
            assert "".join(line[1] for line in lines) == letters
            step = -1 if side == "query" and row["strand"] == "-" else 1
            number = int(row[side + ("_end" if step < 0 else "_start")])
            for first, shown, last in lines:
                count = len(shown.replace("-", ""))
                ends = (str(number), str(number + step * (count - 1))) if count else ("", "")
                assert (first, last) == ends
                number += step * count


def test_pretty_in_full():
    assert run("align", "--mode", "global", "--literal", "HEAGAWGHEE", "HDAGPWHEE").split("\n") == [
        "Query:      query, 1-10 of 10 letters",
        "Target:     target, 1-9 of 9 letters",
        "Scoring:    global, protein, BLOSUM62, a gap of k letters costs 11 + k",
        "Score:      36",
        "Identity:   7/10 (70.00%)",
        "Similarity: 8/10 (80.00%)",
        "Gaps:       1/10 (10.00%)",
        "",
        "Query   1 HEAGAWGHEE 10",
        "          |:||.| |||",
        "Target  1 HDAGPW-HEE 9",
        "",
        "",
    ]


@pytest.mark.parametrize(
    ("options", "meant"),
    [
        ("", "--mode global"),
        ("--mode local", ""),
        ("--preset needle", "--preset needle --identity-of whole"),
    ],
)
def test_identity_matrix(options, meant):
    names = list(read_fasta(GLOBINS))
    known = {(name, name): "100.00" for name in names}
    for row in table(run("align", "--all-vs-all", "-f", "tsv", *meant.split(), GLOBINS)):
        known[row["query"], row["target"]] = known[row["target"], row["query"]] = row["identity"]
    lines = fields(run("align", "--all-vs-all", "-f", "identity-matrix", *options.split(), GLOBINS))
    assert lines == [["", *names]] + [[a, *(known[a, b] for b in names)] for a in names]


def test_regions_keep_the_coordinates_of_the_whole(tmp_path):
    query, target = read_fasta(HUMAN)["MT_human"], read_fasta(ORANGUTAN)["MT_orang"]
    cut = [
        write_fasta(tmp_path / "q", {"MT_human": query[2000:2400]}),
        write_fasta(tmp_path / "t", {"MT_orang": target[1500:1700]}),
    ]
    regions = ["--query-region", "MT_human:2001-2400", "--target-region", "MT_orang:1501-1700"]
    for name in "align", "search":
        (expected,) = table(run(name, "-f", "tsv", *cut))
        for key, offset in zip(SPANS, (2000, 2000, 1500, 1500), strict=True):
            expected[key] = str(int(expected[key]) + offset)
        expected.update(query_length="16569", target_length="16499")
        assert table(run(name, "-f", "tsv", *regions, HUMAN, ORANGUTAN)) == [expected]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.tsv", "tsv"),
        ("a.PAF", "paf"),
        ("a.m8", "blast6"),
        ("a.jsonl", "json"),
        ("a.x", "pretty"),
    ],
)
def test_the_extension_picks_the_format(tmp_path, name, form):
    expected = run("align", "-f", form, HBA, HBB)
    assert run("align", "-o", tmp_path / name, HBA, HBB) == ""
    assert (tmp_path / name).read_text() == expected
    run("align", "-o", tmp_path / f"{name}.gz", HBA, HBB)
    assert gzip.decompress((tmp_path / f"{name}.gz").read_bytes()).decode() == expected
    run("align", "-o", tmp_path / name, "-f", "fasta", HBA, HBB)
    assert (tmp_path / name).read_text().startswith(">HBA_HUMAN 2-140 +\nLSPAD")
