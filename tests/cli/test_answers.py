"""Known answers, through the whole program."""

from collections import defaultdict

import pytest
from program import ROOT, attempt, run, table
from sequences import HBA, HBB, HUMAN, ORANGUTAN, read_fasta, real, write_fasta

PLACED = ["score", "query_start", "query_end", "target_start", "target_end", "cigar"]


def case_options(case):
    match, _, mismatch = case["scoring"].partition(",")
    scores = ["--match", match, "--mismatch", mismatch] if mismatch else ["--matrix", match]
    gaps = ["--gap-open", case["gap_open"], "--gap-extend", case["gap_extend"]]
    return ("--mode", case["mode"], *scores, *gaps)


def check_cases(runner, folder):
    groups = defaultdict(list)
    for case in table((ROOT / "tests/conformance/cases.tsv").read_text()):
        groups[case_options(case)].append(case)
    assert sum(map(len, groups.values())) == 56
    for options, cases in groups.items():
        files = [
            write_fasta(folder / side, {case["id"]: case[side] for case in cases})
            for side in ("query", "target")
        ]
        rows = table(runner("align", "--paired", "-q", "-f", "tsv", *options, *files))
        for case, row in zip(cases, rows, strict=True):
            assert [row[key] for key in PLACED] == [case[key] for key in PLACED], case["id"]


def test_cases_that_other_aligners_get_wrong_on_the_cpu(tmp_path):
    check_cases(lambda *words: run(*words, "--device", "cpu"), tmp_path)


def test_cases_that_other_aligners_get_wrong_on_the_gpu(run_on_gpu, tmp_path):
    check_cases(run_on_gpu, tmp_path)


def scores(*words):
    return [row["score"] for row in table(run(*words))]


@pytest.mark.parametrize(
    ("preset", "score"),
    [("blast", "285"), ("water", "293.5"), ("needle", "290.5"), ("ssearch", "381")],
)
def test_haemoglobins(preset, score):
    assert scores("align", "-f", "tsv", "--preset", preset, HBA, HBB) == [score]


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ("--match 1 --mismatch 3 --gap-open 3 --gap-extend 2", "6680"),
        ("", "20288"),
        ("--mode global", "18184"),
        ("--preset water", "59247.5"),
    ],
)
def test_mitochondria(device, options, score):
    words = ["align", "--device", device, "--score-only", *options.split()]
    assert scores(*words, HUMAN, ORANGUTAN) == [score]


def test_options_override_a_preset_wherever_they_stand():
    before = scores("align", "--score-only", "--mode", "local", "--preset", "needle", HBA, HBB)
    after = scores("align", "--score-only", "--preset", "NEEDLE", "--mode", "local", HBA, HBB)
    assert before == after == ["293.5"]


def test_a_matrix_file_scores_as_the_built_in_one(tmp_path):
    saved = tmp_path / "saved on windows.txt"
    saved.write_text((ROOT / "data/matrices/BLOSUM50").read_text(), "utf-16", newline="\r\n")
    gaps = ["--gap-open", "-10", "--gap-extend", "2"]
    assert scores("align", "--score-only", "--matrix", saved, *gaps, HBA, HBB) == ["381"]


def test_top_ten_proteins(device, tmp_path):
    queries = list(read_fasta(real("cudasw_queries20.fa.gz")).items())
    queries = dict(queries if device == "gpu" else queries[:3])
    database = real("uniprot20k.fa.gz")
    known = table((database.parents[1] / "proteins-top10.tsv").read_text())
    words = ["search", "--device", device, write_fasta(tmp_path / "q.fa", queries), database]
    words += ["--max-evalue", "inf"]
    whole = run(*words)
    found = [{key: row[key] for key in known[0]} for row in table(whole)]
    assert found == [row for row in known if row["query"] in queries]
    assert run(*words, "--max-memory", "16M") == whole


def test_verbose_counts_each_cell_once(dna):
    cells = sum(map(len, dna.queries.values())) * sum(map(len, dna.targets.values()))
    for words, strands in (["align"], 1), (["search"], 2), (["search", "--max-memory", "32K"], 2):
        said = attempt(*words, "-v", "-t", "1", "--device", "cpu", *dna.files).stderr.decode()
        figures = dict(line.split(": ", 1) for line in said.splitlines())
        assert figures["scoring"] == "local, DNA, +2/-3, a gap of k letters costs 5 + 2k"
        assert figures["engine"].startswith("cpu (")
        assert int(figures["cells"]) == cells * strands
        assert 0 <= int(figures["pruned cells"]) <= cells * strands
        assert float(figures["seconds"]) > 0 and float(figures["GCUPS"]) > 0


def verbose_figures(*words):
    said = attempt(*words, "-v", "--device", "cpu").stderr.decode()
    return dict(line.split(": ", 1) for line in said.splitlines())


def test_no_pruning_fills_the_cells_that_the_shortcuts_spare():
    words = ["align", "--score-only", HUMAN, HUMAN]
    whole, spared = verbose_figures(*words, "--no-pruning"), verbose_figures(*words)
    assert whole["cells"] == spared["cells"] == whole["filled cells"] == str(16569**2)
    assert int(spared["filled cells"]) < 16569**2 / 10


def test_the_cells_of_the_reference_are_not_counted():
    assert verbose_figures("matrix", "--verify", "-f", "tsv", HBA, HBB)["cells"] == str(141 * 146)
