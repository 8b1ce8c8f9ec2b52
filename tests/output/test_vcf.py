"""VCF, against planted changes and bcftools."""

import random
import re

import pytest
from planted import GENOME, consensus, differences, pair, substituted
from program import refusal, run, table, tool, variants, warned
from sequences import (
    HBA,
    HBB,
    mutated,
    only_sequence,
    random_dna,
    read_fasta,
    real,
    reverse_complement,
    write_fasta,
)

GLOBAL = "align", "--mode", "global"
CORE = "GATTACAGGCTTACGATCGT"


@pytest.mark.parametrize(
    ("query", "target", "expected"),
    [
        (CORE, CORE, []),
        (CORE + "A" + CORE, CORE + "C" + CORE, [(21, "C", "A")]),
        (CORE + "AA" + CORE, CORE + "CC" + CORE, [(21, "CC", "AA")]),
        (CORE + "CC" + CORE, CORE + CORE, [(20, "T", "TCC")]),
        (CORE + CORE, CORE + "CC" + CORE, [(20, "TCC", "T")]),
        (CORE + "A" + CORE, CORE + "CCC" + CORE, [(21, "CCC", "A")]),
        (CORE, "CC" + CORE, [(1, "CCG", "G")]),
        ("CC" + CORE, CORE, [(1, "G", "CCG")]),
        (CORE, CORE + "CC", [(20, "TCC", "T")]),
        (CORE + "CC", CORE, [(20, "T", "TCC")]),
    ],
)
def test_each_kind_of_difference(tmp_path, query, target, expected):
    for strand, letters in ("forward", query), ("reverse", reverse_complement(query)):
        words = *GLOBAL, "--strand", strand, *pair(tmp_path, letters, target)
        assert differences(*words) == expected
        assert consensus(*words) == {"t": query}


def test_two_gaps_that_would_share_a_letter_are_one_record(tmp_path):
    words = *GLOBAL, "--gap-open", "0", *pair(tmp_path, "A" + CORE, "CCACC" + CORE)
    assert differences(*words) == [(1, "CCACC", "A")]
    assert consensus(*words) == {"t": "A" + CORE}


@pytest.mark.parametrize("scoring", [[], ["--preset", "edit"], ["--mismatch", "20"]])
def test_consensus_rebuilds_random_pairs(tmp_path, scoring):
    chance = random.Random(1)
    lengths = [chance.randint(1, 12) for _ in range(60)]
    targets = {f"t{i}": random_dna(i, length) for i, length in enumerate(lengths)}
    queries = {name: random_dna(name, chance.randint(1, 12)) for name in targets}
    for i in range(5):
        targets[f"long{i}"] = random_dna(-i - 1, 300)
        queries[f"long{i}"] = mutated(chance, targets[f"long{i}"]).replace("N", "A")
    assert consensus(*GLOBAL, "--paired", *scoring, *pair(tmp_path, queries, targets)) == queries


def test_an_ambiguous_query_letter_is_no_variant(tmp_path):
    query = CORE + "NRA" + CORE + "CYC" + CORE
    files = pair(tmp_path, query, CORE + "CCC" + CORE + CORE)
    assert differences(*GLOBAL, "-q", *files) == [(23, "C", "A"), (43, "T", "TCNC")]


def test_an_ambiguous_target_letter_is_replaced(tmp_path):
    files = pair(tmp_path, CORE + "A" + CORE + "C" + CORE, CORE + "N" + CORE + "R" + CORE)
    assert differences(*GLOBAL, "-q", *files) == [(21, "N", "A"), (42, "R", "C")]
    assert consensus(*GLOBAL, "-q", *files, norm=False) == {"t": only_sequence(files[0])}


def test_a_masked_target_keeps_its_letters(tmp_path):
    target = GENOME[:100] + GENOME[100:110].lower() + GENOME[110:200]
    query = substituted(GENOME[:200], 105)
    assert consensus(*GLOBAL, "--mask", "lowercase", *pair(tmp_path, query, target)) == {"t": query}


def test_records_are_sorted_and_say_where_they_come_from(tmp_path):
    queries = {
        "late": substituted(GENOME[2000:2300], 99),
        "a;b=c,5%": reverse_complement(substituted(GENOME[:300], 49)),
        "first": substituted(GENOME[1000:1300], 199),
    }
    text = run(
        "search",
        "-f",
        "vcf",
        *pair(tmp_path, queries, {"x": GENOME[1000:], "y": GENOME[:500]}),
        "--top",
        "1",
    )
    assert re.findall("##contig=(.*)", text) == ["<ID=x,length=2000>", "<ID=y,length=500>"]
    shown = tool(
        "bcftools", "query", "-f", r"%CHROM %POS %QNAME %QSTART %QSTRAND\n", input=text.encode()
    )
    assert shown.splitlines() == [
        "x 200 first 200 +",
        "x 1100 late 100 +",
        "y 50 a%3Bb%3Dc%2C5%25 251 -",
    ]


