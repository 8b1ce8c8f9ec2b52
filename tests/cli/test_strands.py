"""--strand auto, and targets whose records say circular."""

import math
import random
import re

import pytest
from program import attempt, refusal, run, table
from sequences import FAULTS, HUMAN, READS, random_dna, reverse_complement, write_fasta

# The match, the mismatch, the two gap costs and the ungapped lambda.
BLAST, EMBOSS = (2, 3, 5, 2, 0.633731), (5, 4, 9.5, 0.5, 0.191529)
SCORINGS = {
    "--mode=local": BLAST,
    "--mode=global": BLAST,
    "--mode=glocal": BLAST,
    "--preset=needle": EMBOSS,
}


def rows(*words):
    return table(run("align", "-f", "tsv", *words, cwd=FAULTS))


def turns(option, forward, reverse):
    """The rule as docs/scoring.md states it."""
    match, mismatch, gap_open, extend, scale = SCORINGS[option]
    m, n = int(forward["query_length"]), int(forward["target_length"])
    short, excess = min(m, n), abs(m - n)
    forced = excess and (option == "--mode=global" or (option == "--mode=glocal" and m > n))
    gap = gap_open + extend * excess if forced else 0
    f, r = float(forward["score"]) + gap, float(reverse["score"]) + gap
    cheap = option == "--preset=needle" or (forced and excess > short)
    lead = 11.5 / scale + (option != "--mode=local") * (match + mismatch) * math.sqrt(short)
    perfect, chance = match * short, (4.6 + math.log(max(m, n))) / scale
    return (
        r >= max(f + lead, f * (1.5 if cheap else 2))
        or (m * n >= 1e7 and r >= perfect * 7 / 8 >= f + lead)
        or (f < chance and r >= max(chance, 0.8 * perfect, f + match + mismatch))
    )


def diverged(chance, letters, share):
    return "".join(chance.choice("ACGT") if chance.random() < share else c for c in letters)


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """Each target holds a copy of its query on each strand, from perfect to unrelated."""
    chance, queries, targets = random.Random(1), {}, {}
    for at, length in enumerate([12, 20, 40, 100, 300] * 60 + [2400] * 24):
        query = queries[f"q{at}"] = random_dna(at, length)
        shares = [0, 0.02, 0.1, 0.2, 0.4, 1]
        copies = [diverged(chance, query, chance.choice(shares)) for _ in range(2)]
        copies[1] = reverse_complement(copies[1])
        targets[f"t{at}"] = "".join(chance.choice([copies, copies, copies[:1], copies[1:]]))
    folder = tmp_path_factory.mktemp("strands")
    return write_fasta(folder / "q.fa", queries), write_fasta(folder / "t.fa", targets)


@pytest.mark.parametrize("option", SCORINGS)
def test_the_rule_holds_by_every_route(pairs, option):
    words = [option, "--paired", *pairs]
    strands = zip(*(rows("--strand", one, *words) for one in ("forward", "reverse")), strict=True)
    expected = [both[turns(option, *both)] for both in strands]
    assert 50 < sum(row["strand"] == "-" for row in expected) < 200
    for route in [], ["--no-pruning"], ["--max-memory", "1M", "-t", "2"]:
        assert rows(*route, *words) == expected
    scores = [(row["strand"], row["score"]) for row in rows("--score-only", *words)]
    assert scores == [(row["strand"], row["score"]) for row in expected]
    for least in 30, 150, 4000:
        passing = [row for row in expected if float(row["score"]) >= least]
        assert rows("--min-score", least, *words) == passing


@pytest.mark.parametrize("limit", [[], ["--min-score", 100]])
def test_a_table_of_scores_is_turned_too(tmp_path, limit):
    gene = random_dna(1, 80)
    targets = {f"t{at}": reverse_complement(gene) if at % 2 else gene for at in range(300)}
    files = write_fasta(tmp_path / "q.fa", {"q": gene}), write_fasta(tmp_path / "t.fa", targets)
    found = [(row["strand"], row["score"]) for row in rows("--score-only", *limit, *files)]
    assert found == [("+", "160"), ("-", "160")] * 150


def test_a_reversed_read_and_a_reversed_primer():
    (read,) = rows("reversed.fa", "copies-ref.fa")
    assert (read["strand"], read["score"]) == ("-", "1400")
    assert rows("--strand", "forward", "reversed.fa", "copies-ref.fa")[0]["score"] == "24"
    genome = random_dna(2, 100000)
    for preset in "blast", "water":
        words = ["--preset", preset, "--literal", reverse_complement(genome[500:520]), genome]
        assert [(row["strand"], row["cigar"]) for row in rows(*words)] == [("-", "20=")]


