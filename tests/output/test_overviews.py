"""The formats that join several alignments: msa, summary and png."""

import gzip
import io
import re

import numpy as np
import pytest
from PIL import Image
from planted import GENOME, pair, substituted
from program import attempt, refusal, run, table
from sequences import GLOBINS, HBA, only_sequence, random_dna, read_fasta, real, reverse_complement

SPLIT = "--split", "--min-score", "100", "--max-drop", "50"
INVERTED = "NN".join([GENOME[:1000], reverse_complement(GENOME[1002:2000]), GENOME[2002:]])


def msa(*words):
    """The rows as Biopython reads them, and the warnings."""
    done = attempt(*words, "-f", "msa")
    assert done.returncode == 0, done.stderr
    rows = pytest.importorskip("Bio.AlignIO").read(io.StringIO(done.stdout.decode()), "fasta")
    return {row.id: str(row.seq) for row in rows}, done.stderr.decode()


def test_msa_has_the_columns_of_the_target(tmp_path):
    core = "GATTACAGGCTTACGATCGT"
    target = GENOME[:100] + core + "CC" + core + GENOME[100:200]
    queries = {
        "part": reverse_complement(substituted(target[50:150], 20)),
        "lost": "N" * 30,
        "deleted": target[:120] + target[122:],
        "inserted": target[:50] + "NNN" + target[50:200] + "N" + target[200:],
    }
    for name in "align", "search":
        rows, said = msa(name, "--strand", "both", *pair(tmp_path, queries, target))
        assert list(rows.items()) == [
            ("t", target),
            ("part", "-" * 50 + substituted(target[50:150], 20) + "-" * 92),
            ("lost", "-" * 242),
            ("deleted", target[:120] + "--" + target[122:]),
            ("inserted", target),
        ]
        assert "2 insertions (4 letters)" in said and said.count("\n") == 1


def test_msa_turns_an_inversion_back_and_goes_round_a_circle(tmp_path):
    for size in 1000, 12_000:
        genome = random_dna(1, size + 2000)
        changed = substituted(genome, 500, 1500)
        inverted = changed[:1000] + reverse_complement(changed[1000:-1000]) + changed[-1000:]
        for options in (), SPLIT:
            rows, said = msa("align", *options, *pair(tmp_path, inverted, genome))
            assert (rows["q"], said) == (changed, "")
    rows, said = msa("align", "--circular", *pair(tmp_path, GENOME[2900:] + GENOME[:50], GENOME))
    assert (rows["q"], said) == (GENOME[:50] + "-" * 2850 + GENOME[2900:], "")


def test_msa_takes_no_letter_from_an_extra_copy(tmp_path):
    copied = GENOME[:2000] + substituted(GENOME[500:900], 100, 200) + GENOME[2000:]
    rows, said = msa("align", *pair(tmp_path, copied, GENOME))
    assert rows["q"] == GENOME and "1 insertion (400 letters)" in said


def test_msa_is_for_one_target():
    assert "one target" in refusal(1, "align", "-f", "msa", HBA, GLOBINS)
    rows, _ = msa("align", "--target-region", "HBA_HORSE", GLOBINS, GLOBINS)
    assert rows["HBA_HORSE"] == read_fasta(GLOBINS)["HBA_HORSE"]


def test_the_msa_of_real_viruses(tmp_path):
    genomes = dict(list(read_fasta(real("sarscov2_200.fa.gz")).items())[:200:25])
    reference = only_sequence(real("sarscov2_ref.fa.gz"))
    rows, _ = msa("align", "--wildcards", "query", *pair(tmp_path, genomes, reference))
    assert list(rows) == ["t", *genomes]
    for row in rows.values():
        assert sum(a != b and a in "ACGT" for a, b in zip(row, reference, strict=True)) < 100


def summary(*words):
    return [" ".join(row.values()) for row in table(run(*words, "-f", "summary"))]


def test_summary_of_a_split_pair(tmp_path):
    query = substituted(INVERTED, 10, 500, 1500) + "N" * 1000
    words = "align", *SPLIT, *pair(tmp_path, query, GENOME)
    assert run(*words, "-f", "summary").split("\n")[0].split("\t") == [
        *("query", "query_length", "target", "target_length"),
        *("alignments", "query_coverage", "target_coverage", "identity"),
    ]
    assert summary(*words) == ["q 4000 t 3000 3 74.90 99.87 99.90"]
    assert summary(*words, "--identity-of", "shorter") == ["q 4000 t 3000 3 74.90 99.87 99.77"]


def test_summary_has_one_row_for_a_target_that_a_query_returns_to(tmp_path):
    other = random_dna(8, 1000)
    queries = {"q": "NN".join([GENOME[:300], other[:400], GENOME[2700:]]), "none": "N" * 50}
    assert summary("search", *SPLIT, *pair(tmp_path, queries, {"a": GENOME, "b": other})) == [
        "q 1004 a 3000 2 59.76 20.00 100.00",
        "q 1004 b 1000 1 39.84 40.00 100.00",
        "none 50 * * 0 0.00 0.00 0.00",
    ]
    assert summary("align", *SPLIT, *pair(tmp_path, "N" * 50, GENOME)) == [
        "q 50 t 3000 0 0.00 0.00 0.00"
    ]


def test_summary_of_a_query_split_over_each_target(tmp_path):
    files = pair(tmp_path, INVERTED, {"a": GENOME, "b": GENOME[:1000], "c": GENOME})
    assert summary("align", *SPLIT, *files) == [
        "q 3000 a 3000 3 99.87 99.87 100.00",
        "q 3000 b 1000 1 33.33 100.00 100.00",
        "q 3000 c 3000 3 99.87 99.87 100.00",
    ]


