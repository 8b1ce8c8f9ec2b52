"""The module gives the known answers, and the program's rows."""

import json
import math
import pickle

import antidiag
import pytest
from program import ROOT, run, table
from sequences import (
    GLOBINS,
    HBA,
    HBB,
    HUMAN,
    ORANGUTAN,
    READS,
    only_sequence,
    random_dna,
    read_fasta,
    read_text,
    real,
    reverse_complement,
    write_fasta,
)

COUNTS = ["query_length", "target_length", "strand", "score", "matches", "mismatches"]
COUNTS += ["gap_opens", "gap_letters"]
PERCENTS = ["identity", "similarity", "query_coverage", "target_coverage"]


def test_cases_that_other_aligners_get_wrong():
    cases = table((ROOT / "tests/conformance/cases.tsv").read_text())
    assert len(cases) >= 56
    for case in cases:
        match, _, mismatch = case["scoring"].partition(",")
        scores = {"match": int(match), "mismatch": int(mismatch)} if mismatch else {"matrix": match}
        gaps = {name: float(case[name]) for name in ("gap_open", "gap_extend")}
        aligner = antidiag.Aligner(mode=case["mode"], **scores, **gaps)
        found = aligner.align(case["query"], case["target"])
        assert found.score == aligner.score(case["query"], case["target"]) == float(case["score"])
        assert {name: str(value) for name, value in placing(found).items()}.items() <= case.items()


def placing(found):
    """As the program writes it: from 1, inclusive, and with zeros where nothing aligns."""
    return {
        "query_start": found.query_start + bool(found.cigar),
        "query_end": found.query_end,
        "target_start": found.target_start + bool(found.cigar),
        "target_end": found.target_end,
        "cigar": found.cigar or "*",
    }


def words(options):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


def check_rows(found, command, queries, targets, options, folder):
    files = [write_fasta(folder / "q.fa", queries), write_fasta(folder / "t.fa", targets)]
    columns = "+similarity,query_coverage,target_coverage,query_aligned,target_aligned"
    files = files[:1] if "all_vs_all" in options else files
    text = run(command, "-q", "-f", "json", "--columns", columns, *words(options), *files)
    rows = [json.loads(line) for line in text.splitlines()]
    assert len(found) == len(rows) > 0
    query_names, target_names = list(queries), list(targets)
    for ours, row in zip(found, rows, strict=True):
        exact = placing(ours) | {name: getattr(ours, name) for name in COUNTS}
        exact |= {"query": query_names[ours.query], "target": target_names[ours.target]}
        exact |= dict(zip(("query_aligned", "target_aligned"), ours.aligned, strict=True))
        assert exact == {name: row[name] for name in exact}
        for name in PERCENTS:
            assert round(getattr(ours, name), 2) == pytest.approx(row[name], abs=0.0101)
        if row.get("evalue") is not None:
            assert math.isclose(ours.evalue, row["evalue"], rel_tol=0.006, abs_tol=1e-300)
            assert abs(ours.bit_score - row["bit_score"]) <= 0.051
        elif "evalue" in row:
            assert ours.evalue is ours.bit_score is None


def read_fastq(path, count):
    lines = read_text(path).splitlines()[: 4 * count]
    return {head[1:].split()[0]: read for head, read in zip(lines[::4], lines[1::4], strict=True)}


def check_search(queries, targets, options, folder):
    aligner = antidiag.Aligner(**options)
    found = aligner.search(queries.values(), targets.values())
    check_rows(found, "search", queries, targets, options, folder)
    held = aligner.search(queries.values(), aligner.database(targets.values()))
    assert held == found and [hit.evalue for hit in held] == [hit.evalue for hit in found]


