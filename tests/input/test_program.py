"""Input that takes a whole process to try: standard input, real tools, and the limits."""

import os
import random
import shutil
import subprocess

import pytest

ANTIDIAG = os.environ["ANTIDIAG"]
TARGET = "GGTTGTACTGTACAGGAACTTATAGAATAATTCTGGATGTTCCAAACGAGCCTCCCGATA"


def shell(script, folder):
    (folder / "t.fa").write_text(f">t\n{TARGET}\n")
    prelude = 'antidiag() { "$ANTIDIAG" "$@" --device cpu --threads 1; }; '
    return subprocess.run(
        ["bash", "-c", prelude + script], cwd=folder, capture_output=True, text=True, check=False
    )


def first_columns(result):
    assert result.returncode == 0, result.stderr
    return [" ".join(line.split("\t")[:10]) for line in result.stdout.splitlines()[1:]]


def test_standard_input_and_process_substitution(tmp_path):
    result = shell(f"echo {TARGET[10:30]} | gzip | antidiag align -f tsv - <(cat t.fa)", tmp_path)
    assert first_columns(result) == ["stdin 20 1 20 + t 60 11 30 40"]


def test_standard_input_that_is_partly_read(tmp_path):
    (tmp_path / "two.fa").write_text(f">skipped\n>kept\n{TARGET}\n")
    result = shell("{ read -r _; antidiag align -f tsv --part 1/1 - t.fa; } < two.fa", tmp_path)
    assert first_columns(result) == ["kept 60 1 60 + t 60 1 60 120"]


def test_regions_keep_the_coordinates_of_the_whole(tmp_path):
    result = shell(
        "antidiag align -f tsv --query-region t:11-40 --target-region t:21 t.fa t.fa", tmp_path
    )
    assert first_columns(result) == ["t 60 21 40 + t 60 21 40 40"]


@pytest.mark.skipif(not shutil.which("samtools"), reason="samtools is not installed")
def test_what_samtools_writes(tmp_path):
    reverse = TARGET[:30][::-1].translate(str.maketrans("ACGT", "TGCA"))
    (tmp_path / "q.fq").write_text(f"@r\n{reverse}\n+\n{'I' * 30}\n")
    assert shell("antidiag search q.fq t.fa -o r.bam", tmp_path).returncode == 0
    for flags in ("", "-h", "-b", "-u"):
        result = shell(f"samtools view {flags} r.bam | antidiag search - t.fa", tmp_path)
        assert first_columns(result) == ["r 30 1 30 - t 60 1 30 60"]
    result = shell("samtools view -C -T t.fa r.bam | antidiag search - t.fa", tmp_path)
    assert result.returncode == 1
    assert "CRAM" in result.stderr


def test_a_sequence_over_the_limit(tmp_path):
    endless = f"{{ echo '>endless'; yes {TARGET * 50}; }}"
    result = shell(f"{endless} | antidiag align --query-region endless:1-9 - t.fa", tmp_path)
    assert result.returncode == 1
    assert "limit of 2,000,000,000 letters" in result.stderr


@pytest.mark.parametrize("packer", ["gzip", "xz", "bzip2", "zstd -q --long=31", "pzstd -q -p1"])
def test_compressed_files_may_be_joined_and_padded_but_not_damaged(tmp_path, packer):
    if not shutil.which(packer.split()[0]):
        pytest.skip("not installed")
    letters = "".join(random.Random(1).choices("ACGT", k=400_000))
    (tmp_path / "plain").write_text(f">r\n{letters}\n")
    assert shell(f"cat plain | {packer} -c > packed", tmp_path).returncode == 0
    whole = (tmp_path / "packed").read_bytes()

    def read(data):
        (tmp_path / "packed").write_bytes(data)
        return shell("antidiag align -f tsv packed t.fa", tmp_path)

    expected = first_columns(shell("antidiag align -f tsv plain t.fa", tmp_path))
    assert first_columns(read(whole + bytes(7) + whole + bytes(512))) == 2 * expected
    flipped = whole[:50_000] + bytes([whole[50_000] ^ 1]) + whole[50_001:]
    for damaged in (whole[:20], whole[:50_000], whole[:-1], whole + b">more\nAC\n", flipped):
        assert read(damaged).returncode == 1


@pytest.mark.skipif(
    bool(os.environ.get("ANTIDIAG_SANITIZE")), reason="sanitizers need more address space"
)
@pytest.mark.parametrize(
    ("producer", "cause"),
    [
        (f"echo '>large'; yes {TARGET * 50} | head -n 150000", "out of memory"),
        ("printf '>'; tr '\\0' n < /dev/zero", "line 1: the header is longer than the limit"),
        ("cat /dev/zero", "binary data"),
    ],
    ids=["memory", "header", "zeros"],
)
def test_limits_are_named_in_little_memory(tmp_path, producer, cause):
    result = shell(f"{{ {producer}; }} | (ulimit -v 400000; antidiag align - t.fa)", tmp_path)
    assert result.returncode == 1
    assert result.stdout == ""
    assert cause in result.stderr


@pytest.mark.parametrize(
    "job",
    [
        "align -f tsv reads.qual t.fa",
        "align -f tsv --part 2/2 reads.qual t.fa",
        "search t.fa reads.qual",
        "align -f sam --max-memory 32K t.fa reads.qual",
        "align -f sam --max-memory 32K t.fa <(cat reads.qual)",
    ],
)
def test_a_file_without_letters_gets_one_warning(tmp_path, job):
    (tmp_path / "reads.qual").write_text("".join(f">r{i}\n40 38 12\n" for i in range(3000)))
    result = shell(f"antidiag {job}", tmp_path)
    assert result.returncode == 0
    assert result.stderr.count("none of its records has any letters") == 1


def test_wildcards_settle_a_doubtful_alphabet_in_silence(tmp_path):
    pair = "-f tsv --literal NNRYSWKMBDHVAC ACGTACGTTTGACGACAC"
    assert "could be DNA or protein" in shell(f"antidiag align {pair}", tmp_path).stderr
    result = shell(f"antidiag align --max-differences 1 {pair}", tmp_path)
    assert first_columns(result) == [
        f"query 14 1 14 + target 18 {span} -1" for span in ("3 16", "5 18")
    ]
    assert result.stderr == ""
