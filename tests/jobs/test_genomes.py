"""Comparing two bacterial genomes with --split, against MUMmer's dnadiff and samtools."""

import random
import re
import shutil

import pytest
from program import attempt, fields, run, table, tool
from sequences import EXAMPLES, only_sequence, random_dna, real, reverse_complement, write_fasta

SPLIT = ["align", "--split", "--min-score", "100"]


@pytest.fixture(scope="module", params=["shipped", "real"])
def strains(request, tmp_path_factory):
    """Stretches of two H. pylori strains, around an inversion of 3 kb or of 33 kb."""
    folder = tmp_path_factory.mktemp("strains")
    if request.param == "shipped":
        pair = [only_sequence(EXAMPLES / f"pylori-{name}.fa") for name in ("g27", "sjm180")]
    else:
        files = [real(f"hpylori_{name}.fa.gz") for name in ("G27", "SJM180")]
        pair = [only_sequence(path)[500_000:552_000] for path in files]
    names = "G27", "SJM180"
    return [write_fasta(folder / n, {n: s}) for n, s in zip(names, pair, strict=True)]


def test_coverage_identity_and_inversions_are_dnadiffs(strains, tmp_path):
    if not shutil.which("dnadiff"):
        pytest.skip("dnadiff is not installed")
    assert attempt(*reversed(strains), program="dnadiff", cwd=tmp_path).returncode == 0
    report = (tmp_path / "out.report").read_text()
    covered = re.search(r"AlignedBases +\d+\(\S+\) +\d+\((\S+)%\)", report)[1]
    identity = re.search(r"AvgIdentity +(\S+)", report)[1]
    (summary,) = table(run(*SPLIT, "-f", "summary", *strains))
    # Where both cover nearly all, they differ by a few letters at the ends of the inversion.
    assert float(summary["query_coverage"]) >= min(float(covered), 99.5)
    assert float(summary["identity"]) == pytest.approx(float(identity), abs=1.5)

    rows = table(run(*SPLIT, "-f", "tsv", *strains))
    assert len(rows) == int(summary["alignments"])
    ours, theirs = set(), {True: set(), False: set()}
    for row in rows:
        if row["strand"] == "-":
            ours |= set(range(int(row["query_start"]), int(row["query_end"])))
    for line in fields((tmp_path / "out.1coords").read_text()):
        start, end = int(line[2]), int(line[3])
        theirs[start > end] |= set(range(min(start, end), max(start, end)))
    # An inverted repeat on either side of an inversion aligns in both directions.
    inverted = theirs[True] - theirs[False]
    assert len(inverted) > 2000 and len(ours & inverted) > 0.95 * len(inverted)
    assert len(ours - theirs[True]) < 0.1 * len(ours)


def test_samtools_takes_the_sam(strains, tmp_path):
    query, target = strains
    sam, ordered = tmp_path / "split.sam", tmp_path / "sorted.bam"
    run(*SPLIT, "-o", sam, *strains)
    records = fields(sam.read_text())
    assert sorted(int(record[1]) & 0x900 for record in records) == [0] + [0x800] * (
        len(records) - 1
    )
    for record in records:
        (others,) = [tag for tag in record[11:] if tag.startswith("SA:Z:")]
        assert others.count(";") == len(records) - 1 > 0
    tool("samtools", "sort", "-o", ordered, sam)
    assert len(fields(tool("samtools", "calmd", ordered, target))) == len(records)
    given_back = attempt("fasta", ordered, program="samtools").stdout.decode()
    assert given_back == query.read_text()


def test_the_dot_plot_is_a_png(tmp_path):
    files = EXAMPLES / "pylori-g27.fa", EXAMPLES / "pylori-sjm180.fa"
    run(*SPLIT, "-o", tmp_path / "plot.png", *files)
    edges = run("sobel", tmp_path / "plot.png", "-").split()
    assert len(edges) > 100_000 and len(set(edges)) > 1


def test_a_short_inversion_has_its_row_but_a_gap_or_noise_has_none(tmp_path):
    genome, chance = random_dna(1, 16_000), random.Random(1)
    queries = {}
    for start in range(0, 14_000, 500):
        left, right = genome[start : start + 700], genome[start + 800 : start + 1500]
        middle = genome[start + 700 : start + 800]
        queries[f"+-+{start}"] = left + reverse_complement(middle) + right
        queries[f"+{start}"] = left + right
        edits = (
            chance.choice(("", c + "A", "G")) if chance.random() < 0.12 else c
            for c in left + middle + right
        )
        queries[f"+{start}noisy"] = "".join(edits)
    named = {f"q{name}": letters for name, letters in queries.items()}
    files = write_fasta(tmp_path / "q.fa", named), write_fasta(tmp_path / "t.fa", {"t": genome})
    strands = dict.fromkeys(queries, "")
    for row in table(run("align", "--split", "-f", "tsv", *files)):
        strands[row["query"][1:]] += row["strand"]
    assert strands == {name: re.match("[+-]+", name)[0] for name in queries}
    assert len(table(run("align", "--split", "--max-drop", "400", "-f", "tsv", *files))) == len(
        queries
    )