def test_regions_keep_the_positions_of_the_whole(tmp_path):
    query = substituted(GENOME, 1500)
    regions = "--query-region", "q:1401-1600", "--target-region", "t:1001-2000"
    text = run("align", "-f", "vcf", *regions, *pair(tmp_path, query, GENOME))
    assert variants(text) == [(1501, GENOME[1500], query[1500])]
    assert "QSTART=1501;" in text


@pytest.mark.parametrize(
    ("head", "tail", "at_the_origin"),
    [
        ("ACG", "TAG", [(1, "C", "A"), (3006, "T", "G")]),
        ("G", "TA", [(1, "CCG", "G"), (3005, "AT", "A")]),
        ("G", "TAT", [(1, "CCG", "G")]),
        ("CCG", "TA", [(3005, "AT", "A")]),
        ("CCG", "TATGGGG", [(3006, "T", "TGGGG")]),
    ],
    ids=["substitution", "deletion", "deletion-after", "deletion-before", "insertion"],
)
def test_a_rotated_reversed_clone(tmp_path, head, tail, at_the_origin):
    body = substituted(GENOME, 700, 2200)
    clone = head + body + tail
    rotated = reverse_complement(clone[1200:] + clone[:1200])
    files = pair(tmp_path, rotated, "CCG" + GENOME + "TAT")
    words = "align", "--circular", "--strand", "both", *files
    inside = [(i + 4, GENOME[i], body[i]) for i in (700, 2200)]
    assert differences(*words) == sorted(inside + at_the_origin)
    assert consensus(*words) == {"t": clone}


def test_real_viruses_come_back(tmp_path):
    genomes = dict(list(read_fasta(real("sarscov2_200.fa.gz")).items())[:200:25])
    reference = only_sequence(real("sarscov2_ref.fa.gz"))
    files = pair(tmp_path, genomes, dict.fromkeys(genomes, reference))
    words = "align", "--paired", "--wildcards", "query", *files
    rebuilt = consensus(*words)
    for row in table(run(*words, "-f", "tsv")):
        aligned = genomes[row["query"]][int(row["query_start"]) - 1 : int(row["query_end"])]
        given = rebuilt[row["query"]][int(row["target_start"]) - 1 :]
        assert len(given) == len(aligned) + len(reference) - int(row["target_end"])
        assert all(a == b or a not in "ACGT" for a, b in zip(aligned, given, strict=False))


def test_what_vcf_cannot_hold(tmp_path):
    assert "is for DNA" in refusal(2, "align", "-f", "vcf", HBA, HBB)
    out = "-o", tmp_path / "calls.vcf"
    for query, target in ("", CORE), (CORE, ""):
        assert "all one gap" in refusal(1, *GLOBAL, *out, "--literal", query, target)
    queries = write_fasta(tmp_path / "q", {"q": CORE})
    for names, cause in (["t", "t"], "two targets named 't'"), (["a,b"], "the target name 'a,b'"):
        (tmp_path / "t").write_text("".join(f">{name}\n{CORE}\n" for name in names))
        assert f"VCF cannot hold {cause}" in refusal(1, "align", *out, queries, tmp_path / "t")
    assert not out[1].exists()


def test_unaligned_letters_bring_one_warning(tmp_path):
    queries = {
        "right": GENOME,
        "ragged": "N" * 500 + GENOME[500:] + random_dna(1, 30),
        "longer": GENOME + random_dna(2, 400),
        "wrong": random_dna(3, 3000),
    }
    files = pair(tmp_path, queries, GENOME)
    for options in [], ["--min-score", "100"], ["--split"]:
        _, warning = warned("align", *options, "-f", "vcf", *files)
        assert "2 queries have many (400 of 3400 in 'longer')" in warning
    assert differences("align", "--mode", "glocal", *files)


def test_the_parts_of_a_split_query_cover_it_together(tmp_path):
    inverted = GENOME[:1500] + reverse_complement(GENOME[1500:])
    assert differences("align", "--split", *pair(tmp_path, inverted, GENOME)) == []