@pytest.mark.parametrize("option", SCORINGS)
def test_unrelated_pairs_keep_their_rows(tmp_path, option):
    lengths = [20, 50, 200] * 100
    files = [
        write_fasta(
            tmp_path / side,
            {str(at): random_dna(f"{side}{at}", length) for at, length in enumerate(lengths)},
        )
        for side in "qt"
    ]
    assert {row["strand"] for row in rows(option, "--paired", *files)} == {"+"}


@pytest.mark.parametrize("preset", ["edit", "textbook"])
def test_two_presets_turn_only_when_asked(preset):
    read = random_dna(3, 300)
    words = ["--preset", preset, "--literal", reverse_complement(read), read]
    assert rows(*words)[0]["strand"] == "+" and rows("--strand", "auto", *words)[0]["strand"] == "-"


def filled_cells(*words):
    said = attempt("align", "-v", "--device", "cpu", "-t", 1, "-f", "tsv", *words).stderr.decode()
    return int(re.search(r"filled cells: (\d+)", said)[1])


def test_a_good_forward_pair_pays_nothing_and_a_reversed_genome_no_fill(tmp_path):
    genome = random_dna(4, 100000)
    relative = diverged(random.Random(4), genome, 0.02)
    short = ["--no-pruning", "--literal", relative[:1000], genome[:1000]]
    assert filled_cells(*short) == filled_cells("--strand", "forward", *short)
    for circle in [], ["--circular"]:
        words = [*circle, "--literal", reverse_complement(relative), genome]
        assert filled_cells(*words) < len(genome) ** 2 / (2 if circle else 100)
        assert rows(*words) == rows("--strand", "reverse", *words)


def test_reads_of_both_strands_get_the_better_one():
    assert rows(READS, HUMAN) == rows("--strand", "both", READS, HUMAN)


# ---- Circles ----

CLONE = "vector-clone.fa", "vector-name.gb"


def spans(found):
    return [(row["target"], row["target_start"], row["target_end"]) for row in found]


def test_a_record_that_says_circular_is_a_circle():
    for mode in "local", "glocal":
        assert rows("--mode", mode, *CLONE)[0]["cigar"] == "449=1X150="
    assert rows("--linear", *CLONE)[0]["cigar"] == "300="
    assert rows("--mode", "global", *CLONE) == rows("--mode", "global", "--linear", *CLONE)
    assert "cannot go with" in refusal(2, "align", "--linear", "--circular", *CLONE)


@pytest.mark.parametrize(
    "mark", ["length=600 circular=true", "circular=True", "[topology=circular]"]
)
@pytest.mark.parametrize("first", [0, 2])
def test_a_fasta_header_can_say_circular(tmp_path, mark, first):
    letters = "".join((FAULTS / CLONE[0]).read_text().splitlines()[1:])
    others = ["a circular=false", "b a circular plasmid", "c noncircular=true", "d"]
    headers = [*others[:first], f"ring {mark}", *others[first:]]
    path = tmp_path / "assembly.fa"
    path.write_text("".join(f">{one}\n{letters[200:]}{letters[:200]}\n" for one in headers))

    def whole(*options):
        found = table(run("align", "-f", "tsv", *options, FAULTS / CLONE[0], path))
        return [row["target"] for row in found if row["cigar"] == "600="]

    assert whole() == ["ring"]
    assert whole("--linear") == []


def test_a_stretch_of_a_circle_is_linear():
    name = rows(*CLONE)[0]["target"]
    assert spans(rows("--target-region", name, *CLONE)) == [(name, "301", "900")]
    assert spans(rows("--target-region", f"{name}:2-600", *CLONE)) == [(name, "301", "600")]


@pytest.mark.parametrize("budget", [[], ["--max-memory", "512K"]])
@pytest.mark.parametrize("job", ["align", "search --top 2", "search --split"])
def test_circles_go_record_by_record(tmp_path, job, budget):
    record = re.sub(r"pLab\S+", "NAME", (FAULTS / CLONE[1]).read_text())
    names = [f"line{at}" for at in range(200)] + ["ring", "last"]
    kinds = {name: "circular" if name == "ring" else "linear" for name in names}
    text = "".join(record.replace("NAME", k).replace("circular", v) for k, v in kinds.items())
    (tmp_path / "db.gb").write_text(text)
    found = table(run(*job.split(), *budget, "-f", "tsv", FAULTS / CLONE[0], tmp_path / "db.gb"))
    assert [span for span in spans(found) if span[2] != "600"] == [("ring", "301", "900")]
