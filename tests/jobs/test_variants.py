"""Variants with no option but the format: planted events, known traps, and other tools' readers."""

import random
import shutil
from collections import Counter

import events
import pytest
import repeats
from program import PROGRAM, ROOT, attempt, run, talkative, variants
from sequences import EXAMPLES, only_sequence, real, write_fasta

FAULTS = ROOT / "tests" / "cli" / "faults"
PYLORI = EXAMPLES / "pylori-g27.fa", EXAMPLES / "pylori-sjm180.fa"
CLONE = "--circular --strand both --mode glocal --gap-open 20 --gap-extend 0.1"
VIRUS = "--mode semi-global --wildcards query --strand both"
GENOME = "--split --min-score 100"


def test_planted_events_come_back(tmp_path):
    genome = only_sequence(PYLORI[0])
    cases = list(enumerate(events.KINDS * 6))
    wrong = [
        (number, kind)
        for number, kind in cases
        if not events.one_case(PROGRAM, random.Random(number), genome, kind, tmp_path)
    ]
    assert len(wrong) <= len(cases) // 100


def test_among_repeats_the_records_rebuild_the_query_or_a_warning_says_so(tmp_path):
    verdicts = sum((repeats.one_round(PROGRAM, seed, tmp_path) for seed in range(50)), Counter())
    assert verdicts["wrong"] == 0
    assert verdicts["rebuilt"] > 10 * verdicts["warned"]


@pytest.mark.parametrize(
    ("files", "recipe", "expected"),
    [
        ("n-gap.fa virus-ref.fa", VIRUS, []),
        ("inversion.fa inversion-ref.fa", GENOME, [(2001, 400, 400)]),
        ("loss.fa loss-ref.fa", GENOME, [(900, 1, 1), (3000, 501, 1)]),
        ("extra-copy.fa extra-copy-ref.fa", GENOME, [(6000, 1, 1001)]),
        ("dropout.fa long-amplicon.fa", "--preset needle", [(399, 1001, 1)]),
        ("end-deletion.fa virus-ref.fa", VIRUS, [(2800, 27, 1)]),
        ("--circular origin-loss.fa plasmid.fa", CLONE, [(1, 401, 1)] * 2 + [(2700, 301, 1)] * 2),
        ("--circular dimer.fa plasmid.fa", CLONE, []),
        ("poor-ends.ab1 sanger-ref.fa", "--strand both", [(700, 1, 1)]),
        ("mixed-base.ab1 sanger-ref.fa", "--strand both", [(601, 1, 1)]),
        ("piece.fa ambiguous-ref.fa", VIRUS, [(300, 1, 1)]),
        ("vector-clone.fa vector-name.gb", CLONE, [(150, 1, 1)]),
    ],
)
def test_what_one_alignment_gets_wrong(files, recipe, expected):
    for options in "", recipe:
        text = run("align", "-q", "-f", "vcf", *options.split(), *files.split(), cwd=FAULTS)
        assert [(at, len(ref), len(alt)) for at, ref, alt in variants(text)] == expected


def test_nothing_but_the_inputs_changes_a_byte(each):
    words = "align", "-q", "-f", "vcf", *PYLORI
    usual = run(*words, "--device", "cpu", "-t", "1")
    assert len(variants(usual)) > 500
    assert each.run(*words, "-t", "3", "--max-memory", "2M") == usual
    assert each.run(*words, "--no-pruning") == usual


def test_bcftools_rebuilds_a_strain_and_moves_no_record(tmp_path, consensus):
    reference = shutil.copy(PYLORI[1], tmp_path)
    text = run("align", "-q", "-f", "vcf", PYLORI[0], reference)
    assert only_sequence(PYLORI[0])[100:15_900] in consensus(text, reference)
    normalised, _ = talkative("bcftools", "norm", "-c", "e", "-f", reference, input=text.encode())
    assert variants(normalised) == variants(text)


def test_htsjdk_reads_every_record(tmp_path):
    if not shutil.which("PicardCommandLine"):
        pytest.skip("Picard is not installed")
    letters = only_sequence(PYLORI[1])
    query = (
        letters[:2000]
        + events.reverse(letters[2000:14_000])
        + letters[14_000:15_000]
        + letters[15_100:]
    )
    coded = letters[:15_050] + "R" + letters[15_051:]
    files = [
        write_fasta(tmp_path / "q.fa", {"a;b": query, "c": only_sequence(PYLORI[0])}),
        write_fasta(tmp_path / "t.fa", {"#p=1(+)": coded}),
    ]
    calls, copy = tmp_path / "calls.vcf", tmp_path / "copy.vcf"
    run("align", "-q", "-o", calls, *files)
    done = attempt("SortVcf", f"I={calls}", f"O={copy}", program="PicardCommandLine")
    assert done.returncode == 0, done.stderr
    assert "<INV>\t" in calls.read_text()
    assert sorted(variants(copy.read_text())) == sorted(variants(calls.read_text()))


def test_whole_chromosomes():
    """dnadiff finds 66,776 substitutions between these."""
    files = [real(f"hpylori_{name}.fa.gz") for name in ("G27", "SJM180")]
    found = variants(run("align", "-q", "-f", "vcf", *files))
    substituted = sum(len(ref) for _, ref, alt in found if len(ref) == len(alt) < 50)
    assert substituted == pytest.approx(66_776, rel=0.05)
    assert any(alt == "<INV>" for *_, alt in found)
