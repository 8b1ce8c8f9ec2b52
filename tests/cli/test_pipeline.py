"""However the work is cut up, the output is the same."""

import itertools
import os
import re

import pytest
from program import (
    attempt,
    command,
    refusal,
    run,
    run_within,
    table,
    unsanitized,
    without_command_line,
)
from sequences import (
    GLOBINS,
    HBA,
    HUMAN,
    ORANGUTAN,
    random_dna,
    related_dna,
    reverse_complement,
    write_fasta,
)

# The reader's blocks then hold a few records each, so every input is streamed.
SMALL = ["--max-memory", "32K"]
JOBS = [
    "align -f tsv --strand both",
    "align -f sam --strand both --min-score 60",
    "align -f sam --mode global -q",
    "align -q",
    "align --paired -f paf -q",
    "align --paired -f sam -q",
    "search",
    "search --score-only --top 3",
    "search --top 1000 --mode glocal -f json",
    "search -f sam --max-evalue 1e-12 --top 10",
    "align -f paf --strand both",
    "align -f summary --min-score 60 --strand both",
    "align -f vcf --min-identity 92 --strand both --max-evalue inf -q",
    "align -f sam --all-hits",
    "align -f sam --split --min-score 30",
    "align -f summary --paired --split",
    "search --top 4 --min-identity 90 --min-coverage 80 --columns +target_description",
    "search --top 3 --circular -f sam",
    "search --top 3 --all-hits --min-identity 90 -f paf",
    "search --top all --max-differences 6",
    "search --split --min-score 30 -f sam",
    "search --split -f summary",
]


@pytest.mark.parametrize("job", JOBS)
def test_threads_budgets_and_pipes_change_nothing(dna, job):
    queries, targets = dna.files
    expected = without_command_line(run(*job.split(), "-t", "1", *dna.files))
    assert len(expected) > 30
    for options in ["-t", "7"], ["-t", "2", *SMALL]:
        assert without_command_line(run(*job.split(), *options, *dna.files)) == expected
    for files, piped in ((queries, "-"), targets), (("-", targets), queries):
        output = run(*job.split(), "-t", "7", *SMALL, *files, input=piped.read_bytes())
        assert without_command_line(output) == expected


@pytest.mark.parametrize("job", ["align --paired -f tsv --strand both", "search --top 2"])
def test_gpus_change_nothing(dna, run_on_gpu, job):
    expected = run(*job.split(), "--device", "cpu", *dna.files)
    for cards in "gpu", "gpu:0,0":
        assert run_on_gpu(*job.split(), *dna.files, cards=cards) == expected


def test_pairings(dna):
    def rows(*words):
        return table(run("align", "-f", "tsv", "--strand", "forward", *words))

    every = {(row["query"], row["target"]): row for row in rows(*dna.files)}
    assert list(every) == list(itertools.product(dna.queries, dna.targets))
    in_step = zip(dna.queries, dna.targets, strict=True)
    assert rows("--paired", *dna.files) == [every[pair] for pair in in_step]
    assert rows("--min-score", "50", *dna.files) == [
        row for row in every.values() if int(row["score"]) >= 50
    ]
    targets = dna.files[1]
    own = {(row["query"], row["target"]): row for row in rows(targets, targets)}
    triangle = [own[pair] for pair in itertools.combinations(dna.targets, 2)]
    assert rows("--all-vs-all", targets) == rows("--all-vs-all", *SMALL, targets) == triangle
    assert rows("--all-vs-all", HBA) == []


