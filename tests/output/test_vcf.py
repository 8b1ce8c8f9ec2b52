"""VCF, against planted changes and bcftools."""

import random
import re

import pytest
from planted import GENOME, consensus, differences, pair, substituted
from program import refusal, run, tool, variants, warned
from sequences import (
    EXAMPLES,
    HBA,
    HBB,
    mutated,
    random_dna,
    reverse_complement,
)

GLOBAL = "align", "--mode", "global"
CORE = "GATTACAGGCTTACGATCGT"
LEFT, RIGHT = GENOME[:100], GENOME[100:200]


def records(text):
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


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
def test_consensus_rebuilds_noisy_pairs(tmp_path, scoring):
    chance = random.Random(1)
    targets = {f"t{i}": random_dna(i, chance.randint(100, 400)) for i in range(40)}
    queries = {name: mutated(chance, targets[name]).replace("N", "A") for name in targets}
    assert consensus(*GLOBAL, "--paired", *scoring, *pair(tmp_path, queries, targets)) == queries


def test_the_scoring_decides_how_small_differences_are_aligned(tmp_path):
    files = pair(tmp_path, LEFT + "CTTTTGC" + RIGHT, LEFT + "CGTTTTC" + RIGHT)
    assert differences("align", *files) == [(102, "G", "T"), (106, "T", "G")]
    assert differences("align", "--gap-open", "0", *files) == [(101, "CG", "C"), (106, "T", "TG")]


@pytest.mark.parametrize("wildcards", ["none", "both"])
def test_ambiguous_letters(tmp_path, wildcards):
    def called(query, target):
        files = pair(tmp_path, LEFT + query + RIGHT, LEFT + target + RIGHT)
        text = run("align", "-f", "vcf", "--wildcards", wildcards, *files)
        return [(int(r[1]) - 100, r[3], r[4], r[6]) for r in records(text)]

    assert called("NRA", "CCC") == [(3, "C", "A", "PASS")]
    assert called("YB", "CC") == [(1, "C", "T", "mixed")]
    assert called("TACYCAG", "TG") == [(1, "T", "TACNCA", "PASS")]
    assert called("AGAGC", "NGRGR") == [(5, "N", "C", "PASS")]


@pytest.mark.parametrize("shown", [1, 30, 100, 1000])
@pytest.mark.parametrize("side", [0, 1])
def test_a_run_of_n_makes_no_variant_and_hides_none(tmp_path, shown, side):
    changed = substituted(GENOME, 980, 1120)
    both = [changed[:1000] + "N" * shown + changed[1100:], GENOME]
    found = differences("align", "-q", *pair(tmp_path, both[side], both[not side]))
    assert [position for position, *_ in found] == [981, 1121 + side * (shown - 100)]


def test_qualities(tmp_path):
    read = random_dna(1, 20) + substituted(GENOME[20:600], 5, 180, 280, 570)
    marks = "#" * 40 + "I" * 160 + "+" + "I" * 99 + "?" + "I" * 279 + "#" * 20
    files = tmp_path / "read.fq", pair(tmp_path, "A", GENOME)[1]
    for letters, qualities in (read, marks), (reverse_complement(read), marks[::-1]):
        files[0].write_text(f"@read\n{letters}\n+\n{qualities}\n")
        found = [(r[1], r[5], r[6]) for r in records(run("align", "-f", "vcf", *files))]
        assert found == [("201", "10", "LowQual"), ("301", "30", "PASS")]


LONG = random_dna(8, 40_000)


@pytest.mark.parametrize(
    ("query", "kind", "lost", "gained"),
    [
        (LONG[:500] + LONG[30_000:30_500], "DEL", 29_500, 0),
        (LONG[:20] + LONG[700:], "DEL", 680, 0),
        (LONG[:900] + GENOME + LONG[900:], "INS", 0, 3000),
        (LONG[:25_000] + LONG[5000:], "DUP", 0, 20_000),
        (LONG[:30_000] + LONG[5000:25_000] + LONG[30_000:], "INS", 0, 20_000),
        (LONG[:900] + GENOME + LONG[1900:], "INS", 1000, 3000),
        (LONG[:900] + reverse_complement(LONG[900:9900]) + LONG[9900:], "INV", 9000, 9000),
    ],
    ids=["deletion", "near-end", "insertion", "tandem", "copy", "replacement", "inversion"],
)
def test_a_large_event_is_one_record(tmp_path, query, kind, lost, gained):
    for letters in query, reverse_complement(query):
        files = pair(tmp_path, letters, LONG)
        ((_, position, _, ref, alt, _, _, info),) = records(run("align", "-f", "vcf", *files))
        assert info.endswith(f";SVTYPE={kind};END={int(position) + len(ref) - 1}")
        assert len(alt) - len(ref) == gained - lost and abs(len(ref) - lost) < 10
    assert consensus("align", *files)["t"].startswith(query)


def test_a_long_inversion_is_a_symbol_with_its_variants_inside(tmp_path):
    changed = substituted(LONG, 100, 20_000)
    query = changed[:3000] + reverse_complement(changed[3000:38_000]) + changed[38_000:]
    found = records(run("align", "-f", "vcf", *pair(tmp_path, query, LONG)))
    assert [(r[1], r[4]) for r in found[::2]] == [("101", changed[100]), ("20001", changed[20_000])]
    start, end = int(found[1][1]), int(found[1][7].split("SVTYPE=INV;END=")[1])
    assert (found[1][4], len(found), start + end) == ("<INV>", 3, 41_000) and abs(start - 3000) < 5