@pytest.mark.parametrize(
    "options",
    [
        {"top": 3},
        {"top": "all", "max_evalue": 1e-20, "composition": "off"},
        {"top": 4, "min_identity": 40, "min_coverage": 90, "identity_of": "shorter"},
        {"preset": "needle", "min_score": 100, "top": "all", "identity_of": "whole"},
        {"matrix": "PAM250", "gap_open": 14, "gap_extend": 2, "all_hits": True, "top": 2},
        {"split": True, "min_score": 50},
    ],
)
def test_a_search_of_proteins(options, tmp_path):
    check_search(read_fasta(HBA) | read_fasta(HBB), read_fasta(GLOBINS), options, tmp_path)


@pytest.mark.parametrize("dna_query", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"genetic_code": 2, "matrix": "PAM70", "min_identity": 50},
        {"genetic_code": 2, "split": True, "identity_of": "whole"},
        {"alphabet": None, "top": 1},
    ],
)
def test_dna_against_protein(dna_query, options, tmp_path):
    genome = only_sequence(HUMAN)[5900:8400]
    dna = {"forward": genome, "reverse": reverse_complement(genome[1:])}
    proteins = {"COX1": "MFADRWLFSTNHKDIGTLYLLFGAWAGVLGTALSLLIRAELGQPG", **read_fasta(HBA)}
    proteins["COX2"] = "MAHAAQVGLQDATSPIMEELITFHDHALMIIFLICFLVLYALFLTLTTKL"
    if "alphabet" in options:
        options = options | {"alphabet": "dna-protein" if dna_query else "protein-dna"}
    queries, targets = (dna, proteins) if dna_query else (proteins, dna)
    check_search(queries, targets, options, tmp_path)


def test_a_translated_alignment():
    dna, protein = "CC" + reverse_complement("ATGGAATTTCTGCCGCAGTGGTAATGGCAT") + "G", "MEFLPQW*WH"
    aligner = antidiag.Aligner()
    for query, target in (dna, protein), (protein, dna):
        found = pickle.loads(pickle.dumps(aligner.align(query, target)))
        assert (found.frame, found.strand, found.aligned) == (-2, "-", (protein, protein))
        assert f"{found}\n" == run("align", "--literal", query, target)
        assert aligner.score_matrix([query] * 2, [target] * 3).tolist() == [[found.score] * 3] * 2
        assert (
            aligner.align_pairs([query] * 2, [target] * 2).to_numpy()["frame"].tolist() == [-2] * 2
        )
    with pytest.raises(ValueError, match="target 1, letter 34 is not one of DNA"):
        aligner.align(protein, dna + "E", alphabet="protein-dna")


def test_reads_on_both_strands(tmp_path):
    options = {"top": 1, "min_score": 60}
    check_search(read_fastq(READS, 50), read_fasta(HUMAN), options, tmp_path)


def test_mapping_qualities(tmp_path):
    genome = random_dna(1, 600)
    reads = {"unique": genome[300:400], "tied": genome[:100], "close": genome[100:200]}
    targets = {"genome": genome, "copy": genome[:150] + "N" + genome[151:200]}
    aligner = antidiag.Aligner()
    for database in targets.values(), aligner.database(targets.values()):
        found = aligner.search(reads.values(), database, mapping_quality=True)
        assert [hit.mapq for hit in pickle.loads(pickle.dumps(found))] == [60, 0, 0, 20, 0]
    files = write_fasta(tmp_path / "q.fa", reads), write_fasta(tmp_path / "t.fa", targets)
    rows = table(run("search", "--mapping-quality", *files))
    frame = found.to_pandas()
    assert list(frame) == list(rows[0]) and list(frame.mapq) == [int(row["mapq"]) for row in rows]
    unrated = aligner.search(reads.values(), targets.values())
    assert "mapq" not in unrated.to_pandas()
    for ask in (lambda: unrated[0].mapq), (lambda: unrated.to_numpy(["mapq"])):
        with pytest.raises(AttributeError, match="mapping_quality=True"):
            ask()
    with pytest.raises(ValueError, match="only to a search"):
        aligner.align(genome, genome, mapping_quality=True)


