"""A read's mapping quality is 20 for each mismatch by which its place leads every other."""

import json
import random

import pytest
from program import attempt, fields, refusal, run, table, tags
from sequences import random_dna, reverse_complement, write_fasta

READ = random_dna(1, 100)


def with_mismatches(count):
    """A copy of the read. They are too far from its ends to be clipped."""
    letters = list(READ)
    for at in range(20, 20 + 12 * count, 12):
        letters[at] = reverse_complement(letters[at])
    return "".join(letters)


def files_of(folder, *targets, read=READ):
    return (
        write_fasta(folder / "q", {"read": read}),
        write_fasta(folder / "t", {f"t{at}": letters for at, letters in enumerate(targets)}),
    )


def ratings(*words):
    """The quality and the rival's score of each primary line."""
    lines = fields(run("search", "-f", "paf", *words))
    assert all(line[11] == "0" for line in lines if tags(line, 12)["tp"] == "S")
    return [(int(line[11]), int(tags(line, 12)["s2"])) for line in lines if line[-1] == "tp:A:P"]


@pytest.mark.parametrize("mismatches", range(5))
@pytest.mark.parametrize("where", ["left", "right", "reverse", "other target"])
def test_the_lead_over_a_copy(tmp_path, where, mismatches):
    copy, between = with_mismatches(mismatches), random_dna(2, 3000)
    targets = {
        "left": [copy + between + READ],
        "right": [READ + between + copy],
        "reverse": [READ + between + reverse_complement(copy)],
        "other target": [copy + between, READ],
    }[where]
    expected = (20 * mismatches, 200 - 5 * mismatches) if mismatches < 3 else (60, 0)
    for options in [], ["--top=1"], ["--min-score=200"], ["--mode=glocal", "--no-pruning"]:
        assert ratings(*options, *files_of(tmp_path, *targets)) == [expected]


@pytest.mark.parametrize(
    ("scoring", "expected"),
    [
        ("--preset bwa", (20, 95)),
        ("--match 1.5 --mismatch 2.25", (20, 146)),
        ("--match 9000 --mismatch 10000 --gap-open 10000 --gap-extend 10000", (20, 881_000)),
    ],
)
def test_other_scorings(tmp_path, scoring, expected):
    files = files_of(tmp_path, with_mismatches(2), READ, with_mismatches(1))
    assert ratings(*scoring.split(), *files) == [expected]


@pytest.mark.parametrize("unit", [1, 2, 7, 37, 100])
def test_a_tandem_repeat_gives_zero(tmp_path, unit):
    """The read fits a little further on as well, where the two places overlap."""
    array = (READ[:unit] * 200)[: 100 + max(unit, 14)]
    files = files_of(tmp_path, random_dna(2, 500) + array + random_dna(3, 500), read=array[:100])
    assert ratings("--top=1", *files) == [(0, 200)]


@pytest.mark.parametrize("turn", [0, 40, 100, 500])
def test_a_circle_s_second_lap_is_no_rival(tmp_path, turn):
    for copy, expected in ("", (60, 0)), (with_mismatches(1), (20, 195)):
        circle = READ + random_dna(2, 350) + copy + random_dna(3, 600)
        files = files_of(tmp_path, circle[turn:] + circle[:turn])
        records = 2 if turn == 40 else 1
        assert ratings("--circular", "--top=1", *files) == [expected] * records