@pytest.mark.parametrize("form", ["summary", "png"])
def test_targets_in_pieces_are_aligned_once_and_change_no_byte(tmp_path, form):
    queries = {"first": GENOME[:80], "none": "N" * 80, "last": GENOME[-80:]}
    targets = {f"t{i}": GENOME[i * 100 :][:100] for i in range(30)}
    files = pair(tmp_path, queries, targets | {f"u{i}": "N" * 100 for i in range(200)})
    for limit in [], ["--min-score", "100"]:
        words = "align", "-v", "--device", "cpu", "--no-pruning", "-f", form, *limit, *files
        whole, pieces = attempt(*words), attempt(*words, "--max-memory", "64K")
        assert (pieces.returncode, pieces.stdout) == (0, whole.stdout)
        filled = [
            int(re.findall(rb"filled cells: (\d+)", done.stderr)[0]) for done in (whole, pieces)
        ]
        assert filled[1] < 1.5 * filled[0]


def test_summary_of_more_hits_than_a_list_holds(tmp_path):
    """The first site lies across the origin, and each covers 12 letters of 17."""
    target = "GATTACAGGCTTCCCCC" * 3000
    files = pair(tmp_path, target[:12], target[5:] + target[:5])
    assert summary("align", "--max-differences", "0", "--circular", *files) == [
        "q 12 t 51000 3000 100.00 70.59 100.00"
    ]


def test_summary_of_single_alignments_agrees_with_tsv(tmp_path):
    words = "align", "--all-vs-all", GLOBINS
    columns = "query,query_length,target,target_length,query_coverage,target_coverage,identity"
    rows = table(run(*words, "-f", "summary"))
    assert {row.pop("alignments") for row in rows} == {"1"}
    assert rows == table(run(*words, "-f", "tsv", "--columns", columns))


def plotted(*words):
    """For each strand, its points as (target, query), in shares of the frame."""
    done = attempt(*words, "-f", "png")
    assert (done.returncode, done.stderr) == (0, b"")
    pixels = np.asarray(Image.open(io.BytesIO(done.stdout)).convert("RGB"))
    frame = (pixels == 0x60).all(axis=2)
    top, bottom = np.flatnonzero(frame.sum(axis=1) > 150)[[0, -1]]
    left, right = np.flatnonzero(frame.sum(axis=0) > 150)[[0, -1]]
    points = []
    for colour in (0x00, 0x67, 0xB0), (0xE0, 0x5A, 0x00):
        y, x = np.nonzero((pixels[: bottom + 3] == colour).all(axis=2))
        points.append(((x - left) / (right - left), (bottom - y) / (bottom - top)))
    return points


def covers(values, start, end):
    return abs(values.min() - start) < 0.01 and abs(values.max() - end) < 0.01


def test_the_dot_plot_shows_an_inversion(tmp_path):
    (x, y), (reverse_x, reverse_y) = plotted("align", *SPLIT, *pair(tmp_path, INVERTED, GENOME))
    assert abs(x - y).max() < 0.01 and covers(x[x < 0.5], 0, 1 / 3) and covers(x[x > 0.5], 2 / 3, 1)
    assert abs(reverse_x + reverse_y - 1).max() < 0.01 and covers(reverse_x, 1 / 3, 2 / 3)


def test_the_dot_plot_breaks_at_a_long_gap_and_at_the_origin(tmp_path):
    (x, y), _ = plotted("align", *pair(tmp_path, GENOME[:1000] + GENOME[1300:], GENOME))
    assert covers(x[x < 0.4], 0, 1 / 3) and covers(x[x > 0.4], 1.3 / 3, 1)
    rotated = GENOME[2000:] + GENOME[:2000]
    (x, y), _ = plotted("align", "--circular", *pair(tmp_path, rotated, GENOME))
    assert covers(x[x > y], 2 / 3, 1) and covers(y[x < y], 1 / 3, 1)


def test_the_dot_plot_lays_sequences_end_to_end(tmp_path):
    queries = {"lost": "N" * 1000, "found": GENOME[2000:]}
    files = pair(tmp_path, queries, {"a": GENOME[:1500], "b": GENOME[1500:]})
    (x, y), _ = plotted("align", "--min-score", "100", *files)
    assert covers(x, 2 / 3, 1) and covers(y, 1 / 2, 1)
    (x, y), _ = plotted("search", "--min-score", "100", *files)
    assert covers(x, 1 / 3, 1) and covers(y, 1 / 2, 1)


def test_a_dot_plot_of_nothing(tmp_path):
    for query, target in ("AAAA", "GGGG"), ("", "GGGG"), ("", ""):
        for name in "align", "search":
            (x, _), (reverse_x, _) = plotted(name, "--alphabet", "dna", "--literal", query, target)
            assert len(x) == len(reverse_x) == 0


@pytest.mark.parametrize("form", ["vcf", "msa", "summary", "png"])
def test_threads_memory_and_compression_change_no_byte(tmp_path, form):
    queries = {f"q{i}": substituted(GENOME[i % 200 :][:100], 50) for i in range(5000)}
    words = "search", *pair(tmp_path, queries, GENOME[:300])
    run(*words, "-t", "1", "-o", tmp_path / f"a.{form}")
    run(*words, "-t", "3", "--max-memory", "1M", "-o", tmp_path / f"b.{form}.gz")
    packed = (tmp_path / f"b.{form}.gz").read_bytes()
    assert gzip.decompress(packed) == (tmp_path / f"a.{form}").read_bytes()
