"""The benchmark runs, and gives no figure for a wrong answer. Nothing here judges speed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["ANTIDIAG_BUILD"])

pytestmark = pytest.mark.skipif(
    not (BUILD / "bench-antidiag").exists(), reason="the target `bench` is not built"
)


def bench(*arguments, first_on_path=BUILD):
    variables = os.environ | {"PATH": f"{first_on_path}:{BUILD}:{os.environ['PATH']}"}
    command = [sys.executable, "-B", "-m", "bench", *arguments]
    return subprocess.run(command, cwd=SOURCE, env=variables, capture_output=True, text=True)


def test_seeded_rows_are_checked_and_saved(tmp_path):
    rows = ["cpu/illumina/score", "sweep/cpu/cigar/300", "sweep/cpu/with-n/100"]
    done = bench("--share", "0.002", "--json", tmp_path / "saved.json", *rows)
    assert done.returncode == 0, done.stdout + done.stderr
    saved = json.loads((tmp_path / "saved.json").read_text())
    assert list(saved) == rows
    assert all(row["details"].endswith("reference") for row in saved.values())


def test_a_wrong_answer_fails_its_row(tmp_path):
    for side, name in (("q", "mt-human.fa"), ("t", "mt-orangutan.fa")):
        shutil.copy(SOURCE / "data/examples" / name, tmp_path / f"mito.{side}.fa")
    liar = tmp_path / "antidiag"
    liar.write_text(f'#!/bin/sh\nexec "{BUILD}/antidiag" "$@" --mismatch=2\n')
    liar.chmod(0o755)
    done = bench("--inputs", tmp_path, "cpu/mito", first_on_path=tmp_path)
    assert done.returncode == 1
    assert "FAILED: wrong answer" in done.stdout and "6680" in done.stdout


@pytest.mark.skipif(
    not all((BUILD / f"bench-{peer}").exists() for peer in ("wfa", "edlib")),
    reason="WFA2-lib or edlib is not installed",
)
def test_similar_pairs_agree_with_the_peers(tmp_path):
    rows = ["similar/edit/1000/5", "similar/global/150/15", "similar/indels/1000"]
    done = bench("--share", "0.01", "--jobs", "2", "--json", tmp_path / "saved.json", *rows)
    assert done.returncode == 0, done.stdout + done.stderr
    saved = json.loads((tmp_path / "saved.json").read_text())
    assert list(saved) == rows
    assert list(saved[rows[0]]["pair_seconds"]) == ["antidiag", "WFA2-lib", "edlib"]


def test_a_release_that_disagrees_fails_its_row(tmp_path):
    liar = tmp_path / "release"
    liar.write_text(f'#!/bin/sh\nsed -u s/mismatch=3/mismatch=2/ | "{BUILD}/bench-antidiag"\n')
    liar.chmod(0o755)
    done = bench("--release", liar, "release/mito")
    assert done.returncode == 1 and "FAILED: wrong answer" in done.stdout


def test_the_options_rows_count_what_was_planted(tmp_path):
    done = bench("--share", "0.01", "options")
    assert done.returncode == 0 and done.stdout.count("planted") == 8, done.stdout + done.stderr
    liar = tmp_path / "antidiag"
    liar.write_text(f'#!/bin/sh\nexec "{BUILD}/antidiag" "$@" --strand=forward\n')
    liar.chmod(0o755)
    done = bench("--share", "0.01", "options/split", first_on_path=tmp_path)
    assert done.returncode == 1 and "2 results, where 4 were planted" in done.stdout


@pytest.mark.skipif(not shutil.which("minimap2"), reason="minimap2 is not installed")
def test_reads_are_checked_and_their_places_counted(tmp_path):
    rows = ["dna/program/mixed-reads", "dna/mapq/150"]
    done = bench("--share", "0.002", *rows)
    assert done.returncode == 0 and ", 0 misplaced; by" in done.stdout, done.stdout + done.stderr
    liar = tmp_path / "antidiag"
    liar.write_text(f'#!/bin/sh\nexec "{BUILD}/antidiag" "$@" --mismatch=2\n')
    liar.chmod(0o755)
    done = bench("--share", "0.002", rows[0], first_on_path=tmp_path)
    assert done.returncode == 1 and "does not add up" in done.stdout


@pytest.mark.skipif(not shutil.which("dnadiff"), reason="dnadiff is not installed")
def test_variants_are_compared_with_dnadiffs():
    done = bench("--share", "0.01", "variants/genomes")
    assert done.returncode == 0 and " substitutions, with 9" in done.stdout, (
        done.stdout + done.stderr
    )


def test_a_case_that_is_slower_with_shortcuts_is_named(tmp_path):
    slow = tmp_path / "antidiag"
    slow.write_text(
        f'#!/bin/sh\ncase "$*" in *--no-pruning) ;; *) seq 30000000 >/dev/null ;; esac\n'
        f'exec "{BUILD}/antidiag" "$@"\n'
    )
    slow.chmod(0o755)
    row = next(name for name in bench("--list").stdout.split() if "differ-1/150/" in name)
    done = bench("--share", "0.001", row, first_on_path=tmp_path)
    assert done.returncode == 0 and f"CLIFF: {row} takes" in done.stdout, done.stdout + done.stderr


def test_an_unknown_row_is_refused():
    done = bench("gpu/nothing")
    assert done.returncode == 2 and "no row is called 'gpu/nothing'" in done.stderr
