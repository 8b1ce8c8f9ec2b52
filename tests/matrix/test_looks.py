"""The forms of the matrix command that are for people: text and pictures."""

import re

import numpy as np
import pytest
from PIL import Image
from program import ROOT, run
from sequences import HBA, HBB, random_dna

RED = 0xE8, 0x11, 0x2D


def grid(text):
    """The lines of the table, from the column numbers on."""
    return re.search(r"^ + j .*?\n\n", text + "\n", re.S | re.M).group().splitlines()[:-1]


def test_the_manual_shows_what_is_printed(each):
    manual = (ROOT / "docs/matrix.md").read_text()
    examples = re.findall(r"^\$ antidiag (matrix .*)\n((?:[^$`].*\n|\n)+)", manual, re.M)
    assert len(examples) >= 2
    for command, shown in examples:
        assert each.run(*command.split()) == shown


def test_text_of_a_window():
    job = "matrix", "--preset=textbook", "--window=6-8,7-8", "--literal", "ACACACTA", "AGCACACA"
    assert grid(run(*job)) == [
        "  j   7   8",
        "i     C   A",
        "6 C [11] 10",
        "7 T [10] 10",
        "8 A   9 [12]",
    ]
    assert "[" not in "".join(grid(run(*job, "--no-path")))


def test_text_of_unreachable_states_and_of_no_alignment():
    text = run("matrix", "--show=e", "--literal", "A", "C")
    assert grid(text)[2:] == ["0 -  -inf  -inf", "1 A  -inf    -7"]
    assert "Nothing aligns" in text


def test_an_empty_sequence():
    assert run("matrix", "--mode=global", "-f", "tsv", "--literal", "", "AC") == "0\t-7\t-9\n"
    assert grid(run("matrix", "--mode=global", "--literal", "", "AC"))[2:] == ["0 - [ 0][-7][-9]"]


@pytest.mark.parametrize("options", [[], ["--preset=water"], ["--match=1.5", "--mismatch=0.25"]])
def test_substitution_reads_back_as_a_matrix(tmp_path, options):
    run("matrix", "--show=substitution", *options, "-o", tmp_path / "table")
    job = "matrix", "-f", "tsv", "--gap-open=3", "--gap-extend=1", HBA, HBB
    assert run(*job, "--matrix", tmp_path / "table") == run(*job, *options)


def test_substitution_follows_the_sequences():
    lines = run("matrix", "--show=substitution", "--literal", "ACGT", "ACGT").splitlines()
    assert lines[2].split()[:4] == list("ACGT") and lines[3].split()[:3] == ["A", "2", "-3"]


def picture(runner, tmp_path, *words):
    runner("matrix", "-o", tmp_path / "m.png", *words, timeout=120)
    return np.array(Image.open(tmp_path / "m.png"))


def test_picture_shows_where_the_alignment_is(each, tmp_path):
    """The query's first half is the target's second half."""
    common = random_dna(1, 750)
    pair = "--literal", common + random_dna(2, 750), random_dna(3, 750) + common
    pixels = picture(each.run, tmp_path, *pair)
    dark = (pixels[..., 2] > pixels[..., 0]) & (pixels.sum(2) < 120)
    top, bottom = np.flatnonzero(dark.sum(1) > 50)[[0, -1]]
    left, right = np.flatnonzero(dark.sum(0) > 50)[[0, -1]]
    y, x = np.nonzero((pixels == RED).all(2))
    y, x = (y - top) / (bottom - top), (x - left) / (right - left)
    assert np.allclose([y.min(), y.max()], [0, 0.5], atol=0.01)
    assert np.allclose(x - y, 0.5, atol=0.01)
    assert np.array_equal(pixels, picture(run, tmp_path, "--device=cpu", *pair))
    assert not (picture(run, tmp_path, "--no-path", *pair) == RED).all(2).any()


@pytest.mark.parametrize(
    "words",
    [
        ["A", "C"],
        ["", ""],
        ["ACGTACGTAC", random_dna(1, 50000)],
        ["--show=trace", "--mode=global", "GATTACA", "GCATGCT"],
        ["--show=e", "--window=0-0,0-0", "GATTACA", "GCATGCT"],
    ],
    ids=range(5),
)
def test_pictures_of_odd_shapes_stay_readable(tmp_path, words):
    height, width, _ = picture(run, tmp_path, "--literal", *words).shape
    assert 300 < height < 1000 and 300 < width < 1000
