"""DNA against protein, beside the six frames that Biopython makes, and beside BLAST."""

import itertools
import random
from collections import Counter

import pytest
from Bio.Data import CodonTable, IUPACData
from Bio.Seq import translate
from program import fields, refusal, run, table, tool
from sequences import HBA, HUMAN, random_dna, read_fasta, real, reverse_complement, write_fasta

FRAMES = [1, 2, 3, -1, -2, -3]
SAME = "score,cigar,identity,similarity,matches,gap_letters,bit_score,query_aligned,target_aligned"
SPANS = "query,query_start,query_end,target,target_start,target_end,strand,frame"
COLUMNS = ["--columns", f"{SPANS},{SAME}"]
SIDES = pytest.mark.parametrize("side", ["query", "target"])


def frame_of(dna, frame, code=1):
    bases = (dna if frame > 0 else reverse_complement(dna))[abs(frame) - 1 :]
    return translate(bases[: len(bases) // 3 * 3], code)


def gene(chance, codons):
    senses = sorted(CodonTable.standard_dna_table.forward_table)
    return "".join(chance.choices(senses, k=codons))


def diverged(chance, protein):
    edits = [lambda c: c, lambda c: chance.choice("ARNDEQILKFP"), lambda c: "", lambda c: c + "GS"]
    return "".join(chance.choices(edits, [60, 12, 1, 1])[0](letter) for letter in protein)


def contigs(seed, count=6):
    """Genes in every frame, some of them twice or at a contig's very end, and their proteins."""
    chance = random.Random(seed)
    genes = [gene(chance, chance.randint(30, 90)) for _ in range(5)]

    def part():
        one = chance.choice(genes)
        return chance.choice([one, reverse_complement(one)])

    def spacer(most):
        return random_dna(chance.random(), chance.randint(0, most))

    dna = [spacer(2) + part() + spacer(99) + part() + spacer(99) + part() for _ in range(count)]
    dna = {f"d{i}": letters + spacer(2) for i, letters in enumerate(dna)}
    return dna, {f"p{i}": diverged(chance, translate(one)) for i, one in enumerate(genes)}


def files(folder, side, dna, proteins):
    both = [write_fasta(folder / "dna.fa", dna), write_fasta(folder / "proteins.fa", proteins)]
    return both if side == "query" else both[::-1]


def by_frames(folder, side, dna, proteins, words, code=1):
    """The rows of the frames as proteins, with their coordinates mapped back."""
    frames = {f"{name}/{f}": frame_of(dna[name], f, code) for name in dna for f in FRAMES}
    paths = files(folder, side, frames, proteins)
    rows = table(run(*words, *COLUMNS, "--alphabet", "protein", *paths))
    for row in rows:
        row[side], row["frame"] = row[side].split("/")
        frame, length = int(row["frame"]), len(dna[row[side]])
        first = 3 * int(row[f"{side}_start"]) - 3 + abs(frame)
        last = 3 * int(row[f"{side}_end"]) - 1 + abs(frame)
        span = (first, last) if frame > 0 else (length + 1 - last, length + 1 - first)
        row[f"{side}_start"], row[f"{side}_end"] = map(str, span)
        row["strand"] = "+" if frame > 0 else "-"
    return rows


def bag(rows):
    return Counter(tuple(row.items()) for row in rows)


def best_of_pairs(rows):
    """On a tie the first frame wins."""
    best = {}
    for row in sorted(
        rows, key=lambda row: (-float(row["score"]), FRAMES.index(int(row["frame"])))
    ):
        best.setdefault((row["query"], row["target"]), row)
    return list(best.values())


@pytest.mark.filterwarnings("ignore:This table contains")
@pytest.mark.parametrize("code", CodonTable.unambiguous_dna_by_id)
def test_every_codon_of_every_code_in_every_frame(tmp_path, code):
    codons = ["".join(bases) for bases in itertools.product("ACGT", repeat=3)]
    dna = {f"d{extra}": "".join(codons) + "CA"[:extra] for extra in range(3)}
    proteins = {f"p{frame}": frame_of(dna["d1"], frame, code) for frame in FRAMES}
    side, words = ("query", "target")[code % 2], ["align", "--all-hits", "--min-score", 100]
    found = table(
        run(*words, *COLUMNS, "--genetic-code", code, *files(tmp_path, side, dna, proteins))
    )
    assert len(found) >= 18
    assert bag(found) == bag(by_frames(tmp_path, side, dna, proteins, words, code))


@pytest.mark.parametrize("strand", ["forward", "reverse"])
def test_an_ambiguous_codon_is_x_unless_all_its_readings_agree(strand):
    bases = {k: v for k, v in IUPACData.ambiguous_dna_values.items() if k != "X"}
    codons = list(itertools.product(bases, repeat=3))
    readings = [
        {translate("".join(one)) for one in itertools.product(*map(bases.get, codon))}
        for codon in codons
    ]
    expected = "".join(min(acids) if len(acids) == 1 else "X" for acids in readings)
    dna = "".join(map("".join, codons))
    given = dna.replace("T", "U").lower() if strand == "forward" else reverse_complement(dna)
    words = ["--alphabet", "dna-protein", "--strand", strand, "--preset", "edit", *COLUMNS]
    (row,) = table(run("align", *words, "--literal", given, expected))
    assert (row["query_aligned"], row["score"]) == (expected, "0")


@SIDES
@pytest.mark.parametrize(
    "words",
    [
        "align --all-hits --min-score 22",
        "search --min-score 40 --min-identity 75",
        "search --all-hits --min-score 60 --matrix BLOSUM80 --max-drop 12",
    ],
)
def test_every_place_is_that_of_a_frame(tmp_path, each, side, words):
    dna, proteins = contigs(1)
    found = table(each.run(*words.split(), *COLUMNS, *files(tmp_path, side, dna, proteins)))
    assert len(found) > 10
    assert bag(found) == bag(
        by_frames(tmp_path, side, dna, proteins, [*words.split(), "--all-hits"])
    )


@SIDES
@pytest.mark.parametrize("mode", ["local", "global", "glocal", "semi-global"])
def test_a_pair_has_its_best_frame(tmp_path, side, mode):
    dna, proteins = contigs(2, 5)
    words = ["align", "--mode", mode]
    expected = best_of_pairs(by_frames(tmp_path, side, dna, proteins, words))
    expected.sort(key=lambda row: (row["query"], row["target"]))
    paths = files(tmp_path, side, dna, proteins)
    assert table(run(*words, *COLUMNS, *paths)) == expected
    assert table(run(*words, "--paired", *COLUMNS, *paths)) == expected[::6]
    scores = table(run(*words, "--score-only", *paths))
    assert [(r["score"], r["frame"]) for r in scores] == [
        (r["score"], r["frame"]) for r in expected
    ]


@SIDES
@pytest.mark.parametrize("top", [1, 3])
def test_top_counts_targets_and_not_frames(tmp_path, side, top):
    dna, proteins = contigs(3, 50)
    best = best_of_pairs(by_frames(tmp_path, side, dna, proteins, ["align"]))
    order = [*dna, *proteins].index
    best.sort(key=lambda row: (order(row["query"]), -int(row["score"]), order(row["target"])))
    expected = [
        row
        for _, rows in itertools.groupby(best, lambda row: row["query"])
        for row in [*rows][:top]
    ]
    words = ["search", "--quiet", "--max-evalue", "inf", "--top", top, *COLUMNS]
    assert table(run(*words, *files(tmp_path, side, dna, proteins))) == expected


@SIDES
@pytest.mark.parametrize("options", ["", "--max-evalue 1e-9", "--split", "--top 2 --circular"])
def test_a_database_in_pieces_gives_the_same_bytes(tmp_path, side, options):
    dna, proteins = contigs(4, 3 if side == "query" else 300)
    if side == "query":
        proteins |= {f"f{i}": frame_of(random_dna(i, 900), 1) for i in range(700)}
    words = ["search", "--quiet", *options.split(), *files(tmp_path, side, dna, proteins)]
    whole = run(*words)
    assert len(table(whole)) > 3
    assert run(*words, "--max-memory", "1M", "--threads", 3) == whole


@SIDES
@pytest.mark.parametrize(
    "job",
    [
        "search",
        "search --min-score 60 --circular",
        "search --split --strand reverse",
        "align --score-only",
        "align --paired",
    ],
)
def test_the_frames_of_a_record_that_outgrows_the_budget(tmp_path, side, job):
    dna, proteins = contigs(5, 5)
    dna["d0"] = dna["d1"] + random_dna(1, 270_001) + dna["d2"]
    words = [*job.split(), "--quiet", "-f", "tsv", *files(tmp_path, side, dna, proteins)]
    whole = run(*words)
    assert len(table(whole)) > 3
    assert run(*words, "--max-memory", "1M") == whole


@SIDES
@pytest.mark.parametrize("command", ["align", "search"])
@pytest.mark.parametrize("seed", range(4))
def test_a_frameshift_gives_two_rows(tmp_path, side, command, seed):
    """Around the shift both frames read as lysine, so their alignments overlap unless split."""
    chance = random.Random(seed)
    left, right = gene(chance, 60) + "A" * 18, gene(chance, 50)
    broken = left + "A" + right
    dna = {"d": reverse_complement(broken) if seed % 2 else broken}
    paths = files(tmp_path, side, dna, {"p": translate(left + right)})
    for option, overlaps in ("--all-hits", True), ("--split", False):
        rows = table(run(command, option, *COLUMNS, *paths))
        assert sorted(abs(int(row["frame"])) for row in rows) == [1, 2]
        first, second = sorted((int(row["query_start"]), int(row["query_end"])) for row in rows)
        assert (first[1] >= second[0]) == overlaps
        assert (first[0], second[1]) == (1, len(broken) if side == "query" else 116)
    assert first == (int(rows[0]["query_start"]), int(rows[0]["query_end"]))


@pytest.mark.parametrize("extra", range(3))
@pytest.mark.parametrize("cut", [1, 89, 90, 91, 239])
@pytest.mark.parametrize("strand", "+-")
def test_a_gene_across_the_origin_is_one_row(tmp_path, extra, cut, strand):
    bases = gene(random.Random(5), 80)
    protein, length = translate(bases), 540 + extra
    bases = bases if strand == "+" else reverse_complement(bases)
    circle = bases[cut:] + random_dna(6, 300 + extra) + bases[:cut]
    paths = files(tmp_path, "target", {"d": circle}, {"p": protein})
    (row,) = table(run("search", "--circular", "--min-target-coverage", 40, *COLUMNS, *paths))
    assert (int(row["target_start"]), int(row["target_end"])) == (
        length - cut + 1,
        length - cut + 240,
    )
    assert (row["target_aligned"], row["strand"]) == (protein, strand)
    frame = (length - cut) % 3 + 1 if strand == "+" else -((length + cut - 240) % 3 + 1)
    (scored,) = table(run("align", "--circular", "--score-only", *paths))
    assert int(row["frame"]) == int(scored["frame"]) == frame
    records = fields(run("search", "--circular", "-f", "blast6", *paths))
    assert sum(int(record[3]) for record in records) == 80 - bool(cut % 3)
    for record in records:
        first, last, start, end = map(int, record[6:10])
        part = (
            circle[start - 1 : end]
            if strand == "+"
            else reverse_complement(circle[end - 1 : start])
        )
        assert translate(part) == protein[first - 1 : last]


@SIDES
def test_a_region_keeps_the_records_coordinates_and_frames(tmp_path, side):
    dna, proteins = contigs(7, 1)
    dna["d0"] = "N" * 20 + dna["d0"] + "N" * 20
    words = [
        "align",
        "--all-hits",
        "--min-score",
        60,
        *COLUMNS,
        *files(tmp_path, side, dna, proteins),
    ]
    whole = table(run(*words))
    assert {row["strand"] for row in whole} == {"+", "-"}
    for margin in range(1, 4):
        region = f"d0:{1 + margin}-{len(dna['d0']) - margin}"
        assert bag(table(run(*words, f"--{side}-region", region))) == bag(whole)


def test_the_formats_show_amino_acids_and_number_bases():
    dna = "CC" + reverse_complement("ATGGAATTTCTGCCGCAGTGGTAATGGCATAAAATT") + "G"
    words = ["align", "--literal", "MEFLPQW*WHKI", dna]
    shown = run(*words)
    assert "target, 3-38 of 39 letters, frame -2\n" in shown
    assert "Query   1 MEFLPQW*WHKI 12\n" in shown and "Target 38 MEFLPQW*WHKI 3\n" in shown
    assert (
        run(*words, "-f", "fasta") == ">query 1-12 +\nMEFLPQW*WHKI\n>target 3-38 -\nMEFLPQW*WHKI\n"
    )
    (line,) = table(run(*words, "-f", "summary", "--identity-of", "whole"))
    assert (line["target_coverage"], line["identity"]) == ("92.31", "92.31")
    assert table(run(*words, "-f", "tsv"))[0]["frame"] == "-2"


def test_what_cannot_be_translated_is_refused():
    for name in "sam", "paf", "vcf", "msa":
        assert "cannot hold a translated" in refusal(2, "align", "-f", name, HBA, HUMAN)
    for code in 0, 7, 34, -1, "x":
        assert "--genetic-code" in refusal(2, "search", "--genetic-code", code, HBA, HUMAN)
    assert "mapping quality" in refusal(2, "search", "--columns", "+mapq", HBA, HUMAN)
    assert "both are read as protein" in refusal(2, "search", "--genetic-code", 2, HBA, HBA)
    assert "six" in refusal(2, "matrix", "--literal", "MEFLPQW", "ACGT" * 9)


@SIDES
def test_blast6_is_that_of_blast(tmp_path, side):
    """Real proteins on a real plasmid. BLAST's own corrections of scores are turned off."""
    dna = {"d": "".join(read_fasta(real("plasmid_pKPN3.fa.gz")).values())[:30_000]}
    chance = random.Random(8)
    frames = "*".join(frame_of(dna["d"], frame) for frame in FRAMES).split("*")
    longest = sorted(frames, key=len)[-12:]
    proteins = {f"p{i}": diverged(chance, letters[:120]) for i, letters in enumerate(longest)}
    query, target = files(tmp_path, side, dna, proteins)
    blast, kind = ("blastx", "prot") if side == "query" else ("tblastn", "nucl")
    tool("makeblastdb", "-dbtype", kind, "-in", target)
    plain = ["-seg", "no", "-comp_based_stats", 0, "-sum_stats", "false", "-evalue", 1e-5]
    theirs = fields(tool(blast, "-query", query, "-db", target, "-outfmt", 6, *plain))
    words = ["search", "--max-evalue", 1e-5, "--composition", "off", "-f", "blast6"]
    ours = {tuple(row[:10]): row[10:] for row in fields(run(*words, query, target))}
    same = [row for row in theirs if tuple(row[:10]) in ours]
    assert len(same) >= 10
    for row in same:
        evalue, bits = ours[tuple(row[:10])]
        assert (float(evalue), bits) == (pytest.approx(float(row[10]), rel=0.03, abs=0), row[11])
