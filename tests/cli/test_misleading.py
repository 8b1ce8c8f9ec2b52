"""Inputs that invite a plausible wrong answer, each with the right one. They are in faults/."""

import random
import re
import shlex

import pytest
from program import attempt, fields, refusal, run, table, tool, variants, warned
from sequences import (
    EXAMPLES,
    FAULTS,
    GLOBINS,
    HBA,
    only_sequence,
    read_fasta,
    real,
    write_fasta,
)


def quietly(line):
    return run(*shlex.split(line), cwd=FAULTS)


def with_warning(line):
    return warned(*shlex.split(line), cwd=FAULTS)


def matrix(text):
    return {row[""]: row for row in table(text)}


# ---- Identity ----


def test_identity_under_the_needle_preset_counts_the_overhangs():
    line = "align --all-vs-all --preset needle -f identity-matrix unrelated.faa"
    cells = matrix(quietly(line))
    assert (cells["other4"]["other6"], cells["full"]["fragment"]) == ("0.84", "40.00")
    assert matrix(quietly(f"{line} --identity-of alignment"))["other4"]["other6"] == "100.00"
    assert matrix(quietly(f"{line} --identity-of shorter"))["full"]["fragment"] == "100.00"


@pytest.mark.parametrize("path", [GLOBINS, FAULTS / "unrelated.faa"])
def test_identity_is_needles_own(tmp_path, path):
    """Alignments of equal score may differ, so most pairs agree exactly and the rest nearly."""
    cells = matrix(
        run("align", "--all-vs-all", "--preset", "needle", "-f", "identity-matrix", path)
    )
    records, differences = list(read_fasta(path).items()), []
    for index, (name, letters) in enumerate(records[:-1]):
        query = write_fasta(tmp_path / "q.fa", {name: letters})
        targets = write_fasta(tmp_path / "t.fa", dict(records[index + 1 :]))
        report = tool("needle", "-auto", "-stdout", "-sprotein1", "-sprotein2", query, targets)
        for other, same, total in re.findall(r"# 2: (\S+).*?Identity: +(\d+)/(\d+)", report, re.S):
            differences.append(abs(float(cells[name][other]) - 100 * int(same) / int(total)))
    assert len(differences) == len(records) * (len(records) - 1) // 2
    assert max(differences) < 2
    assert sum(difference < 0.006 for difference in differences) > 0.8 * len(differences)


def test_names_that_differ_only_after_a_blank():
    assert "blank" in with_warning("align --all-vs-all -f identity-matrix same-names.fa")[1]


# ---- Strands ----


def test_mixed_strands_in_an_identity_matrix():
    line = "align --all-vs-all -f identity-matrix mixed-strands.fa"
    assert matrix(quietly(line))["s1"]["s3"] == "99.00"
    assert matrix(quietly(f"{line} --strand forward"))["s1"]["s3"] == "49.85"


# ---- Alphabets and letters ----


def test_a_glycine_rich_protein_is_protein():
    assert table(quietly("align -f tsv glycine-a.faa glycine-b.faa"))[0]["score"] == "1835"


PRIMER, SITE = "GGWACWGGWTGRACWGTWTAYCCYCC", "GGAACAGGTTGAACTGTATATCCTCC"


def test_a_degenerate_primer_finds_its_site():
    (row,) = table(quietly("search degenerate.fa degenerate-ref.fa"))
    assert (row["target"], row["target_start"], row["cigar"]) == ("true_site", "101", "26=")
    (row,) = table(quietly("search degenerate-ref.fa degenerate.fa"))
    assert (row["query"], row["query_start"], row["cigar"]) == ("true_site", "101", "26=")
    line = f"align -f tsv --literal {PRIMER} {SITE}"
    assert table(quietly(line))[0]["cigar"] == "26="
    assert table(quietly(f"{line} --alphabet dna"))[0]["cigar"] == "26="
    assert table(quietly(f"{line} --wildcards none"))[0]["score"] == "12"
    assert table(quietly(f"{line} --preset edit"))[0]["score"] == "-8"


def test_wildcards_are_weaker_evidence_than_bases():
    def bits(query):
        return float(table(quietly(f"search --literal {query} {SITE}"))[0]["bit_score"])

    assert bits(PRIMER) < bits(SITE) - 4
    assert bits(PRIMER.replace("W", "N")) < bits(PRIMER) - 2


