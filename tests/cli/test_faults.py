"""Each allocation fails in turn. The run then gives an error and no file, or its whole result."""

import itertools
import os
from pathlib import Path

import pytest
from program import ROOT, attempt, tool, unsanitized
from sequences import related_dna, write_fasta

pytestmark = unsanitized


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "failing_malloc.so"
    source = Path(__file__).parent / "shim/failing_malloc.c"
    tool("cc", "-shared", "-fPIC", "-o", library, source)
    return library


@pytest.mark.parametrize(
    "job",
    [
        "align -t 2 -o out.txt q.fa t.fa",
        "align -t 1 --paired -o out.sam q.fa t.fa",
        "align -t 1 --all-vs-all --matrix EDNAFULL.txt -o out.identity-matrix t.fa",
        "search -t 1 --max-memory 32K --top 2 -o out.json q.fa many.fa",
        "search -t 1 --max-memory 32K --split --min-score 70 -o out.sam one.fa many.fa",
        "align -t 1 --max-differences 0 -o out.summary --literal GATTACA GATTACATGTAATC",
        "align -t 1 -q --circular -o out.vcf one.fa t.fa",
        "search -t 2 -o out.bam q.fa t.fa",
        "matrix -t 1 --verify -o out.txt --literal GATTACA GCATGCT",
        "matrix -t 1 --verify -o out.npy --literal GATTACA GCATGCT",
        "matrix -t 1 -o out.png --literal GATTACA GCATGCT",
        "minmax -t 1 -q -o out.tsv tables/header.csv",
        "sobel -t 1 -o out.png tables/columns.npy",
        "sobel -t 1 -o out.png tables/colour.png",
        "align -t 2 -o out.paf.gz q.fa t.fa",
    ],
)
def test_each_allocation_failing(shim, tmp_path, job):
    for name, records in zip(("q.fa", "t.fa"), related_dna(3, 5, 5), strict=True):
        write_fasta(tmp_path / name, records)
    write_fasta(tmp_path / "many.fa", related_dna(3, 5, 70)[1])
    write_fasta(tmp_path / "one.fa", {"q0": related_dna(3, 5, 70)[0]["q0"]})
    (tmp_path / "EDNAFULL.txt").symlink_to(ROOT / "data/matrices/EDNAFULL")
    (tmp_path / "tables").symlink_to(ROOT / "tests/fuzz/seeds/table")
    inputs, mark = set(tmp_path.iterdir()), tmp_path / "reached"
    words = [*job.split(), "--device", "cpu"]
    output = tmp_path / words[words.index("-o") + 1]
    assert attempt(*words, cwd=tmp_path).returncode == 0
    expected, failures = output.read_bytes(), 0
    for number in itertools.count(1):
        output.unlink(missing_ok=True)
        fault = {"LD_PRELOAD": str(shim), "FAIL_ALLOCATION": str(number), "FAIL_MARK": str(mark)}
        done = attempt(*words, cwd=tmp_path, env={**os.environ, **fault}, timeout=30)
        if not mark.exists():
            break
        mark.unlink()
        if done.returncode == 0:
            assert output.read_bytes() == expected, number
            continue
        failures += 1
        assert done.returncode == 1, (number, done.stderr)
        assert b"memory" in done.stderr or b"thread" in done.stderr, (number, done.stderr)
        assert set(tmp_path.iterdir()) == inputs, number
    assert failures > 10  # the shim was in force
