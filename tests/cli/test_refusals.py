"""What is wrong gets one clear line and the right exit status."""

import os
import re
import shlex

import pytest
from program import attempt, refusal, run
from sequences import EXAMPLES, HUMAN, ORANGUTAN

WRONG_COMMAND_LINES = [
    ("aling hba.fa hbb.fa", "did you mean align?"),
    ("frobnicate", "choose from align, search"),
    ("--threads 2 align", "a command must come before"),
    ("align hba.fa", "needs QUERY and TARGET"),
    ("search", "needs QUERY and DATABASE"),
    ("align hba.fa hbb.fa globins.fa", "unexpected argument 'globins.fa'"),
    ("align --bogus hba.fa hbb.fa", "--bogus"),
    ("align hba.fa hbb.fa --mode", "--mode"),
    ("align --top 3 hba.fa hbb.fa", "--top"),
    ("align - -", "only one input can be standard input"),
    ("align --preset watr hba.fa hbb.fa", "did you mean water?"),
    ("align --matrix blossum62 hba.fa hbb.fa", "did you mean BLOSUM62?"),
    ("align --mode semiglobal hba.fa hbb.fa", "did you mean semi-global?"),
    ("align -f blast hba.fa hbb.fa", "did you mean blast6?"),
    ("align --free-ends query-start,taget-end hba.fa hbb.fa", "did you mean target-end?"),
    ("align --free-ends query-start, hba.fa hbb.fa", "unknown end ''"),
    ("align --device gpu:0, hba.fa hbb.fa", "as in gpu:0,1"),
    ("align --device tpu hba.fa hbb.fa", "unknown device 'tpu'"),
    ("align -t 0 hba.fa hbb.fa", "--threads needs a whole number from 1"),
    ("search --top 2.5 hba.fa hbb.fa", "--top needs a whole number"),
    ("align --max-memory 8X hba.fa hbb.fa", "such as 512M"),
    ("align --max-memory 0 hba.fa hbb.fa", "such as 512M"),
    ("align --match nan hba.fa hbb.fa", "--match needs a number"),
    ("align --gap-open 1,5 hba.fa hbb.fa", "--gap-open needs a number"),
    ("align --gap-open 1.005 hba.fa hbb.fa", "two decimals"),
    ("align --gap-open 10001 hba.fa hbb.fa", "up to 10000"),
    ("search --max-evalue -1 hba.fa hbb.fa", "cannot be negative"),
    ("align -v -q hba.fa hbb.fa", "contradict"),
    ("align --matrix PAM30 --match 2 hba.fa hbb.fa", "matrix"),
    ("align --matrix PAM30 --alphabet dna hba.fa hbb.fa", "PAM30"),
    ("align --mode local --free-ends query-end hba.fa hbb.fa", "free"),
    ("align --preset bwa hba.fa hbb.fa", "bwa"),
    ("align --paired --all-vs-all globins.fa", "cannot go with --paired"),
    ("align --part 5/4 hba.fa hbb.fa", "--part needs a whole number from 1 to 4"),
    ("align --part 0/4 hba.fa hbb.fa", "--part needs a whole number from 1 to 4"),
    (f"align --part {12:032}/20 hba.fa hbb.fa", "--part needs K/N"),
    ("align --part 2 hba.fa hbb.fa", "--part needs K/N"),
    ("align --part 1/2 --paired hba.fa hbb.fa", "--part cannot go with --paired"),
    ("align --all-vs-all hba.fa hbb.fa", "exactly one file"),
    ("align --score-only -f paf hba.fa hbb.fa", "--score-only cannot go with the paf"),
    ("align -f identity-matrix hba.fa hbb.fa", "needs align --all-vs-all"),
    ("align --all-vs-all -f identity-matrix --min-score 9 globins.fa", "holes"),
    ("align --strand both hba.fa hbb.fa", "--strand is for DNA"),
    ("align -f sam hba.fa hbb.fa", "is for DNA"),
    ("search --preset water -f blast6 hba.fa hbb.fa", "blast6 format needs E-values"),
    ("search --mode global --max-evalue 1 hba.fa hbb.fa", "--max-evalue needs E-values"),
    ("align --H hba.fa hbb.fa", "--H"),
    ("search -outfmt 6 hba.fa hbb.fa", "give -f blast6"),
    ("search -query hba.fa -db hbb.fa", "-query is BLAST's"),
    ("align --all-hits --split hba.fa hbb.fa", "--split cannot go with --all-hits"),
    ("search --split --top 2 hba.fa hbb.fa", "--split cannot go with --top"),
    ("align --all-hits --score-only hba.fa hbb.fa", "--score-only cannot go with --all-hits"),
    ("align --min-identity 9 --score-only hba.fa hbb.fa", "cannot go with --min-identity"),
    ("align --all-hits --mode global hba.fa hbb.fa", "local and glocal modes, not global"),
    ("align --circular --preset needle hba.fa hbb.fa", "--circular is for the local and glocal"),
    ("align --split --mode glocal hba.fa hbb.fa", "--split is for the local mode"),
    ("align --all-hits --mode glocal --max-drop 9 hba.fa hbb.fa", "--max-drop is for the local"),
    ("align --all-hits --mode glocal hba.fa hbb.fa", "--all-hits needs --min-score"),
    ("align --max-drop 9 hba.fa hbb.fa", "--max-drop needs --all-hits or --split"),
    ("align --max-differences 1 --split hba.fa hbb.fa", "cannot go with --split"),
    ("align --max-differences 1 --min-score 1 hba.fa hbb.fa", "cannot go with --min-score"),
    ("align --max-differences 1 --mode local hba.fa hbb.fa", "a mode but glocal"),
    ("align --max-differences 1 --gap-open 3 hba.fa hbb.fa", "it counts edits"),
    ("align --max-differences -1 hba.fa hbb.fa", "needs a whole number from 0"),
    ("align --wildcards query hba.fa hbb.fa", "DNA"),
    ("search --preset water --max-evalue 1 reads.fq mt-human.fa", "needs E-values"),
    ("align --circular --target-region MT_human:1-99 reads.fq mt-human.fa", "a whole target"),
    ("align --min-coverage 101 hba.fa hbb.fa", "from 0 to 100"),
    ("align --columns score -f paf hba.fa hbb.fa", "--columns is for the tsv and json"),
    ("align --columns scor hba.fa hbb.fa", "scor"),
    ("align --mapq 60 hba.fa hbb.fa", "--mapq is for the sam, bam and paf"),
    ("align --mapq 256 -f paf hba.fa hbb.fa", "from 0 to 255"),
    ("align -f vcf hba.fa hbb.fa", "is for DNA"),
    ("align --all-vs-all -f identity-matrix --min-identity 9 globins.fa", "holes"),
    ("align --all-vs-all -f identity-matrix --split globins.fa", "one alignment for each pair"),
]