def test_codes_among_long_sequences_are_no_wildcards(tmp_path):
    path = tmp_path / "mixed.fa"
    path.write_text(f">gene\n{SITE * 5}\n>primer\n{PRIMER}\n")
    output, said = with_warning(f"align -f tsv {path} degenerate-ref.fa")
    assert table(output)[2]["score"] == "12" and "primer" in said and "--wildcards query" in said


@pytest.mark.parametrize("blurred_query", [False, True])
def test_an_uncalled_base_counts_against_no_least_identity(blurred_query):
    gene = read_fasta(FAULTS / "degenerate-ref.fa")["true_site"][:200]
    assert gene[100:103] == "GGA"
    read = (
        gene[:50]
        + "NNN"
        + gene[53:60]
        + "NNN"
        + gene[63:70]
        + "NN"
        + gene[72:100]
        + "RY"
        + gene[102:]
    )
    pair = f"{read} {gene}" if blurred_query else f"{gene} {read}"
    line = f"--columns score,identity,query_coverage --literal {pair}"
    expected = {"score": "350", "identity": "99.48", "query_coverage": "95.50"}
    for command in "search", "align":
        assert table(quietly(f"{command} --min-identity 99 --min-coverage 95 {line}")) == [expected]
    assert table(quietly(f"search --min-identity 99 --min-coverage 96 {line}")) == []
    gapped = line.replace(read, gene[:50] + "NNNNN" + gene[55:])
    found = table(quietly(f"search --min-identity 99 --min-coverage 95 {gapped}"))
    assert len(found) == blurred_query
    plain = {"score": "350", "identity": "95.00", "query_coverage": "100.00"}
    for limits in "", "--min-identity 95 --min-coverage 100":
        assert table(quietly(f"search {limits} {line}")) == [plain]


def test_uncalled_bases_lose_no_row_that_goes_round_a_whole_circle():
    circle = read_fasta(FAULTS / "degenerate-ref.fa")["true_site"][:200]
    clone = circle[:50] + "NNN" + circle[53:] + circle[:4]
    line = "--circular --min-identity 100 --min-target-coverage 100 --columns score,target_coverage"
    for command in "search", "align":
        found = table(quietly(f"{command} {line} --literal {clone} {circle}"))
        assert found == [{"score": "393", "target_coverage": "100.00"}]


def test_a_doubtful_alphabet_is_named():
    words = ["align", "--literal", "MKRSHWDVAGTC", "MKRSHWDVAGTC"]
    assert "--alphabet" in warned(*words)[1]
    assert run(*words, "--alphabet", "protein")


def test_inosine():
    said = refusal(
        1, *["align", "--alphabet", "dna", "inosine.fa", "degenerate-ref.fa"], cwd=FAULTS
    )
    assert "inosine" in said.replace("inosine.fa", "") and " N" in said and "protein" not in said


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ("dot-stop.faa dot-stop-ref.faa", r"stop.*\*"),
        ("biomart.fa dot-stop-ref.faa", "ENSG1"),
        ("three-letter.fa dot-stop-ref.faa", "three-letter (?!\\.fa)"),
        ("guides.txt degenerate-ref.fa", "joined"),
        ("numbered.tsv degenerate-ref.fa", "joined"),
    ],
)
def test_text_that_is_not_quite_a_sequence(files, cause):
    said = attempt("search", *files.split(), cwd=FAULTS).stderr.decode()
    assert said.count("\n") == 1 and re.search(cause, said)


@pytest.mark.parametrize("name", ["matrix-quoted.csv", "matrix-minus.txt"])
def test_a_matrix_from_a_spreadsheet(name):
    line = f"align --score-only --matrix {name} --mode global --literal ACGTACGTAA ACGTACGTGC"
    assert table(quietly(line))[0]["score"] == str(8 * 2 - 1 - 3)


def test_masked_repeats_do_not_rank():
    line = "search soft-masked.fa soft-masked-db.fa"
    assert table(quietly(line))[0]["target"] == "repeat_only"
    assert table(quietly(f"{line} --mask lowercase"))[0]["target"] == "true"