@pytest.mark.parametrize(
    ("reads", "count", "reference"),
    [("illumina_SRR059298_10k", 300, "illumina_ref_dwv"), ("nanopore_lambda_300", 3, "lambda")],
)
def test_real_reads(reads, count, reference, tmp_path):
    queries = read_fastq(real(f"{reads}.fq.gz"), count)
    check_search(queries, read_fasta(real(f"{reference}.fa.gz")), {"top": 1}, tmp_path)


def test_real_proteins(tmp_path):
    queries = dict([*read_fasta(real("cudasw_queries20.fa.gz")).items()][:3])
    check_search(queries, read_fasta(real("uniprot20k.fa.gz")), {"top": 10}, tmp_path)


def test_pairs_and_all_against_all(tmp_path):
    globins = read_fasta(GLOBINS)
    turned = dict(reversed(globins.items()))
    aligner = antidiag.Aligner(free_ends="query-start,target-end")
    options = {"free_ends": "query-start,target-end"}
    found = aligner.align_pairs(globins.values(), turned.values())
    check_rows(found, "align", globins, turned, options | {"paired": True}, tmp_path)
    found = aligner.all_vs_all(globins.values(), min_score=200)
    options |= {"all_vs_all": True, "min_score": 200}
    check_rows(found, "align", globins, globins, options, tmp_path)


PLASMID = random_dna(1, 3000)
PRIMER = PLASMID[-15:] + PLASMID[:4] + "N" + PLASMID[5:10]
INVERTED = PLASMID[:900] + reverse_complement(PLASMID[900:2100]) + PLASMID[2100:-90] + PLASMID[-87:]


@pytest.mark.parametrize(
    ("call", "query", "options"),
    [
        ("all_hits", PRIMER, {"max_differences": 9, "circular": True}),
        ("all_hits", PRIMER, {"min_score": 16, "wildcards": "query", "strand": "forward"}),
        ("all_hits", PRIMER, {"max_differences": 10, "preset": "edit", "mode": "glocal"}),
        ("split", INVERTED, {}),
        ("split", INVERTED[200:] + INVERTED[:200], {"circular": True, "max_drop": 30}),
    ],
)
def test_several_alignments_of_a_pair(call, query, options, tmp_path):
    found = getattr(antidiag.Aligner(), call)(query, PLASMID, **options)
    assert len(found) > 1
    check_rows(found, "align", {"q": query}, {"t": PLASMID}, options | {call: True}, tmp_path)


def test_a_summary():
    (summary,) = antidiag.Aligner().split(INVERTED, PLASMID).summary()
    (row,) = table(run("align", "--split", "-f", "summary", "--literal", INVERTED, PLASMID))
    assert summary.alignments == int(row["alignments"]) == 3
    for name in ("query_coverage", "target_coverage", "identity"):
        assert f"{getattr(summary, name):.2f}" == row[name]


def test_differences_rebuild_the_query():
    query, target = only_sequence(ORANGUTAN)[:2000], only_sequence(HUMAN)[500:2600]
    rebuilt = list(target)
    for change in reversed(antidiag.align(query, target, mode="global").differences()):
        letters = query[change.query_start : change.query_end]
        rebuilt[change.target_start : change.target_end] = letters
    assert "".join(rebuilt) == query != target


@pytest.mark.parametrize(
    ("query", "target", "options"),
    [
        ("HEAGAWGHEE", "PAWHEAE", {"matrix": "BLOSUM50"}),
        (only_sequence(HBA), only_sequence(HBB)[20:], {"preset": "needle"}),
        (only_sequence(HBA), only_sequence(HBB), {"identity_of": "shorter"}),
        (reverse_complement(PLASMID[40:130] + PLASMID[133:200]), PLASMID, {"strand": "both"}),
        (PLASMID[:30].lower(), PLASMID[:200], {"mode": "global"}),
        (PRIMER, PLASMID, {"circular": True, "wildcards": "query"}),
        ("AAAA", "C", {}),
        ("GATTACA", "GATTACA", {"score_only": True}),
    ],
)
def test_printing_gives_the_pretty_format(query, target, options):
    shown = run("align", "-q", "-f", "pretty", *words(options), "--literal", query, target)
    assert f"{antidiag.align(query, target, **options)}\n" == shown