BAD_INPUTS = [
    ("align absent.fa hbb.fa", "absent.fa: No such file"),
    ("align 'two\nlines\x1b[2J' hbb.fa", "two\\x0alines\\x1b[2J"),
    ("align --matrix ./absent hba.fa hbb.fa", "./absent: No such file"),
    ("align --matrix hba.fa hba.fa hbb.fa", "hba.fa"),
    ("align --alphabet dna hba.fa hbb.fa", "--alphabet protein"),
    ("align --literal AC?T ACGT", "'?'"),
    ("align --query-region absent hba.fa hbb.fa", "absent"),
    ("align --device gpu --literal '' ''", "GPU"),
    ("align --device gpu --all-vs-all hba.fa", "GPU"),
    ("search --device gpu hba.fa hbb.fa", "GPU"),
    ("info --device gpu", "GPU"),
    ("align --max-memory 100 mt-human.fa mt-orangutan.fa", "memory"),
    ("align --match 9999.99 mt-human.fa mt-orangutan.fa", "32 bits"),
    ("align -o absent/out.tsv hba.fa hbb.fa", "cannot write absent/out.tsv: No such file"),
    ("align -o . hba.fa hbb.fa", "cannot write .: Is a directory"),
]

NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.parametrize(("line", "cause"), WRONG_COMMAND_LINES)
def test_wrong_command_line(line, cause):
    assert cause in refusal(2, *shlex.split(line), cwd=EXAMPLES)


@pytest.mark.parametrize(("line", "cause"), BAD_INPUTS)
def test_bad_input(line, cause):
    assert cause in refusal(1, *shlex.split(line), cwd=EXAMPLES, env=NO_GPU)


def test_no_command_shows_the_help_and_fails():
    done = attempt()
    assert (done.returncode, done.stdout, done.stderr.decode()) == (2, b"", run("--help"))


def test_info_says_why_there_is_no_gpu():
    said = run("info", "-t", "3", env={**NO_GPU, "ANTIDIAG_SIMD": "scalar"})
    assert said.startswith(run("--version"))
    assert "\nengine: cpu (scalar, 3 threads)\nGPU: none (" in said
    assert "mmx" in refusal(2, "info", env={**os.environ, "ANTIDIAG_SIMD": "mmx"})


@pytest.mark.parametrize("job", ["align -f tsv", "align --score-only", "search", "align --split"])
@pytest.mark.parametrize("threads", [1, 4])
def test_a_budget_that_is_too_small_names_one_that_works(job, threads):
    regions = ["--query-region", "MT_human:1-3000", "--target-region", "MT_orang:1-2500"]
    words = [*job.split(), "--device", "cpu", "-t", threads, *regions, HUMAN, ORANGUTAN]
    said = refusal(1, *words, "--max-memory", "1K")
    assert "--max-memory" in said
    assert run(*words, "--max-memory", re.search(r"(\d+) bytes", said)[1]) == run(*words)


def test_a_long_path_leaves_room_for_the_cause(tmp_path):
    folder = tmp_path.joinpath(*["d" * 200] * 3)
    folder.mkdir(parents=True)
    bad = folder / "bad.fa"
    bad.write_text(">a\nA?\n")
    assert "d/bad.fa: line 2: '?'" in refusal(1, "align", bad, bad)
    assert "d/bad.fa: line 1" in refusal(1, "align", "--matrix", bad, "--literal", "A", "A")
    assert "d/no/out: No such file" in refusal(1, "info", "-o", folder / "no/out")


@pytest.mark.parametrize("line", ["/dev/stdin -", "--matrix /dev/stdin hba.fa -"])
def test_one_pipe_cannot_be_two_inputs(line):
    assert "one pipe" in refusal(2, "align", *line.split(), cwd=EXAMPLES, input=b">a\nA\n")


def test_info_says_why_a_card_cannot_be_used():
    if "ANTIDIAG_EMULATED" not in os.environ:
        pytest.skip("the emulator is not built")
    program = os.environ["ANTIDIAG_EMULATED"]
    assert "cannot be used" not in run("info", program=program)
    said = run("info", program=program, env={**os.environ, "ANTIDIAG_EMULATOR_FAIL": "0"})
    assert re.search(r"\nGPU 0 cannot be used: .*out of memory\n", said)