@pytest.mark.parametrize("at", [2990, 3008, 37_990, 38_008])
def test_a_substitution_beside_the_end_of_a_long_inversion_is_only_that(tmp_path, at):
    changed = substituted(LONG, at)
    query = changed[:3000] + reverse_complement(changed[3000:38_000]) + changed[38_000:]
    found = differences("align", *pair(tmp_path, query, LONG))
    assert len(found) == 2 and (at + 1, LONG[at], changed[at]) in found


def test_a_long_inversion_across_the_origin_is_that_of_the_other_arc(tmp_path):
    query = LONG[7000:34_000] + reverse_complement(LONG[34_000:] + LONG[:7000])
    files = pair(tmp_path, query[9000:] + query[:9000], LONG)
    ((_, position, _, _, alt, _, _, info),) = records(
        run("align", "--circular", "-f", "vcf", *files)
    )
    assert alt == "<INV>" and abs(int(position) - 7000) < 5
    assert int(position) + int(info.split("END=")[1]) == 41_000


def test_what_has_moved_gives_its_variants_and_what_is_nowhere_is_deleted(tmp_path):
    """One element is lost, and another has moved and taken in a gene of the first."""
    first, second = random_dna(1, 15_000), random_dna(2, 12_000)
    target = LONG[:9000] + first + LONG[9000:20_000] + second + LONG[20_000:]
    mosaic = substituted(second[:7000] + first[3000:4000] + second[7000:], 100, 7500)
    query = LONG[:35_000] + mosaic + LONG[35_000:]
    text, said = warned("align", "-f", "vcf", *pair(tmp_path, query, target))
    found = [(at, len(ref) - len(alt)) for at, ref, alt in variants(text)]
    expected = [(9000, 3000), (12_501, 0), (13_000, 11_000), (35_101, 0)]
    assert sum(found, ()) == pytest.approx(sum(expected, ()), abs=8) and "not in order" in said
    # With no second element, the records tell all.
    query = LONG[:35_000] + mosaic[7000:8000] + LONG[35_000:]
    files = pair(tmp_path, query, target.replace(second, ""))
    assert len(differences("align", *files)) == 2 and consensus("align", *files) == {"t": query}


def test_an_end_that_fits_in_line_does_not_jump_to_another_copy(tmp_path):
    copy = substituted(GENOME[800:1000], 110, 130, 150, 170)
    target = GENOME[:2500] + copy + GENOME[2500:]
    for letters in GENOME[:800] + copy, reverse_complement(GENOME[:800] + copy):
        found = differences("align", *pair(tmp_path, letters, target))
        assert [position for position, *_ in found] == [911, 931, 951, 971]
    # Letters beyond the copy prove the deletion.
    ((_, ref, alt),) = differences(
        "align", *pair(tmp_path, GENOME[:800] + target[2500:2730], target)
    )
    assert len(ref) - len(alt) == 1700


def test_filters_choose_the_queries_that_are_heard(tmp_path):
    queries = {"near": substituted(GENOME, 50), "far": substituted(GENOME, *range(50, 2950, 10))}
    text, said = warned(
        "align", "--min-identity", "95", "-f", "vcf", *pair(tmp_path, queries, GENOME)
    )
    assert len(variants(text)) == 1 and "in 'far', 3000 of its 3000 letters" in said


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


def test_what_vcf_cannot_hold(tmp_path):
    assert "is for DNA" in refusal(2, "align", "-f", "vcf", HBA, HBB)
    out = "-o", tmp_path / "calls.vcf"
    queries, targets = pair(tmp_path, {"q": CORE}, {"t(": CORE, "t)": CORE})
    assert "two targets named 't_'" in refusal(1, "align", "-q", *out, queries, targets)
    assert "--all-vs-all" in refusal(2, "align", "--all-vs-all", *out, queries)
    assert "--all-hits" in refusal(2, "align", "--all-hits", *out, queries, queries)
    assert "as many targets" in refusal(
        1, "align", "-q", "--paired", *out, queries, EXAMPLES / "edited.fa"
    )
    assert not out[1].exists()


@pytest.mark.parametrize(("name", "held"), [("pET-28a(+)", "pET-28a_+_"), ("#1=a,b", "_1_a_b")])
def test_a_name_that_vcf_cannot_hold_is_changed(tmp_path, name, held):
    files = pair(tmp_path, substituted(GENOME, 50), {name: GENOME})
    text, said = warned("align", "-f", "vcf", *files)
    assert tool("bcftools", "query", "-f", "%CHROM", input=text.encode()).strip() == held
    assert f"'{name}'" in said and f"'{held}'" in said


def test_what_is_not_told_brings_one_warning(tmp_path):
    def said(queries, *options):
        return warned("align", *options, "-f", "vcf", *pair(tmp_path, queries, GENOME))[1]

    queries = {
        "right": GENOME,
        "ragged": "N" * 500 + GENOME[500:] + random_dna(1, 30),
        "longer": GENOME + random_dna(2, 400),
        "wrong": random_dna(3, 3000),
    }
    for options in [], ["--min-score", "100"], ["--split"]:
        warning = said(queries, *options)
        assert "2 queries, and 27.6% of all letters have no place: in 'wrong', 3000 of" in warning
    assert "400 of its 3400 letters" in said(queries["longer"])
    assert "2 parts are not in order; a circle needs --circular" in said(
        GENOME[1000:] + GENOME[:1000]
    )
    assert said(GENOME[:1000] + reverse_complement(GENOME[1000:])).endswith("not in order\n")
    assert "500 letters of the circle" in said(GENOME[250:-250], "--circular")
    assert "3 letters of the circle" in said(GENOME[503:] + GENOME[:500], "--circular")
    assert "1000 of its 6000" in said(GENOME + substituted(GENOME, 2000), "--circular")