def test_a_record_that_says_circular_is_a_circle():
    records = pytest.importorskip("Bio.SeqRecord")
    letters = pytest.importorskip("Bio.Seq").Seq(PLASMID)
    ring = records.SeqRecord(letters, annotations={"topology": "circular"})
    targets, read = [PLASMID, ring, records.SeqRecord(letters)], PLASMID[-60:] + PLASMID[:40]
    aligner = antidiag.Aligner()
    assert aligner.align(read, ring).cigar == "100="
    assert aligner.score(read, records.SeqRecord(letters, description="1 circular=true")) == 200
    contig = records.SeqRecord(letters, description=f"1 length={len(letters)} circular=true")
    assert aligner.score(read, contig) == 200 and aligner.score(read, contig[:-1]) == 118
    assert (
        aligner.score(read, ring, linear=True) == aligner.score(read, ring, circular=False) == 120
    )
    assert aligner.score(read, ring, mode="global") == aligner.score(read, PLASMID, mode="global")
    assert [found.score for found in aligner.align_pairs([read] * 3, targets)] == [120, 200, 120]
    for database in targets, aligner.database(targets * 100):
        assert [(hit.target, hit.score) for hit in aligner.search(read, database, top=1)] == [
            (1, 200)
        ]
        assert aligner.search(read, database, top=1, linear=True)[0].score == 120


def test_unknown_bases_are_left_out_after_pickling_and_in_a_summary():
    query = PLASMID[:60] + "N" * 20 + PLASMID[80:100]
    rows = antidiag.Aligner(wildcards="query").align_pairs(query, PLASMID)
    for found in rows[0], pickle.loads(pickle.dumps(rows[0])):
        assert (found.cigar, found.matches, found.query_coverage) == ("100=", 80, 80)
    assert rows.summary()[0].query_coverage == 80


@pytest.mark.parametrize("show", ["h", "e", "f", "trace", "diagonal"])
def test_a_dump(show, tmp_path):
    numpy = pytest.importorskip("numpy")
    pair = PLASMID[:37], PLASMID[10:70]
    run("matrix", "--mode=global", "--show", show, "-o", tmp_path / "m.npy", "--literal", *pair)
    whole = antidiag.Aligner(mode="global").dump(*pair, show=show)
    assert whole.shape == (38, 61) and (whole == numpy.load(tmp_path / "m.npy")).all()


def test_a_window_on_a_dump_takes_the_maximum_of_blocks():
    pytest.importorskip("numpy")
    aligner, pair = antidiag.Aligner(), (PLASMID[:37], PLASMID[10:70])
    window = aligner.dump(*pair, rows=range(2, 38, 4), columns=range(5, 20))
    assert (window == aligner.dump(*pair)[2:, 5:20].reshape(9, 4, 15).max(axis=1)).all()


def test_a_degenerate_primer_has_wildcards_in_a_database_and_after_pickling():
    primer, site = "GGWACWGGWTGRACWGTWTAYCCYCC", "GGAACAGGTTGAACTGTATATCCTCC"
    targets = [random_dna(1, 100) + site + random_dna(2, 100)]
    aligner = antidiag.Aligner()
    (found,) = aligner.search(primer, aligner.database(targets))
    for row in found, pickle.loads(pickle.dumps(found)), aligner.align(primer, targets[0]):
        assert (row.target_start, row.cigar) == (100, "26=") and row.evalue < 1e-6
    assert pickle.loads(pickle.dumps(found)).evalue == found.evalue
    assert len(antidiag.Aligner(wildcards="none").search(primer, targets)) == 0