def test_a_masked_letter_that_becomes_a_wildcard():
    line = "align --mask lowercase -f tsv --literal CCTTgattacaggTTCC CCTTTTTTTTTTTTTTTCC"
    for side in "query", "both":
        assert "N matches every base" in with_warning(f"{line} --wildcards {side}")[1]
    assert quietly(f"{line} --wildcards target --strand forward")
    sites = "align --mask lowercase --max-differences 0 -f tsv --literal GATTACA GATTACACCgattaca"
    assert [row["target_start"] for row in table(quietly(sites))] == ["1"]


@pytest.mark.parametrize("query", ["--max-differences 0 GATtaCA", "GATTACAGRTtaCATTGC"])
def test_a_masked_letter_under_wildcards_that_were_not_named(query):
    line = f"align --mask lowercase --literal {query} CCGATTACAGATCCCATTGCC"
    assert "N matches every base" in with_warning(line)[1]


def test_one_file_as_both_inputs_is_warned_of_once(tmp_path):
    path = tmp_path / "x.fa"
    path.write_text("a note\n>one\nGATTACAGATTACA\n")
    assert "above the first header" in warned("align", path, path)[1]


def test_wildcards_none_overrides_those_of_max_differences():
    line = "align -q --max-differences 1 -f tsv --literal GATNACA CCGATTACACC"
    assert [row["cigar"] for row in table(quietly(line))] == ["7="]
    assert [row["cigar"] for row in table(quietly(f"{line} --wildcards none"))] == ["3=1X3="]


@pytest.mark.parametrize("option", ["--min-identity", "--min-coverage"])
def test_a_fraction_for_a_percentage_warns_unless_quiet(option):
    line = f"align {option} 0.9 --literal GATTACA GATTACA"
    shown, warning = with_warning(line)
    assert "did you mean 90?" in warning and quietly(f"{line} -q") == shown


def test_no_pair_is_said_to_pass():
    line = "align --paired --min-score 99 --literal GATTACA GATTACA"
    assert "no alignment passes --min-score" in with_warning(line)[1]


def test_no_site_is_said_where_nothing_else_would_be_printed():
    line = "align --max-differences 0 --literal GATTACAGG CCGATTTCAGGCC"
    assert "no alignment passes --max-differences" in with_warning(line)[1]
    assert table(quietly(f"{line} -f tsv")) == []


def test_runs_of_n_are_no_gaps():
    found = variants(
        quietly("align --mode glocal --wildcards query -f vcf n-runs.fa n-runs-ref.fa")
    )
    assert [(len(old), len(new)) for _, old, new in found] == [(1, 1)] * 3


def test_a_read_across_the_origin():
    (row,) = table(quietly("align --circular -f tsv origin.fa origin-plasmid.fa"))
    assert (row["cigar"], row["target_start"], row["target_end"]) == ("800=", "2651", "3450")


# ---- Filters and ranks ----


@pytest.mark.parametrize("budget", ["", "--max-memory 16K"])
def test_top_counts_the_hits_that_pass(budget):
    (hit,) = table(quietly(f"search {budget} --top 1 --max-evalue 1e-29 cutoff.faa cutoff-db.faa"))
    assert (hit["target"], hit["score"]) == ("short", "228")


@pytest.mark.parametrize("budget", [[], ["--max-memory", "64K"]])
def test_a_filter_lists_every_target_that_passes(tmp_path, budget):
    globins = read_fasta(GLOBINS)
    copies = {f"{name}.{k}": letters for k in range(5) for name, letters in globins.items()}
    words = ["search", *budget, HBA, write_fasta(tmp_path / "db.fa", copies)]
    every = table(run(*words, "--max-evalue", "1e-5", "--top", "all"))
    assert len(every) > 10 and table(run(*words, "--max-evalue", "1e-5")) == every
    assert table(run(*words)) == table(run(*words, "--max-evalue=1e-5", "--top=10")) == every[:10]
    assert table(run(*words, "--min-score", every[9]["score"])) == every[:10]