def test_every_format_and_a_database_in_pieces(tmp_path):
    """Each target has one copy of a gene, so a read's rival is its second best target."""
    chance, gene = random.Random(1), random_dna(4, 400)

    def diverged(letters, rate):
        return "".join(chance.choice("ACGT") if chance.random() < rate else c for c in letters)

    targets = {f"t{at}": diverged(gene, 0.04) + random_dna(at + 5, 600) for at in range(30)}
    sources = chance.choices(list(targets.values()), k=40)
    reads = {f"r{at}": diverged(one[5 * at :][:90], 0.02) for at, one in enumerate(sources)}
    queries, database = write_fasta(tmp_path / "q", reads), write_fasta(tmp_path / "t", targets)
    scores = [int(row["score"]) for row in table(run("search", "--top=2", queries, database))]
    expected = [
        (4 * (best - second), second) if best - second < 15 else (60, 0)
        for best, second in zip(scores[::2], scores[1::2], strict=True)
    ]
    qualities = [quality for quality, _ in expected]
    assert {0, 20, 40, 60} <= set(qualities)
    for budget in [], ["--max-memory=64K"]:
        words = "search", "--top=1", *budget, queries
        assert ratings(*budget, queries, database) == expected
        sam = run(*words, "-f", "sam", "-", input=database.read_bytes())
        assert [int(record[4]) for record in fields(sam)] == qualities
        tsv = run(*words, "--columns=+mapq", database)
        assert [int(row["mapq"]) for row in table(tsv)] == qualities
        assert run(*words, "--mapping-quality", database) == tsv
        lines = run(*words, "-f", "json", "--mapping-quality", database).splitlines()
        assert [json.loads(line)["mapq"] for line in lines] == qualities


@pytest.mark.parametrize(
    ("job", "quality"), [("search --mapq 7", "7"), ("search --split", "255"), ("align", "255")]
)
def test_where_nothing_is_rated(tmp_path, job, quality):
    line, *_ = fields(run(*job.split(), "-f", "paf", *files_of(tmp_path, READ, READ)))
    assert (line[11], tags(line, 12)["s2"]) == (quality, "0")


@pytest.mark.parametrize("job", ["align", "search --split", "search --score-only"])
def test_the_column_is_refused_there(tmp_path, job):
    assert "mapq is for search" in refusal(
        2, *job.split(), "--columns=+mapq", *files_of(tmp_path, READ)
    )


@pytest.mark.parametrize("job", ["", "--mapping-quality", "--min-identity=90", "--circular"])
def test_a_read_is_not_aligned_with_the_pieces_before_its_own(tmp_path, job):
    """Each read also has a copy with up to four mismatches, in an earlier or a later contig."""
    chance = random.Random(3)
    contigs = [random_dna(at + 10, 20_000) for at in range(24)]
    reads = {}
    for at in range(40):
        source, other = chance.sample(range(len(contigs)), 2)
        letters = list(reads.setdefault(f"r{at}", contigs[source][400 * at :][:150]))
        for place in chance.sample(range(150), at % 5):
            letters[place] = "ACGT"[("ACGT".index(letters[place]) + 1) % 4]
        contigs[other] += "".join(letters)
    queries = write_fasta(tmp_path / "q", reads)
    database = write_fasta(tmp_path / "t", {f"t{at}": one for at, one in enumerate(contigs)})
    words = "search", "-v", "--device=cpu", "--top=1", *job.split(), queries, database
    whole, pieces = attempt(*words), attempt(*words, "--max-memory=1M")
    assert pieces.stdout == whole.stdout
    assert [row["cigar"] for row in table(pieces.stdout.decode())] == ["150="] * len(reads)
    figures = dict(line.split(": ", 1) for line in pieces.stderr.decode().splitlines())
    assert f"\ncells: {figures['cells']}\n" in whole.stderr.decode()
    computed = int(figures["filled cells"]) + int(figures["ruled-out cells"])
    assert computed < int(figures["cells"]) / 50


def test_hits_that_outgrow_the_budget_keep_their_rivals_score(tmp_path):
    copies = [with_mismatches(1 + at % 2) + random_dna(at, 50) for at in range(2000)]
    files = files_of(tmp_path, "".join([*copies[:900], READ, *copies[900:]]))
    words = "--all-hits", "--min-score=100", *files
    assert ratings(*words, "--max-memory=1M") == ratings(*words) == [(20, 195)]