@pytest.mark.parametrize("pairing", [[], ["--paired"], ["--all-vs-all"]])
@pytest.mark.parametrize("scoring", ["--strand both", "--mode glocal --preset water"])
def test_min_score_only_drops_rows(tmp_path, pairing, scoring):
    queries, targets = related_dna(4, 66, 66)
    files = [write_fasta(tmp_path / "q", queries), write_fasta(tmp_path / "t", targets)]
    words = ["align", "-v", "-f", "tsv", *SMALL, *scoring.split(), *pairing]
    words += files[:1] if pairing == ["--all-vs-all"] else files

    def rows_and_cells(*options):
        done = attempt(*words, *options)
        assert done.returncode == 0
        return table(done.stdout.decode()), re.search(rb"\ncells: (\d+)", done.stderr)[1]

    every, cells = rows_and_cells()
    scores = sorted(float(row["score"]) for row in every)
    for least in scores[len(scores) * 3 // 4], scores[len(scores) * 9 // 10], scores[-1] + 1:
        kept = [row for row in every if float(row["score"]) >= least]
        assert rows_and_cells(f"--min-score={least}") == (kept, cells)


@pytest.mark.parametrize("budget", [[], SMALL])
def test_search_is_align_ranked(dna, budget):
    every = table(run("align", "-f", "tsv", "--strand", "both", *dna.files))
    expected = []
    for _, rows in itertools.groupby(every, lambda row: row["query"]):
        aligned = [row for row in rows if row["cigar"] != "*"]
        expected += sorted(aligned, key=lambda row: -int(row["score"]))[:10]
    hits = table(run("search", "--max-evalue=inf", *budget, *dna.files))
    assert [{key: hit[key] for key in every[0]} for hit in hits] == expected
    for option, kept in (
        ("--min-score=70", [hit for hit in hits if int(hit["score"]) >= 70]),
        ("--max-evalue=1e-15", [hit for hit in hits if float(hit["evalue"]) <= 1e-15]),
    ):
        assert 0 < len(kept) < len(hits)
        assert table(run("search", *budget, "--top=10", option, *dna.files)) == kept
    kept = [hit for hit in hits if float(hit["evalue"]) <= 0.001]
    assert len(kept) < len(hits) and table(run("search", *budget, *dna.files)) == kept
    assert table(run("search", *budget, "--min-score=9999", *dna.files)) == []


def numbered_reads(path, count):
    genome = random_dna(2, 1040)
    return write_fasta(path, {i: genome[i % 1000 : i % 1000 + 24] for i in range(count)})


def test_many_rows_keep_their_order(tmp_path):
    reads = numbered_reads(tmp_path / "reads.fa", 70_000)
    lines = run("align", "--paired", "--score-only", "-t", "7", reads, reads).splitlines()[1:]
    assert lines == [f"{i}\t24\t*\t*\t+\t{i}\t24\t*\t*\t48" + "\t*" * 6 for i in range(70_000)]


@pytest.mark.parametrize("budget", [[], SMALL])
@pytest.mark.parametrize("counts", [(3, 4), (4, 3), (64, 65), (65, 64), (1, 200)])
def test_paired_files_of_different_lengths(tmp_path, budget, counts):
    files = [numbered_reads(tmp_path / f"{count}.fa", count) for count in counts]
    said = refusal(1, "align", "--paired", *budget, "-o", tmp_path / "out", *files)
    assert f"{min(counts)}.fa ends after {min(counts)} and " in said


@pytest.mark.parametrize("words", [["align"], ["align", "--paired"], ["search"]])
@pytest.mark.parametrize("side", [0, 1])
def test_a_bad_letter_late_in_a_stream_fails_the_run(tmp_path, words, side):
    files = [numbered_reads(tmp_path / name, 100) for name in ("q.fa", "t.fa")]
    files[side].write_text(files[side].read_text()[:-3] + "?\n")
    done = attempt(*words, *SMALL, "-f", "tsv", *files)
    assert done.returncode == 1 and done.stderr.count(b"\n") == 1
    assert str(files[side]).encode() in done.stderr and b"200" in done.stderr


def test_a_summary_does_not_take_the_first_piece_for_the_only_target(tmp_path):
    query = write_fasta(tmp_path / "q.fa", {"q": random_dna(1, 40)})
    targets = write_fasta(tmp_path / "t.fa", {n: random_dna(n, 9000) for n in "abc"})
    words = ["align", "-f", "summary", "--min-score", "70", *SMALL, query, "-"]
    assert [row["target"] for row in table(run(*words, input=targets.read_bytes()))] == ["*"]


def test_one_pass_over_a_pipe_needs_no_temporary_file():
    nowhere = {**os.environ, "TMPDIR": "/nonexistent"}
    piped = run("search", HBA, "-", input=GLOBINS.read_bytes(), env=nowhere)
    assert piped == run("search", HBA, GLOBINS)


@unsanitized
@pytest.mark.parametrize(
    "job", ["align --paired READS READS", "search --max-evalue=inf READS ONE", "align ONE READS"]
)
def test_memory_does_not_grow_with_the_input(tmp_path, job):
    """The reads and their results, if all were kept, would take twice the limit."""
    files = {
        "READS": numbered_reads(tmp_path / "reads.fa", 400_000),
        "ONE": numbered_reads(tmp_path / "one.fa", 1),
    }
    words = [files.get(word, word) for word in job.split()]
    shown = run_within(32 << 20, *words, "--device", "cpu", "-t", "1", "--score-only")
    assert shown.count("\n") == 400_001


@unsanitized
def test_threads_leave_room_in_a_small_address_space():
    """Unchecked, stacks and heaps fill it, and the run fails at some limits but not at others."""
    words = ["search", "--device", "cpu", "-t", "16", ORANGUTAN, HUMAN]
    expected = run(*words)
    for kibibytes in range(40_000, 160_000, 10_000):
        limited = f'ulimit -v {kibibytes} && exec "$@"'
        assert run("-c", limited, "sh", *command(*words), program="sh") == expected


@pytest.mark.parametrize("job", ["align --strand both", "search --top all"])
def test_identity_and_coverage_only_drop_rows(dna, job, tmp_path):
    """On bases alone, since an N may be left out of the identity."""
    files = [
        write_fasta(
            tmp_path / side, {name: text.replace("N", "A") for name, text in records.items()}
        )
        for side, records in (("q", dna.queries), ("t", dna.targets))
    ]
    words = [*job.split(), "--max-evalue=inf", "--columns", "+query_coverage", *files]
    every = table(run(*words))
    for option, column in ("--min-identity", "identity"), ("--min-coverage", "query_coverage"):
        kept = [row for row in every if float(row[column]) >= 90]
        assert 0 < len(kept) < len(every) and table(run(*words, option, "90")) == kept


@pytest.mark.parametrize("mode", ["local", "glocal"])
@pytest.mark.parametrize("copies", [1, 20])
def test_a_filter_gives_a_named_pair_the_row_that_it_has_alone(tmp_path, mode, copies):
    """With many copies, the best alignments fail often enough to be tried no more."""
    gene, filler = random_dna(1, 2400), random_dna(2, 800)
    noisy = "".join(gene[at : at + 9] + "CA"[gene[at + 9] == "C"] for at in range(0, 2400, 10))
    targets = {
        "forward": filler + gene,
        "reverse": reverse_complement(gene) + filler,
        "tied": reverse_complement(gene) + filler + gene,
        "cut": gene[:800] + filler + gene[1600:],
        "lesser": noisy + filler + gene[:100],
        "failing": noisy,
        "failing_too": reverse_complement(noisy),
    }
    targets = {f"{name}{at}": one for at in range(copies) for name, one in targets.items()}
    words = ["align", "-q", "-f", "tsv", "--mode", mode, "--min-identity", "95"]
    path = write_fasta(tmp_path / "t.fa", targets)
    alone = table(run(*words, write_fasta(tmp_path / "q.fa", {"q": gene}), path))
    queries = write_fasta(tmp_path / "qs.fa", {f"q{at}": gene for at in range(len(targets))})
    paired = table(run(*words, "--paired", queries, path))
    assert len(alone) == copies * (5 if mode == "local" else 3)
    assert [row | {"query": "q"} for row in paired] == alone


@pytest.mark.parametrize("budget", ["1G", "8M"])
def test_sites_in_many_contigs_take_a_pass_and_a_scan(tmp_path, budget):
    """Every pair passes, so all are scanned too. The small budget takes them in two rounds."""
    guides = {f"g{at}": random_dna(1000 + at, 20) for at in range(20)}
    sites = "".join(one[:10] + "CA"[one[10] == "C"] + one[11:] for one in guides.values())
    contigs = {f"t{at}": sites + random_dna(at, 2000 if at else 9000) for at in range(260)}
    files = write_fasta(tmp_path / "q", guides), write_fasta(tmp_path / "t", contigs)
    words = "search", "-v", "--device=cpu", "--max-mismatches=1", "--max-memory", budget
    done = attempt(*words, *files)
    assert [
        (row["query"], row["target"], row["target_start"]) for row in table(done.stdout.decode())
    ] == [(f"g{at}", name, str(20 * at + 1)) for at in range(20) for name in contigs]
    figures = dict(line.split(": ", 1) for line in done.stderr.decode().splitlines())
    assert int(figures["filled cells"]) < 2.2 * int(figures["cells"])
