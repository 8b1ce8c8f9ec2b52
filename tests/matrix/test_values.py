"""The numbers that the matrix command writes, and --verify."""

import io
import os
import shutil

import numpy as np
import pytest
from program import attempt, refusal, run, table
from sequences import HUMAN, ORANGUTAN, random_dna, real

TEXTBOOK = "--preset", "textbook", "--literal", "ACACACTA", "AGCACACA"


def numbers(text):
    return np.loadtxt(io.StringIO(text), delimiter="\t", ndmin=2)


def recurrence(query, target, local, match=2, mismatch=-3, gap_open=2.5, extend=0.25):
    shape = len(query) + 1, len(target) + 1
    h, e, f, trace = (
        np.zeros(shape),
        np.full(shape, -np.inf),
        np.full(shape, -np.inf),
        np.zeros(shape),
    )
    if not local:
        h[0, 1:], trace[0, 1:] = -gap_open - extend * np.arange(1, shape[1]), 2
        h[1:, 0], trace[1:, 0] = -gap_open - extend * np.arange(1, shape[0]), 3
    for i, a in enumerate(query, 1):
        for j, b in enumerate(target, 1):
            e[i, j] = max(e[i, j - 1], h[i, j - 1] - gap_open) - extend
            f[i, j] = max(f[i - 1, j], h[i - 1, j] - gap_open) - extend
            diagonal = h[i - 1, j - 1] + (match if a == b else mismatch)
            moves = [0 if local else -np.inf, diagonal, e[i, j], f[i, j]]
            h[i, j], trace[i, j] = max(moves), moves.index(max(moves))
    return {"h": h, "e": e, "f": f, "trace": trace}


@pytest.mark.parametrize("rows, columns", [(8, 8), (1, 1), (700, 3), (33, 130)])
def test_every_cell_is_computed(each, rows, columns):
    pair = random_dna(1, rows), random_dna(2, columns)
    found = numbers(each.run("matrix", "--show", "diagonal", "-f", "tsv", "--literal", *pair))
    i, j = np.indices((rows + 1, columns + 1))
    assert np.array_equal(found, np.where(i * j == 0, 0, i + j - 1))


def test_textbook_example(each):
    lines = each.run("matrix", "--format", "tsv", *TEXTBOOK).splitlines()
    assert len(lines) == 9 and lines[-1] == "0\t2\t1\t1\t4\t5\t8\t9\t12"


@pytest.mark.parametrize("mode", ["local", "global"])
@pytest.mark.parametrize("show", ["h", "e", "f", "trace"])
def test_against_the_recurrence(each, tmp_path, mode, show):
    query, target = random_dna(3, 41), random_dna(3, 20) + random_dna(4, 33)
    expected = recurrence(query, target, mode == "local")[show]
    job = "matrix", "--show", show, "--mode", mode, "--verify", "--literal", query, target
    job += "--gap-open", 2.5, "--gap-extend", 0.25
    each.run(*job, "-o", tmp_path / "m.npy")
    whole = np.load(tmp_path / "m.npy")
    assert whole.dtype == np.float64 and np.array_equal(whole, expected)
    assert np.array_equal(numbers(run(*job, "-f", "tsv")), expected)
    assert np.array_equal(
        numbers(each.run(*job, "-f", "tsv", "--window", "30-41,0-7")), expected[30:, :8]
    )


@pytest.mark.parametrize("rows, columns", [(400, 500), (2, 70000)])
def test_bands_join_up(tmp_path, rows, columns):
    job = "matrix", "--verify", "--literal", random_dna(1, rows), random_dna(2, columns)
    run(*job, "-o", tmp_path / "whole.npy")
    run(*job, "--max-memory", "1M", "-o", tmp_path / "bands.npy")
    assert (tmp_path / "whole.npy").read_bytes() == (tmp_path / "bands.npy").read_bytes()
    in_bands = numbers(run(*job, "--max-memory", "1M", "-f", "tsv"))
    assert np.array_equal(in_bands, np.load(tmp_path / "whole.npy"))


def h_where_the_alignment_ends(*job, rows_before_region=0):
    (best,) = table(run("align", "-f", "tsv", *job))
    i, j = int(best["query_end"]) - rows_before_region, int(best["target_end"])
    window = numbers(run("matrix", "-f", "tsv", f"--window={i - 4}-{i},{j - 5}-{j}", *job))
    assert window.shape == (5, 6) and window[-1, -1] == float(best["score"])
    return window[-1, -1]


def test_window_deep_in_a_region():
    job = "--query-region=MT_human:1001-4000", "--device=cpu", HUMAN, ORANGUTAN
    assert h_where_the_alignment_ends(*job, rows_before_region=1000) > 3000


def test_window_deep_in_two_genomes(gpu):
    pair = real("hpylori_G27.fa.gz"), real("hpylori_SJM180.fa.gz")
    scoring = "--match=1", "--mismatch=3", "--gap-open=3", "--gap-extend=2"
    assert h_where_the_alignment_ends("--device=gpu", *scoring, *pair) == 752082


@pytest.fixture
def planted():
    folders = os.pathsep.join([os.environ.get("ANTIDIAG_BUILD", "build"), os.environ["PATH"]])
    program = shutil.which("antidiag-planted", path=folders)
    if not program:
        pytest.skip("antidiag-planted is not built")
    return lambda cells: {"program": program, "env": {**os.environ, "PLANTED_CELLS": cells}}


@pytest.mark.parametrize("form", ["text", "tsv", "npy", "png"])
def test_verify_names_the_first_wrong_cell(planted, tmp_path, form):
    job = "matrix", "-f", form, "-o", tmp_path / "out", *TEXTBOOK
    said = refusal(1, *job, "--verify", **planted("8,8 5,6"))
    assert "row 5, column 6 is 8, but the scalar reference has 9" in said
    assert not list(tmp_path.iterdir())
    run(*job, "--verify", **planted(""))
    run(*job, **planted("8,8"))


@pytest.mark.parametrize("form", ["npy", "png"])
def test_verify_reaches_the_last_cell_of_the_last_band(planted, tmp_path, form):
    job = "matrix", "--verify", "--max-memory=1M", "-o", tmp_path / f"out.{form}", "--literal"
    said = refusal(1, *job, random_dna(1, 900), random_dna(2, 300), **planted("900,300"))
    assert "row 900, column 300 is" in said


def test_verify_reports_its_work():
    assert b"verified cells: 81\n" in attempt("matrix", "-v", "--verify", *TEXTBOOK).stderr


@pytest.mark.parametrize("form", ["text", "tsv", "npy"])
def test_too_many_cells(form):
    assert "--window" in refusal(1, "matrix", "-f", form, HUMAN, ORANGUTAN)


def test_window_outside_the_matrix():
    assert "0-8,0-8" in refusal(1, "matrix", "--window", "0-8,0-9", *TEXTBOOK)


@pytest.mark.parametrize(
    "words",
    [
        ["--window", "1-2"],
        ["--window", "1-2,3-4,"],
        ["--window", "2-1,3-4"],
        ["--window", "-1-2,3-4"],
        ["--show", "g"],
        ["--format", "sam"],
        ["--show", "substitution", "--format", "png"],
    ],
)
def test_wrong_command_lines(words):
    refusal(2, "matrix", *words, *TEXTBOOK)