def test_a_biased_composition_brings_no_false_evalue(tmp_path):
    """Two shuffled proteins are unrelated, however rich in one letter both are."""
    letters, chance = only_sequence(HBA) + "Q" * 60, random.Random(1)
    files = [
        write_fasta(tmp_path / name, {name: "".join(chance.sample(letters, len(letters)))})
        for name in "qt"
    ]
    (corrected,), (plain,) = (
        table(run("search", "--max-evalue=inf", "--composition", how, *files))
        for how in ("auto", "off")
    )
    assert table(run("search", *files)) == []
    assert float(plain["evalue"]) < 1e-6 and float(corrected["evalue"]) > 1e-3
    assert (corrected["score"], corrected["cigar"]) == (plain["score"], plain["cigar"])


# ---- Reads ----


def test_mates_keep_their_flags():
    sam = quietly("search --top 1 -f sam mates.sam mates-ref.fa")
    assert [int(record[1]) & 0xC1 for record in fields(sam)] == [0x41, 0x81] * 3
    tool("samtools", "view", input=sam.encode())
    reads = attempt("fastq", "-", program="samtools", input=sam.encode()).stdout.decode()
    assert reads.splitlines()[::4] == [f"@frag{i}/{mate}" for i in range(3) for mate in (1, 2)]


@pytest.mark.parametrize("form", ["sam", "bam"])
def test_reads_keep_their_tags(tmp_path, form):
    quietly(f"search --top 1 -o {tmp_path}/out.{form} tags.sam tags-ref.fa")
    sam = tool("samtools", "view", "-h", tmp_path / f"out.{form}")
    assert "@RG\tID:run1\tSM:s1\n" in sam and len(fields(sam)) == 2
    for record in fields(sam):
        assert {"RG:Z:run1", "MM:Z:C+m?,1,3;", "ML:B:C,250,12"} <= set(record[11:])


def test_mapq_lets_bcftools_call_from_one_consensus(tmp_path):
    reference = write_fasta(tmp_path / "ref.fa", read_fasta(FAULTS / "n-runs-ref.fa"))
    words = ["align", "--wildcards=query", "--mapq=60", FAULTS / "n-runs.fa", reference]
    assert fields(run(*words, "-f", "paf"))[0][11] == "60"
    sam = run(*words, "-f", "sam").encode()
    tool("bcftools", "--version")
    piled = attempt("mpileup", "-f", reference, "-", program="bcftools", input=sam).stdout
    called = tool("bcftools", "call", "--ploidy", "1", "-mv", input=piled)
    assert variants(called) == variants(
        quietly(f"align --wildcards query -f vcf {words[3]} {reference}")
    )
    assert len(variants(called)) == 3


# ---- The companions ----


def test_row_labels_are_no_values():
    (row,) = table(quietly("minmax -q pandas.csv"))
    assert (row["min"], row["count"]) == ("5.5", "4")


def test_alpha_is_ignored_aloud():
    output, said = with_warning("sobel transparent.png -")
    assert set(output.split()) == {"0"} and "alpha" in said


# ---- No warning without its cause ----


@pytest.mark.parametrize(
    "line",
    [
        "align --score-only mt_human.fa.gz mt_orang.fa.gz",
        "align --all-vs-all -f identity-matrix globins45.fa.gz",
        "search --top all --max-evalue 1e-5 globins45.fa.gz globins630.fa.gz",
        "search --top 1 --score-only --max-evalue inf uniprot500_queries.fa.gz globins45.fa.gz",
        "search --top 1 --score-only cudasw_queries20.fa.gz globins45.fa.gz",
        f"search --score-only {HBA} uniprot20k.fa.gz",
        "search --top 1 --part 1/20 -f sam illumina_SRR059298_10k.fq.gz illumina_ref_dwv.fa.gz",
        "search --top 1 --part 1/60 -f paf nanopore_lambda_300.fq.gz lambda.fa.gz",
        "search --top 1 --part 1/60 -f paf longreads_lambda.fq.gz lambda.fa.gz",
        "align --mode semi-global --wildcards query --part 1/40 -f vcf"
        " sarscov2_200.fa.gz sarscov2_ref.fa.gz",
        *(
            f"align --max-differences 7 -f tsv {EXAMPLES}/primers.fa {name}.fa.gz"
            for name in ["hpylori_SJM180", "saureus_COL", "plasmid_pKPN3", "plasmid_pK2044"]
        ),
    ],
)
def test_real_files_bring_no_warning(line):
    assert run(*shlex.split(line), cwd=real("")).count("\n") > 1
